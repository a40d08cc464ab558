"""Batches of games as tables, in memory or in a folder of Parquet shards."""

from typing import TYPE_CHECKING

from projectl._lazy import exports

if TYPE_CHECKING:
    from projectl.runs.importing import import_run
    from projectl.runs.manifest import RunError
    from projectl.runs.run import Run, open_run
    from projectl.runs.simulation import simulate, stream
    from projectl.runs.tilings import tiling_pieces

__all__ = ["Run", "RunError", "import_run", "open_run", "simulate", "stream", "tiling_pieces"]

__getattr__ = exports(
    __name__,
    {
        "Run": "run",
        "RunError": "manifest",
        "import_run": "importing",
        "open_run": "run",
        "simulate": "simulation",
        "stream": "simulation",
        "tiling_pieces": "tilings",
    },
)
