import json
from pathlib import Path

import openpyxl
import pytest
from polars.testing import assert_frame_equal

from projectl import ProjectLError, Rules, open_run
from projectl.analysis import game_length, report, seat_balance
from projectl.analysis.explore.filters import Filters
from projectl.analysis.explore.index import GameIndex
from projectl.analysis.explore.summary import summary
from projectl.runs import RunError, import_run, preview_import
from projectl.runs.store.schema import COLUMNS

SAMPLES = Path(__file__).parents[1] / "samples"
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
    "who started, by name": "game,player,score,first,minutes\n1,Ben,18.5,Ada,0:35\n1,Ada,21,Ada,\n"
    "2,Ben,14,Cleo,00:50:00\n2,Cleo,9,Cleo,\n2,Ada,14,Cleo,\n",
    "who started, by flag": "game,player,score,Start player,length\n1,Ben,18.5,FALSE,35m\n"
    "1,Ada,24-3,TRUE,35m\n2,Ada,2*7,,0h 50m\n2,Ben,10+4,,\n2,Cleo,9,x,\n",
    "start positions": "name 1,score 1,seat 1,name 2,score 2,seat 2,name 3,score 3,seat 3,time\n"
    "Ben,18.5,2nd,Ada,21,1st,,,,35\nBen,14,3,Ada,14,2,Cleo,9,1,50\n",
    "a score after each name": "Player 1,Score,Player 2,Score,Player 3,Score,Duration (min)\n"
    "Ada,21,Ben,18.5,,,35\nCleo,9,Ada,14,Ben,14,50\n",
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
    results = [column for column in COLUMNS["games"] if column != "name"]
    assert_frame_equal(other.games.select(results), clean.games.select(results))


def test_scores_by_seat_need_no_names(tmp_path):
    run = imported(tmp_path, "seat_0,seat_1,seat_2\n21,18,\n9,0,14\n")
    assert run.seats.collect()["score"].to_list() == [21, 18, 9, 0, 14]
    assert run.bots == ("person",)


def previewed(tmp_path, text, **corrections):
    (tmp_path / "log").write_text(text, encoding="utf-8")
    return preview_import(tmp_path / "log", **corrections)


def seats_of(run):
    return run.seats.select("bot", "seat", "score", "win").collect().rows()


