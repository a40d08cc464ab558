"""What cards, pieces and actions are worth in points."""
