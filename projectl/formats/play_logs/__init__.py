"""The results of people's games, as they log them."""
