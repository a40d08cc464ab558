import re
import threading
from itertools import islice, pairwise
from pathlib import Path

import pytest

from projectl import Deck, Game, ProjectLError, Rules
from projectl.analysis import GameReview, review, what_if
from projectl.analysis.reviewing.hints import hint, judge_for
from projectl.analysis.reviewing.judging import Assessment
from projectl.analysis.reviewing.moments import TRUST_IN_THE_REPLY, Moment, answered
from projectl.analysis.reviewing.sentences import advice_on
from projectl.game import AnnotatedGame, Position, SeatPosition
from projectl.game.moves import Move
from projectl.game.tree import Review
from tests.planted import labels_from, played_by, wasted_turns
from tests.positions import card, play

FAINT = 0.04
FIVE = card("X1", "##/##", points=5, deck="black")
FOUR = card("X2", "###", points=4, deck="black")


def last_turn(behind, actions=1, supply=("4O", "3I")):
    """Seat 1 ends the game. It can finish X1 and X2, and touches are too dear to help."""
    seats = [SeatPosition(), SeatPosition(supply=supply, puzzles={"X1": (), "X2": ()})]
    start = Position(seats=seats, round=9, last_round=9, seat=1, actions_left=actions, black_left=4)
    rules = Rules(touch_cost=10, seat_bonus=[behind, 0])
    return Game(2, rules, Deck.base().add(FIVE, FOUR), seed=1, position=start)


def test_a_missed_master_is_a_blunder_with_its_line_and_reason():
    found = review(play(last_turn(7), "place X1 4O a1 b1 a2 b2", "done", "done"), effort=0.2)
    move = found.moves.row(0, named=True)
    assert (move["step"], move["seat"], move["loss"], move["label"]) == (0, 1, 1, "blunder")
    assert move["best"].startswith("master")
    assert re.match(
        "One Master action .* X. and X. for 9 points, saving 1 action", move["sentence"]
    )
    assert [node.review.wins for node in found.annotated.main_line()[:2]] == [(0, 1), (1, 0)]
    assert [(point.step, point.change) for point in found.turning_points] == [(0, -1)]
    assert found.players["accuracy"].round(2).to_list() == [1, 0.5]


def test_a_master_that_needs_an_exchange_first_is_not_called_one_action():
    game = play(last_turn(7, actions=2, supply=("4O", "3L")), "place X1 4O a1 b1 a2 b2", "gain 1")
    sentence = review(game, effort=0.2).moves["sentence"][0]
    assert sentence.startswith("The turn could have finished X2 for 4 points. Better: exchange")


def test_the_blame_falls_on_the_action_that_throws_the_game():
    game = play(last_turn(7, actions=3), "gain 1", "place X2 3I a1 b1 c1", "gain 1")
    assert review(game, effort=0.2).moves["label"].to_list() == [None, None, "blunder"]


@pytest.mark.parametrize("order", [1, -1])
def test_the_order_of_the_same_actions_costs_nothing(order):
    moves = ["place X1 4O a1 b1 a2 b2", "place X2 3I a1 b1 c1"][::order]
    assert review(play(last_turn(7, actions=2), *moves), effort=0.2).moves["loss"].sum() == 0


def test_a_loss_within_its_noise_has_no_label():
    def label(loss, error):
        return Assessment(0, (), (), (0.5 + loss,), (0.5,), error).label

    labels = [label(loss, 0.01) for loss in (0.04, 0.05, 0.1, 0.15)]
    assert labels == ["", "inaccuracy", "mistake", "blunder"]
    assert label(0.2, error=0.11) == ""


@pytest.mark.parametrize("players", [2, 3])
def test_within_a_turn_each_step_is_luck_less_loss(players):
    game = played_by("quick/error=0.2", 3, Rules.preset("revised"), players).at(23)
    found = review(game, effort=0.1, judge="quick")
    line = found.annotated.main_line()
    for before, after, following in zip(line, line[1:], [*line[2:], line[-1]], strict=False):
        seat, said = after.played.seat, after.review
        if following.played.turn == after.played.turn and (
            following is not after or game.seat == seat
        ):
            step = said.wins[seat] - before.review.wins[seat]
            assert step == pytest.approx(said.luck - said.loss, abs=3e-4)
        if not any(event.kind == "revealed" for event in after.played.events):
            assert said.luck == 0
    assert found.moves["loss"].sum() > 0.05
    assert found.moves["drift"].abs().max() > 0  # a handover's is shown, and not booked