GEEK = (
    "play ID,game ID,game name,date,length,player 1 name,player 1 startposition,player 1 score,"
    "player 1 win,player 2 name,player 2 startposition,player 2 score,player 2 win\n"
)
IVY_WINS, JON_WINS = "Ivy 23 (won), Jon 16", "Ivy 12, Jon 27 (won)"
# A sheet, its games, and something that the notes must say.
READINGS = {
    "two plays in a day": (
        "day,game,who,points\nSun,Project L,Ivy,23\nSun,Project L,Jon,16\nSun,Azul,Ivy,80\n"
        "Sun,Azul,Jon,61\nSun,project l,Ivy,12\nSun,project l,Jon,27\n",
        [IVY_WINS, JON_WINS],
        "rows 4–5: other games",
    ),
    "a name that repeats": (
        "player,score\nIvy,23\nJon,16\nIvy,12\nJon,27\n",
        [IVY_WINS, JON_WINS],
        "a name repeats",
    ),
    "rows of sums": (
        "game,Ivy,Jon\n1,23,16\nSubtotal,23,16\n2,12,27\nTotal points,35,43\nMean,17.5,21.5\n"
        "Games won,1,1\nBest,23,27\n",
        [IVY_WINS, JON_WINS],
        "rows 3 and 5–8: totals",
    ),
    "a total under the notes": (
        "Ivy,Jon,notes\n23,16,\n35,43,TOTAL\n",
        [IVY_WINS],
        "row 3: totals",
    ),
    "a total in German": (
        "Tag,Ivy,Jon\nMo,23,16\nDi,12,27\nSumme,35,43\n",
        [IVY_WINS, JON_WINS],
        "row 4: totals",
    ),
    "a player called Max": ("player,score\nMax,23\nBest,16\n", ["Max 23 (won), Best 16"], ""),
    "other games, unscored and solo": (
        GEEK + "1,260180,Project L,3/2/25,0,Ivy,,23,1,Jon,,16,\n"
        "2,13,Catan,3/2/25,75,Ivy,,10,1,Jon,,7,\n"
        "3,260180,Project L,4/2/25,,Ivy,,,1,Jon,,,\n4,260180,Project L,5/2/25,9,Ivy,,31,1,,,,\n"
        "5,260180,Project L,6/2/25,,Ivy,,20,1,Jon,,,\n"
        "6,260180,Project L,7/2/25,,Ivy,,0,1,Jon,,0,\n",
        [IVY_WINS],
        "rows 4 and 7: no scores. Left out row 5: only one player. "
        "Left out row 6: a score is missing",
    ),
    "a marked winner": (
        GEEK + "1,260180,,,,Ivy,,19,0,Jon,,19,1\n",
        ["Ivy 19, Jon 19 (won)"],
        "settles 1 tie",
    ),
    "a named winner": (
        "Ivy,Jon,Won by\n19,19,jon\n7,7,tie\n",
        ["Ivy 19, Jon 19 (won)", "Ivy 7 (won), Jon 7 (won)"],
        "shared win",
    ),
    "a rank": (
        "game,name,score,rank\n1,Ivy,19,2\n1,Jon,19,1\n",
        ["Ivy 19, Jon 19 (won)"],
        "settles 1 tie",
    ),
    "a final score": ("game,name,points,final score\n1,Ivy,1,23\n1,Jon,2,16\n", [IVY_WINS], ""),
    "numbers that are not people": (
        ",Ivy,Jon,Playing time,Margin,Fun,Abstand,Together\n0,23,16,41,7,5,7,39\n"
        "1,12,27,38,15,4,15,39\n",
        [IVY_WINS, JON_WINS],
        "read as people: Ivy, Jon.",
    ),
    "running totals and other counts": (
        "Datum,Ivy's score,Jon score,Ivy total,Black cards,Regeln\n2-5-25,23,16,23,12,1.1\n"
        "3-5-25,12,27,35,16,1.2\n",
        [IVY_WINS, JON_WINS],
        "not read as people: D (Ivy total), E (Black cards) and F (Regeln).",
    ),
    "scores with a unit or an exponent": ("Ivy,Jon\n23 pts,1.6E+01\n", [IVY_WINS], "Ivy, Jon."),
    "0 for somebody absent": (
        "Ivy,Jon,Kit\n23,16,0\n12,27,9\n",
        [f"{IVY_WINS}, Kit 0", f"{JON_WINS}, Kit 9"],
        "0 counts as having played, in 1 of the 2",
    ),
    "a person called Min": (
        "Ivy,Min,Jon\n23,9,16\n",
        ["Ivy 23 (won), Min 9, Jon 16"],
        "Ivy, Min, Jon",
    ),
    "Min, who starts": ("Ivy,Jon,Min,first\n23,16,9,Min\n", ["Min 9, Ivy 23 (won), Jon 16"], ""),
    "min at the end": ("Ivy,Jon,Min\n23,16,40\n", [IVY_WINS], "C (Min) was read as minutes"),
    "a time of day": ("time,Ivy,Jon\n20:15,23,16\n8:30 pm,12,27\n", [IVY_WINS, JON_WINS], ""),
    "sums": ("Ivy,Jon\n26 − 3,4x3+4\n", [IVY_WINS], "2 scores had to be added up"),
    "scores in one cell": (
        "play,scores\n1,23 16\n2,9/14/12\n",
        ["23 (won), 16", "9, 14 (won), 12"],
        "unknown",
    ),
    "an abandoned game": ("Ivy,Jon,abandoned\n23,16,\n4,2,yes\n", [IVY_WINS], "row 3: marked"),
}


