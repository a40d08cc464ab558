"""What several pages share, and that needs a viewer's session."""
