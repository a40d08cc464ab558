"""Fitting the dials of the `casual` bot to the games that people played."""
