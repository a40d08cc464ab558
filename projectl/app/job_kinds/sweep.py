"""Measure a design over a range of values."""

from typing import Any

from projectl.analysis.experiments.requests import carry_out
from projectl.app.worker import JobContext


def work(job: JobContext, **order: Any) -> dict[str, Any]:
    return carry_out("sweep", order, job.publish, progress=job.progress, stop=job.stop)
