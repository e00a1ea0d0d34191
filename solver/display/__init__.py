"""Shows things to people: HTML, tables for the terminal, and the progress of long work."""
