from projectl.game import AnnotatedGame, stepping
from tests.tables import short_game, variant_game


def test_turns_and_rounds_end_where_the_next_begins():
    line = short_game().main_line()
    assert stepping.stops(line, "action") == list(range(8))
    assert stepping.stops(line, "turn") == [0, 3, 6, 7]
    assert stepping.stops(line, "round") == [0, 6, 7]
    assert [stepping.step_from(line, step, "turn", False) for step in (0, 3, 4)] == [0, 0, 3]
    assert [stepping.step_from(line, step, "turn", True) for step in (2, 3, 7)] == [3, 6, 7]


def test_scores_follow_the_game_and_the_solo_opponent():
    game = variant_game("finesse_solo")
    annotated = AnnotatedGame(game)
    moments = [game.at(step).snapshot() for step in range(len(game.history) + 1)]
    expected = [(now.seats[0].score, now.opponent.score) for now in moments]
    assert stepping.scores_along(annotated, annotated.main_line()) == expected


def test_a_node_is_found_by_its_moves_after_lines_change_places():
    game = short_game()
    variation = game.add(game.node(2), "take W12")
    moves = stepping.route_to(game.node(5))
    game.promote(variation)
    assert stepping.follow(game, moves).address == "5-3.1"
    game.delete(game.node("4-3.1"))
    assert stepping.follow(game, moves).address == "3-3.1"


def test_first_difference():
    game = short_game()
    line, other = game.main_line(), game.add(game.node(2), "take W12").line()
    assert stepping.first_difference(line, other) == 3
    assert stepping.first_difference(line, line[:5]) == 5
    assert stepping.first_difference(line, line) is None
