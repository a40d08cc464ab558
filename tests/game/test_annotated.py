import pickle
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from projectl import Deck, Game, IllegalMove, Move, ProjectLError, Rules
from projectl.game import AnnotatedGame, Position, Review, SeatPosition
from projectl.game.tree import LABELS, MARKS, MAX_DEPTH
from tests.random_games import COMBINATIONS, REPEATS, play_randomly, random_game, random_move

SAMPLE = Path(__file__).parents[1] / "samples" / "game-1.plg"
OPENING = "players: Ada, Ben\nwhite: W9 W12 W3 W20 W5\nblack: B4 B11 B3 B17\n"
AWKWARD = [
    *"{}()[]\\\"',;:#!?=\n\t ", "\r\n", "\n\n", "\\}", "é", "Žofie", "🧩", "\u2028", "\ufeff",
    "<script>", "take W9", "pass", "white: W1", "\nformat: 9\n", "2", "[show W1]", "Seat 0",
]  # fmt: skip
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=6).map("".join)


def everything(annotated):
    start = annotated.game(annotated.root)
    nodes = [
        (n.address, n.played, n.comment, n.mark, n.cards, n.cells, n.review, n._reshuffle)
        for n in annotated.nodes()
    ]
    heading = (annotated.title, annotated.tags, annotated.headers, annotated.names)
    return heading, start.rules, start.deck, start.position, annotated.game().to_dict(), nodes


def assert_round_trips(annotated):
    text = annotated.to_text()
    again = AnnotatedGame.from_bytes(text.encode())
    assert everything(again) == everything(annotated)
    assert again.to_text() == Game.from_text(text).to_text() == text


def scribble(rng, annotated):
    def text():
        return "".join(rng.choices(AWKWARD, k=rng.randint(0, 6)))

    node, card = rng.choice(annotated.nodes()), rng.choice(annotated.setup.cards).id
    game = annotated.game(node)
    line = play_randomly(rng, game.copy(), len(game.history) + rng.randint(0, 5)).moves[node.step :]
    node = annotated.add_line(node, line)
    node.comment, node.cards, node.cells = text(), [card], [(card, "e5")] * rng.randint(0, 1)
    node.mark = rng.choice(MARKS) if node.parent else ""
    better = () if game.over else (random_move(rng, game),) * rng.randint(0, 2)
    wins = [rng.random() for _ in annotated.names]
    node.review = Review(
        rng.choice(["", *LABELS]), rng.random(), -rng.random(), wins, better, text()
    )
    if node.parent and rng.random() < 0.4:
        rng.choice([annotated.promote, annotated.make_main, annotated.delete])(node)


@pytest.mark.parametrize("repeat", range(REPEATS))
@pytest.mark.parametrize("variants", COMBINATIONS[::5], ids="+".join)
def test_any_game_with_any_tree_survives_its_file(variants, repeat):
    rng = random.Random(f"{repeat} {variants}")
    annotated = AnnotatedGame(play_randomly(rng, random_game(rng, variants), moves=25))
    for _ in range(8):
        scribble(rng, annotated)
    assert_round_trips(annotated)


@settings(max_examples=60 * REPEATS, deadline=None, derandomize=True, database=None)
@given(texts, texts, texts, texts)
def test_any_text_survives_in_comments_names_and_headers(comment, name, title, other):
    deck = Deck.base().edit("W1", notes=[(name, other)])
    annotated = AnnotatedGame(Game([name, other], deck=deck, seed=1))
    annotated.title, annotated.tags = title, [other, name]
    annotated.root.comment = annotated.headers["source"] = annotated.title
    annotated.add(annotated.root, "pass").comment = comment
    assert_round_trips(annotated)


def test_the_first_format_still_opens():
    annotated = AnnotatedGame.read(SAMPLE)
    texts = annotated.to_text(), SAMPLE.read_text(encoding="utf-8")
    written, stored = (re.sub(r"(?m)^#.*", "", text) for text in texts)  # a remark is no content
    assert written == stored
    assert (annotated.names, annotated.minutes) == (("Ada", "Ben, Jr."), 35)
    assert annotated.root.comment == "Ada needs **speed**, not {style}."
    assert annotated.game().scores == [3, 0]
    assert annotated.game(annotated.node("2-1.1")).scores == [3, 0]
    assert annotated.node(3).review.better == (Move.parse("take W3"),)
    assert everything(pickle.loads(pickle.dumps(annotated))) == everything(annotated)


@pytest.mark.parametrize(
    "deck",
    [
        Deck(reversed(Deck.base().cards)),
        Deck.base().remove("W1").add(Deck.base()["W1"]),
        Deck.base().edit("W1", id="pass"),
    ],
)
def test_a_deck_keeps_its_order(deck):
    assert Game.from_text(Game(deck=deck, seed=1).to_text()).deck == deck


