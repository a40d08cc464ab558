"""Replaying kernel steps into the rows of a run's tables."""
