import threading

import pytest

from projectl import Design, ProjectLError
from projectl.analysis import Sweep, Targets, Tuning, sweep, tune
from projectl.analysis.experiments.playing import Workbench
from projectl.analysis.experiments.printable import turn_order_rules
from projectl.analysis.experiments.space import Space, dials_of
from projectl.model.setup import set_up
from projectl.plots import plot_sweep

CLASSIC = Design.preset()
# The second opinion is by `quick` too, as a stronger bot would take too long here.
QUICKLY = {"bot": "quick", "stronger": "quick", "stronger_games": 200}


def test_a_sweep_follows_a_seat_bonus():
    result = sweep(CLASSIC, "seat_bonus.1=-4,0,4", 300, "quick")
    wins = result.points.filter(name="seat_0_win")
    assert wins["x"].to_list() == ["-4", "0", "4"]
    assert (wins["low"][:-1] > wins["high"][1:]).all()
    curve = plot_sweep(Sweep.from_dict(result.to_dict()), "seat_0_win")
    assert list(curve.data[0].y) == wins["mean"].to_list()
    assert "300 games" in curve.layout.title.subtitle.text


def test_a_grid_skips_what_cannot_be_played_and_says_so():
    result = sweep(CLASSIC, ["black_cards=6,12", "row_size=4,6"], 50, "quick")
    assert "black_cards=6, row_size=6 is skipped" in result.warnings[0]
    (short, long), (skipped, _) = plot_sweep(result, "rounds").data[0].z
    assert short < long
    assert skipped is None
    with pytest.raises(ProjectLError, match="at most 150 points"):
        sweep(CLASSIC, ["W1=0..20", "W2=0..20"])


def test_a_sweep_over_a_variant_keeps_the_player_count():
    result = sweep(CLASSIC, "line_clear", 2, "quick", metrics=["seat_4_win"])
    assert result.points["x"].to_list() == ["off", "on"]
    assert result.warnings[0] == "Every value is played with 5 players."


def test_tune_repairs_an_overpowered_card_and_leaves_the_rest_alone():
    broken = CLASSIC.changed({"B13.points": 7})
    tuning = tune(broken, Targets(no_flagged=True, card_effect=12), games=1000, **QUICKLY)
    assert tuning.on_target, tuning
    assert [card.id for card in tuning.design.cards_changed_from(broken)] == ["B13"]
    assert tuning.design.deck["B13"].points < 7
    assert tuning.design.rules == broken.rules
    assert Tuning.from_dict(tuning.to_dict()) == tuning


def test_only_a_card_with_an_ability_is_tuned_below_zero_unless_values_are_given():
    design = CLASSIC.changed({"W9.ability": "on complete: +3 points"})

    def lowest(*vary):
        dials = dials_of(design, vary, [2], ["W9", "B13"])
        return {dial.name: dial.options[0].settings[dial.name] for dial in dials}

    assert lowest("cards") == {"W9.points": "-4", "B13.points": "0"}
    assert lowest("W9.points=1..2", "cards")["W9.points"] == "1"


def test_tune_says_when_the_targets_cannot_be_reached():
    tuning = tune(CLASSIC, Targets(rounds=(40, 50)), "final_rounds=0..2", 100, **QUICKLY)
    assert (tuning.outcome, tuning.exhaustive) == ("unreachable", True)
    assert "cannot be reached by changing final_rounds" in tuning.summary
    assert "The nearest: final_rounds: 1 → 2. Furthest off on fresh deals: Rounds" in tuning.summary


def test_a_fix_that_the_second_bot_contradicts_is_not_confirmed():
    tuning = tune(
        CLASSIC,
        Targets(rounds=(5, 30)),
        "recycle",
        200,
        "quick",
        stronger="random",
        stronger_games=20,
    )
    assert tuning.outcome == "unconfirmed"


def test_a_stopped_tuning_resumes_to_the_same_answer_without_replaying(tmp_path, monkeypatch):
    played, play = [], Workbench.play

    def noting(bench, lineup, tables):
        played.extend([lineup] * (lineup.games > 1))  # but not the example game
        return play(bench, lineup, tables)

    monkeypatch.setattr(Workbench, "play", noting)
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
    space = Space(dials_of(CLASSIC, names, [2]), seed=0)
    candidate, trials = space.home, 0
    while candidate:
        rows = int(space.settings(candidate).get("row_size", 4))
        space.record(candidate, max(6 - rows, 0), {})
        candidate, trials = space.propose(), trials + 1
    assert space.settings(space.best) == {"row_size": "6"}
    assert trials < 40  # of 2,304


