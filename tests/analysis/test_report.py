import json
import re
import threading

import pytest
from polars.testing import assert_frame_equal

import projectl
from projectl import ProjectLError, Rules
from projectl.analysis import Thresholds, report
from projectl.analysis.reports import cache as report_cache
from projectl.analysis.reports.report import cached_report
from projectl.plots.report_charts import charts
from projectl.runs import import_run

EXPANSIONS = {"ghost": True, "ambassador": True, "phoenix": True, "finesse": True}


def stopped():
    stop = threading.Event()
    stop.set()
    return stop


def playtests(folder):
    for players in (2, 3):
        run = projectl.simulate(2, players=players)
        for number in range(2):
            (folder / f"{players}-{number}.plg").write_text(run.game(number).to_text(), "utf-8")
    return import_run(folder)


def score_sheet(folder):
    rows = "game,seat,score,minutes 1,1,20,30 1,2,18,30 2,1,15,40 2,2,15,40 3,1,9, 3,2,1, 3,3,4,"
    (folder / "scores.csv").write_text(rows.replace(" ", "\n"))
    return import_run(folder / "scores.csv")


RUNS = {
    "no games": lambda folder: projectl.simulate(10, out=folder / "run", stop=stopped()),
    "one game": lambda _: projectl.simulate(1),
    "solo": lambda _: projectl.simulate(220, rules=Rules(solo="hard")),
    "expansions": lambda _: projectl.simulate(
        20, rules=Rules.preset("revised", line_clear=True, endless_white=True, **EXPANSIONS)
    ),
    "nothing happens": lambda _: projectl.simulate(30, "random", Rules(round_limit=1)),
    "playtests": playtests,
    "score sheet": score_sheet,
}


@pytest.mark.parametrize("name", RUNS)
def test_any_run_gives_plain_sentences_and_labelled_charts(name, tmp_path):
    run = RUNS[name](tmp_path)
    made = report(run)
    document = json.loads(json.dumps(made.to_dict(), allow_nan=False))
    prose = [str(made.about), made.verdict(), made.reach(), *map(str, made.findings())]
    assert not re.search(r"\b(nan|None|inf)\b", " ".join([*prose, *made.answers().values()]))
    assert len(document["seats"]) == sum(run.players) * bool(len(run))
    assert ("unofficial" in " ".join(made.about.caveats).lower()) == run.unofficial
    assert len(run) > 100 or "Nothing is out of line" not in made.verdict()
    for topic in made.answers():
        for _, figure in charts(made, topic, Thresholds()):
            layout = figure.layout
            assert layout.title.text and layout.xaxis.title.text and layout.yaxis.title.text
            assert re.search(r"\d games? by", layout.title.subtitle.text)


def test_a_score_sheet_answers_what_it_can(tmp_path):
    answers = report(score_sheet(tmp_path)).answers()
    assert list(answers) == ["seats", "length", "tension"]
    assert "35.0 minutes" in answers["length"]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(report_cache, "user_cache_path", lambda _: tmp_path / "cache")
    return projectl.simulate(40, out=tmp_path / "run").path


def test_a_report_is_computed_once_and_again_when_the_run_grows(folder, monkeypatch):
    assert cached_report(folder) == (None, False)
    made = report(folder)
    with monkeypatch.context() as patched:
        patched.setattr(
            "projectl.analysis.reports.report.measure", lambda *_: pytest.fail("measured again")
        )
        again = report(folder)
    assert again.about == made.about
    for name, table in made.tables.items():
        assert_frame_equal(again.tables[name], table)
    projectl.simulate(60, out=folder, resume=True)
    stale, current = cached_report(folder)
    assert (stale.about.games, current, report(folder).about.games) == (40, False, 60)
    (folder / report_cache.CACHE_FILE).write_text("[1, 2")
    assert cached_report(folder) == (None, False)


def test_a_folder_that_refuses_the_cache_has_it_kept_elsewhere(folder):
    (folder / report_cache.CACHE_FILE).mkdir()  # permissions would not stop the root user
    report(folder)
    assert cached_report(folder)[1]


def test_a_damaged_or_missing_shard_is_named_even_with_a_cached_report(folder):
    report(folder)
    shard = next(folder.glob("puzzles/*.parquet"))
    shard.write_bytes(shard.read_bytes()[::-1])
    with pytest.raises(ProjectLError, match=shard.name):
        report(folder)
    shard.unlink()
    with pytest.raises(ProjectLError, match=shard.name):
        cached_report(folder)


def test_a_stopped_report_leaves_nothing(folder):
    with pytest.raises(ProjectLError, match="stopped"):
        report(folder, stop=stopped())
    assert cached_report(folder) == (None, False)
