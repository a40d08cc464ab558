"""A designer's questions. Each module holds all that the project knows about one of them."""
