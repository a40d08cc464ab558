"""The kinds of job. Each is a line here, and a function `work(job, workspace, **arguments)`.

Arguments and results are JSON values. The arguments come from a viewer, so they name things in
the workspace and are never paths. On a notebook's thread, `workspace` is None.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

from projectl.model.errors import ProjectLError

# Short jobs have a lane of their own, so that a review never waits for a million games.
RUNNING_AT_ONCE = {"long": 1, "short": 2}


@dataclass(frozen=True)
class Kind:
    work: str  # in `workspace/work/`; named, so that only the process that does it loads it
    lane: str
    writes_run: bool = False
    only_caches: bool = False  # so a read-only dashboard may do it

    def load(self) -> Callable[..., Any]:
        return resolve_name(f"projectl.workspace.work.{self.work}")


KINDS = {
    "simulate": Kind("runs:play_run", "long", writes_run=True),
    "study": Kind("runs:play_study", "long", writes_run=True),
    "report": Kind("runs:measure_run", "short", only_caches=True),
    "compare_runs": Kind("people:compare_runs", "short", only_caches=True),
    "calibrate": Kind("people:calibrate_run", "short", only_caches=True),
    "review": Kind("review:review_game", "short"),
    "compare": Kind("experiments:compare_designs", "short"),
    "price": Kind("experiments:price_cards", "short"),
    "challenge": Kind("experiments:challenge_design", "short"),
    "sweep": Kind("experiments:sweep_design", "long"),
    "tune": Kind("experiments:tune_design", "long"),
}


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        raise ProjectLError(f"There is no kind of job named {name!r}.")
    return KINDS[name]
