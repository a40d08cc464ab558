"""The tables of some games, by name."""

import polars as pl


class Tables:
    """What a run and a selection of its games have in common."""

    def table(self, name: str) -> pl.LazyFrame:
        raise NotImplementedError

    @property
    def games(self) -> pl.LazyFrame:
        """One row per game."""
        return self.table("games")

    @property
    def seats(self) -> pl.LazyFrame:
        """One row per seat in a game."""
        return self.table("seats")

    @property
    def puzzles(self) -> pl.LazyFrame:
        """One row each time that a card turns up."""
        return self.table("puzzles")

    @property
    def actions(self) -> pl.LazyFrame:
        """One row per action."""
        return self.table("actions")

    @property
    def rounds(self) -> pl.LazyFrame:
        """One row per seat at the end of each round."""
        return self.table("rounds")

    @property
    def pieces(self) -> pl.LazyFrame:
        """One row per shape in a game."""
        return self.table("pieces")

    @property
    def abilities(self) -> pl.LazyFrame:
        """One row each time that an ability or house rule gives or takes something."""
        return self.table("abilities")
