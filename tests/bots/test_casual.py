import random
from itertools import pairwise

import numpy as np
import pytest

from projectl import BASE_SHAPES, Deck, Game, ProjectLError, Rules, bot, simulate
from projectl.kernel.steps import Step
from tests.bots.matches import Match
from tests.bots.test_play import DESIGNS, replayed

# The mean score and winning margin of twelve plays in giannistiv/boardgamelibrary, on GitHub.
REAL = {2: (25.5, 4.4), 3: (21.2, 2.7), 4: (16.0, 3.0)}


@pytest.mark.parametrize("players", REAL)
def test_it_scores_as_real_people_do(players):
    scores = Match(["casual"], 600, players, "revised").schedule["scores"][:, :players]
    scores = np.sort(scores)
    mean, margin = REAL[players]
    assert scores.mean() == pytest.approx(mean, abs=2)
    assert (scores[:, -1] - scores[:, -2]).mean() == pytest.approx(margin, abs=1.2)


def test_the_levels_lie_in_order_between_random_and_quick():
    ladder = ["quick", "casual:keen", "casual", "casual:beginner", "random"]
    for better, worse in pairwise(ladder):
        assert Match([better, worse], 100, preset="revised").win > 0.75, better


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("names", [["casual:keen", "random"], ["casual:beginner", "casual"]])
def test_every_move_is_legal(design, names):
    match = Match(names, 4, **{"round_limit": 20, **design})
    assert all(replayed(match, number).over for number in range(4))


def _other_face(rng, card):
    shape = rng.choice(Deck.base().of_colour(card.deck)).shape
    return {
        "shape": shape,
        "points": rng.randint(0, 9),
        "reward": rng.choice(["none", *BASE_SHAPES]),
    }


@pytest.mark.parametrize("seed", range(12))
def test_it_never_stalls_whatever_its_dials_and_cards(seed):
    rng = random.Random(seed)
    dials = (
        f"{dial}={rng.choice([0, 1])}" for dial in ("sight", "masters", "planning", "building")
    )
    rules = Rules.preset(rng.choice(["classic", "revised"]), endless_white=seed % 3 == 0)
    deck = (
        Deck(card.replace(**_other_face(rng, card)) for card in Deck.base()) if seed % 2 else None
    )
    bots = ["/".join(["casual", *dials])] * rng.randint(2, 5)
    run = simulate(200, bots, rules=rules, deck=deck, seed=seed, workers=1, tables=["games"])
    assert run.games.collect()["rounds"].max() < 60


def test_each_dial_does_what_it_says():
    def per_game(dial, kind):
        matches = (Match([f"casual/{dial}={value}"], 200, preset="revised") for value in (0, 1))
        return [match.per_game(kind) for match in matches]

    assert np.diff(per_game("masters", Step.MASTER)) > 8
    assert np.diff(per_game("building", Step.TAKE)) > 8
    assert np.diff(per_game("planning", Step.TOUCH)) < -1
    assert Match(["casual/sight=1", "casual/sight=0"], 1000).win > 0.54


def test_it_seeks_a_good_ability_and_shuns_a_bad_one():
    def taken(ability):
        deck = Deck.base().edit("B3", ability=ability)
        run = simulate(100, "casual", deck=deck, seed=1, workers=1, tables=["puzzles"])
        return run.puzzles.filter(card="B3").collect()["taker"].is_not_null().mean()

    assert taken("at scoring: +1 point per white card") > taken("") + 0.1
    assert taken("on complete: -5 points") < 0.1
    assert taken("at most 1 piece") == 0


def test_it_keeps_to_a_ban():
    match = Match(["casual/no-master/no-touch"], 20)
    assert match.per_game(Step.MASTER) == match.per_game(Step.TOUCH) == 0


def test_hidden_cards_never_change_its_choice():
    game, player = Game(rules=Rules.preset("revised"), seed=2), bot("casual", seed=3)
    while not game.over:
        move = player.choose(game)
        assert player.choose(game.view().sample(len(game.history))) == move
        game.play(move)


def test_a_name_holds_every_dial_or_names_a_level():
    name = "casual/sight=0.5/masters=0.25/planning=0.6/building=0.5/no-draw"
    assert bot("Casual / no-draw / masters=.25").name == bot(name).name == name
    assert [bot(name).name for name in ("casual/sight=0.5", "CASUAL:keen")] == [
        "casual",
        "casual:keen",
    ]
    for wrong, hint in {
        "/sihgt=1": "Did you mean sight",
        "/sight=2": "from 0 to 1",
        ":pro": "levels",
    }.items():
        with pytest.raises(ProjectLError, match=hint):
            bot(f"casual{wrong}")
