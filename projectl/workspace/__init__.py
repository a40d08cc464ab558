"""What a team stores: runs, games, designs and comments."""
