"""How strong the bots are: `python -m scripts.benchmarks.strength [SECTION ...]`."""

import random
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from projectl import Rules, simulate
from projectl.analysis.arena import arena, solo
from projectl.bots import STYLES
from projectl.bots.networks.value import estimate
from projectl.bots.pool import scratch_for
from projectl.kernel.chance import key_of
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.play import advance
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import STATE, Stage, new
from projectl.model.rules import PRESETS, SOLO_LOCKS
from tests.random_designs import random_deck

SEED = 2027  # fitting deals from 31-bit random seeds, so these games are fresh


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


def calibration(
    name: str, games: int, seed: int, players: int = 2
) -> list[tuple[float, float, int]]:
    """For each tenth of predicted win chance: its mean, the share really won, and the count.

    Each seat is judged at the start of every turn.
    """
    run = simulate(games, name, players=players, seed=seed, progress=False)
    wins = run.seats.sort("game", "seat").collect()["win"].to_numpy().reshape(games, players)
    actions = run.actions.group_by("game", maintain_order=True).agg("codes").collect()
    compiled_rules, table, predicted, won = compile_rules(run.setup), new(STATE), [], []
    with scratch_for(run.setup) as scratch:
        for game, codes in actions.iter_rows():
            shuffle(table, compiled_rules, key_of(seed), game)
            lay_out(table, compiled_rules)
            judged = -1
            for steps in codes:
                if table.turns_played > judged and table.stage == Stage.ACTING:
                    judged = table.turns_played
                    estimate(scratch, table, compiled_rules)
                    predicted += scratch.wins[:players].tolist()
                    won += wins[game].tolist()
                for step in steps:
                    advance(table, compiled_rules, step)
    chances, results = np.array(predicted), np.array(won)
    tenths = np.minimum(9, (chances * 10).astype(int))
    return [
        (chances[tenths == n].mean(), results[tenths == n].mean(), int((tenths == n).sum()))
        for n in np.unique(tenths)
    ]


def win_chances() -> None:
    for name, games, players in (("quick", 10_000, 2), ("quick", 5000, 4), ("search:64", 2000, 2)):
        tenths = calibration(name, games, SEED, players)
        print(f"{name}, {players} players, {games} games: predicted/won in each tenth")
        print("  " + "  ".join(f"{predicted:.1%}/{won:.1%}" for predicted, won, _ in tenths))
        print(f"  largest gap {max(abs(predicted - won) for predicted, won, _ in tenths):.1%}")


SECTIONS: dict[str, Callable[[], None]] = {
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
