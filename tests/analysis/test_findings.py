from dataclasses import replace

import polars as pl
import pytest

import projectl
from projectl import Card, Deck, ProjectLError, Rules
from projectl.analysis import Report, Thresholds, report, style_cycles
from projectl.analysis.findings.wording import amount

DUD = Card(id="DUD", deck="white", points=0, reward="1", shape="####/####/####/####")


@pytest.fixture(scope="module")
def planted():
    deck = Deck.base().edit("W9", points=5).add(DUD)
    return report(projectl.simulate(20_000, deck=deck, seed=1))


def only(made, thresholds=None, **wanted):
    findings = made.findings(thresholds)
    return [f for f in findings if all(getattr(f, name) == value for name, value in wanted.items())]


def with_tables(made, **tables):
    about = replace(made.about, study=True, stronger="search:16")
    none = matches(("quick", "quick", 0.5)).clear()
    empty = dict.fromkeys(("ladder", "restricted", "styles"), none)
    return Report(about, {**made.tables, **empty, **tables})


def seats_winning(made, first, spread, games=6000):
    win = pl.when(seat=0).then(first).otherwise(1 - first)
    return made.tables["seats"].with_columns(
        win=win, low=win - spread, high=win + spread, games=games, p_holm=0.001
    )


def matches(*rows):
    """Each row is a bot, its opponent and its win share, known to within a point."""
    frame = pl.DataFrame(rows, ["bot", "against", "win"], orient="row")
    chance = pl.when((pl.col("win") - 0.5).abs() > 0.01).then(1e-6).otherwise(1.0)
    return frame.with_columns(
        low=pl.col("win") - 0.01,
        high=pl.col("win") + 0.01,
        gap_low=pl.col("win") - 0.51,
        gap_high=pl.col("win") - 0.49,
        p=chance,
        p_holm=chance,
        fair=0.5,
        players=2,
        games=9000,
        run="bot",
        action=pl.col("bot").str.extract("no-(.*)"),
    )


def test_a_cheap_card_raised_to_five_points_ranks_first_and_is_flagged(planted):
    best = planted.cards().row(0, named=True)
    assert (best["card"], best["flagged"], best["verdict"]) == ("W9", True, "strong")
    first = next(finding for finding in planted.findings() if finding.cards)
    assert (first.key, first.link, first.holds) == ("W9:strong", {"card": "W9"}, "unchecked")
    assert f"{100 * best['effect']:+.1f} percentage points" in first.text
    assert "20,000 games by quick" in first.evidence


def test_a_worthless_card_of_sixteen_cells_is_dead(planted):
    assert planted.cards().filter(card="DUD")["verdict"].item() == "dead"
    assert any("DUD" in finding.cards for finding in only(planted, kind="dead"))


def test_the_twin_cards_agree(planted):
    one, other = planted.cards().filter(pl.col("card").is_in(["W22", "W23"])).iter_rows(named=True)
    for low, high in (("low", "high"), ("take_rate_low", "take_rate_high")):
        assert max(one[low], other[low]) <= min(one[high], other[high])


def test_raising_the_threshold_drops_what_is_sure_but_smaller(planted):
    effect = planted.cards()["effect"][0]
    assert only(planted, Thresholds(win=effect - 0.001), key="W9:strong")
    assert not only(planted, Thresholds(win=effect + 0.001), key="W9:strong")
    with pytest.raises(ProjectLError, match="from 0 to 1"):
        Thresholds(win=2)


def test_with_nothing_out_of_line_it_says_how_small_an_effect_would_show(planted):
    lenient = Thresholds(win=1, rounds=100, dead=0, trap=0, cut_short=1, runaway=1)
    assert planted.verdict(lenient) == "Nothing is out of line."
    # At 20,000 games a seat's standard error is a third of a point, and it takes about 4.4.
    assert (
        " 1.5 for a seat" in with_tables(planted, seats=seats_winning(planted, 0.5, 0.0067)).reach()
    )


def test_a_card_that_is_taken_but_seldom_finished_is_a_trap(planted):
    def with_completion(takers):
        changes = {"completion": 0.2, "completion_low": 0.1, "completion_high": 0.3}
        cards = planted.tables["cards"].with_columns(
            pl.when(card="B1").then(value).otherwise(name).alias(name)
            for name, value in {**changes, "completion_worth": takers}.items()
        )
        return [f.cards for f in only(with_tables(planted, cards=cards), kind="trap")]

    assert ("B1",) in with_completion(500)
    assert ("B1",) not in with_completion(5)


