"""The design journal: every version tried, with its results and what was decided."""
