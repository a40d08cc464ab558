"""State and controls around plots, for notebooks and the dashboard alike."""
