"""The search for either width. Import these modules through `narrow` or `wide`, which supply `width.py`."""
