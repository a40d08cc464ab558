import threading

import pytest

from projectl import Deck, Game, ProjectLError, Rules, bot, simulate
from projectl.analysis import advice
from projectl.analysis.advising.first_turn import FirstTurn, imaginable
from projectl.analysis.advising.habits import habits
from projectl.widgets import Explorer
from projectl.workspace.folder import Workspace
from tests.positions import card


def test_an_opening_is_played_with_just_its_actions():
    turn = FirstTurn(Game(seed=1), bot("quick"))
    ends = {opening: turn.after(opening) for opening in imaginable(3)}
    for opening, game in ends.items():
        if game:
            kinds = [move.kind for move in game.moves]
            assert sorted(kinds) == sorted(action.split()[0] for action in opening)
            assert all(len(move.placements) > 1 for move in game.moves if move.kind == "master")
    assert ends["take white", "take white", "master"]
    assert not ends["gain", "place", "place"]


def test_the_best_opening_is_found_although_nobody_in_the_run_plays_it():
    """The rival always scores 3, so only finishing two tiny cards wins, and that needs Master."""
    tiny = [card(f"X{number}", "#", points=2) for number in range(12)]
    deck = Deck([*tiny, *(face for face in Deck.base().cards if face.deck == "black")])
    rival = {"seat_bonus": [0, 3], "house_rules": "each turn if later seat: -2 actions"}
    rules = Rules(round_limit=1, touch_cost=9, start_pieces=["1", "1"], **rival)
    run = simulate(50, "quick/no-master", rules, deck)
    found = advice(run, deals=4, workers=1)
    best = found.openings.row(0, named=True)
    assert (best["opening"], best["chosen"]) == ("take white, take white, master", 0)
    assert best["change"] > 0.3
    assert "“take white, take white, master”" in found.sentences[0]


def test_a_planted_habit_is_told_and_equal_players_have_none():
    run = simulate(300, ["quick", "quick/no-master"], rotate=True)
    found = habits(run, "quick", "quick/no-master")
    assert found.row(0, named=True)["sentence"].endswith("with a Master, against 0%")
    assert found["clear"][0]
    twins = simulate(300, ["quick", "quick/no-ghost"], rotate=True)
    assert not habits(twins, "quick", "quick/no-ghost")["clear"].any()


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("advice") / "run"
    return simulate(60, ["quick", "random"], out=out, rotate=True)


def test_the_command_compares_the_runs_own_players(cli, run):
    told = cli("advice", run.path, "--deals", 2, "--seat", 1, "--json").json
    assert (told["strong"], told["weak"], told["seat"]) == ("quick", "random", 1)
    assert all(row["low"] <= row["win"] <= row["high"] for row in told["openings"])
    assert "2nd seat" in told["sentences"][0]
    assert (
        cli("advice", run.path, "--seat", 2).code == cli("advice", run.path, "--deals", 1).code == 2
    )


def test_stopping_gives_no_advice(run):
    stop = threading.Event()
    stop.set()
    with pytest.raises(ProjectLError, match="stopped"):
        advice(run, stop=stop)


def test_the_explorer_shows_advice_only_under_its_own_seat(run, monkeypatch, tmp_path):
    monkeypatch.setitem(advice.__kwdefaults__, "deals", 2)
    explorer = Explorer(workspace=Workspace(tmp_path))
    explorer.show(run, {"view": "advice"})
    explorer._task.wait()
    view = explorer.view
    view.start_button.click()
    view.task.wait()
    told = view.openings.value, view.habits.value
    assert "1st seat" in told[0]
    explorer.filters = explorer.filters.replace(seat=1)
    assert view.children[-1].layout.display == "none"

    guest = Explorer(workspace=Workspace(tmp_path, read_only=True))
    guest.show(run, {"view": "advice"})
    guest._task.wait()
    assert (guest.view.openings.value, guest.view.habits.value) == told
    guest.filters = guest.filters.replace(seat=1)
    assert guest.view.start_button.layout.display == "none"
