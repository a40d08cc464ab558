"""What findings are drawn from: the tables measured on some games, and whose games they were."""

from dataclasses import dataclass

import polars as pl

from projectl.analysis.findings.wording import Row
from projectl.text.words import count, listed


@dataclass(frozen=True)
class About:
    """The games behind a report. For a study, all but `total_games` describe its main run."""

    name: str
    signature: str
    games: int
    total_games: int
    players: list[int]
    bots: list[str]
    source: str
    rules: str
    deck: str
    unofficial: bool
    mixed_seats: bool  # different bots sat in fixed seats, so seats cannot be compared
    study: bool
    finished: bool
    stronger: str | None
    caveats: list[str]
    casual: str | None = None
    trainings: int = 0  # whose spread the intervals carry

    @property
    def played_by(self) -> str:
        if self.source != "simulated":
            return "people"
        return listed(dict.fromkeys(self.bots))

    def __str__(self) -> str:
        players = "solo" if self.players == [1] else f"{listed(map(str, self.players))} players"
        main = f"{count(self.games, 'game')} by {self.played_by} · {players}"
        if self.study:
            main = f"A study of {count(self.total_games, 'game')}. Main run: {main}"
        return f"{main} · {self.rules} · {self.deck}"


@dataclass(frozen=True, repr=False)
class Evidence:
    """`tables` holds the measures by name; those of a study's stronger bot start `stronger_`."""

    about: About
    tables: dict[str, pl.DataFrame]

    def rows(self, table: str, *tests: pl.Expr, **keys: object) -> list[Row]:
        """The rows that pass a filter. A table that these games do not give has none."""
        found = self.tables.get(table)
        return [] if found is None else list(found.filter(True, *tests, **keys).to_dicts())

    def games_of(self, row: Row) -> str:
        return f"{count(row['games'], 'game')} by {self.about.played_by}"
