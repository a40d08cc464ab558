"""Putting the parts that `stream` yields together again."""

from collections.abc import Sequence

import polars as pl

from projectl.runs.store.manifest import GameCount
from projectl.runs.store.run import Run


def joined(parts: Sequence[Run], tables: Sequence[str]) -> Run:
    """Consecutive parts as one run in memory, with just these tables."""
    games = sum(map(len, parts))
    manifest = parts[0]._manifest.model_copy(
        update={
            "shards": [shard for part in parts for shard in part._manifest.shards],
            "progress": GameCount(games=games, planned=games),
        }
    )
    frames = {name: pl.concat(part.table(name) for part in parts).collect() for name in tables}
    return Run(manifest, frames)
