import json
import threading

import pytest

import projectl
from projectl import Card, Design, Game, ProjectLError, challenge, simulate
from projectl.analysis import Challenge
from projectl.analysis.challenges.plans import read_match

REVISED = Design.preset("revised")
JACKPOT = REVISED.replace(
    deck=REVISED.deck.add(Card(id="J1", deck="white", points=20, reward="1", shape="##"))
)


def test_a_planted_card_is_found_and_named_and_its_games_show_it():
    match = challenge(JACKPOT, "quick", 400, practice=3_000)
    assert match.dominant
    habits = {row["name"]: row for row in match.habits.to_dicts()}
    assert {"gets_J1", "recycles_white"} <= set(match.habits["name"][:3])
    assert habits["gets_J1"]["challenger"] > 0.7 > 0.3 > habits["gets_J1"]["incumbent"]
    assert habits["recycles_white"]["sentence"].startswith("It recycles white ")
    shown = {one.habit: one for one in match.examples}
    for habit, opening in (("gets_J1", "take J1"), ("recycles_white", "recycle W")):
        game, step, seat = shown[habit].game, shown[habit].step, shown[habit].seat
        assert str(game.moves[step - 1]).startswith(opening)
        assert (game.at(step - 1).seat, game.winners) == (seat, [seat])


def test_twins_have_no_plan_even_with_one_name_and_three_seats():
    match = read_match(simulate(300, "quick", players=3, rotate=True))
    assert match.low < match.fair == 1 / 3 < match.high
    assert not match.habits["clear"].any()
    assert (match.sentences, match.examples) == ([], [])


def test_a_rivals_blind_spot_is_named_and_the_saved_challenger_plays_the_same(tmp_path):
    design, rival = Design().changed({"row_size": 5}), "quick/no-master"
    found = challenge(design, rival, 200, practice=64, out=tmp_path / "breaker.bot")
    assert found.headline.startswith("A better plan was found")
    assert "Master" in found.sentences[0]
    assert "has not learnt" in found.warnings[0]
    again = simulate(200, [tmp_path / "breaker.bot", rival], design.rules, rotate=True)
    assert again.seats.filter(entrant=0).collect()["win"].mean() == pytest.approx(found.win)
    stored = Challenge.from_dict(json.loads(json.dumps(found.to_dict())))
    assert (repr(stored), stored.examples) == (repr(found), found.examples)


def test_finding_nothing_says_how_hard_it_looked_and_keeps_the_games(tmp_path):
    readings = []
    options = {"players": 3, "practice": 64, "run": tmp_path / "run"}
    found = challenge(games=100, **options, progress=lambda *now: readings.append(now))
    assert found.headline.startswith("No better plan was found")
    assert 32 < found.practice < 128  # a long game counts as more than one
    assert f"practised for {found.practice} games against adapted" in found.effort
    assert projectl.open_run(tmp_path / "run").bots == ("challenger", "adapted", "adapted")
    assert readings == sorted(readings)
    assert readings[-1][0] == readings[-1][1]


def test_a_stopped_challenge_claims_and_writes_nothing(tmp_path):
    stop = threading.Event()
    found = challenge(
        against="quick", out=tmp_path / "a.bot", stop=stop, on_update=lambda _: stop.set()
    )
    assert (found.state, found.win, found.sentences) == ("stopped", None, [])
    assert "stopped" in repr(found)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"design": Design().changed({"solo": "normal"})}, "needs a rival"),
        ({"against": lambda view: view.legal_moves()[0]}, "Python code"),
        ({"out": "plan.txt"}, "ends in .bot"),
        ({"out": "nowhere/plan.bot"}, "no folder"),
        ({"practice": 0}, "practice should be"),
        ({"design": REVISED, "deck": REVISED.deck}, "not both"),
    ],
)
def test_what_cannot_be_challenged_is_refused(options, cause):
    with pytest.raises(ProjectLError, match=cause):
        challenge(**options)


def test_the_command_prints_json_writes_games_and_files_the_result(cli, tmp_path):
    here = ("--workspace", tmp_path / "team")
    sizes = ("--games", 40, "--practice", 64, "--against", "random", "--card", "W9.points=2")
    found = cli("challenge", *sizes, "--examples", tmp_path / "games", "--json", *here).json
    assert "skill and not a flaw" in found["warnings"][0]
    assert 0.5 < found["low"] <= found["win"] <= found["high"]
    assert {"name", "challenger", "incumbent"} <= found["habits"][0].keys()
    first = tmp_path / "games" / f"challenger-{found['habits'][0]['name']}.plg"
    assert Game.read(first).deck["W9"].points == 2
    [filed] = cli("journal", "--json", *here).json["designs"][1]["results"]
    assert found["sentences"][0] in cli("journal", "--open", filed["id"], *here).out
