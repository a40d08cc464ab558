"""The gallery of a deck, and the sheet of one card."""