@pytest.mark.parametrize("kind", READINGS)
def test_a_sheet_is_read_as_its_writer_meant_and_says_how(tmp_path, kind):
    text, games, note = READINGS[kind]
    preview = previewed(tmp_path, text)
    assert (preview.problems, preview.examples) == ([], games)
    assert note in " ".join(preview.save().notes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("18.5", "DNF"), r"row 3, column D \(score\): 'DNF' should be a number"),
        (CLEAN.replace("2,2,Ben", "2,1,Ben"), "row 4: this game's seats are 0, 1, 1"),
        (CLEAN.replace("9,50", "9,45"), r"\(minutes\): '50' should be the same"),
        (CLEAN.replace("21,35", "21,35:20"), "could be hours, minutes or a time of day"),
        (CLEAN.replace("18.5", "2025-03-24"), "is a date"),
        ("seat 1,seat 2,seat 3\n4,,5\n", r"column B \(seat 2\): is empty"),
        ("seat 1,seat 2\n21,18,5\n", "column C holds numbers but has no heading"),
        ("Ada,Ben,first\n21,18,Cleo\n", "'Cleo' should be one of this game's players"),
        ("Ada,Ben,winner\n21,18,Ben\n", "Ben is marked as the winner with 18"),
        ("Ada,Ben,Cleo\n2,DNF,3\n4,5,6\n", r"row 2, column B \(Ben\): 'DNF' should be"),
        ("Ada,Ben,Cleo\n2,3,9*\n", r"\(Cleo\): '9\*' should be a number"),
        ("Ada,Ben,ada\n2,3,9\n", r"A \(Ada\) and C \(ada\) name one person"),
        ("Ada,Ben,length\n2,3,0.0243\n", "less than a minute"),
        ("game,name,score\n1,Ivy,1\n1,Jon,2\n1,ivy,3\n1,Jon,4\n", "'ivy' plays twice in one game"),
        ("name,score\nIvy,1\nJon,2\nKit,3\nIvy,4\n", "'Ivy' plays twice"),
        (
            "game,name,pts,total\n1,Ivy,22,19\n1,Jon,21,21\n",
            r"\(pts\) and D \(total\) could both be",
        ),
        ("Player,Game 1,Game 2\nIvy,23,12\nJon,16,27\n", "does not show who scored what"),
        ("game,scores\n1,23-16\n2,12 27\n", "with spaces between them"),
        ("game name,Ivy,Jon\nAzul,80,61\n", "no games to import. Left out row 2: other games"),
        ("game,seat,score\n", "no games"),
        ("21,18\n17,22\n", "no header"),
        ('{"plays": [{"gameRefId": 1}]}', "play 1: it is damaged"),
        ('{"name": "a design"}', "not a BG Stats export"),
        ('{"plays": [\n{"gameRefId', "line 2: not a BG Stats export"),
        ('{"plays": ' + "[" * 31, "limit of 30 levels"),
        ("<plays>" * 31, "limit of 30 levels"),
        ("<plays>\n<play>", "line 2: this XML is damaged"),
        ('<!DOCTYPE p [<!ENTITY a "b">]><plays><play/></plays>', "not BoardGameGeek's list"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, text, message):
    with pytest.raises(ProjectLError, match=message):
        imported(tmp_path, text)


def test_a_log_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "log.json").open("wb") as file:
        file.truncate(51 * 2**20)
    with pytest.raises(ProjectLError, match="limit of 50 MB"):
        import_run(tmp_path / "log.json")


def test_unknown_seats_and_untimed_games_count_in_all_else(tmp_path):
    text = "Ivy,Jon,Kit,starter,minutes\n23,16,,Jon,0\n12,27,,,44\n9,8,7,Kit,\n"
    run = imported(tmp_path, text, order="unknown")
    assert seats_of(run) == [
        *[("Jon", 0, 16, 0), ("Ivy", 1, 23, 1)],
        *[("Ivy", None, 12, 0), ("Jon", None, 27, 1)],
        *[("Kit", 0, 7, 0), ("Ivy", None, 9, 1), ("Jon", None, 8, 0)],
    ]
    balance = seat_balance(run).select("players", "seat", "games", "win")
    assert balance.rows() == [(2, 0, 1, 0), (2, 1, 1, 1), (3, 0, 1, 0)]
    assert game_length(run).select("games", "minutes").row(0) == (2, 44)
    assert report(imported(tmp_path, "Ivy,Jon\n23,16\n12,27\n")).about.games == 2


