import polars as pl
import pytest

from projectl import Design, ProjectLError, journal, simulate
from projectl.analysis import (
    Measure,
    Targets,
    compare,
    means,
    memo,
    report,
    seat_balance,
    sql_measure,
    sweep,
    tune,
)
from projectl.analysis.reports.report import cached_report
from projectl.jobs.filing import filing_in
from projectl.plots import plot_card_timing, plot_distribution, plot_seat_wins, plot_skill_ladder
from projectl.workspace.folder import Workspace
from projectl.workspace.measures import remove_measure, save_measure, saved_measures

CLASSIC = Design.preset()
LONG = CLASSIC.changed({"final_rounds": 3}, "long")
LATE_SQL = "SELECT game, round > 8 AS value FROM actions; "
LATE = Measure("late", "Late <actions>", "actions", pl.col("round") > 8, 0.02, True, (0.5, 1))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return simulate(200, repeats=2, out=tmp_path_factory.mktemp("runs") / "short")


def test_an_expression_a_function_and_a_query_agree_and_cluster_by_deal(run):
    def rows(games):
        return games.actions.select("game", value=pl.col("round") > 8)

    same = [LATE, Measure("f", "F", rows, share=True), sql_measure("q", "Q", LATE_SQL, share=True)]
    found = means(run, same)
    truth = run.actions.select((pl.col("round") > 8).mean()).collect().item()
    assert found["mean"].to_list() == pytest.approx([truth] * 3)
    assert found["low"].to_list() == pytest.approx([found["low"][0]] * 3)
    as_if_independent = (truth * (1 - truth) / run.actions.collect().height) ** 0.5
    assert found["high"][0] - truth > 1.5 * 1.96 * as_if_independent


def test_a_report_gives_it_a_sentence_a_chart_and_a_finding(run):
    made = report(run, measures=[LATE])
    assert "Late <actions>" in made.answers()["own"]
    assert "late:2" in [finding.key for finding in made.findings()]
    assert made.plot("own").layout.title.text == "Late &lt;actions&gt;"
    assert "own" not in report(run).answers()


def test_compare_sweep_tune_and_the_memo_take_it():
    comparison = compare(CLASSIC, LONG, 100, "quick", measures=[LATE])
    assert comparison.metrics.filter(name="late")["changed"].item()
    assert "Late &lt;actions&gt;" in memo(comparison)
    swept = sweep(CLASSIC, "final_rounds=1,5", 50, "quick", measures=[LATE], metrics=["late"])
    assert swept.points["mean"].is_sorted()
    targets = Targets(within={"late": (swept.points["mean"][1] - 0.1, 1)})
    checking = {"stronger": "quick", "stronger_games": 20, "measures": [LATE]}
    tuning = tune(CLASSIC, targets, "final_rounds=1,5", 100, "quick", **checking)
    assert (tuning.on_target, tuning.design.rules.final_rounds) == (True, 5)


def test_saved_queries_are_kept_with_the_report_and_a_broken_one_is_a_caveat(run, tmp_path):
    workspace = Workspace(tmp_path)
    save_measure(workspace, sql_measure("late", "Late", LATE_SQL, within=(0, 1)))
    save_measure(workspace, sql_measure("broken", "Broken", "SELECT game FROM games"))
    saved = saved_measures(tmp_path)
    assert not cached_report(run.path, saved)[1]
    report(run, measures=saved)
    kept, current = cached_report(run.path, saved)
    assert current and kept.own["name"].to_list() == ["late"]
    assert "The measure broken is left out" in kept.about.caveats[-1]
    remove_measure(workspace, "broken")
    assert not cached_report(run.path, saved_measures(tmp_path))[1]
    for name in ("LATE", "rounds"):
        with pytest.raises(ProjectLError, match="already a measure"):
            save_measure(workspace, sql_measure(name, "Again", LATE_SQL))
    (tmp_path / "measures" / "late.json").write_text("[")
    with pytest.raises(ProjectLError, match=r"measures/late\.json, line 1: .* damaged"):
        saved_measures(tmp_path)


def test_the_journal_has_it_from_a_comparison_and_from_an_older_run(tmp_path):
    workspace = Workspace(tmp_path)
    with filing_in(tmp_path):
        compare(CLASSIC, LONG, 20, "quick", measures=[LATE])
        played = simulate(20, players=3, out=workspace.runs.path("three"))
    assert len(journal(tmp_path).table(["late"], players=2)["late"].drop_nulls()) == 2
    save_measure(workspace, sql_measure("top", "Top", "SELECT game, top_score AS value FROM games"))
    [top] = journal(tmp_path).table(["top"], players=3)["top"].drop_nulls()
    assert top == pytest.approx(played.games.collect()["top_score"].mean())


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("two words", "X"), "its name"),
        (("x", "X", "turns"), "its table"),
        (("x", "X", "games", "rounds"), "Polars expression"),
        (("x", "X", "games", pl.col("ronds")), "The measure x failed.*ronds"),
        (("x", "X", "games", pl.col("rounds"), 0.1, True), "outside 0 to 1"),
        (("x", "X", lambda games: 3), "Polars frame"),
    ],
)
def test_a_faulty_measure_is_named(run, arguments, cause):
    with pytest.raises(ProjectLError, match=cause):
        means(run, [LATE, Measure(*arguments)])


def test_measures_and_plots_take_a_run_or_several(run):
    other = simulate(20, players=3)
    table = seat_balance([run, other])
    assert table["run"].to_list() == ["short"] * 2 + ["run 2"] * 3
    assert plot_seat_wins(run).data[0].y == tuple(seat_balance(run)["win"])
    for both in (table, {"short": run, "run 2": other}):
        assert [len(trace.y) for trace in plot_seat_wins(both).data] == [2, 3]
    assert plot_distribution(run, measure="margin").layout.title.text == "Winning margin"
    assert "200 games by quick" in plot_card_timing(run, "W9").layout.title.subtitle.text
    with pytest.raises(ProjectLError, match="draws a study"):
        plot_skill_ladder(run)
    with pytest.raises(ProjectLError, match="A run is needed"):
        seat_balance(CLASSIC)
