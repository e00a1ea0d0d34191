"""Textbook searches with a switch for each technique, kept apart so that the switches cost the solver nothing."""
