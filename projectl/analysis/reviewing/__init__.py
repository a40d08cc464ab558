"""Judging the moves of one game, and what might have happened instead."""
