"""Long work: one description, one progress, and the executors that carry it out."""
