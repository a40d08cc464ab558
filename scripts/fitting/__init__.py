"""Fitting the bots' networks by self-play. Run `python -m scripts.fitting --help`."""
