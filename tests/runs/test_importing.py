import pytest
from polars.testing import assert_frame_equal

from projectl import Card, Deck, Game, ProjectLError, Rules, open_run
from projectl.runs import RunError, import_run
from projectl.runs.store.schema import TABLES, schema_of

SHORT = """\
set: round_limit=1
players: Ada, Ben
minutes: 12
white: W9 W12 W3 W20
black: B4 B11 B3 B17

take W9 {Ada's favourite.}
place W9 2 c3 c4
pass
gain 1
pass
done
done
"""


def folder_of(tmp_path, **texts):
    (tmp_path / "typed").mkdir()
    for name, text in texts.items():
        (tmp_path / "typed" / f"{name}.plg").write_text(text, encoding="utf-8")
    return tmp_path / "typed"


def test_playtests_become_a_run_with_names_and_unseen_cards(tmp_path, cli):
    three = SHORT.replace("Ada, Ben", "ben, Cleo, ADA").replace("done", "pass\ndone\ndone", 1)
    typed = folder_of(tmp_path, game10=SHORT, game2=three)
    told = cli("import", typed, "--out", tmp_path / "run", "--json").json
    assert (told["games"], told["players"], told["people"]) == (2, [2, 3], ["ben", "Cleo", "ADA"])
    run = open_run(tmp_path / "run")
    games = run.games.select("game", "name", "players", "minutes", "winner_bot").collect()
    assert games.rows() == [(0, "game2", 3, 12, "ben"), (1, "game10", 2, 12, "ADA")]
    assert run.seats.filter(game=1).select("bot", "score").collect().rows() == [
        ("ADA", 1),
        ("ben", 0),
    ]
    refill = run.puzzles.filter(game=1, how="refill").select("card", "colour", "fate").collect()
    assert refill.rows() == [(None, "white", "left")]
    assert "Ada's favourite." in cli("export", tmp_path / "run", "--game", 1).out
    for name in TABLES:
        assert run.table(name).collect_schema() == schema_of(name, run.setup.cards)


def test_unfinished_games_are_left_out_by_name(tmp_path):
    typed = folder_of(tmp_path, a=SHORT, b=SHORT[: SHORT.index("gain")], c=SHORT[:-5])
    run = import_run(typed)
    assert len(run) == 1
    assert run.notes == (
        "Left out b.plg: it is unfinished, in round 1.",
        "Left out c.plg: it ends before Ben says done.",
    )
    with pytest.raises(RunError, match=r"no game is finished:\n  Left out b\.plg"):
        import_run(typed / "b.plg")


def test_every_bad_file_is_named_and_nothing_is_written(tmp_path, cli):
    other_rules = SHORT.replace("set:", "set: touch_cost=2\nset:")
    typed = folder_of(tmp_path, a=SHORT, b=SHORT.replace("take W9", "take W1"), c=other_rules)
    refused = cli("import", typed, "--out", tmp_path / "run")
    assert refused.code == 2
    assert "b.plg, line 7" in refused.err
    assert "c.plg has touch_cost=2, unlike a.plg" in refused.err
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("reshuffle", [("W1", "W2"), ("W2", "W1")])
def test_a_recorded_reshuffle_is_followed(tmp_path, reshuffle):
    white = ["W1", "W2", "W3", "W4"]
    dots = [Card(id=name, deck="white", points=1, reward="none", shape="#") for name in white]
    deck = Deck([*dots, *Deck.base().of_colour("black")])
    rules = Rules(endless_white=True, row_size=1, round_limit=1, actions_per_turn=10)
    game = Game(2, rules, deck, white=white, reshuffles=[reshuffle])
    opening = ["take W1", "place W1 1 a1", "take W2", "place W2 1 a1", "take W3", "take W4"]
    for move in [*opening, f"take {reshuffle[0]}", "pass", "pass", "done", "done"]:
        game.play(move)
    run = import_run(folder_of(tmp_path, a=game.to_text()))
    cards = run.puzzles.filter(colour="white").select("card", "first").collect().rows()
    assert cards == [(name, True) for name in white] + [(name, False) for name in reshuffle]


