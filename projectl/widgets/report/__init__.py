"""A report on the page and as a file."""
