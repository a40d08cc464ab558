from types import SimpleNamespace

from projectl import Design
from projectl.analysis.experiments.finals import Change, Finals
from projectl.analysis.experiments.targets import TargetCheck
from projectl.analysis.experiments.trials import Trial
from projectl.analysis.experiments.tune_result import SEARCH

GAMES = 900
SCREENED = {None: 0.62, "2,2": 0.56, "1,1,2": 0.50, "1,3L": 0.47}  # the first seat's wins
PRACTICE = -0.06  # what learning any better hand does to those


def measure(settings, games, screening=False, counts=()):
    hand = settings.get("start_pieces")
    win = SCREENED[hand] + PRACTICE * bool(hand and not screening)
    figure = {"name": "seat_0_win", "mean": win, "least": 0.48, "most": 0.52}
    return Trial([TargetCheck("fair", "", "met", 0, {}, 2, [figure])], "adapted", {2: games})


def test_what_practice_did_for_one_finalist_chooses_the_next():
    trials = SimpleNamespace(lineups=[SimpleNamespace(players=2)], design=Design(), measure=measure)
    changes = [Change({"start_pieces": hand} if hand else {}, [], ()) for hand in SCREENED]
    for change in changes:
        change.stages[SEARCH] = measure(change.settings, GAMES // 10, screening=True)
    finals = Finals(trials, changes, GAMES)
    played = [finals.play_next([2])[0].settings["start_pieces"] for _ in range(2)]
    assert played == ["1,1,2", "2,2"]
    assert finals.nearest.settings == {"start_pieces": "2,2"}
