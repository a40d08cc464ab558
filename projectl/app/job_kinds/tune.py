"""Search for the smallest change that meets targets."""

from typing import Any

from projectl.analysis.experiments.requests import carry_out
from projectl.app.worker import JobContext


def work(job: JobContext, **order: Any) -> dict[str, Any]:
    order = {**order, "journal": job.workspace.results.folder}
    return carry_out("tune", order, job.publish, progress=job.progress, stop=job.stop)
