"""The balance measures. Each takes a run or a selection, and returns a small table."""
