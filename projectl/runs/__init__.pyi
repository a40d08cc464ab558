from .importing import import_run as import_run
from .recording.tilings import tiling_pieces as tiling_pieces
from .simulation.entry import simulate as simulate
from .simulation.entry import stream as stream
from .store.manifest import RunError as RunError
from .store.run import Run as Run
from .store.run import open_run as open_run
