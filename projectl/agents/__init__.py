"""Project L for outside learning libraries: a PettingZoo environment, and its agents as bots."""

import lazy_loader

# The public names are declared in `__init__.pyi`, and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
