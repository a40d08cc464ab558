"""Cards on paper, before any game is played."""
