"""Which pieces fill an area, and where they go."""
