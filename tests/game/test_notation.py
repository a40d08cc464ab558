import pickle
import random
import re
from pathlib import Path

import pytest

from projectl import Game
from projectl.game import AnnotatedGame, GameFileError
from tests.random_games import REPEATS

HEADERS = """\
rules: revised
set: pieces_per_shape=10
players: Zoë, Ben
white: W9 W12 W3 W20 W5 W6
black: B4 B11 B3 B17

"""
MOVES = ["take W9", "place W9 2 c3 c4", "take W12", "gain 1"]
CLEAN = HEADERS + "\n".join(MOVES) + "\n"


def numbered(pattern):
    return HEADERS + "\n".join(pattern.format(n, move) for n, move in enumerate(MOVES, start=1))


AS_TYPED = {
    "capitals": CLEAN.upper().replace("ZOË, BEN", "Zoë, Ben"),
    "lower case": CLEAN.lower().replace("zoë, ben", "Zoë, Ben"),
    "spaces": CLEAN.replace(" ", " \t\xa0").replace("\n", " \n  ").replace(":", " :"),
    "no spaces": CLEAN.replace(": ", ":").replace(", ", ","),
    "blank lines": "\n\n" + CLEAN.replace("\n", "\n \n\n"),
    "no blank line": CLEAN.replace("\n\n", "\n").strip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    **{pattern: numbered(pattern) for pattern in ("{}. {}", "{}.{}", "{}) {}", "{} {}", "{}: {}")},
    "turn and action": numbered("1.{} {}"),
    "bullets": numbered("- {1}"),
    "a turn to a line": HEADERS + "1. take W9, place W9 2 c3 c4; take W12 2. gain 1.",
    "rounds and names": HEADERS + "Round 1\nzoë: " + "; ".join(MOVES[:3]) + "\nBen: gain",
    "remarks": "# Friday\n" + CLEAN.replace("take W9", "take W9  # at last"),
    "cells in any order": CLEAN.replace("c3 c4", "C4 c3"),
    "commas and dots": CLEAN.replace("W3 W20 W5 W6", "W3, W20, W5, W6, ...").replace(
        "B17", "B17 …"
    ),
    "a list over two lines": CLEAN.replace(" W20", "\n  W20").replace(" B3", "\nblack: B3"),
    "headers at the end": CLEAN.replace("rules: revised\n", "") + "rules: revised",
    "a format with a remark": "format: 1   (optional; 1 if absent)\n" + CLEAN,
    "several switches": CLEAN.replace("=10", " = 10, recycle=on; start_pieces=1, 2"),
    "a switch as a header": CLEAN.replace("set: pieces_per_shape=", "pieces_per_shape: "),
    "Word's bullets": numbered("—\t{1}").replace("—", "–", 2).replace("—", "\uf0b7", 1),
    "curly quotes": CLEAN.replace("Zoë, Ben", "„Zoë“, ‘Ben’"),
    "wrapped after commas": CLEAN.replace("Zoë, ", "Zoë,\n  ").replace("c3 c4", "c3, \n c4,"),
    "a remark that starts like a move": CLEAN.replace("gain", "NB: take W3 was better\ngain"),
    "a title above": "Game night (Friday)!\n\n" + CLEAN,
}


@pytest.mark.parametrize("text", AS_TYPED.values(), ids=AS_TYPED)
def test_a_typed_file_reads_like_a_clean_one(text):
    assert Game.from_text(text).to_dict() == Game.from_text(CLEAN).to_dict()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_in_any_usual_encoding(encoding, tmp_path):
    (tmp_path / "game.plg").write_bytes(CLEAN.encode(encoding))
    assert Game.read(tmp_path / "game.plg").to_dict() == Game.from_text(CLEAN).to_dict()


def test_unseen_cards_stay_unseen():
    game = Game.from_text(CLEAN.replace("W20", "?"))
    assert game.to_dict()["white"] == ["W9", "W12", "W3", None, "W5", "W6"] + [None] * 26
    assert game.to_dict()["black"][4:] == [None] * 8
    assert "white: W9 W12 W3 ? W5 W6\n" in game.to_text()


