"""A run's advice, which one viewer works out and the whole team reads."""

import json
import threading

from projectl.analysis.advising.advice import Advice, advice
from projectl.jobs.progress import Progress
from projectl.model.sources import source_hash
from projectl.runs.store.run import Run
from projectl.workspace.folder import Workspace
from projectl.workspace.shared_results import SharedResult


class KeptAdvice:
    """Without a workspace, as in a notebook, it lasts as long as this object."""

    def __init__(self, workspace: Workspace | None, run: Run, players: int, seat: int) -> None:
        self.inputs = ("advice", run.signature, players, seat)
        self._run, self._players, self._seat = run, players, seat
        self._shared = workspace and SharedResult(workspace, *self.inputs, source_hash(__name__))
        self._content: bytes | None = None

    def ready(self) -> Advice | None:
        content = self._content or (self._shared and self._shared.read())
        return Advice.from_dict(json.loads(content)) if content else None

    def compute(self, progress: Progress, stop: threading.Event) -> None:
        def work() -> bytes:
            found = advice(
                self._run, players=self._players, seat=self._seat, progress=progress, stop=stop
            )
            return json.dumps(found.to_dict()).encode()

        self._content = self._shared.get(work, stop) if self._shared else work()
