"""Tic-tac-toe and the other m,n,k games: the rules, and a search of their own."""