def test_a_saw_tooth_is_passed_back_without_changing_a_loss():
    def turn(seat, own):
        before, after = ((win, 1 - win)[:: 1 - 2 * seat] for win in (own, own - 0.01))
        return [Moment(before, Assessment(seat, (), (), before, after), after)]

    hopeful = [turn(number % 2, 0.55) for number in range(12)]  # whoever moves seems to lead
    turns = answered(hopeful, TRUST_IN_THE_REPLY)
    drifts = [later[0].wins[0] - earlier[0].reached[0] for earlier, later in pairwise(turns)]
    assert max(map(abs, drifts)) < 0.015
    assert turns[0][0].wins == pytest.approx((0.5, 0.5), abs=0.02)
    assert [moment.assessment.loss for [moment] in turns] == pytest.approx([0.01] * 12)


def test_later_turns_never_change_the_verdict_on_earlier_ones():
    game = played_by("quick/error=0.2", 5)
    short, longer = (review(game.at(step), effort=FAINT).moves for step in (9, 14))
    verdict = ["best", "loss", "label", "luck"]
    assert short.head(8)[verdict].equals(longer.head(8)[verdict])


def test_advice_speaks_of_the_turn_as_played_and_holds_together():
    black = ["B8", "B9", "B1", "B2"]
    game = play(Game(2, seed=1, black=black), "gain 1", "take B9", "gain 1")
    b8, b9, gain, swap = map(Move.parse, ["take B8", "take B9", "gain 1", "exchange 2 3L"])
    verdicts = [
        Assessment(0, (swap, b9, gain), (gain, b8, gain), (0.7, 0.3), (0.6, 0.4)),
        Assessment(0, (b8, gain), (b9, gain), (0.6, 0.4), (0.5, 0.5)),
        None,
    ]
    first, second, third = advice_on([game.at(k) for k in range(4)], verdicts, game.history)
    assert "B8" not in first
    assert second.startswith("This belonged in the better turn, but no longer fits")
    assert "After move 1, the best left was: take B8" in second
    assert not third


def test_only_the_move_that_took_a_card_is_told_that_another_was_better():
    game = play(Game(2, seed=1, black=["B8", "B9", "B1", "B2"]), "gain 1", "take B8", "gain 1")
    b8, b9, gain = map(Move.parse, ["take B8", "take B9", "gain 1"])
    verdicts = [
        Assessment(0, (b9,), (gain, b8, gain), (0.7, 0.3), (0.6, 0.4)),
        Assessment(0, (b9, gain), (b8, gain), (0.6, 0.4), (0.5, 0.5)),
        None,
    ]
    first, second, _ = advice_on([game.at(k) for k in range(4)], verdicts, game.history)
    assert re.match(r"The turn left B9 \(.*\) in the row. Better: take B9 \(70%", first)
    assert re.match(r"B9 .* suited this turn better than B8", second)


def test_a_changed_design_is_judged_by_a_bot_that_has_learnt_it():
    printed, changed = Game(seed=1), last_turn(7)
    assert [judge_for(game.setup).name for game in (printed, changed)] == ["quick", "adapted"]
    assert judge_for(changed.setup).has_learnt(changed.setup)
    assert what_if(changed, games=2)["bots"][0] == "adapted"
    assert hint(changed).moves[0].kind == "master"


def test_a_review_of_the_first_release_opens_whole():
    path = Path(__file__).parents[1] / "samples" / "reviewed-game-1.plg"
    found = GameReview(AnnotatedGame.read(path))
    assert found.complete
    assert found.annotated.to_text() == path.read_text(encoding="utf-8")
    assert found.moves.select("loss", "win").sum().row(0) == pytest.approx((1.6749, 24.6319))
    assert [point.step for point in found.turning_points] == [7, 21, 36, 37, 40]


def test_luck_is_kept_apart_from_loss_and_loss_ignores_hidden_cards():
    """Only X3 can be finished in time, and it is the next card in one deal but not the other."""
    deck = Deck.base().add(card("X3", "#", points=5))
    seats = [SeatPosition(), SeatPosition(supply=["1"])]
    start = Position(seats=seats, round=9, last_round=9, seat=1, black_left=4)
    rules = Rules(touch_cost=10, seat_bonus=[4, 0])
    rows = []
    for following in ("X3", "W5"):
        white = ["W1", "W2", "W3", "W4", following]
        game = play(Game(2, rules, deck, seed=1, white=white, position=start), "take W1")
        rows.append(review(game, effort=0.5).moves.row(0, named=True))
    lucky, unlucky = rows
    assert lucky["loss"] == unlucky["loss"]
    assert lucky["luck"] > 0.5 > 0 >= unlucky["luck"]


