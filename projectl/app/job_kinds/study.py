"""Play a full study, or carry on with one, and measure it."""

from typing import Any

from projectl.analysis.reports.report import report
from projectl.analysis.studies.study import study
from projectl.app.worker import JobContext
from projectl.model.deck import Deck
from projectl.model.rules import Rules


def work(
    job: JobContext,
    run: str,
    size: str | float | None = None,
    rules: dict[str, Any] | None = None,
    deck: dict[str, Any] | None = None,
    players: int | None = None,
    seed: int | None = None,
    resume: bool = False,
) -> dict[str, str]:
    job.workspace.require_writable()
    played = study(
        job.workspace.runs.find(run) if resume else job.workspace.runs.path(run),
        size,
        rules=None if rules is None else Rules(**rules),
        deck=None if deck is None else Deck.from_dict(deck),
        players=players,
        seed=seed,
        resume=resume or job.resumed,
        progress=job.progress,
        stop=job.stop,
    )
    if not job.stop.is_set():
        report(played, stop=job.stop)
    return {"run": run}
