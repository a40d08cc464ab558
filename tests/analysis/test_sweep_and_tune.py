import threading

import pytest

from projectl import Design, ProjectLError
from projectl.analysis import Sweep, Targets, Tuning, sweep, tune
from projectl.analysis.experiments import tune as tune_module
from projectl.analysis.experiments.space import Space
from projectl.model.knobs import knob_of
from projectl.plots import plot_sweep

CLASSIC = Design.preset()
# The second opinion is by `quick` too, as a stronger bot would take too long here.
QUICKLY = {"stronger": "quick", "stronger_games": 200}


def test_a_sweep_follows_a_seat_bonus():
    result = sweep(CLASSIC, "seat_bonus.1=-4,0,4", 300)
    wins = result.points.filter(name="seat_0_win")
    assert wins["x"].to_list() == ["-4", "0", "4"]
    assert (wins["low"][:-1] > wins["high"][1:]).all()
    curve = plot_sweep(Sweep.from_dict(result.to_dict()), "seat_0_win")
    assert list(curve.data[0].y) == wins["mean"].to_list()
    assert "300 games" in curve.layout.title.subtitle.text


def test_a_grid_skips_what_cannot_be_played_and_says_so():
    result = sweep(CLASSIC, ["black_cards=6,12", "row_size=4,6"], 50)
    assert "black_cards=6, row_size=6 is skipped" in result.warnings[0]
    (short, long), (skipped, _) = plot_sweep(result, "rounds").data[0].z
    assert short < long
    assert skipped is None
    with pytest.raises(ProjectLError, match="at most 150 points"):
        sweep(CLASSIC, ["W1=0..20", "W2=0..20"])


def test_a_sweep_over_a_variant_keeps_the_player_count():
    result = sweep(CLASSIC, "line_clear", 2, metrics=["seat_4_win"])
    assert result.points["x"].to_list() == ["off", "on"]
    assert result.warnings == ["Every value is played with 5 players."]


def test_tune_repairs_an_overpowered_card_and_leaves_the_rest_alone():
    broken = CLASSIC.changed({"B13.points": 7})
    tuning = tune(broken, Targets(no_flagged=True, card_effect=12), games=1000, **QUICKLY)
    assert tuning.outcome == "confirmed", tuning
    assert [card.id for card in tuning.design.cards_changed_from(broken)] == ["B13"]
    assert tuning.design.deck["B13"].points < 7
    assert tuning.design.rules == broken.rules
    assert [check["games"] for check in tuning.checks[::2]] == [1000, 1000, 2000, 200]
    assert Tuning.from_dict(tuning.to_dict()) == tuning


def test_tune_says_when_the_targets_cannot_be_reached():
    tuning = tune(CLASSIC, Targets(rounds=(40, 50)), "final_rounds=0..2", 100, **QUICKLY)
    assert (tuning.outcome, tuning.exhaustive) == ("unreachable", True)
    assert "cannot be reached by changing final_rounds" in tuning.summary
    assert "The nearest: final_rounds: 1 → 2" in tuning.summary


def test_a_fix_that_the_second_bot_contradicts_is_not_confirmed():
    tuning = tune(
        CLASSIC, Targets(rounds=(5, 30)), "recycle", 200, stronger="random", stronger_games=20
    )
    assert tuning.outcome == "unconfirmed"


def test_a_stopped_tuning_resumes_to_the_same_answer_without_replaying(tmp_path, monkeypatch):
    played, play = [], tune_module.play_held
    monkeypatch.setattr(
        tune_module, "play_held", lambda plan, *rest: played.append(plan) or play(plan, *rest)
    )
    unfair = CLASSIC.changed({"seat_bonus.1": 12})
    question = (unfair, Targets(fair_within=25), "seat_bonus.1=-12..12:4", 200)
    whole = tune(*question, **QUICKLY)
    assert whole.outcome == "confirmed"
    assert [plan.first_deal > 0 for plan in played[-3:]] == [False, True, True]
    runs, stop = len(played), threading.Event()

    def stop_after_two(so_far):
        if len(so_far.trials) == 2:
            stop.set()

    stopped = tune(*question, journal=tmp_path, on_update=stop_after_two, stop=stop, **QUICKLY)
    assert stopped.outcome == "stopped"
    played.clear()
    assert tune(*question, journal=tmp_path, **QUICKLY) == whole
    assert len(played) == runs - 2


def test_the_search_ends_on_the_smallest_change_that_works():
    names = ("W1.points=0..5", "W2.points=0..5", "row_size=1..8", "puzzle_slots=1..8")
    space = Space(CLASSIC, [knob_of(CLASSIC, name) for name in names], 2, seed=0)
    candidate, trials = space.home, 0
    while candidate:
        rows = int(space.settings(candidate).get("row_size", 4))
        space.record(candidate, max(6 - rows, 0), {})
        candidate, trials = space.propose(), trials + 1
    assert space.settings(space.best) == {"row_size": "6"}
    assert trials < 40  # of 2,304
