"""A study: a folder of the runs that a full report needs, with their plan in `study.json`."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from projectl.analysis.learning import as_practised, is_saved, learns
from projectl.analysis.studies.plan import FORMAT, Part, StudyPlan, plan_study, size_factor
from projectl.jobs.filing import filed
from projectl.jobs.progress import Progress, ProgressOption, reporting
from projectl.model.deck import Deck
from projectl.model.designs import Design, parts_of
from projectl.model.errors import ProjectLError, plain_problems
from projectl.model.rules import Rules
from projectl.model.setup import set_up
from projectl.model.storage import check_format, read_bytes, remove, write_whole
from projectl.runs import Run, open_run
from projectl.runs.store.manifest import read_manifest
from projectl.text.shown import Shown

PLAN_FILE = "study.json"
CASUAL_FILE = "casual.bot"
CHALLENGE_FILE = "challenge.json"
_CHALLENGE = ("win", "low", "high", "fair", "sentences", "effort", "already")
_LEARN, _PLAY = "learn", "play"
MAX_PLAN_BYTES = 5_000_000


@dataclass(frozen=True)
class Study(Shown):
    """A folder of runs that together give a full report. Get one from `study` or `open_study`."""

    path: Path
    plan: StudyPlan

    def runs(self, role: str | None = None, strong: bool = False) -> dict[Part, Run]:
        """The runs that have games so far: all of them, or those of one role and strength."""
        parts = [p for p in self.plan.runs if not role or _is(p, role, strong)]
        return {part: open_run(self.path / part.name) for part in parts if self.played(part)}

    def played(self, part: Part) -> int:
        """How many of a part's games are stored."""
        folder = self.path / part.name
        if part.role == "challenge" and not (self.path / CHALLENGE_FILE).exists():
            return 0
        return read_manifest(folder).games if (folder / "run.json").exists() else 0

    def challenges(self) -> dict[Part, dict[str, Any]]:
        """What the challenger found, once it has played."""
        parts = [part for part in self.plan.runs if part.role == "challenge" and self.played(part)]
        file = self.path / CHALLENGE_FILE
        try:
            stored = json.loads(read_bytes(file)) if parts else {}
            return {part: {name: stored[name] for name in _CHALLENGE} for part in parts}
        except (ValueError, KeyError, TypeError):
            raise ProjectLError(f"{file} is damaged. Resume the study to mend it.") from None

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
        from projectl.bots import LearningStopped  # reading a study needs no Numba

        costs, done = {}, {}
        for part, learning in self.plan.learning_costs().items():
            played = self.played(part)
            costs[part, _LEARN], done[part, _LEARN] = learning, float(played > 0)
            costs[part, _PLAY], done[part, _PLAY] = part.cost * part.games, played / part.games

        def advance(part: Part, stage: str, games: int, of: int) -> None:
            done[part, stage] = max(done[part, stage], games / max(of, 1))
            if progress:
                work = sum(costs[one] * min(done[one], 1) for one in costs) / sum(costs.values())
                progress(int(100 * work + 1e-9), 100)

        with suppress(LearningStopped):
            for part in self.plan.runs:
                if stop and stop.is_set():
                    return
                if part.role == "challenge":
                    self._challenge(part, workers, partial(advance, part, _LEARN), stop)
                    advance(part, _PLAY, self.played(part), part.games)
                    continue
                if not self.played(part):  # after that, its run carries its bots
                    self._learn(part, workers, partial(advance, part, _LEARN), stop)
                self._play(part, workers=workers, progress=partial(advance, part, _PLAY), stop=stop)
                advance(part, _PLAY, self.played(part), part.games)

    def _learn(
        self, part: Part, workers: int | None, progress: Progress, stop: threading.Event | None
    ) -> None:
        """Into the cache, where `_play` finds them."""
        from projectl.bots import adapt

        setup = set_up(len(part.bots), Rules(**self.plan.rules), Deck.from_dict(self.plan.deck))
        for name in filter(learns, dict.fromkeys(part.bots)):
            adapt(name, setup, self.plan.bot_seed(part), workers, progress, stop)
        progress(1, 1)

    def _challenge(
        self, part: Part, workers: int | None, progress: Progress, stop: threading.Event | None
    ) -> None:
        """It cannot carry on from the middle, so one that was stopped or damaged starts again."""
        from projectl.analysis.challenges.challenge import challenge

        plan, folder, file = self.plan, self.path / part.name, self.path / CHALLENGE_FILE
        with suppress(ProjectLError):
            if self.challenges():
                open_run(folder).verify()
                return
        file.unlink(missing_ok=True)
        if folder.exists():
            remove(folder)
        found = challenge(
            Design(Rules(**plan.rules), Deck.from_dict(plan.deck)),
            part.bots[-1],
            part.games,
            players=len(part.bots),
            seed=plan.seed,
            run=folder,
            workers=workers,
            progress=progress,
            stop=stop,
        )
        if found.state == "complete":
            told = {name: getattr(found, name) for name in _CHALLENGE}
            learnt = found.learnt.sentences[:3] if found.learnt else []
            told["already"] = " ".join([found.already, *learnt]).strip()
            write_whole(file, json.dumps(told, indent=1))

    def _play(self, part: Part, **controls: Any) -> None:
        from projectl import simulate

        plan = self.plan
        # Finished parts are resumed too, which mends any shard that has been damaged since.
        simulate(
            max(part.games, self.played(part)),
            [self.path / CASUAL_FILE if is_saved(name) else name for name in part.bots],
            Rules(**plan.rules),
            Deck.from_dict(plan.deck),
            plan.seed,
            out=self.path / part.name,
            players=len(part.bots),
            bot_seed=plan.bot_seed(part),
            first_deal=part.first_deal,
            repeats=part.repeats,
            rotate=part.rotate,
            resume=True,
            **controls,
        )


