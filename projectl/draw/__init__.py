"""A position or a card, laid out once as shapes and drawn as SVG."""