@pytest.mark.parametrize(
    ("heading", "cell", "minutes"),
    [
        ("Play time", "35", 35),
        ("length", "1h 05m", 65),
        ("time", "0:35", 35),
        ("time", "3:30", None),
    ],
)
def test_a_length_of_time_is_told_from_a_person_and_the_time_of_day(
    tmp_path, heading, cell, minutes
):
    run = imported(tmp_path, f"Ivy,Jon,{heading}\n23,16,{cell}\n")
    assert run.games.select("players", "minutes").collect().rows() == [(2, minutes)]


def test_a_habit_of_listing_is_not_taken_for_a_seats_edge(tmp_path):
    heading = "player 1,score 1,player 2,score 2\n"
    ranked = heading + "Ivy,23,Jon,16\nJon,27,Ivy,12\n" * 4
    run = imported(tmp_path, ranked)
    assert (len(run), run.seats.collect()["seat"].null_count()) == (8, 16)
    assert "The winner is always listed first" in run.notes[0]
    assert imported(tmp_path, ranked, order="listed").seats.collect()["seat"].null_count() == 0
    by_name = imported(tmp_path, heading + "Ivy,23,Jon,16\nIvy,12,Jon,27\n" * 4)
    assert "Ivy is always listed first" in by_name.notes[1]


def test_extra_columns_are_kept_to_filter_and_split_by(tmp_path, cli):
    text = (
        "Date,game,name,score,Version,Experience,Fun (1-5),margin\n2 May,1,Ivy,23,1.10,new,4,7\n"
        ",1,Jon,16,,old,5,7\n,2,Ivy,12,1.1,old,3,15\n,2,Jon,27,1.1,old,,15\n"
    )
    imported(tmp_path, text, out=tmp_path / "run")
    run = open_run(tmp_path / "run")
    games = {"date": "games", "version": "games", "logged_margin": "games"}
    assert run.extras == {**games, "experience": "seats", "fun_1_5": "seats"}
    assert run.games.select(*games).collect().rows() == [("2 May", "1.10", 7), ("2 May", "1.1", 15)]
    assert run.seats.collect()["fun_1_5"].to_list() == [4, 5, 3, None]
    later = run.split("Version")["1.1"]
    assert (len(later), seats_of(later)) == (1, [("Ivy", 0, 12, 0), ("Jon", 1, 27, 1)])
    assert {key: len(part) for key, part in run.split("experience").items()} == {"new": 1, "old": 2}
    newcomers = summary(GameIndex(run), Filters(logged="experience=new", result="won"))
    assert (newcomers.games, Filters(logged="version=1.10").select(run).count()) == (1, 1)
    seats = cli("report", tmp_path / "run", "--only", "version=1.1", "--json").json["seats"]
    assert [seat["win"] for seat in seats] == [0, 1]
    with pytest.raises(RunError, match=r"Values: 1\.1, 1\.10"):
        run.only(version=2)


def test_both_apps_exports_give_the_same_games(tmp_path):
    def entry(person, score, **more):
        return {"playerRefId": person, "score": score, "seatOrder": 0, **more}

    plays = [
        (4, 0, [entry(1, "26-3", winner=True), entry(2, "16", startPlayer=True)]),
        (5, 60, [entry(1, "80"), entry(2, "61")]),
        (4, 45, [entry(1, "19"), entry(2, 19, winner=True), entry(3, "8")]),
        (4, 0, [entry(1, None), entry(2, "")]),
    ]
    export = {
        "players": [{"id": n, "name": name} for n, name in enumerate(("Ivy", "Jon", "Kit"), 1)],
        "games": [{"id": 4, "name": "Our L", "bggId": 260180}, {"id": 5, "name": "Azul"}],
        "plays": [
            {"gameRefId": game, "durationMin": minutes, "playerScores": scores, "rounds": 0}
            for game, minutes, scores in plays
        ],
    }
    xml = """<?xml version="1.0" encoding="utf-8"?><plays>
    <play length="0" incomplete="0"><item name="Project L" objectid="260180"/><players>
      <player name="Ivy" score="23" win="1"/><player name="Jon" score="16" startposition="1"/>
    </players></play>
    <play length="60"><item name="Azul" objectid="230802"/></play>
    <play length="45"><item name="Project L" objectid="260180"/><players>
      <player name="Ivy" score="19" win="0"/><player name="Jon" score="19" win="1"/>
      <player username="Kit" name="" score="8" win="0"/></players></play>
    <play length="0"><item name="Project L" objectid="260180"/></play></plays>"""
    for text in (json.dumps(export), xml):
        run = imported(tmp_path, text)
        assert seats_of(run) == [
            *[("Jon", 0, 16, 0), ("Ivy", 1, 23, 1)],
            *[("Ivy", None, 19, 0), ("Jon", None, 19, 1), ("Kit", None, 8, 0)],
        ]
        assert run.games.collect()["minutes"].to_list() == [None, 45]
        assert run.notes[:2] == (
            "Left out play 2: other games than Project L.",
            "Left out play 4: no scores.",
        )


