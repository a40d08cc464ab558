"""Playing on Dask workers. Shards come back over the network, so no folder is shared."""

import logging
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from projectl import bots
from projectl.model.sources import source_hash
from projectl.runs.simulation.plan import Plan
from projectl.runs.simulation.shards import Played, play_shard
from projectl.runs.store.manifest import RunError

try:
    from distributed import Client, KilledWorker
    from distributed.comm import get_address_host_port
except ImportError:
    raise RunError(
        "Playing on a cluster needs Dask. Install it with: pip install 'projectl[cluster]'"
    ) from None

CONNECT_SECONDS = 10
CARRY_ON = "Finished shards are kept: carry on with --resume."
# All that decides a shard's tables: the code that plays and records, and the bots' weights.
RELEASE = f"{source_hash(__name__)} {bots.FINGERPRINT}"

# A user's bot may keep state, so a worker gives it one thread, as a local run does.
_PYTHON_BOTS = ThreadPoolExecutor(1, "projectl-python-bots")


def play_on_worker(
    release: str, plan: Plan, tables: Sequence[str] | None, numbers: range
) -> Played:
    if release != RELEASE:
        raise RunError("A worker has another release of projectl. Install this one there too.")
    if all(bot.compiled for bot in plan.bots):
        return play_shard(plan, tables, numbers)
    return _PYTHON_BOTS.submit(play_shard, plan, tables, numbers).result()


def connect(address: str) -> Client:
    try:
        get_address_host_port(address)  # a client hangs for a while over a malformed address
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise RunError(f"Cannot reach a Dask scheduler at {address}: {error}") from None


class Cluster:
    heeds_stop = False

    def __init__(self, plan: Plan, tables: Sequence[str] | None, address: str) -> None:
        self._job, self._address = (play_on_worker, RELEASE, plan, tables), address
        self._under_way: dict[range, Any] = {}
        self._played = 0
        self._client = connect(address)
        if not self._client.nthreads():
            logging.getLogger(__name__).warning("Waiting for a worker to join %s.", address)

    def capacity(self) -> int:
        with self._explained():
            return 2 * max(sum(self._client.nthreads().values()), 1)

    def start(self, numbers: range) -> None:
        with self._explained():
            self._under_way[numbers] = self._client.submit(
                *self._job, numbers, pure=False, priority=-numbers.start
            )

    def result(self, numbers: range, seconds: float) -> Played | None:
        with self._explained():
            try:
                played = self._under_way[numbers].result(timeout=seconds)
            except TimeoutError:
                return None
        del self._under_way[numbers]
        self._played += len(numbers)
        return played

    def played(self) -> int:
        early = (numbers for numbers, future in self._under_way.items() if future.done())
        return self._played + sum(map(len, early))

    def close(self) -> None:
        self._client.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker:
            raise RunError(f"Several workers died while playing one shard. {CARRY_ON}") from None
        except (ImportError, RuntimeError) as error:  # Dask's word for a task it cannot unpickle
            raise RunError(
                "The cluster could not load the work. The scheduler and every worker need this "
                f"release of projectl, and the module of any Python bot. Dask said: {error}"
            ) from None
        except (OSError, CancelledError):
            raise RunError(f"Lost the Dask scheduler at {self._address}. {CARRY_ON}") from None
