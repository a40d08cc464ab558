"""How to play a design well: its best openings, and the habits of strong play."""
