"""Serving the dashboard with Voilà, to one person or to a team."""
