"""Runs in, small tables with intervals out."""