def test_comments_and_marks_as_typed():
    text = "{Before.} take W9 !? {a {b} c\\*} {Second.} ({Or:} gain 1) {Third.}\nminutes: 42,5 min"
    annotated = AnnotatedGame.from_text(HEADERS + text)
    assert [(node.mark, node.comment) for node in annotated.nodes()] == [
        ("", "Before."),
        ("!?", "a {b} c\\*\n\nSecond.\n\nThird."),
        ("", "Or:"),
    ]
    assert annotated.minutes == 42.5


def test_a_word_processors_quotes_arrows_and_wrapping():
    moves = (
        "take W9; take W12\nmaster W9 1 c3,\n\tW12 2 b3 c3\nexchange 2 –> 3L\nexchange 1 \uf0e0 2"
    )
    game = Game.from_text(HEADERS.replace("Ben", "“Ben, the elder”") + moves)
    assert game.names == ("Zoë", "Ben, the elder")
    played = ["master W9 1 c3, W12 2 b3 c3", "exchange 2 3L", "exchange 1 2"]
    assert list(map(str, game.moves[2:])) == played
    assert Game.from_text(Game(["“Z”", "B"], seed=1).to_text()).names == ("“Z”", "B")


def test_what_was_guessed_is_told(tmp_path, cli):
    text = CLEAN.replace("Zoë, Ben", "Přemysl Čížek, Ben and Jo").replace("gain", "Z: hm\ngain")
    (tmp_path / "game.plg").write_bytes(text.encode("cp1250"))
    told = cli("replay", tmp_path / "game.plg", "--json")
    assert Game.read(tmp_path / "game.plg").names[0] == "Přemysl Čížek"
    for caveat in (
        "read as cp1250",
        "Ben and Jo was read as one",
        "Line 10 was kept as the header",
    ):
        assert caveat in told.err


def test_very_many_notes_on_one_move():
    notes = "{a}" * 20_000 + "{}" * 50_000 + "[show W9 W12:b3]" * 5_000
    node = AnnotatedGame.from_text(f"{HEADERS}take W9 {notes}").node(1)
    assert (node.comment.count("a"), node.cards, node.cells) == (20_000, ("W9",), (("W12", "b3"),))


def test_a_game_that_could_not_be_read_back_is_not_written(monkeypatch):
    game = Game.from_text(CLEAN)
    monkeypatch.setattr("projectl.formats.game_files.limits.MAX_MOVES", 3)
    with pytest.raises(GameFileError, match="too long to write"):
        game.to_text()


def test_an_illegal_move_gives_its_place_its_rule_and_the_nearest_legal_moves():
    text = CLEAN.replace("take W9", "take W9 {Two\nlines.}").replace("c3 c4", "c2 c3")
    with pytest.raises(GameFileError) as refusal:
        AnnotatedGame.from_text(text, "friday.plg")
    message = str(pickle.loads(pickle.dumps(refusal.value)))
    assert message.startswith(
        "friday.plg, line 9: Cannot place W9 2 c2 c3: a piece must lie on open"
    )
    assert "Zoë is to move, in round 1. Nearest legal moves: place W9 2 c3 c4;" in message


