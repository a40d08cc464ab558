"""How strong the bots are: `python -m scripts.benchmarks.strength [SECTION ...]`.

The first three sections need the first release: see `released.py`.
"""

import random
import sys
from collections.abc import Callable
from typing import Any

from projectl import Rules, simulate
from projectl.analysis.arena import arena, solo
from projectl.bots import STYLES
from projectl.model.rules import PRESETS, SOLO_LOCKS
from projectl.model.setup import set_up
from scripts.benchmarks.released import against_release, thinking_side_by_side
from tests.bots.calibration import forecasts
from tests.bots.matches import Match
from tests.random_designs import random_deck

SEED = 2027  # learning deals from hashed keys, so these games are fresh
TABLES = {
    "classic": set_up(2),
    "revised": set_up(2, Rules.preset("revised")),
    "4 players": set_up(4),
}


def duel(first: str, second: str, games: int = 1000, note: str = "", **options: Any) -> None:
    contest = arena([first, second], games, seed=SEED, progress=False, **options)
    row = contest.standings.row(0, named=True)
    print(
        f"{first} against {second}, {contest.players} players{note}: {row['win']:.1%} "
        f"({row['low']:.1%}-{row['high']:.1%}), {contest.games} games, "
        f"{contest.cut_short} cut short",
        flush=True,
    )


def ladder() -> None:
    duel("quick", "random")
    duel("search", "quick")
    for budget in (16, 64, 256):
        duel(f"search:{budget}", f"search:{budget // 4}")


def tables() -> None:
    for preset in PRESETS:
        for players in (2, 3, 4):
            if (preset, players) != ("classic", 2):
                duel(
                    "search",
                    "quick",
                    1000,
                    f", {preset}",
                    players=players,
                    rules=Rules.preset(preset),
                )
    for seed in (101, 102, 103):
        duel("search", "quick", 334, f", random deck {seed}", deck=random_deck(random.Random(seed)))


def one_note() -> None:
    for name in ("quick/no-black", "quick/no-exchange", "sprinter", "staller"):
        duel("search", name)
    for name in STYLES:
        duel(name, "quick", 4000)


def solo_levels() -> None:
    for name in ("random", "quick", *STYLES, "search"):
        for level in SOLO_LOCKS:
            rules = Rules.preset("revised")
            row = solo(name, level, 1000, rules, seed=SEED, progress=False).row(0, named=True)
            print(
                f"{name}, {level}: {row['win']:.1%} ({row['low']:.1%}-{row['high']:.1%})",
                flush=True,
            )


def expansions() -> None:
    actions = {
        "ghost": "ghost",
        "level-up": "ghost",
        "ambassador": "ambassador",
        "insert": "finesse",
    }
    for action, switch in actions.items():
        rules = Rules.preset("revised", **{switch: True})
        for name, games in (("quick", 20_000), ("search:16", 4000)):
            duel(name, f"{name}/no-{action}", games, rules=rules)


def stalls() -> None:
    for preset in PRESETS:
        for players in (2, 3, 4, 5):
            rules = Rules.preset(preset)
            run = simulate(
                20_000, "quick", rules, players=players, tables=["games"], progress=False
            )
            games = run.games.collect()
            print(
                f"quick, {players} players, {preset}: {games['cut_short'].sum()} of {len(run)} "
                f"cut short, longest {games['rounds'].max()} rounds"
            )


def win_chances() -> None:
    """At the start of every turn, against the results of games between each kind of bot."""
    for name, games, players in (("quick", 20_000, 2), ("quick", 8000, 4), ("search:8", 8000, 2)):
        found = forecasts(Match([name], games, players))
        print(f"{name}, {players} players, {games} games: predicted/won in each tenth")
        for label, seats in (("mover", 0), ("waiting", slice(1, None))):
            tenths = "  ".join(f"{chance:.1%}/{won:.1%}" for chance, won, _ in found.tenths(seats))
            print(f"  {label}: largest gap {found.largest_gap(seats):.1%}  {tenths}")
        print(f"  over a turn, the mover's chance moves by {found.changes.mean():+.1%}", flush=True)


def released_quick() -> None:
    for label, setup in TABLES.items():
        print(f"quick against the released quick, {label}:", end=" ")
        print(against_release("quick", "quick", setup, 8000), flush=True)
    for label, setup in TABLES.items():
        ours, theirs = thinking_side_by_side(setup, 10_000)
        print(f"{label}: a game takes {1e6 * ours:.0f} µs, and {1e6 * theirs:.0f} in the release")


def released_search() -> None:
    """Only the first match is at the default budget, for the sake of time."""
    for label in TABLES:
        budget = "" if label == "classic" else ":32"
        _timed(f"search{budget}", f"search{budget}", label, 1000)


def curve() -> None:
    for name in ("quick", "search:2", "search:8", "search:32", "search:128"):
        _timed(name, "quick", "classic", 1000)


def _timed(ours: str, theirs: str, table: str, games: int) -> None:
    result = against_release(ours, theirs, TABLES[table], games)
    print(
        f"{ours} against the released {theirs}, {table}: {result}; a seat thinks for "
        f"{1000 * result.seconds:.2f} ms a game, against {1000 * result.released_seconds:.2f}",
        flush=True,
    )


SECTIONS: dict[str, Callable[[], None]] = {
    "released-quick": released_quick,
    "released-search": released_search,
    "curve": curve,
    "ladder": ladder,
    "tables": tables,
    "one-note": one_note,
    "solo": solo_levels,
    "expansions": expansions,
    "stalls": stalls,
    "win-chances": win_chances,
}

if __name__ == "__main__":
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
