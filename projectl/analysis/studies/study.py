"""A study: a folder of the runs that a full report needs, with their plan in `study.json`."""

import json
import threading
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from projectl.analysis.studies.plan import FORMAT, Part, StudyPlan, plan_study, size_factor
from projectl.jobs.filing import filed
from projectl.jobs.progress import Progress, ProgressOption, reporting
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError, plain_problems
from projectl.model.rules import Rules
from projectl.model.storage import check_format, write_whole
from projectl.runs import Run, open_run
from projectl.runs.store.manifest import read_manifest

PLAN_FILE = "study.json"
MAX_PLAN_BYTES = 5_000_000


@dataclass(frozen=True)
class Study:
    path: Path
    plan: StudyPlan

    def runs(self, role: str | None = None, strong: bool = False) -> dict[Part, Run]:
        """The runs that have games so far: all of them, or those of one role and strength."""
        parts = [p for p in self.plan.runs if not role or (p.role, p.strong) == (role, strong)]
        return {part: open_run(self.path / part.name) for part in parts if self.played(part)}

    def played(self, part: Part) -> int:
        """How many of a part's games are stored."""
        folder = self.path / part.name
        return read_manifest(folder).games if (folder / "run.json").exists() else 0

    @property
    def unfinished(self) -> list[Part]:
        return [part for part in self.plan.runs if self.played(part) < part.games]

    @filed("run")
    def play(
        self,
        workers: int | None = None,
        progress: Progress | None = None,
        stop: threading.Event | None = None,
    ) -> None:
        """Play what is missing. Progress is in hundredths of the whole study's work."""
        from projectl.runs import simulate  # reading a study needs no Numba

        plan = self.plan
        total = sum(part.cost * part.games for part in plan.runs)
        work = {part: part.cost * min(self.played(part), part.games) for part in plan.runs}
        for part in plan.runs:
            if stop and stop.is_set():
                return

            def advance(games: int, _: int, part: Part = part) -> None:
                work[part] = part.cost * min(games, part.games)
                if progress:
                    progress(int(100 * sum(work.values()) / total + 1e-9), 100)

            # Finished parts are resumed too, which mends any shard that has been damaged since.
            simulate(
                games=max(part.games, self.played(part)),
                bots=list(part.bots),
                rules=Rules(**plan.rules),
                deck=Deck.from_dict(plan.deck),
                seed=plan.seed,
                out=self.path / part.name,
                players=len(part.bots),
                first_deal=part.first_deal,
                repeats=part.repeats,
                rotate=part.rotate,
                resume=True,
                workers=workers,
                progress=advance,
                stop=stop,
            )


def is_study(path: str | PathLike[str]) -> bool:
    return (Path(path).expanduser() / PLAN_FILE).is_file()


def open_study(path: str | PathLike[str]) -> Study:
    file = Path(path).expanduser() / PLAN_FILE
    if not file.is_file():
        raise ProjectLError(f"{path} is not a study: it has no {PLAN_FILE}.")
    if file.stat().st_size > MAX_PLAN_BYTES:
        raise ProjectLError(f"{file} is damaged: it is over {MAX_PLAN_BYTES // 10**6} MB.")
    try:
        stored = json.loads(file.read_bytes())
    except (ValueError, RecursionError) as error:
        raise ProjectLError(f"{file} is damaged: {error}.") from None
    check_format(file, stored.get("format") if isinstance(stored, dict) else None, FORMAT)
    try:
        plan = StudyPlan.model_validate(stored)
    except ValidationError as error:
        raise ProjectLError(f"{file} is damaged: {' '.join(plain_problems(error)[0])}.") from None
    if plan.main not in {part.name for part in plan.runs}:
        raise ProjectLError(f"{file} is damaged: its main run is not among its runs.")
    if not isinstance(plan.deck.get("cards"), list):
        raise ProjectLError(f"{file} is damaged: its deck has no cards.")
    return Study(file.parent, plan)


def open_main_run(path: str | PathLike[str]) -> Run:
    """A run, or the main run of a study."""
    return open_run(Path(path) / open_study(path).plan.main if is_study(path) else path)


def prepare_study(out: str | PathLike[str], *, resume: bool = False, **options: Any) -> Study:
    """Write a plan into an empty folder or, with `resume`, take up the one that is there."""
    path = Path(out).expanduser()
    given = {name: value for name, value in options.items() if value is not None}
    if is_study(path):
        if not resume:
            raise ProjectLError(f"{path} already holds a study. Resume it, or use another folder.")
        found = open_study(path)
        _check_same(found, given)
        return found
    if path.exists() and (
        path.is_file() or any(not f.name.startswith(".") for f in path.iterdir())
    ):
        raise ProjectLError(f"{path} is not an empty folder, so a study cannot go there.")
    plan = plan_study(**given)
    path.mkdir(parents=True, exist_ok=True)
    write_whole(path / PLAN_FILE, plan.model_dump_json(indent=1))
    return Study(path, plan)


def _check_same(found: Study, given: dict[str, Any]) -> None:
    plan = found.plan
    stored = {**dict(plan), "rules": Rules(**plan.rules), "deck": Deck.from_dict(plan.deck)}
    for name, value in given.items():
        if (size_factor(value) if name == "size" else value) != stored[name]:
            raise ProjectLError(
                f"{found.path} was started with another value for {name}. "
                "Leave that out to resume it, or use another folder."
            )


def study(
    out: str | PathLike[str],
    size: str | float | None = None,
    *,
    rules: Rules | None = None,
    deck: Deck | None = None,
    players: int | None = None,
    seed: int | None = None,
    stronger: str | None = None,
    resume: bool = False,
    workers: int | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Study:
    """Play a full study into a folder. `size` is small, normal, large or a multiple of normal.

    `players` is the count that cards and matches are measured with, and `stronger` the bot that
    checks the findings. With `resume`, what is left out comes from the folder.
    """
    options = {"rules": rules, "deck": deck, "players": players, "seed": seed, "stronger": stronger}
    prepared = prepare_study(out, resume=resume, size=size, **options)
    with reporting(progress, "hundredths") as shown:
        prepared.play(workers, shown, stop)
    return prepared
