import json

import numpy as np
import pytest
from scipy.stats import binom

from projectl import Design, ProjectLError, price, simulate
from projectl.analysis import Prices, card_pairs, report
from projectl.analysis.experiments.lineup import Lineup
from projectl.analysis.pricing.cards import CardPricer, _whole_points
from projectl.analysis.stats.hinge import hinge_zero
from tests.analysis.made_up import MadeUpRun, game_rows, plain_deck, reveal_rows, shuffled

CLASSIC = Design.preset()


def test_a_card_with_planted_points_gets_its_old_price_and_is_then_not_flagged():
    plain, planted = (
        price(design, "b13", 3000, "quick", seed=seed).cards.row(0, named=True)
        for seed, design in enumerate([CLASSIC, CLASSIC.changed({"B13.points": 6})])
    )
    assert planted["fair"] == pytest.approx(plain["fair"], abs=0.75)
    assert planted["high"] < planted["points"] == 6
    fixed = CLASSIC.changed({"B13.points": planted["whole"]})
    cards = report(simulate(3000, deck=fixed.deck, seed=5)).cards()
    assert cards.filter(card="B13")["verdict"].item() not in ("strong", "weak")


@pytest.mark.parametrize("zero", [1.1, 1.5, 1.9])
def test_the_zero_is_read_from_above_and_its_interval_covers(zero):
    rng, points, covered = np.random.default_rng(1), np.arange(1.0, 4), 0
    for _ in range(100):
        effects = np.maximum(0.06 * (points - zero), -0.01) + rng.normal(0, 0.008, 3)
        _, low, high = hinge_zero(points, effects, np.full(3, 0.008), np.geomspace(0.01, 0.2, 40))
        covered += (low or -np.inf) <= zero <= high
    assert covered >= binom.ppf(0.002, 100, 0.95)


@pytest.mark.parametrize(("effect_at_two", "whole"), [(0.015, 2), (0.05, 1)])
def test_whole_points_avoid_the_flat_unless_the_card_would_be_strong(effect_at_two, whole):
    assert _whole_points({1: (-0.01, 0.005), 2: (effect_at_two, 0.005)}, 1.6) == whole


def test_cards_that_are_in_every_game_are_tried_one_at_a_time():
    cards = ["B1", "B2", "B3"]
    for always, at_once in ((False, 3), (True, 1)):
        design = CLASSIC.changed({f"{card}.every_game": always for card in cards})
        base = simulate(200, design=design, seed=1)
        pricer = CardPricer(Lineup.of(design, "quick", 200, 2), cards, base, None)
        assert len(pricer._next_changes()) == at_once


def test_no_version_is_played_with_too_few_games_to_show_any_effect():
    pricer = CardPricer(Lineup.of(CLASSIC, "quick", 10, 2), ["W9"], simulate(10, seed=1), None)
    assert not pricer.try_more()
    assert pricer.table()["fair"].to_list() == [None]


def test_pieces_and_actions_are_worth_points_and_the_result_is_kept():
    prices = price(CLASSIC, "W9", 500, "quick", worth=True)
    early = dict(prices.worth.filter(when="early")["item", "points"].rows())
    late = dict(prices.worth.filter(when="late")["item", "points"].rows())
    large = [name for name in early if name.startswith("4")]
    assert np.mean([early[name] for name in large]) > max(early["1"], 0.5)
    assert np.mean([early[name] - late[name] for name in large]) > 0
    stored = json.loads(json.dumps(prices.to_dict(), allow_nan=False))
    assert repr(Prices.from_dict(stored)) == repr(prices)


def margins_with(bonus, seed):
    """Every card has an effect of its own, C0 a large one. C1 and C2 together add `bonus`."""
    rng, deck, games = np.random.default_rng(seed), plain_deck(12), 1500
    drawn, seats = shuffled(rng, deck, games, 1, 8), np.arange(8) % 2
    worth = np.append(4, rng.normal(size=11))[drawn] * (1 - 2 * seats)
    both = [np.isin(drawn[:, seat::2], (1, 2)).sum(axis=1) == 2 for seat in (0, 1)]
    margin = worth.sum(axis=1) + bonus * (both[0] * 1.0 - both[1]) + rng.normal(size=games)
    rows = reveal_rows(
        deck, drawn, 1, next_seat=seats, next_margin=margin[:, None] * (1 - 2 * seats)
    )
    return MadeUpRun(deck, {"games": game_rows(games), "puzzles": rows})


def test_a_planted_pair_is_found_and_false_pairs_are_rare():
    found = card_pairs(margins_with(4, 0)).filter("flagged")
    assert found["card", "other"].rows() == [("C1", "C2")]
    alarms = sum(card_pairs(margins_with(0, seed), 0)["flagged"].any() for seed in range(40))
    assert alarms <= binom.ppf(0.99, 40, 0.05)


def test_the_command_prices_with_bots_that_learn_and_names_a_wrong_card(cli):
    cards = cli("price", "W9", "--card", "W9.points=5", "--games", 600, "--json").json["cards"]
    assert {"card", "points", "fair", "low", "high"} <= set(cards[0])
    assert cards[0]["fair"] < cards[0]["points"] == 5
    with pytest.raises(ProjectLError, match="no card W99"):
        price(CLASSIC, "W99")
