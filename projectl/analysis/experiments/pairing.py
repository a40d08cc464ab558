"""Deciding which games of two runs or designs to set against each other."""

from dataclasses import dataclass, field
from os import PathLike
from typing import Any

from projectl.analysis.experiments.sides import Side, design_of_run
from projectl.bots import FINGERPRINT
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.expansions import deck_in_play
from projectl.model.setup import set_up, usual_players
from projectl.runs import Run, open_run
from projectl.runs.simulation.plan import (
    MAX_GAMES,
    WHOLE_DEALS_UP_TO,
    Plan,
    bots_from,
    whole_number,
)
from projectl.runs.store.manifest import read_manifest

GAMES = 20_000
MOST_CARDS = 6  # followed one by one; more would dilute every other test

Subject = Design | Run | str | PathLike[str]


@dataclass
class Pairing:
    a: Side
    b: Side
    paired: bool
    stored: bool  # nothing is left to play
    players: list[int]  # the counts that both sides have
    bots: list[str]
    unofficial: bool
    notes: list[str] = field(default_factory=list)


def pairing_of(
    a: Subject, b: Subject, reuse: Run | None, play: dict[str, Any], work: dict[str, Any]
) -> Pairing:
    """`play` holds those of `games`, `bots`, `players` and `seed` that were asked for."""
    a, b = _opened(a), _opened(b)
    if isinstance(a, Run) and isinstance(b, Run):
        if play:
            raise ProjectLError(f"Both runs are already played, so leave out {', '.join(play)}.")
        return _stored_pairing(a, b)
    run = a if isinstance(a, Run) else b if isinstance(b, Run) else None
    designs = [design_of_run(one) if isinstance(one, Run) else one for one in (a, b)]
    options = {"games": GAMES, "bots": "quick", "seed": 0, **(_options_of(run) if run else {})}
    if "bots" in play and len(bots_from(play["bots"])) > 1:
        options.pop("players", None)  # one for each seat
    options |= play
    games = whole_number("games", options.pop("games"), 1, MAX_GAMES)
    if run and run.games_per_deal > WHOLE_DEALS_UP_TO:
        raise ProjectLError(
            "This run replays few deals. Simulate the design, and compare the runs."
        )
    if options.get("players") is None and len(bots_from(options["bots"])) == 1:
        options["players"] = _shared_players(designs)
    plans = [Plan.of(rules=design.rules, deck=design.deck, **options) for design in designs]
    cards = any(changed_cards(*designs))
    sides = []
    for design, plan in zip(designs, plans, strict=True):
        stored = next((one for one in (run, reuse) if one and _holds(one, plan, games)), None)
        sides.append(
            Side.stored(stored, range(games), design)
            if stored
            else Side.played(design, games, cards, **options, **work)
        )
    counts = [[plan.setup.players] for plan in plans]
    bots = [_bots_text([bot.name for bot in plan.bots], [plan.setup.players]) for plan in plans]
    unofficial = any(plan.setup.unofficial for plan in plans)
    return Pairing(sides[0], sides[1], True, False, _common(*counts), bots, unofficial)


def changed_cards(a: Design, b: Design) -> tuple[list[str], list[str]]:
    """The edited and the new cards in play, if they are few enough to follow one by one."""
    before, after = (one.replace(deck=deck_in_play(one.deck, one.rules)) for one in (a, b))
    ids = [card.id for card in after.cards_changed_from(before)]
    ids = ids if len(ids) <= MOST_CARDS else []
    return [one for one in ids if one in before.deck], [
        one for one in ids if one not in before.deck
    ]


def _holds(run: Run, plan: Plan, games: int) -> bool:
    """Whether the run's first games are the very ones that `plan` would play."""
    if run.source != "simulated" or len(run) < games or _release(run) != FINGERPRINT:
        return False
    dealing = ("seed", "bot_seed", "first_deal", "repeats", "rotate")
    return (
        (run.rules, run.deck) == (plan.setup.rules, plan.setup.deck)
        and list(run.bots) == [bot.name for bot in plan.bots]
        and all(getattr(run, name) == getattr(plan, name) for name in dealing)
    )


def _release(run: Run) -> str:
    return read_manifest(run.path).bots_fingerprint if run.path else FINGERPRINT


def _opened(subject: Subject) -> Design | Run:
    if isinstance(subject, str | PathLike):
        subject = open_run(subject)
    if not isinstance(subject, Design | Run):
        raise ProjectLError(f"A Design, a Run or a run's folder is needed, not {subject!r:.60}.")
    if isinstance(subject, Run):
        if not len(subject):
            raise ProjectLError(f"The run {subject.path or ''} has no games yet.")
        subject.verify()
    return subject


def _options_of(run: Run) -> dict[str, Any]:
    if run.source != "simulated":
        raise ProjectLError(
            "People's games cannot be played again under another design. "
            "Simulate the design, and compare the two runs."
        )
    return {
        "games": len(run),
        "bots": list(run.bots) if len(set(run.bots)) > 1 else run.bots[0],
        "players": run.players[0],
        "seed": run.seed,
        **{name: getattr(run, name) for name in ("bot_seed", "first_deal", "repeats", "rotate")},
    }


def _shared_players(designs: list[Design]) -> int | None:
    """A usual player count that suits both designs; with None, each takes its own."""
    for players in dict.fromkeys(usual_players(design.rules) for design in designs):
        try:
            for design in designs:
                set_up(players, design.rules, design.deck)
        except ProjectLError:
            continue
        return players
    return None


def _stored_pairing(a: Run, b: Run) -> Pairing:
    whole = [
        range(run.first_deal, run.first_deal + len(run) // run.games_per_deal) for run in (a, b)
    ]
    shared = range(max(deals.start for deals in whole), min(deals.stop for deals in whole))
    same_seed = a.source == b.source == "simulated" and a.seed == b.seed
    # With only a few deals in common, all the games unpaired say more than those few paired.
    paired = same_seed and 2 * len(shared) >= max(min(map(len, whole)), 1)
    sides = [
        Side.stored(run, _games_of(run, shared) if paired else range(len(run))) for run in (a, b)
    ]
    bots = [_bots_text(list(run.bots), list(run.players), run.source) for run in (a, b)]
    notes = []
    if unused := len(a) + len(b) - sum(side.planned for side in sides):
        notes.append(f"{unused:,} games on deals that only one run has are left out.")
    if not (a.finished and b.finished):
        notes.append("A run is unfinished; its games so far are used.")
    if paired and a.bot_seed != b.bot_seed:
        notes.append("The bot seeds differ, so games part by chance as well as by design.")
    if a.source == b.source == "simulated" and _release(a) != _release(b):
        notes.append("Different releases of the bots played these runs, which may move figures.")
    players = _common(list(a.players), list(b.players))
    if players and max(len(a.players), len(b.players)) > 1:
        notes.append("Apart from seats, figures pool all player counts, whose mix may differ.")
    return Pairing(
        sides[0], sides[1], paired, True, players, bots, a.unofficial or b.unofficial, notes
    )


def _games_of(run: Run, deals: range) -> range:
    first, end = (
        (deal - run.first_deal) * run.games_per_deal for deal in (deals.start, deals.stop)
    )
    return range(first, end)


def _common(a: list[int], b: list[int]) -> list[int]:
    return sorted(set(a) & set(b))


def _bots_text(names: list[str], players: list[int], source: str = "simulated") -> str:
    if source != "simulated":
        return "people"
    return ", ".join(names) if len(set(names)) > 1 else f"{players[0]} × {names[0]}"
