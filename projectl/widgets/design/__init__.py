"""The design lab: editing a design, and experiments on it."""
