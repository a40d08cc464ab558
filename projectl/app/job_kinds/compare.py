"""Compare two designs."""

from contextlib import suppress
from importlib import import_module
from typing import Any

from projectl.analysis.experiments.requests import carry_out
from projectl.app.worker import JobContext
from projectl.model.errors import ProjectLError

# A spare worker imports this module while it waits, so the first verdict need not wait for these.
for needed in ("projectl.analysis.experiments.compare", "scipy.special"):
    import_module(needed)


def work(job: JobContext, baseline: str = "", **order: Any) -> dict[str, Any]:
    """`baseline` names a run that may already hold one design's games."""
    reuse = None
    with suppress(ProjectLError):  # it only saves time
        reuse = job.workspace.open_run(baseline)
    order = {**order, "reuse": reuse, "seed": (reuse and reuse.seed) or 0}
    return carry_out("compare", order, job.publish, progress=job.progress, stop=job.stop)
