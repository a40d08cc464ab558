"""Choosing some of a run's games, and saying quickly what they are like."""
