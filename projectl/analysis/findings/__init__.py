"""Turning a report's tables into sentences."""
