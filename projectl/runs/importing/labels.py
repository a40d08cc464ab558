"""What people's games carry that bots' do not: names, and the log's own columns."""

import re
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from projectl.runs.store.schema import COLUMNS

UNNAMED = "person"

Tables = dict[str, pl.DataFrame]


def entrants(games: Iterable[Sequence[str]]) -> tuple[list[str], list[list[int]]]:
    """Everybody's name as first spelled, and each game's seats as places in that list."""
    places: dict[str, int] = {}
    people: list[str] = []
    lineups = []
    for names in games:
        spelled = [re.sub(r"[\s\x00-\x1f]+", " ", name).strip() or UNNAMED for name in names]
        for name in spelled:
            if name.casefold() not in places:
                places[name.casefold()] = len(people)
                people.append(name)
        lineups.append([places[name.casefold()] for name in spelled])
    return people, lineups


def with_extras(table: pl.DataFrame, rows: Sequence[Mapping[str, str]]) -> pl.DataFrame:
    """Add a column for each key that has some text, as numbers if that loses nothing."""
    for name in dict.fromkeys(name for row in rows for name, text in row.items() if text):
        texts = pl.Series([row.get(name) or None for row in rows], dtype=pl.String)
        # Version 1.10 is not version 1.1, and 007 is not 7.
        if texts.str.contains(r"^-?(0|[1-9][0-9]{0,14})$").all():
            texts = texts.cast(pl.Int64)
        elif texts.str.contains(r"^-?(0|[1-9][0-9]{0,9})([.,](0|[0-9]?[1-9]))?$").all():
            texts = texts.str.replace(",", ".").cast(pl.Float64)
        while name in COLUMNS["games"] or name in COLUMNS["seats"] or name in table.columns:
            name = f"logged_{name}"
        table = table.with_columns(texts.alias(name))
    return table
