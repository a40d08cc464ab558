"""How well bots learn: `python -m scripts.benchmarks.learning [SECTION ...]`.

Most sections need the first release: see `released.py`. Times are CPU time.
"""

import sys
import time
from collections.abc import Callable
from functools import cache

import polars as pl

from projectl import Rules, challenge, simulate
from projectl.bots import Bot, bot, train_challenger
from projectl.bots.spec import spec_named
from projectl.bots.training.adapting import Training, usual_budget
from projectl.model.setup import Setup, set_up
from scripts.benchmarks.designs import changed_rules, drawn_at_random, with_card
from scripts.benchmarks.released import against_release, refit_against_release, refitted
from tests.bots.matches import Match

GAMES = 4000
J1, X9 = with_card("J1", 8, "1", "##"), with_card("X9", 2, "none", "####")
PLANTED = {
    "hanging back": "each turn if points behind >= 3: +3 actions",
    "full hands": "each turn if unfinished card >= 4: +3 points",
    "empty hands": "each turn if unfinished card = 0: +4 points",
}


def learnt(setup: Setup, workers: int = 1) -> tuple[Bot, float]:
    """`adapted`, never from the cache, and the seconds that it took."""
    spec, began = spec_named("adapted"), time.process_time()
    networks = Training.of(spec, setup, 0)._learnt(workers, lambda done, total: None, None)
    return Bot(spec.name, spec, 0, networks), time.process_time() - began


adapted = cache(learnt)


def match(setup: Setup, *players: Bot | str, games: int = GAMES) -> Match:
    return Match(players, games, setup=setup)


def against_refits(designs: dict[str, Setup]) -> None:
    for name, setup in designs.items():
        (player, seconds), weights = adapted(setup), refitted(setup)
        ours = against_release(player, "quick", setup, GAMES)
        theirs = refit_against_release(setup, weights, GAMES)
        direct = against_release(player, "quick", setup, GAMES, weights)
        print(
            f"{name}: learnt in {seconds:.1f} s. Against the released quick: adapted {ours}, "
            f"the refit {theirs}. adapted against the refit: {direct}",
            flush=True,
        )


def challengers() -> None:
    for name, setup in (changed_rules() | {"J1": J1, "X9": X9}).items():
        usual, _ = adapted(setup)
        challenger = train_challenger(setup, usual, 1, workers=1, progress=False)
        won = match(setup, challenger, usual, games=4000).win
        print(f"{name}: a challenger wins {won:.1%} of 4,000 against adapted", flush=True)


def exploits() -> None:
    """The challengers have a quarter of their usual practice."""
    planted = {name: set_up(2, Rules(house_rules=rule)) for name, rule in PLANTED.items()}
    for name, setup in ({"J1": J1} | planted).items():
        design = {"rules": setup.rules, "deck": setup.deck, "practice": usual_budget()}
        found = challenge(against="quick", games=GAMES, **design, workers=1, progress=False)
        print(f"{name}: {found!r}", flush=True)
        if setup is J1:
            print(
                "Against the released quick:", against_release(found.challenger, "quick", J1, GAMES)
            )


def dud() -> None:
    """The first seat, on deals that open with X9 and on the others."""
    for player in (bot("quick"), adapted(X9)[0]):
        run = simulate(20_000, player, X9.rules, X9.deck, seed=1, progress=False)
        opening = run.puzzles.filter(card="X9", how="opening").select("game", "taken_round")
        early = opening.select((pl.col("taken_round") <= 3).fill_null(False).mean())
        first = run.seats.filter(seat=0)
        with_it, without = (
            first.join(opening, on="game", how=how).select(pl.col("win").mean()).collect().item()
            for how in ("semi", "anti")
        )
        print(
            f"{player.name}: X9 is taken by round 3 in {early.collect().item():.0%} of the deals "
            f"that open with it. The first seat wins {with_it:.1%} of those, "
            f"and {without:.1%} of the rest"
        )


def costs() -> None:
    setup = set_up(2)
    player, _ = adapted(setup)
    won = match(setup, player, "quick", games=20_000).win
    print(f"adapted against quick, printed game: {won:.1%}")
    print("the same bot on 3 workers:", learnt(setup, 3)[0].fingerprint == player.fingerprint)
    seconds = {player: 0.0, bot("quick"): 0.0}
    for _ in range(10):
        for each in seconds:
            began = time.process_time()
            match(setup, each, games=500)
            seconds[each] += time.process_time() - began
    print("adapted takes {:.2f} s and quick {:.2f} s for 5,000 games".format(*seconds.values()))


SECTIONS: dict[str, Callable[[], None]] = {
    "rules": lambda: against_refits(changed_rules()),
    "random": lambda: against_refits(drawn_at_random()),
    "challengers": challengers,
    "exploits": exploits,
    "dud": dud,
    "costs": costs,
}

if __name__ == "__main__":
    match(set_up(2), "adapted/games=16", games=2)  # compiling is not learning
    for section in sys.argv[1:] or SECTIONS:
        SECTIONS[section]()
