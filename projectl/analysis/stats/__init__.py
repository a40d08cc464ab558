"""Intervals, tests and ratings, which know nothing of the game."""