@pytest.mark.parametrize(
    ("switches", "table"),
    [
        ({}, {}),
        ({}, {"round": 7, "actions_left": 1, "masters_used": 1, "black_left": 2, "last_round": 7}),
        ({}, {"touching": True, "seat": 1, "white_left": 0}),
        ({"line_clear": True}, {"seat": 3, "side": 1}),
        ({"solo": "hard"}, {"locks": (0, 0, 4), "lock_stock": 0, "opponent_points": 9}),
    ],
)
def test_a_position_set_up_by_hand_survives_its_file(switches, table):
    puzzles = {"w3": ["2 C2 b2", "1 b3"], "B3": []}
    seat = SeatPosition(supply=["3l", "1"], puzzles=puzzles, done=["w9"], ambassadors=1)
    seats = [seat] if "solo" in switches else [SeatPosition(), seat]
    game = Game(rules=Rules(**switches), seed=1, position=Position(seats=seats, **table))
    assert_round_trips(AnnotatedGame(play_randomly(random.Random(1), game, moves=5)))


def tree(moves):
    return AnnotatedGame.from_text(OPENING + moves)


def shape_of(annotated):
    return " ".join(annotated.to_text().partition("\n\n")[2].split())


def test_adding_continues_a_line_or_starts_a_variation():
    annotated = tree("take W9")
    assert annotated.add(annotated.root, "TAKE w9") is annotated.node(1)
    assert annotated.add(annotated.node(1), "gain 1").address == "2"
    node = annotated.add_line(annotated.root, ["take W3", "pass"])
    assert (node.address, node.depth, annotated.node("2-1.1")) == ("2-1.1", 1, node)
    assert [str(n.move) for n in annotated.node("1-1.1").line()] == ["None", "take W3", "pass"]
    with pytest.raises(IllegalMove):
        annotated.add_line(annotated.root, ["take W12", "take W12"])
    assert shape_of(annotated) == "take W9 (take W3 pass) gain 1"


@pytest.mark.parametrize(
    ("change", "address", "result"),
    [
        ("promote", "2-1.1-2.1", "take W9 (take W3 take W20 (pass)) gain 1"),
        ("promote", "2-1.1", "take W3 (take W9 gain 1) pass (take W20)"),
        ("promote", "2", "take W9 (take W3 pass (take W20)) gain 1"),
        ("make_main", "2-1.1-2.1", "take W3 (take W9 gain 1) take W20 (pass)"),
        ("delete", "1-1.1", "take W9 gain 1"),
        ("delete", "1", "take W3 pass (take W20)"),
    ],
)
def test_variations_are_promoted_and_deleted(change, address, result):
    annotated = tree("take W9 (take W3 pass (take W20)) gain 1")
    getattr(annotated, change)(annotated.node(address))
    assert shape_of(annotated) == result


def test_a_variation_that_repeats_the_move_does_not_join_the_main_line():
    assert shape_of(tree("take W9 (take W9 pass) gain 1").copy()) == "take W9 (take W9 pass) gain 1"


def test_no_tree_nests_deeper_than_a_file_may():
    annotated = tree(
        "gain 1 (pass " + "gain 1 (pass " * (MAX_DEPTH - 1) + "gain 1" + ")" * MAX_DEPTH
    )
    deepest = annotated.nodes()[-1]
    with pytest.raises(ProjectLError, match="nest at most"):
        annotated.add(deepest.parent, "pass")
    annotated.promote(annotated.node("1-1.1"))
    annotated.add(deepest.parent, "pass")
    before = annotated.to_text()
    with pytest.raises(ProjectLError, match="nest at most"):
        annotated.promote(annotated.node("1-1.1"))
    assert annotated.to_text() == before


def test_clearing_a_review_keeps_what_a_person_wrote():
    annotated = tree("take W9? {Mine.} [show W9] [review label=blunder loss=0.2] (pass)")
    annotated.clear_review()
    assert shape_of(annotated) == "take W9? {Mine.} [show W9] (pass)"


def test_notes_follow_a_game_that_is_played_on_or_taken_back():
    game = tree("title: Kept\ntake W9 {One.} take W12 {Two.} (pass)").game()
    game.reveal("W7")
    game.play("take W7")
    assert shape_of(game) == "take W9 {One.} take W12 {Two.} (pass) take W7"
    earlier = game.at(1)
    assert shape_of(earlier) == "take W9 {One.}"
    earlier.play("gain 1")
    assert shape_of(earlier) == "take W9 {One.} gain 1 (take W12 {Two.}) (pass)"
    assert AnnotatedGame(earlier).title == "Kept"


@pytest.mark.parametrize(
    ("field", "value"),
    [("mark", "!!!"), ("cards", ["W99"]), ("cells", [("W9", "f6")]), ("comment", "x" * 100_001)],
    ids=["mark", "card", "cell", "comment"],
)
def test_a_bad_note_is_refused(field, value):
    with pytest.raises(ProjectLError):
        setattr(tree("pass").node(1), field, value)


@pytest.mark.parametrize("address", ["2", "1-1.1", "1-5.0", "", "-1", "one"])
def test_an_address_that_leads_nowhere(address):
    with pytest.raises(ProjectLError, match="has no move"):
        tree("pass").node(address)


@pytest.mark.parametrize(
    "key", ["white", "Rules", "title", "a: b", "ghost", "ruels", "", "round 1"]
)
def test_a_further_header_cannot_pose_as_part_of_the_game(key, tmp_path):
    annotated = tree("pass")
    annotated.headers[key] = "on"
    with pytest.raises(ProjectLError):
        annotated.write(tmp_path / "game.plg")
    assert not list(tmp_path.iterdir())
