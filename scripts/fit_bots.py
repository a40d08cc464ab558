"""Fit the networks that ship, with the package's own trainer. docs/learning.md has the commands."""

import argparse
import random
import time
from dataclasses import fields
from pathlib import Path

import numpy as np

from projectl import Card, Deck, Rules
from projectl.bots.saved import Saved, read_bot, shipped, write_bot
from projectl.bots.spec import Spec, config_of, spec_named
from projectl.bots.training.trainer import Course, Trainer
from projectl.bots.training.trajectories import Seating
from projectl.model.cards import COLOURS
from projectl.model.rules import SOLO_LOCKS
from projectl.model.setup import Setup, set_up
from tests.random_designs import random_abilities, random_deck, random_setup

SETUPS, ROUND_LIMIT = 1000, 30
KINDS = {"printed": 38, "near": 38, "switches": 7, "deck": 8, "abilities": 5, "expansions": 4}
# What designers try first. The switches of one group act together, so they are drawn together.
NEAR = [
    {"touch_cost": [0, 0, 0, 1, 2], "touch_reuse": [False, True, True]},
    {"puzzle_slots": [3, 5, 6, 6], "masters_per_turn": [1, 2, 3]},
    {"actions_per_turn": [1, 2, 3, 4], "final_rounds": [0, 1, 1, 2, 4]},
]
EXPANSIONS = {"ghost": 0.5, "ambassador": 0.4, "phoenix": 0.2, "finesse": 0.5}
GAMES_PER_REPORT = 50_000


def decks(rng: random.Random) -> list[Deck]:
    """Random decks, and printed ones with some bargains and duds added or a colour repriced."""
    printed = list(Deck.base())

    def bargain(number: int) -> Card:
        card = rng.choice(printed)
        reward = rng.choice([card.reward, "none"])
        return card.replace(id=f"X{number}", points=card.points + rng.randint(0, 8), reward=reward)

    def repriced(colour: str, more: int) -> Deck:
        return Deck(
            card.replace(points=max(0, card.points + more * (card.deck == colour)))
            for card in printed
        )

    shifted = [repriced(colour, more) for colour in COLOURS for more in (-1, 1, 2, 4)]
    with_bargains = [Deck.base().add(*map(bargain, range(rng.randint(2, 6)))) for _ in range(12)]
    return [random_deck(rng) for _ in range(6)] * 2 + with_bargains + shifted


def draw_setup(rng: random.Random, solo: bool, some_decks: list[Deck]) -> Setup:
    """Mostly the printed game, and enough others that learning a new one has a good start."""
    switches: dict[str, object] = {"round_limit": ROUND_LIMIT}
    players = rng.choices([2, 3, 4, 5], [14, 2, 3, 1])[0]
    preset = rng.choices(["classic", "revised"], [1, 2] if solo else [3, 2])[0]
    kind = rng.choices(list(KINDS), list(KINDS.values()))[0]
    if solo:
        players, switches["solo"] = 1, rng.choices(list(SOLO_LOCKS), [1, 1, 2])[0]
    if kind == "switches":
        return random_setup(rng, None, rng.randint(2, 6), players, **switches)
    if kind == "near":
        group = rng.choices(NEAR, [3, 2, 1])[0]
        switches |= {name: rng.choice(values) for name, values in group.items()}
    if kind == "expansions":
        switches |= {name: rng.random() < chance for name, chance in EXPANSIONS.items()}
        switches["finesse_pack"] = switches["finesse"] and rng.random() < 0.5
        switches["endless_white"] = not solo and rng.random() < 0.2
    switches["line_clear"] = players == 5 and rng.random() < 0.5
    deck = rng.choice(some_decks) if kind == "deck" else None
    if kind == "abilities":
        deck, switches["house_rules"] = random_abilities(rng)
    return set_up(players, Rules.preset(preset, **switches), deck)


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the .bot file to write")
    parser.add_argument("--start", type=Path, help="a .bot file; by default the shipped one")
    parser.add_argument("--solo", action="store_true", help="fit the networks for Solo")
    parser.add_argument("--watch", metavar="BOT", help="fit only the value, to this bot's games")
    parser.add_argument("--games", type=int, required=True)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    for setting in fields(Course)[2:]:
        flag = "--" + setting.name.replace("_", "-")
        parser.add_argument(flag, type=type(setting.default), default=setting.default)
    return parser.parse_args()


def main() -> None:
    options = arguments()
    rng = random.Random(options.seed)
    some_decks = decks(rng)
    setups = [draw_setup(rng, options.solo, some_decks) for _ in range(SETUPS)]
    start = read_bot(options.start).networks if options.start else shipped(options.solo)
    sums, began = np.zeros(4), time.process_time()

    def report(lessons: np.ndarray) -> None:
        sums[:] += [lessons[name].sum() for name in ("played", "decisions", "entropy", "error")]
        games, decisions, entropy, error = sums
        if games >= GAMES_PER_REPORT:
            print(
                f"{trainer.played:9,} games  {time.process_time() - began:4.0f} s  "
                f"entropy {entropy / decisions:.2f}  value error {error / decisions:.3f} points",
                flush=True,
            )
            write_bot(options.out, Saved(Spec("quick"), trainer.result()))
            sums[:] = 0

    rival = config_of(spec_named(options.watch or "quick"))
    trainer = Trainer(
        start, setups, options.seed, rival=rival, workers=options.workers, on_update=report
    )
    settings = {setting.name: getattr(options, setting.name) for setting in fields(Course)[2:]}
    seating = Seating.WATCH if options.watch else Seating.SELF_PLAY
    trainer.follow(Course(options.games, seating, **settings))
    write_bot(options.out, Saved(Spec("quick"), trainer.result()))


if __name__ == "__main__":
    main()
