"""What the Runs page says about a run or study, read without opening its tables."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from projectl.analysis.studies.study import is_study, open_study
from projectl.model.deck import Deck
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import Rules
from projectl.runs.store.manifest import MANIFEST, Manifest, read_manifest
from projectl.text.words import plural
from projectl.workspace.contents import content_key


@dataclass(frozen=True)
class RunSummary:
    """`kind` is a run's source, or "study". A run that cannot be read has only a `problem`."""

    name: str
    kind: str = "simulated"
    about: str = ""
    design: str = ""  # its content key
    players: tuple[int, ...] = ()
    games: int = 0
    planned: int = 0
    bytes: int = 0
    created: float = 0
    unofficial: bool = False
    own_bots: bool = False  # Python functions, which the dashboard never runs
    members: tuple["RunSummary", ...] = ()
    problem: str = ""

    @property
    def finished(self) -> bool:
        return self.games >= self.planned

    @property
    def can_play_on(self) -> bool:
        return self.kind in ("simulated", "study") and not (self.own_bots or self.problem)


def summarise(name: str, folder: Path) -> RunSummary:
    try:
        return _study(name, folder) if is_study(folder) else _run(name, folder)
    except (ProjectLError, OSError) as error:
        return RunSummary(name, problem=str(error).replace(str(folder), name))


def design_text(rules: Rules, deck: Deck) -> str:
    preset, settings = rules.as_settings()
    own_deck = [] if deck == Deck.base() else ["own deck"]
    return ", ".join([f"{preset} rules", *settings, *own_deck])


def players_text(counts: tuple[int, ...]) -> str:
    return f"{', '.join(map(str, counts))} {plural(max(counts), 'player')}"


def _run(name: str, folder: Path) -> RunSummary:
    status = (folder / MANIFEST).stat()
    return replace(_unnamed_run(folder, status.st_mtime_ns, status.st_size), name=name)


@lru_cache(maxsize=1024)
def _unnamed_run(folder: Path, *stamp: int) -> RunSummary:
    manifest = read_manifest(folder)
    design = design_text(manifest.rules, manifest.deck)
    return RunSummary(
        name="",
        kind=manifest.source,
        about=f"{players_text(manifest.players)} · {_who_played(manifest)} · {design}",
        design=content_key(Design(manifest.rules, manifest.deck)),
        players=manifest.players,
        games=manifest.games,
        planned=manifest.planned,
        bytes=manifest.bytes,
        created=manifest.created.timestamp(),
        unofficial=manifest.unofficial,
        own_bots=manifest.python_bots,
    )


def _who_played(manifest: Manifest) -> str:
    names = list(dict.fromkeys(manifest.bots))
    if manifest.source != "simulated":
        return ", ".join(names[:4]) + " and others" * (len(names) > 4)
    return " v ".join(manifest.bots if len(names) > 1 else names)


def _study(name: str, folder: Path) -> RunSummary:
    plan = open_study(folder).plan
    members = tuple(
        summarise(f"{name}/{part.name}", folder / part.name)
        for part in plan.runs
        if (folder / part.name / MANIFEST).exists()
    )
    rules, deck = Rules(**plan.rules), Deck.from_dict(plan.deck)
    return RunSummary(
        name,
        kind="study",
        about=" · ".join(
            [f"{len(plan.runs)} runs", players_text((plan.players,)), design_text(rules, deck)]
        ),
        design=content_key(Design(rules, deck)),
        players=(plan.players,),
        games=sum(member.games for member in members),
        planned=plan.games,
        bytes=sum(member.bytes for member in members),
        created=(folder / "study.json").stat().st_mtime,
        unofficial=any(member.unofficial for member in members),
        members=members,
        problem=next((member.problem for member in members if member.problem), ""),
    )
