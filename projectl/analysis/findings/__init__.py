"""What every topic's findings are made of."""