def workbook(path, **tabs):
    book = openpyxl.Workbook()
    for name, rows in tabs.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book.save(path)
    return path


def test_the_tab_with_scores_is_found_and_two_such_need_a_choice(tmp_path):
    tabs = {"Notes": [["Buy", "tea"], ["date", "soon"]], "May": [["Ivy", "Jon"], [23, 16]]}
    assert preview_import(workbook(tmp_path / "a.xlsx", **tabs)).examples == [IVY_WINS]
    both = workbook(tmp_path / "b.xlsx", **tabs, June=[["Ivy", "Jon"], [12, 27]])
    assert "several tabs hold scores: 'May' and 'June'" in preview_import(both).problems[0]
    assert preview_import(both, tab="june").examples == [JON_WINS]


def test_hidden_rows_are_read_and_that_is_told(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Plays=[["Ivy", "Jon"], [23, 16], [12, 27]])
    book = openpyxl.load_workbook(path)
    book["Plays"].row_dimensions[3].hidden = True
    book.save(path)
    preview = preview_import(path)
    assert (preview.games, preview.notes[0]) == (
        2,
        "The workbook hides 1 row, read like any other.",
    )


def test_a_score_that_was_never_calculated_is_not_an_absent_player(tmp_path):
    rows = [["seat 1", "seat 2", "seat 3"], [10, 12, "=7+8"]]
    with pytest.raises(RunError, match=r"'=7\+8' is a formula with no saved result"):
        import_run(workbook(tmp_path / "a.xlsx", Plays=rows))


def test_a_workbook_saved_by_libreoffice():
    """It has merged cells, durations, a sum, a formula that gives no text, and a row of totals."""
    run = import_run(SAMPLES / "libreoffice-scores.xlsx")
    assert seats_of(run) == [
        ("Ivy", 0, 23, 1),
        ("Jon", 1, 16, 0),
        ("Jon", 0, 27, 1),
        ("Ivy", 1, 12, 0),
    ]
    assert run.games.select("minutes", "date").collect().rows() == [
        (35, "2025-05-02"),
        (65, "2025-05-02"),
    ]
    assert run.extras == {"date": "games"}


def test_the_command_shows_its_reading_and_takes_corrections(tmp_path, cli):
    log = tmp_path / "log.csv"
    log.write_text("game,name,pts,total\n1,Ivy,22,19\n1,Jon,21,21\n2,Ivy,1,1\n2,Jon,2,2\n")
    refused = cli("import", log, "--out", tmp_path / "run")
    assert (refused.code, "could both be the score" in refused.err) == (2, True)
    corrections = ["--column", "Total=score", "--column", "C=unused", "--skip", "4-5"]
    shown = cli("import", log, *corrections).out
    assert "Ivy 19, Jon 21 (won)" in shown
    assert "Left out rows 4–5: as you asked." in shown
    assert not (tmp_path / "run").exists()
    told = cli(
        "import", log, *corrections, "--order", "unknown", "--out", tmp_path / "run", "--json"
    ).json
    assert [column["role"] for column in told["columns"]] == ["game", "player", "unused", "score"]
    assert seats_of(open_run(tmp_path / "run")) == [("Ivy", None, 19, 0), ("Jon", None, 21, 1)]
    assert "Did you mean total?" in cli("import", log, "--column", "totl=score").err


def test_a_row_taken_for_totals_can_be_kept(tmp_path):
    text = "notes,Ivy,Jon\n,23,16\naverage,12,27\n"
    assert previewed(tmp_path, text, keep=[3]).examples == [IVY_WINS, JON_WINS]
