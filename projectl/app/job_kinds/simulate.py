"""Play games into a run, or carry on with one."""

from typing import Any

from projectl.app.worker import JobContext
from projectl.model.deck import Deck
from projectl.model.rules import Rules
from projectl.runs import simulate


def work(
    job: JobContext,
    run: str,
    games: int | None = None,
    bots: str | list[str] | None = None,
    players: int | None = None,
    seed: int | None = None,
    rules: dict[str, Any] | None = None,
    deck: dict[str, Any] | None = None,
    rotate: bool | None = None,
    repeats: int | None = None,
    resume: bool = False,
) -> dict[str, Any]:
    job.workspace.require_writable()
    played = simulate(
        games,
        bots,
        None if rules is None else Rules(**rules),
        None if deck is None else Deck.from_dict(deck),
        seed,
        out=job.workspace.runs.find(run) if resume else job.workspace.runs.path(run),
        players=players,
        rotate=rotate,
        repeats=repeats,
        resume=resume or job.resumed,
        progress=job.progress,
        stop=job.stop,
    )
    return {"run": run, "games": len(played)}
