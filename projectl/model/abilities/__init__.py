"""The small language in which cards' abilities and house rules are written."""