def test_a_sweep_learns_each_value_at_each_count_after_a_provisional_curve():
    seen = []
    result = sweep(CLASSIC, "final_rounds=0,2", 60, players=[2, 3], on_update=seen.append)
    assert all(one.provisional and one.bots == "quick" for one in seen)
    assert (result.provisional, result.bots, result.trainings) == (False, "adapted", 2)
    rounds = result.points.filter(name="rounds")
    assert rounds["x", "players", "games"].rows() == [(x, n, 60) for x in "02" for n in (2, 3)]
    assert [trace.name for trace in result.plot("rounds").data] == ["2 players", "3 players"]


def test_a_number_inside_a_sentence_is_swept_and_tuned():
    gift = CLASSIC.changed({"house_rules": "at scoring if first seat: +9 points"})
    swept = sweep(gift, "house_rules.1=1,9", 100, "quick", metrics=["seat_0_win"]).points
    assert swept["high"][0] < swept["low"][1]
    card = CLASSIC.changed({"W9.ability": "on complete: +1 point"})
    scores = sweep(card, "W9.ability.1=1,15", 100, "quick", metrics=["score"]).points
    assert scores["high"][0] < scores["low"][1]
    tuning = tune(gift, Targets(fair_within=35), "house_rules.1=1,7,9", 100, **QUICKLY)
    assert tuning.on_target, tuning
    assert tuning.design.rules.house_rules == "at scoring if first seat: +1 point"


def test_too_few_games_are_too_close_to_call_and_never_a_claim():
    tuning = tune(CLASSIC, Targets(fair_within=15), "recycle", 4, **QUICKLY)
    assert tuning.outcome == "unclear"
    assert tuning.headline.startswith("Too close to call")
    assert "meets" not in tuning.summary and "cannot" not in tuning.summary


def test_an_unclear_winner_is_given_more_games():
    tuning = tune(CLASSIC, Targets(rounds=(1, 30)), "recycle", 100, **QUICKLY)
    assert tuning.outcome == "confirmed"
    assert tuning.stage("On fresh deals")[0]["games"] == 600  # 200 cannot show that 99% end


def test_every_printable_rule_plays_at_every_count_and_in_either_direction():
    for ahead in (True, False):
        for rules in turn_order_rules(CLASSIC.rules, 5, ahead).values():
            for rule in rules:
                changed = CLASSIC.changed(rule.settings)
                assert not any(set_up(n, changed.rules).caveats for n in range(2, 6))
                at_three = CLASSIC.changed({f"{k}@3": v for k, v in rule.settings.items()})
                assert set_up(3, at_three.rules).rules == set_up(3, changed.rules).rules


def test_a_printable_rule_evens_out_the_seats_at_two_counts():
    unfair = CLASSIC.changed({"house_rules": "at scoring if first seat: +1 point"})
    tuning = tune(unfair, Targets(fair_within=11), games=300, players=[2, 3], trials=4, **QUICKLY)
    assert {check["status"] for check in tuning.stage("Before")} >= {"missed"}
    assert tuning.on_target, tuning
    assert len(tuning.wording) == 1 and tuning.fix in tuning.summary
    assert {check["players"] for check in tuning.stage("On fresh deals")} == {2, 3}


def test_counts_get_rules_of_their_own_only_when_no_one_rule_suits_them():
    longer = CLASSIC.changed({"black_cards@2": 20, "black_cards@3": 12})
    lengths = sweep(longer, "final_rounds=1", 100, "quick", players=[2, 3], metrics=["rounds"])
    two, three = lengths.points["mean"]
    assert two > three + 1.5
    targets = Targets(rounds=(two - 1.6, two - 0.4))
    tuning = tune(longer, targets, "final_rounds=0..5", 200, players=[2, 3], **QUICKLY)
    assert tuning.on_target, tuning
    final_rounds = [tuning.design.rules.for_players(n).final_rounds for n in (2, 3)]
    assert final_rounds[0] == 0 < 1 < final_rounds[1]
    assert "No one rule that was tried suits every count" in tuning.summary


def test_learning_bots_confirm_a_tight_game_and_casual_players_try_it():
    seen = []
    targets = Targets(margin=(0, 20), comebacks=(0, 90))
    tuning = tune(
        CLASSIC, targets, games=600, stronger="quick", stronger_games=20, on_update=seen.append
    )
    assert seen[0].provisional and not tuning.provisional
    assert tuning.outcome == "confirmed"
    assert [check["bots"] for check in tuning.checks[::3]] == ["adapted"] * 3 + ["casual"]
    assert tuning.skill.startswith("With casual players it")
    assert len(tuning.plot().data) == 4
