"""What a run says about each opening, alone or beside another run."""