def _is(part: Part, role: str, strong: bool) -> bool:
    return (part.role, part.strong, part.casual, part.training) == (role, strong, False, 0)


def is_study(path: str | PathLike[str]) -> bool:
    return (Path(path).expanduser() / PLAN_FILE).is_file()


def open_study(path: str | PathLike[str]) -> Study:
    """The study in a folder, finished or not."""
    file = Path(path).expanduser() / PLAN_FILE
    if not file.is_file():
        raise ProjectLError(f"{path} is not a study: it has no {PLAN_FILE}.")
    if file.stat().st_size > MAX_PLAN_BYTES:
        raise ProjectLError(f"{file} is damaged: it is over {MAX_PLAN_BYTES // 10**6} MB.")
    try:
        stored = json.loads(read_bytes(file))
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
    if is_saved(plan.casual):  # so that the study resumes from any folder, on any machine
        from projectl.bots import bot

        bot(given["casual"]).save(path / CASUAL_FILE)
    write_whole(path / PLAN_FILE, plan.model_dump_json(indent=1))
    return Study(path, plan)


def _check_same(found: Study, given: dict[str, Any]) -> None:
    plan = found.plan
    stored = {**dict(plan), "rules": Rules(**plan.rules), "deck": Deck.from_dict(plan.deck)}
    for name, value in given.items():
        if name == "stronger":
            value = as_practised(value, plan.bots)
        elif name == "casual" and value == "none":
            value = ""
        elif name == "casual" and is_saved(value):
            value = Path(value).name
        if (size_factor(value) if name == "size" else value) != stored[name]:
            raise ProjectLError(
                f"{found.path} was started with another value for {name}. "
                "Leave that out to resume it, or use another folder."
            )


def study(
    out: str | PathLike[str],
    size: str | float | None = None,
    *,
    design: Design | None = None,
    rules: Rules | None = None,
    deck: Deck | None = None,
    players: int | None = None,
    seed: int | None = None,
    stronger: str | None = None,
    bots: str | None = None,
    casual: str | None = None,
    resume: bool = False,
    workers: int | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Study:
    """Play a full study into a folder. `size` is small, normal, large or a multiple of normal.

    `players` is the count that cards and matches are measured with. `bots` ("adapted") plays the
    study, and `stronger` and `casual` (or "none") check its findings.
    With `resume`, what is left out comes from the folder.
    """
    rules, deck = parts_of(design, rules, deck, out)
    options = {"rules": rules, "deck": deck, "players": players, "seed": seed, "stronger": stronger}
    prepared = prepare_study(out, resume=resume, size=size, bots=bots, casual=casual, **options)
    with reporting(progress, "hundredths") as shown:
        prepared.play(workers, shown, stop)
    return prepared
