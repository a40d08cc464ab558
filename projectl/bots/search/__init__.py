"""The `search` bot: propose ways to play a turn, and race them in playouts."""
