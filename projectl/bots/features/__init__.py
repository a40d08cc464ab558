"""What the networks are told: about the turn, each option, and each seat's position."""
