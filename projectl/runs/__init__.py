"""Batches of games as tables, in memory or in a folder of Parquet shards."""

import lazy_loader

# The public names are declared in `__init__.pyi`, and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
