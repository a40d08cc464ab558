"""Shapes, cards, decks and rules, as validated immutable values."""