def test_planted_blunders_are_found_and_hold_under_another_seed():
    planted = list(islice(wasted_turns("quick"), 6))
    for seed, wanted in enumerate([{"blunder"}, {"mistake", "blunder"}]):
        labels = [labels_from(game, step, effort=0.2, seed=seed) for game, step in planted]
        assert sum(bool(wanted & set(turn)) for turn in labels) >= 5


def test_a_strong_bot_seldom_blunders():
    labels = review(played_by("search", 1), effort=0.25).moves["label"]
    assert (labels == "blunder").sum() <= 0.05 * len(labels)


def test_a_review_keeps_what_people_wrote_and_is_the_same_on_any_thread_count():
    game = AnnotatedGame(played_by("quick/error=0.3", 2).at(9))
    node = game.node(3)
    node.comment, node.mark, node.cards = "Mine {really}.", "!", ("W1",)
    node.review = Review("blunder", sentence="Stale.")
    game.add(game.root, "pass").comment = "A variation."
    before = game.to_text()

    found = review(game, effort=FAINT, workers=1)
    assert game.to_text() == before
    assert found.annotated.to_text() == review(game, effort=FAINT, workers=3).annotated.to_text()
    assert "Stale." not in found.annotated.to_text()
    stored = AnnotatedGame.from_text(found.annotated.to_text())
    assert GameReview(stored).moves.equals(found.moves)
    stored.clear_review()
    game.clear_review()
    assert stored.to_text() == game.to_text()


@pytest.mark.parametrize(
    "switches",
    [
        {"solo": "hard", "finesse": True, "round_limit": 5},
        {"line_clear": True, "endless_white": True, "round_limit": 1},
        {"ghost": True, "ambassador": True, "phoenix": True, "black_cards": 6, "round_limit": 6},
        {"house_rules": "on take: gain 1 or 2; on complete: +1 action, +1 point", "round_limit": 3},
    ],
    ids=str,
)
def test_every_variant_is_reviewed_with_lines_that_can_be_played(switches):
    game = played_by("quick/error=0.2", 1, Rules.preset("revised", **switches))
    found = review(game, effort=FAINT)
    assert found.complete
    for node in found.annotated.main_line()[1:]:
        play(found.annotated.game(node.parent), *node.review.better)
        assert game.rules.solo or sum(node.review.wins) == pytest.approx(1, abs=0.01)


def test_a_typed_game_with_unseen_cards_is_judged_on_the_cards_that_were_seen():
    text = "rules: revised\nwhite: W9 W1 W2\nblack: B1\ntake W9; take W1; gain 1; draw black; gain"
    found = review(Game.from_text("players: 2\n" + text), effort=FAINT)
    assert found.complete
    assert found.moves["luck"].to_list() == [0] * 5
    for node in found.annotated.main_line()[1:]:
        play(found.annotated.game(node.parent), *node.review.better)


def test_a_game_without_moves_and_a_stopped_review_have_no_rows():
    assert review(Game(seed=1), effort=FAINT).players["accuracy"].to_list() == [None, None]
    stop = threading.Event()
    stop.set()
    stopped = review(played_by("quick", 1), stop=stop)
    assert stopped.moves.is_empty()
    assert not stopped.complete


def test_the_command_prints_json_and_writes_only_where_it_may(cli, tmp_path):
    path, other = tmp_path / "game.plg", tmp_path / "other.plg"
    play(last_turn(7), "pass").write(path)
    before = path.read_text()
    other.write_text("precious")
    move = cli("review", path, "--json", "--effort", 0.1).json["moves"][0]
    assert [move[key] for key in ("step", "seat", "move", "loss")] == [0, 1, "pass", 1]
    assert path.read_text() == before
    assert cli("review", path, "--out", other).code == cli("review", path, "--effort", 0).code == 2
    assert other.read_text() == "precious"
    assert "pass (blunder, −100)" in cli("review", path, "--out", path, "--effort", 0.1).out
    assert AnnotatedGame.read(path).node(1).review.label == "blunder"


def test_what_if_compares_each_line_with_the_first():
    game = last_turn(7, actions=2)
    winning = ["place X1 4O a1 b1 a2 b2", "place X2 3I a1 b1 c1"]
    found = what_if(game, "pass", winning, games=100).filter(seat=1)
    assert found.select("win", "score", "change").rows() == [(0, 0, 0), (1, 9, 1)]
    assert 0.9 < found["low"][1] < 1
    assert game.moves == []
    with pytest.raises(ProjectLError, match="not in a row"):
        what_if(game, "take X1")