CLEAN = """\
game,seat,player,score,minutes
1,0,Ada,21,35
1,1,Ben,18.5,35
2,0,Cleo,9,50
2,1,Ada,14,50
2,2,Ben,14,50
"""
SAME = {
    "seats from 1, out of order": "Game,Seat,Name,Points,Mins\n1,2,Ben,18.5,\n1,1,Ada,21,35 min\n"
    "2,1,Cleo,9,50\n2,3,ben,14,\n2,2,Ada,14,\n",
    "merged cells, title, total": "Club night\n\ngame;seat;player;score;minutes\n1;0;Ada;21;35\n"
    ";1;Ben;18,5;\n\n2;0;Cleo;9;50\n;1;Ada;14;\n;2;Ben;14;\nTotal;;;76,5;85\n",
    "no game column": "seat,player,score,minutes\n1,Ada,21,35\n2,Ben,18.5,\n1,Cleo,9,50\n"
    "2,Ada,14,\n3,Ben,14,\n",
    "games numbered each day": "date,game,player,score,minutes\n1 May,1,Ada,21,35\n,,Ben,18.5,\n"
    "2 May,1,Cleo,9,50\n,,Ada,14,\n,,Ben,14,\n",
    "a column per seat": "Player 1,Score 1,Player 2,Score 2,Player 3,Score 3,Minutes\n"
    "Ada,21,Ben,18.5,-,-,35\nCleo,9,Ada,14,Ben,14,50\n",
    "columns that do not start": "p1,p1 score,p2,p2 score,p3,p3 score,first,minutes\n"
    "Ben,18.5,Ada,21,,,2,35\nAda,14,Ben,14,Cleo,9,cleo,50\n",
    "a column per person": "game,Ada,Ben,Cleo,first,minutes,notes\n1,21,18.5,,ada,35,fun\n"
    "2,14,14,9,Cleo,50,\n",
}


def imported(tmp_path, text, **options):
    (tmp_path / "scores.csv").write_text(text, encoding="utf-8")
    return import_run(tmp_path / "scores.csv", **options)


def test_a_score_sheet_feeds_games_and_seats(tmp_path):
    imported(tmp_path, CLEAN, out=tmp_path / "run", rules=Rules.preset("revised"))
    run = open_run(tmp_path / "run")
    assert (run.source, run.players, run.rules) == ("scores", (2, 3), Rules.preset("revised"))
    games = run.games.select(
        "winner", "winner_bot", "tied", "margin", "minutes", "rounds"
    ).collect()
    assert games.rows() == [(0, "Ada", False, 2.5, 35, None), (None, None, True, 0, 50, None)]
    seats = run.seats.select("rank", "win", "margin").collect()
    assert seats.rows() == [(1, 1, 2.5), (2, 0, -2.5), (3, 0, -5), (1, 0.5, 0), (1, 0.5, 0)]
    assert run.puzzles.collect().is_empty()
    with pytest.raises(RunError, match="score sheet"):
        run.game(0)


@pytest.mark.parametrize("layout", SAME)
def test_each_layout_gives_the_same_tables(tmp_path, layout):
    clean, other = imported(tmp_path, CLEAN), imported(tmp_path, SAME[layout])
    assert_frame_equal(other.seats, clean.seats)
    assert_frame_equal(other.games.drop("name"), clean.games.drop("name"))


def test_scores_by_seat_need_no_names(tmp_path):
    run = imported(tmp_path, "seat_0,seat_1,seat_2\n21,18,\n9,0,14\n")
    assert run.seats.collect()["score"].to_list() == [21, 18, 9, 0, 14]
    assert run.bots == ("person",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("18.5", "DNF"), r"row 3, column D \(score\): 'DNF' should be a number"),
        (CLEAN.replace("2,2,Ben", "2,1,Ben"), "row 4: this game's seats are 0, 1, 1"),
        (CLEAN.replace("1,1,Ben,18.5,35\n", ""), "row 2: a game needs 2 to 6 scores"),
        (CLEAN.replace("9,50", "9,45"), r"\(minutes\): '50' should be the same"),
        (CLEAN.replace("21,35", "21,1:05"), "'1:05' should be a number"),
        ("seat 1,seat 2,seat 3\n4,,5\n", r"column B \(seat 2\): is empty"),
        ("Ada,Ben\n21,18\n", "a column named first"),
        ("Ada,Ben,first\n21,18,Cleo\n", "'Cleo' should be one of this game's players"),
        ("Ada,Ben,Cleo,first\n2,DNF,3,Ada\n4,5,6,Ada\n", "row 2: Ben's score 'DNF' should be"),
        ("game,seat,score\n", "no games"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(ProjectLError, match=message):
        imported(tmp_path, text)
