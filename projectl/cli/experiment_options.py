"""What `compare`, `sweep` and `tune` share: several player counts, casual players and the memo."""

import re
from pathlib import Path
from typing import Annotated

import typer

from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.experiments.sweep_result import Sweep
from projectl.analysis.experiments.tune_result import Tuning
from projectl.analysis.memos.memo import check_recommendation, memo
from projectl.cli.common import check_page, err
from projectl.model.errors import ProjectLError
from projectl.model.rules import MAX_PLAYERS
from projectl.model.storage import write_whole

CountsOption = Annotated[
    str | None,
    typer.Option("--players", metavar="COUNTS", help="Seats at the table: 3, or 2,3,4 or 2..5."),
]
CasualOption = Annotated[
    str | None,
    typer.Option(
        "--casual",
        metavar="BOT",
        help="Checks the result, or none. Default: casual, unless --bots do not learn.",
    ),
]
TrainingsOption = Annotated[
    int, typer.Option("--trainings", min=2, help="How many times over the bots learn a design.")
]
MemoOption = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Also write a memo to print or send.")
]
AdviceOption = Annotated[
    str, typer.Option("--recommend", metavar="TEXT", help="Your recommendation, for the memo.")
]


def counts_from(text: str | None) -> list[int] | None:
    if text is None:
        return None
    counts: list[int] = []
    for part in text.split(","):
        found = re.fullmatch(
            rf"\s*([1-{MAX_PLAYERS}])\s*(?:(?:\.\.|-)\s*([1-{MAX_PLAYERS}])\s*)?", part
        )
        if not found or found[1] > (found[2] or found[1]):
            raise ProjectLError(
                f"--players takes counts from 1 to {MAX_PLAYERS}, such as 3 or 2,3,4 or 2..5, "
                f"not {text[:40]!r}."
            )
        counts += range(int(found[1]), int(found[2] or found[1]) + 1)
    return counts


def casual_from(text: str | None) -> str | bool | None:
    return False if text and text.strip().lower() in ("none", "off") else text


def check_memo(file: Path | None, recommendation: str) -> None:
    """Refuse now what would fail after the games."""
    check_page(file)
    check_recommendation(recommendation)
    if recommendation and not file:
        raise ProjectLError("--recommend goes into the memo, so add --html FILE.")


def write_memo(file: Path | None, result: Comparison | Sweep | Tuning, recommendation: str) -> None:
    if file:
        write_whole(file, memo(result, recommendation))
        err.print(f"Wrote {file}")