@pytest.mark.parametrize(
    ("old", "new", "line", "because"),
    [
        ("rules:", "format: 99\n{(\nrules:", 1, "format 99, from a newer projectl"),
        ("rules:", "format: one\nrules:", 1, "version number"),
        ("rules:", "ruels:", 1, "Did you mean rules"),
        ("revised", "modern", 1, "no preset 'modern'"),
        ("=10", "=10\nset: row_size=0", 3, "row_size cannot be 0"),
        ("pieces_per_shape", "piece_per_shape", 2, "Did you mean pieces_per_shape"),
        ("set:", "deck: mine.csv\nset:", 2, "names no other file"),
        ("set:", "card: X1 white 2 3L\nset:", 2, "id, deck, points, reward, shape"),
        ("set:", "card: X1 white many 3L ##\nset:", 2, "X1: points"),
        ("set:", "minutes: long\nset:", 2, "minutes should be a number"),
        ("set:", "seat 0 supply: 9\nset:", 2, "no shape '9'"),
        ("set:", "seat 0 hand: 1\nset:", 2, "has: supply"),
        ("=10", "=10 finesse=on", 2, "Finesse needs its ten tiles"),
        ("Zoë, Ben", "9", 3, "2 to 6 players"),
        ("W5", "W55", 4, "no card W55"),
        ("W5", "\nW12", 5, "W12 is listed 2 times"),
        ("B17", "W17", 5, "W17 is a white card"),
        ("take W9", "(take W9)", 7, "follows the move that it replaces"),
        ("take W9", "! take W9", 7, "goes on a move"),
        ("take W9", "take W9!!!", 7, "not a mark"),
        ("take W9", "take W9 [nice]", 7, "Put remarks in braces"),
        ("take W9", "take W9 [review loss=high]", 7, "between -1 and 1"),
        ("take W9", "take W9 {open\ntake W3 {closed}", 7, "no closing }"),
        ("take W12", "take W12 }", 9, "closes no comment"),
        ("take W12", "take W12 (gain 1", 9, "no closing \\)"),
        ("take W12", "take W12)", 9, "closes no variation"),
        ("take W12", "take W12 ()", 9, "has no move"),
        ("take W12", "take W12 (\ntake W1)", 10, "W1 is not in a row"),
        ("take W12", "tkae W12", 9, "Nearest legal moves: take W12"),
        ("take W12", "Ben: take W12", 9, "given to Ben, but Zoë is to move"),
        ("take W12", "Zoë: tkae W12", 9, "Did you mean take"),
        ("gain 1", "B: gains 1", 10, "For a move, write: gain 1"),
        ("gain 1", "Bn: took W5.", 10, "For a move, write: take W5"),
        ("take W12", "take: W12", 9, "kept as a header, and not played"),
        ("take W12", "take W12: a good card", 9, "kept as a header, and not played"),
        ("take W12", "Idea: take W12", 9, "If it is a remark, put it in braces"),
        ("Zoë, Ben", "Zoë, “Ben, Jr.", 3, "never closes"),
        ("c3 c4\ntake W12", "c3,\n c4\ntake W1", 10, "W1 is not in a row"),
        ("gain 1", "gain 1\n" + CLEAN, 11, "a second rules line"),
        (CLEAN, "", 0, "not a game file"),
        (CLEAN, "id,deck\nW1,white", 0, "not a game file"),
        ("gain 1", "\0", 0, "not a text file"),
    ],
)
def test_a_broken_file_names_the_line_and_the_cause(old, new, line, because):
    with pytest.raises(GameFileError, match=because) as refusal:
        Game.from_text(CLEAN.replace(old, new, 1))
    assert refusal.value.line == line


@pytest.mark.parametrize(
    ("rest", "because"),
    [
        (" " * 5_000_000, "at most 5 MB"),
        ("pass\n" * 100_000, "at most 100,000 moves"),
        ("(pass" * 51, "nest at most 50 deep"),
        ("tags: a\n" * 2_000, "at most 2,000 headers"),
    ],
    ids=["bytes", "moves", "nesting", "headers"],
)
def test_a_file_past_a_limit_is_refused_before_any_move_is_played(rest, because):
    with pytest.raises(GameFileError, match=because):
        Game.from_text(HEADERS + "take B20\n" + rest)


@pytest.mark.parametrize("repeat", range(REPEATS))
def test_a_mangled_file_is_read_or_refused_clearly(repeat):
    sample = (Path(__file__).parents[1] / "samples" / "game-1.plg").read_text(encoding="utf-8")
    parts = re.findall(r"\w+|\W", sample)
    odd = [*parts, "", "", "9" * 5000, "-1", "1e999", "nan", "²", "٣", "self", "\\u0000", "\\ud800"]
    rng, refusals = random.Random(repeat), 0
    for _ in range(1000):
        mangled = parts.copy()
        for _ in range(rng.choice((1, 1, 2, 5))):
            start = rng.randrange(len(mangled))
            mangled[start : start + rng.choice((0, 1, 1, 1, 4))] = [
                rng.choice(rng.choice([odd, odd[-12:]]))
            ]
        try:
            annotated = AnnotatedGame.from_text("".join(mangled))
        except GameFileError as error:
            refusals += 1
            assert len(str(error)) < 1000
            assert error.line or "not a game file" in str(error)
        else:
            text = annotated.to_text()
            assert AnnotatedGame.from_bytes(text.encode()).to_text() == text
    assert 500 < refusals < 1000
