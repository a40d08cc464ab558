import signal

import pytest

from projectl import Deck, Design, Game, Rules, open_run, simulate


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_deck_is_exported_checked_and_never_overwritten(cli):
    assert cli("deck", "export", "mine.xlsx", "--card", "W9.points=5").code == 0
    again = cli("deck", "export", "mine.xlsx")
    assert (again.code, "already exists" in again.err) == (2, True)
    checked = cli("deck", "check", "mine.xlsx", "--json").json
    assert len(checked["cards"]) == 52
    face = {
        "id": "W9",
        "deck": "white",
        "points": 5,
        "reward": "1",
        "shape": Deck.base()["W9"].shape,
    }
    assert checked["cards"][8].items() >= face.items()
    assert "W9 pays 5, far above" in cli("deck", "check", "mine.xlsx").out


def test_stand_ins_are_exported_for_owners_to_replace(cli):
    exported = cli("deck", "export", "all.csv", "--stand-ins", "--json").json
    assert (len(exported["cards"]), len(exported["tiles"])) == (86, 40)


def test_the_sheet_holds_every_copy_of_the_changed_cards_at_true_size(cli, tmp_path):
    assert "nothing to print" in cli("deck", "print", "sheet.html").err
    assert cli("deck", "print", "sheet.html", "--card", "W9.copies=2", "--cell-mm", 12).code == 0
    page = (tmp_path / "sheet.html").read_text(encoding="utf-8")
    assert page.count("<svg") == page.count("width:69.600mm") == 2


def test_saved_designs_keep_their_parents_and_can_be_compared(cli, tmp_path):
    assert cli("design", "save", "late", "--set", "seat_bonus=0,4").code == 0
    assert cli("design", "save", "later", "--design", "late", "--card", "W9=0").code == 0
    assert "already a design" in cli("design", "save", "LATE").err
    assert cli("design", "diff", "later", "--json").json["changes"] == ["W9: points 1 → 0"]
    parents = {
        row["name"]: row["parent"] for row in cli("design", "list", "--json").json["designs"]
    }
    assert parents == {"classic": "", "revised": "", "late": "classic", "later": "late"}

    compared = cli(
        "compare", "classic", "late", "--games", 200, "--bots", "quick", "--examples", "deals"
    )
    assert "Changed:\n  1st seat wins" in compared.out
    assert Game.read(next((tmp_path / "deals").glob("*-b.plg"))).rules.seat_bonus == (0, 4)


def test_two_runs_are_compared_in_json(cli):
    simulate(200, out="a")
    simulate(200, rules=Rules(final_rounds=3), out="b")
    result = cli("compare", "a", "b", "--json").json
    rounds = next(metric for metric in result["metrics"] if metric["name"] == "rounds")
    assert rounds["changed"] is True
    assert 1 < rounds["low"] < rounds["diff"] < rounds["high"] < 3
    assert rounds["diff"] == pytest.approx(rounds["b"] - rounds["a"])


def test_options_make_b_from_a_or_apply_to_both_designs(cli):
    def played(line):
        designs = cli("compare", *line.split(), "--games", 2, "--bots", "quick", "--json").json[
            "designs"
        ]
        return [(one["name"], one["rules"]["recycle"], one["rules"]["row_size"]) for one in designs]

    assert played("revised --set row_size=5") == [
        ("revised", True, 4),
        ("revised (changed)", True, 5),
    ]
    assert played("classic revised --set row_size=5") == [
        ("classic", False, 5),
        ("revised", True, 5),
    ]


def test_a_design_can_be_simulated_and_resumed(cli):
    Design.preset("revised").changed({"W9.points": 3}).write("fix.json")
    options = ["--design", "fix.json", "--set", "row_size=5", "--card", "W1.points=0"]
    assert cli("simulate", *options, "--games", 1, "--out", "a").code == 0
    assert cli("simulate", "--resume", "--games", 2, "--out", "a").code == 0
    run = open_run("a")
    assert (len(run), run.rules) == (2, Rules.preset("revised", row_size=5))
    assert (run.deck["W9"].points, run.deck["W1"].points) == (3, 0)


def test_a_bot_that_prints_leaves_the_json_alone(cli, tmp_path):
    (tmp_path / "chatty.py").write_text("def play(view):\n    print('Hmm')\n    return 'done'\n")
    outcome = cli("simulate", "--bots", "chatty:play", "--games", 1, "--out", "a", "--json")
    assert (outcome.out, "Hmm" in outcome.err) == ("", True)


def test_ctrl_c_prints_what_there_is_and_exits_130(cli, monkeypatch):
    monkeypatch.setattr("projectl.bots.batch.is_ready", lambda: signal.raise_signal(signal.SIGINT))
    for line in ("compare classic revised", "sweep recycle", "tune --fair 1 --journal ."):
        outcome = cli(*line.split(), "--games", 2, "--json")
        assert (outcome.code, outcome.out[0]) == (130, "{")


def test_sweep_and_tune(cli):
    swept = cli("sweep", "final_rounds=0,2", "--games", 50, "--metric", "rounds")
    assert swept.out.startswith("Rounds\nfinal_rounds")
    options = [
        "--games",
        200,
        "--bots",
        "quick",
        "--stronger",
        "quick",
        "--stronger-games",
        50,
        "--journal",
        ".",
    ]
    options += ["--set", "seat_bonus=0,20", "--vary", "seat_bonus=0", "--out", "fair.json"]
    assert cli("tune", "--fair", 30, *options, "--json").json["outcome"] == "confirmed"
    assert Design.read("fair.json").rules.seat_bonus == ()
    lacking = cli("tune", "--fair", 30, *options, "--out", "fair.csv").err
    assert "lacks this part of the fix: seat_bonus" in lacking


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare classic", "Name a second"),
        ("compare classic runs/none", "runs/none"),
        ("compare classic nothing", "There is no 'nothing'"),
        ("compare classic --card W9", "as W9.points=0"),
        ("deck check none.csv", "Cannot read none.csv"),
        ("deck export deck.txt", "end in .csv or .xlsx"),
        ("sweep recycle may_pass tie_break", "one setting, or two"),
        ("sweep recycle --metric ronds", "Did you mean rounds"),
        ("tune --out none/fix.json", "there is no folder none"),
        ("tune --rounds 12..10", "rising range"),
        ("compare classic revised --players 2,9", "such as 3 or 2,3,4"),
        ("sweep recycle --recommend Yes", "add --html"),
        ("tune --target ronds=1..2", "Did you mean rounds"),
        ("tune --vary colour", "no switch 'colour'"),
    ],
)
def test_bad_input_exits_2_with_the_cause(cli, line, cause):
    outcome = cli(*line.split())
    assert outcome.code == 2
    assert cause in outcome.err


def test_several_counts_and_a_saved_measure_reach_the_json_and_the_memo(cli, tmp_path):
    assert cli("measure", "save", "best", "SELECT game, top_score AS value FROM games").code == 0
    line = "compare classic revised --players 2..3 --games 8 --bots quick --html memo.html --json"
    metrics = cli(*line.split(), "--recommend", "Print revised.").json["metrics"]
    assert [row["players"] for row in metrics if row["name"] == "best"] == [2, 3]
    assert "Print revised." in (tmp_path / "memo.html").read_text(encoding="utf-8")
    assert "top_score" in cli("measure", "remove", "best").out
    assert cli("measure", "list", "--json").json == {"measures": []}
