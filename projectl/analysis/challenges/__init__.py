"""Trying to break a design: a challenger, its wins on fresh deals, and its plan in words."""
