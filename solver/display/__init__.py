"""Shows things to people: boards, HTML, tables for the terminal, and the progress of long work."""
