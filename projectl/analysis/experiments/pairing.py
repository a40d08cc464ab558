"""Deciding which games of two runs or designs to set against each other."""

from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any

from projectl.analysis.experiments.lineup import Lineup
from projectl.analysis.learning import USUAL_BOT, is_saved, unlearnt_warning
from projectl.bots import FINGERPRINT
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.expansions import deck_in_play
from projectl.model.setup import Setup, set_up, usual_players
from projectl.runs import Run, open_run
from projectl.runs.simulation.carried_bots import stored_bots
from projectl.runs.simulation.plan import (
    MAX_GAMES,
    WHOLE_DEALS_UP_TO,
    Bots,
    bots_from,
    whole_number,
)
from projectl.runs.store.manifest import read_manifest

GAMES = 20_000
MOST_CARDS = 6  # followed one by one; more would dilute every other test
_DEALING = ("seed", "bot_seed", "first_deal", "repeats", "rotate")
_OTHER_TRAININGS = 1_000

Subject = Design | Run | str | PathLike[str]


@dataclass(frozen=True)
class Stored:
    """Some games of a run, which answer to the same names as a `Lineup`."""

    run: Run
    numbers: range

    @property
    def design(self) -> Design:
        return design_of_run(self.run)

    @property
    def games(self) -> int:
        return len(self.numbers)

    @property
    def seed(self) -> int | None:
        return self.run.seed

    @property
    def setup(self) -> Setup:
        return self.run.setup

    @property
    def names(self) -> list[str]:
        return list(self.run.bots) if self.run.source == "simulated" else ["people"]

    def warnings(self, title: str) -> list[str]:
        unlearnt = unlearnt_warning(self.names, self.run.rules, self.run.deck, title)
        return [*self.setup.caveats, *filter(None, [unlearnt])]


Source = Lineup | Stored


@dataclass(frozen=True)
class Pairing:
    a: Source
    b: Source
    paired: bool
    players: list[int]  # the counts that both sides have
    count: int | None  # the count of every game, if they all have the same
    notes: list[str] = field(default_factory=list)
    runs: tuple[Run, ...] = ()  # these may hold a lineup's games already

    def by(self, bot: Bots, games: int) -> "Pairing":
        """The same designs and deals, with another bot in every seat."""
        if isinstance(self.a, Stored) or isinstance(self.b, Stored):
            raise ProjectLError("Both runs are already played, so leave out casual.")
        return replace(self, a=self.a.by(bot, games), b=self.b.by(bot, games))

    def split(self, trainings: int) -> list[tuple[Source, Source]]:
        """The two sides of each training's share of the deals."""
        a, b = self.a, self.b
        if isinstance(a, Stored) or isinstance(b, Stored) or not (a.learns and b.learns):
            return [(a, b)]
        if (a.design.rules, a.design.deck) == (b.design.rules, b.design.deck):
            # Or both sides would be the very same bots, which would prove nothing.
            b = replace(b, bot_seed=(b.bot_seed + _OTHER_TRAININGS) % 2**64)
        return list(zip(a.split(trainings), b.split(trainings), strict=True))

    def holder_of(self, lineup: Lineup) -> Run | None:
        """A run whose first games are the very ones that `lineup` would play."""
        for run in self.runs:
            if (
                run.source == "simulated"
                and len(run) >= lineup.games
                and _release(run) == FINGERPRINT
                and not any(bot.learns or bot.needs_a_file for bot in lineup.bots)
                and (run.setup.rules, run.deck) == (lineup.setup.rules, lineup.design.deck)
                and list(run.bots) == lineup.names
                and all(getattr(run, name) == getattr(lineup, name) for name in _DEALING)
            ):
                return run
        return None


def pairing_of(a: Subject, b: Subject, reuse: Run | None, play: dict[str, Any]) -> Pairing:
    """`play` holds those of `games`, `bots`, `players` and `seed` that were asked for."""
    a, b = _opened(a), _opened(b)
    if isinstance(a, Run) and isinstance(b, Run):
        if play:
            raise ProjectLError(f"Both runs are already played, so leave out {', '.join(play)}.")
        return _stored_pairing(a, b)
    run = a if isinstance(a, Run) else b if isinstance(b, Run) else None
    designs = [design_of_run(one) if isinstance(one, Run) else one for one in (a, b)]
    options = {"games": GAMES, "bots": USUAL_BOT, "seed": 0, **(_options_of(run) if run else {})}
    if "bots" in play and len(bots_from(play["bots"])) > 1:
        options.pop("players", None)  # one for each seat
    options |= play
    games = whole_number("games", options.pop("games"), 1, MAX_GAMES)
    if run and run.games_per_deal > WHOLE_DEALS_UP_TO:
        raise ProjectLError(
            "This run replays few deals. Simulate the design, and compare the runs."
        )
    bots, players, seed = options.pop("bots"), options.pop("players", None), options.pop("seed")
    if players is None and len(bots_from(bots)) == 1:
        players = _shared_players(designs)
    one, other = (replace(Lineup.of(d, bots, games, players, seed), **options) for d in designs)
    shared = _common([one.players], [other.players])
    runs = tuple(held for held in (run, reuse) if held)
    return Pairing(one, other, True, shared, shared[0] if shared else None, runs=runs)


def design_of_run(run: Run) -> Design:
    return Design(run.rules, run.deck, name=run.path.name if run.path else "")


def changed_cards(a: Design, b: Design) -> tuple[list[str], list[str]]:
    """The edited and the new cards in play, if they are few enough to follow one by one."""
    before, after = (one.replace(deck=deck_in_play(one.deck, one.rules)) for one in (a, b))
    ids = [card.id for card in after.cards_changed_from(before)]
    ids = ids if len(ids) <= MOST_CARDS else []
    return [one for one in ids if one in before.deck], [
        one for one in ids if one not in before.deck
    ]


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
    bots: list[Any] = list(run.bots)
    if run.path and any(map(is_saved, run.bots)):  # the run carries them, wherever their files are
        carried = stored_bots(run.path, read_manifest(run.path))
        bots = [one if is_saved(name) else name for name, one in zip(bots, carried, strict=True)]
    return {
        "games": len(run),
        "bots": bots if len(set(run.bots)) > 1 else bots[0],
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
    sides = [Stored(run, _games_of(run, shared) if paired else range(len(run))) for run in (a, b)]
    notes = []
    if unused := len(a) + len(b) - sum(side.games for side in sides):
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
    counts = {*a.players, *b.players}
    return Pairing(
        sides[0], sides[1], paired, players, None if len(counts) > 1 else min(counts), notes
    )


def _games_of(run: Run, deals: range) -> range:
    first, end = (
        (deal - run.first_deal) * run.games_per_deal for deal in (deals.start, deals.stop)
    )
    return range(first, end)


def _common(a: list[int], b: list[int]) -> list[int]:
    return sorted(set(a) & set(b))