@pytest.mark.parametrize(
    ("stronger", "spread", "holds"),
    [
        (0.59, 0.01, "holds"),
        (0.53, 0.01, "shrinks"),
        (0.505, 0.01, "fades"),
        (0.45, 0.01, "flips"),
        (0.55, 0.08, "unclear"),
    ],
)
def test_a_finding_says_what_a_stronger_bot_makes_of_it(planted, stronger, spread, holds):
    made = with_tables(
        planted,
        seats=seats_winning(planted, 0.6, 0.003),
        stronger_seats=seats_winning(planted, stronger, spread, games=750),
    )
    [finding] = only(made, kind="seat")
    assert finding.text.startswith("With 2 players the 1st seat wins 60.0% (59.7–60.3), 10.0 ")
    assert finding.holds == holds
    assert "search:16" in finding.check and "750 games" in finding.check


def test_a_planted_seat_bonus_is_found():
    made = report(projectl.simulate(400, rules=Rules(seat_bonus=(0, 8))))
    first, second = made.tables["seats"]["score"]
    assert second - first == pytest.approx(8, abs=3)
    assert made.findings()[0].link == {"players": 2, "winner": 1}


def test_unequal_bots_in_fixed_seats_say_nothing_about_turn_order():
    made = report(projectl.simulate(100, ["quick", "quick/error=0.8"]))
    assert made.tables["seats"]["low"][0] > 0.5
    assert not only(made, kind="seat")
    assert "Rotate" in made.about.caveats[0]


def test_a_solo_level_that_is_always_won_is_flagged_and_clears_no_card():
    made = report(projectl.simulate(150, rules=Rules(solo="normal", seat_bonus=(20,))))
    assert made.findings()[0].kind == "solo"
    assert "most pieces" not in made.answers()["snowball"]
    assert made.cards().select((pl.col("high") - pl.col("low")).min()).item() > 0.03


def test_games_that_cannot_end_are_the_first_finding():
    first = report(projectl.simulate(60, rules=Rules(round_limit=3))).findings()[0]
    assert (first.kind, first.link) == ("cut_short", {"players": 2, "cut_short": 1})


def test_matches_show_an_idle_action_a_best_plan_and_skill_that_does_not_pay(planted):
    made = with_tables(
        planted,
        restricted=matches(("quick/no-ghost", "quick", 0.499), ("quick/no-master", "quick", 0.3)),
        ladder=matches(("search:16", "quick", 0.6), ("search:64", "search:16", 0.5)),
        styles=matches(
            ("rusher", "quick", 0.56),
            ("rusher", "farmer", 0.7),
            ("farmer", "quick", 0.55),
            ("farmer", "rusher", 0.3),
            ("quick", "rusher", 0.44),
        ),
    )
    keys = {f.key for f in made.findings() if f.kind in ("action", "style", "skill")}
    assert keys == {"action:ghost", "style:rusher", "skill:search:64"}
    made.tables["stronger_restricted"] = matches(("search:16/no-ghost", "search:16", 0.4))
    assert only(made, kind="action")[0].holds == "fades"


def test_a_cycle_needs_every_link_to_be_sure():
    links = [("a", "b", 0.6), ("b", "c", 0.6)]
    assert style_cycles(matches(*links, ("c", "a", 0.6))) == [("a", "b", "c")]
    assert style_cycles(matches(*links, ("c", "a", 0.505))) == []


def test_only_a_score_has_an_interval_below_zero():
    row = {"minutes": 27.5, "score": 27.5, "low": -4.3, "high": 59.3}
    assert amount(row, "minutes") == "27.5 (0.0–59.3)"
    assert amount(row, "score") == "27.5 (−4.3 to 59.3)"


def test_a_finding_says_what_casual_players_make_of_it(planted):
    made = with_tables(
        planted,
        seats=seats_winning(planted, 0.6, 0.003),
        stronger_seats=seats_winning(planted, 0.59, 0.01),
        casual_seats=seats_winning(planted, 0.505, 0.01),
    )
    made = replace(made, about=replace(made.about, casual="casual"))
    [finding] = only(made, kind="seat")
    assert (finding.holds, finding.casual) == ("holds", "fades")
    assert "Fades with casual players: 50.5%" in finding.check
    assert made.verdict().endswith("and none with casual players.")


@pytest.mark.parametrize(("win", "found"), [(0.64, True), (0.52, False)])
def test_a_challenger_that_wins_by_much_is_a_finding(planted, win, found):
    challenge = matches(("challenger", "adapted", win)).with_columns(
        plan=pl.lit("It recycles white."),
        effort=pl.lit("It practised."),
        run=pl.lit("challenge"),
        already=pl.lit(""),
    )
    made = with_tables(planted, challenge=challenge)
    assert [(f.run, f.evidence[:18]) for f in only(made, kind="exploit")] == [
        ("challenge", "It recycles white.")
    ] * found
    assert f"{win:.1%}" in made.answers()["exploits"]


def test_a_report_says_that_its_bots_have_not_learnt_the_design(planted):
    assert "(quick) have not learnt this design" in planted.about.caveats[-1]
