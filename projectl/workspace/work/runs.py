"""Playing and measuring the runs and studies of a workspace."""

from typing import Any

from projectl.analysis.reports.report import report
from projectl.analysis.studies.study import study
from projectl.jobs.job import JobContext
from projectl.model.deck import Deck
from projectl.model.rules import Rules
from projectl.runs import simulate
from projectl.workspace.folder import Workspace
from projectl.workspace.measures import saved_measures


def play_run(job: JobContext, workspace: Workspace, run: str, **options: Any) -> dict[str, Any]:
    return {"run": run, "games": len(simulate(**_playing(job, workspace, run, **options)))}


def play_study(job: JobContext, workspace: Workspace, run: str, **options: Any) -> dict[str, str]:
    played = study(**_playing(job, workspace, run, **options))
    if not job.stop.is_set():
        report(played, stop=job.stop, measures=saved_measures(workspace.root))
    return {"run": run}


def measure_run(job: JobContext, workspace: Workspace, run: str) -> dict[str, str]:
    """Leave the report in its cache, for viewers to read."""
    report(
        workspace.runs.find(run), job.progress, job.stop, measures=saved_measures(workspace.root)
    )
    return {"run": run}


def _playing(
    job: JobContext,
    workspace: Workspace,
    run: str,
    rules: dict[str, Any] | None = None,
    deck: dict[str, Any] | None = None,
    resume: bool = False,
    extends: int = 0,  # only so that it can be taken back
    **options: Any,
) -> dict[str, Any]:
    workspace.require_writable()
    return options | {
        "out": workspace.runs.find(run) if resume else workspace.runs.path(run),
        "rules": None if rules is None else Rules(**rules),
        "deck": None if deck is None else Deck.from_dict(deck),
        "resume": resume or job.resumed,
        "progress": job.progress,
        "stop": job.stop,
    }
