"""Measure a run or study, and leave the report in its cache for viewers to read."""

from projectl.analysis.reports.report import report
from projectl.app.worker import JobContext


def work(job: JobContext, run: str) -> dict[str, str]:
    report(job.workspace.runs.find(run), job.progress, job.stop)
    return {"run": run}
