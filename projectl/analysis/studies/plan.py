"""Which runs a full study plays, and how many games each."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, pairwise, permutations
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from projectl.analysis.learning import (
    CASUAL_BOT,
    USUAL_BOT,
    as_practised,
    is_saved,
    learns,
    takes_options,
)
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError, RulesError
from projectl.model.rules import MAX_PLAYERS, Rules
from projectl.model.setup import Setup, set_up

FORMAT = 2
SIZES = {"small": 0.2, "normal": 1.0, "large": 10.0}
LARGEST_SIZE = 1000
BASE_BOT = "quick"  # of the ladder, and of every study of the first format
TRAININGS = 3
STRONGER_BOT = "search:16"
CHALLENGER = "challenger"
REPEATS = 8
FRESH_DEALS = 10**9  # a check is worth more on deals that did not raise the finding

# Only for the estimate made before any game is played; the progress bar measures the real pace.
QUICK_GAMES_A_SECOND = 5_000
TRAINING_COST = 35_000  # in two-player games of `quick`
CHALLENGER_TRAININGS = 4

Role = Literal["main", "players", "repeats", "restricted", "style", "ladder", "challenge"]

# Games at the normal size, by the base bot and by the stronger one. These are for two seats;
# larger tables play fewer, in proportion.
GAMES = {
    "main": (100_000, 10_000),
    "players": (40_000, 1_500),
    "repeats": (16_000, 0),
    "restricted": (10_000, 500),
    "style": (4_000, 500),
}
CASUAL_GAMES = {"main": 40_000, "players": 10_000}
CHALLENGE_GAMES = 4_000
FURTHER_TRAINING = 0.5  # of the games of the first
# Each rung, with the games that it plays against the one below (in solo, by itself).
LADDER = {
    f"{BASE_BOT}/error=0.1": 4_000,
    BASE_BOT: 4_000,
    "search:16": 1_000,
    "search:64": 600,
    "search:256": 300,
}


class Part(BaseModel):
    """One run of a study. In a match, the first bot plays against a table of the other."""

    model_config = ConfigDict(frozen=True)

    name: str = Field(pattern=r"^[a-z0-9][a-z0-9-]{0,80}$")
    role: Role
    bots: tuple[str, ...] = Field(min_length=1, max_length=MAX_PLAYERS)
    games: int = Field(ge=1)
    strong: bool = False  # a check by the stronger bot
    casual: bool = False  # a check by casual players
    training: int = Field(0, ge=0, le=100)  # the further ones only measure the spread between them
    first_deal: int = 0
    repeats: int = 1
    rotate: bool = False

    @property
    def prefix(self) -> str:
        """Of the report's tables that it feeds."""
        return "stronger_" * self.strong + "casual_" * self.casual

    @property
    def cost(self) -> float:
        """The time for one game, where a two-player game of `quick` takes 1."""
        from projectl.bots import bot

        named = [name for name in self.bots if name != CHALLENGER and not is_saved(name)]
        return (sum(bot(name).cost for name in named) + len(self.bots) - len(named)) / 2


class StudyPlan(BaseModel):
    """What `study.json` holds."""

    format: int = FORMAT
    main: str
    size: float
    seed: int
    players: int
    stronger: str
    bots: str = BASE_BOT
    casual: str = ""
    rules: dict[str, Any]
    deck: dict[str, Any]
    runs: tuple[Part, ...] = Field(max_length=200)

    @property
    def games(self) -> int:
        return sum(part.games for part in self.runs)

    def bot_seed(self, part: Part) -> int:
        return (self.seed + part.training) % 2**64

    def learning_costs(self) -> dict[Part, float]:
        """The work of the trainings that each run is the first to need."""
        costs, seen = {}, set[tuple[str, int, int]]()
        for part in self.runs:
            needed = {(name, len(part.bots), part.training) for name in part.bots}
            costs[part] = TRAINING_COST * sum(self._trainings(one[0]) for one in needed - seen)
            seen |= needed
        return costs

    def _trainings(self, name: str) -> float:
        """A style or a ban adds half a training to the usual bot's. `search` adds none."""
        if name == CHALLENGER:
            return CHALLENGER_TRAININGS
        if not learns(name) or name.startswith("search"):
            return 0
        return 1 if name == self.bots else 0.5

    def seconds(self, workers: int | None = None) -> float:
        """A rough guess at the time to play it all."""
        work = sum(part.cost * part.games for part in self.runs)
        work += sum(self.learning_costs().values())
        return work / QUICK_GAMES_A_SECOND / (workers or os.cpu_count() or 1)


def size_factor(size: str | float) -> float:
    """A named size, or a multiple of the normal one."""
    with suppress(ValueError):
        factor = SIZES.get(str(size).strip().lower()) or float(size)
        if 0 < factor <= LARGEST_SIZE:
            return factor
    raise ProjectLError(
        f"A study's size is {', '.join(SIZES)} or a multiple of normal up to {LARGEST_SIZE}, "
        f"such as 0.5; not {str(size)[:40]!r}."
    )


