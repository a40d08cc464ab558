"""The friendly face of the kernel: games, moves, refusals and notation."""