def plan_study(
    size: str | float = "normal",
    rules: Rules | None = None,
    deck: Deck | None = None,
    players: int | None = None,
    seed: int = 0,
    stronger: str = STRONGER_BOT,
    bots: str = USUAL_BOT,
    casual: str = CASUAL_BOT,
) -> StudyPlan:
    """The main run comes first and the slow ones last, so a stopped study is still of use."""
    from projectl.bots import bot

    setup, factor, rules = set_up(players, rules, deck), size_factor(size), rules or Rules()
    bots, counts = bot(bots).name, _player_counts(rules, setup.deck)
    if not takes_options(bots):
        raise ProjectLError(
            f"A study gives its bots styles and bans, so they must be adapted, quick or search, "
            f"not {bots}. Casual players, fitted ones too, go under casual."
        )
    stronger = bot(as_practised(stronger, bots)).name
    if is_saved(stronger):
        raise ProjectLError("A study's stronger bot is a name such as search:64, not a file.")
    casual = "" if casual.strip().lower() in ("", "none") else bot(casual).name
    usual = list(_tables(setup, counts, bots, False))
    runs = [
        *usual,
        *_further_trainings(usual if learns(bots) else []),
        *_by_casual_players(usual if casual else [], casual),
        *_tables(setup, counts, stronger, True),
        *_ladder(setup, bots),
    ]
    if setup.players > 1:
        match = _match(CHALLENGER, bots, setup.players)
        runs.append(Part(name="challenge", role="challenge", games=CHALLENGE_GAMES, **match))
    return StudyPlan(
        main="main",
        size=factor,
        seed=seed,
        players=setup.players,
        stronger=stronger,
        bots=bots,
        casual=casual,
        rules=rules.to_dict(),
        deck=setup.deck.to_dict(),
        runs=tuple(_scaled(part, factor) for part in runs),
    )


def _tables(setup: Setup, counts: list[int], bot: str, strong: bool) -> Iterator[Part]:
    """Every run that one strength of bot plays."""
    from projectl.bots import STYLES

    seats, prefix = setup.players, "stronger-" * strong

    def part(role: Role, name: str, bots: tuple[str, ...], **options: Any) -> Part:
        options |= {"games": GAMES[role][strong], "first_deal": FRESH_DEALS * strong}
        return Part(name=prefix + name, role=role, bots=bots, strong=strong, **options)

    yield part("main", "main", (bot,) * seats)
    for count in counts:
        if count != seats:
            yield part("players", f"players-{count}", (bot,) * count)
    if not strong:
        yield part("repeats", "repeats", (bot,) * seats, repeats=REPEATS)
    for action in _actions(setup.rules):
        yield part("restricted", f"no-{action}", **_match(f"{bot}/no-{action}", bot, seats))
    for style in STYLES:
        yield part("style", style, **_match(f"{bot}/{style}", bot, seats))
    if seats > 1 and not strong:
        for one, rest in combinations(STYLES, 2) if seats == 2 else permutations(STYLES, 2):
            yield part("style", f"{one}-v-{rest}", **_match(f"{bot}/{one}", f"{bot}/{rest}", seats))


def _further_trainings(usual: list[Part]) -> Iterator[Part]:
    for part in (part for part in usual if part.role in ("main", "players")):
        for training in range(1, TRAININGS):
            changes = {
                "name": f"{part.name}-training-{training + 1}",
                "training": training,
                "games": round(part.games * FURTHER_TRAINING),
                "first_deal": (1 + training) * FRESH_DEALS,
            }
            yield part.model_copy(update=changes)


def _by_casual_players(usual: list[Part], casual: str) -> Iterator[Part]:
    for part in (part for part in usual if part.role in CASUAL_GAMES):
        bots, games = (casual,) * len(part.bots), CASUAL_GAMES[part.role]
        options: dict[str, Any] = {"casual": True, "first_deal": FRESH_DEALS}
        yield Part(name=f"casual-{part.name}", role=part.role, bots=bots, games=games, **options)


def _ladder(setup: Setup, usual: str) -> Iterator[Part]:
    if setup.players == 1:
        pairs = [(BASE_BOT, rung) for rung in LADDER if rung != BASE_BOT]
    else:
        pairs = list(pairwise(LADDER))
    for number, (lower, upper) in enumerate(pairs, 1):
        match = _match(as_practised(upper, usual), as_practised(lower, usual), setup.players)
        yield Part(name=f"ladder-{number}", role="ladder", games=LADDER[upper], **match)


def _match(one: str, rest: str, seats: int) -> dict[str, Any]:
    from projectl.bots import bot

    one, rest = (name if name == CHALLENGER else bot(name).name for name in (one, rest))
    return {"bots": (one, *[rest] * (seats - 1)), "rotate": seats > 1}


def _scaled(part: Part, factor: float) -> Part:
    seats = len(part.bots)
    per_deal = part.repeats * (seats if part.rotate else 1)
    deals = max(round(part.games * factor * 2 / max(seats, 2) / per_deal), 2)
    return part.model_copy(update={"games": deals * per_deal})


def _player_counts(rules: Rules, deck: Deck) -> list[int]:
    counts = []
    for players in range(1, MAX_PLAYERS + 1):
        with suppress(RulesError):
            counts.append(set_up(players, rules, deck).players)
    return counts


def _actions(rules: Rules) -> list[str]:
    """The kinds of action that these rules offer and a bot can do without."""
    offered = {
        "master": rules.masters_per_turn > 0,
        "exchange": True,
        "gain": True,
        "touch": True,
        "draw": rules.blind_take,
        "recycle": rules.recycle and not rules.solo,
        "ghost": rules.ghost,
        "level-up": rules.ghost,
        "ambassador": rules.ambassador,
        "insert": rules.finesse,
    }
    return [action for action, on in offered.items() if on]
