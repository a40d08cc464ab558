import json
import shutil
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

import projectl
from projectl import ProjectLError, Rules
from projectl.analysis import Thresholds, open_study, report, seat_balance, study
from projectl.analysis.studies import plan as study_plan
from projectl.analysis.studies.plan import plan_study
from projectl.analysis.studies.study import prepare_study
from projectl.analysis.topics.catalogue import TOPICS
from projectl.plots.report_charts import charts

SAMPLE = Path(__file__).parents[1] / "samples" / "study-1"
TINY = {"size": 0.0005, "stronger": "search:1"}


@pytest.fixture(autouse=True)
def short_ladder(monkeypatch):
    monkeypatch.setattr(study_plan, "LADDER", {"quick/error=0.5": 40_000, "quick": 80_000})


def parts(plan, role):
    return [part for part in plan.runs if part.role == role and not (part.prefix or part.training)]


def test_the_plan_follows_the_rules():
    base = plan_study()
    assert [len(part.bots) for part in parts(base, "players")] == [3, 4, 5]
    assert len(parts(base, "style")) == 10
    rules = Rules.preset("revised", line_clear=True, ghost=True, ambassador=True, finesse=True)
    full = plan_study("small", rules)
    assert (full.players, [len(part.bots) for part in parts(full, "players")]) == (5, [6])
    added = {p.name for p in parts(full, "restricted")} - {
        p.name for p in parts(base, "restricted")
    }
    assert added == {
        f"no-{a}" for a in ("draw", "recycle", "ghost", "level-up", "ambassador", "insert")
    }
    assert plan_study("large").games == pytest.approx(10 * base.games, rel=0.001)


def test_a_stopped_study_reports_what_it_has_and_resumes_to_answer_everything(tmp_path):
    stop, seen = threading.Event(), []

    def progress(done, total):
        seen.append(done / total)
        if done > 30:
            stop.set()

    partial = study(tmp_path, **TINY, progress=progress, stop=stop)
    assert partial.unfinished
    assert "unfinished" in report(tmp_path).about.caveats[0]

    assert seen == sorted(seen)
    seen.clear()
    whole = study(tmp_path, resume=True, progress=progress)
    assert not whole.unfinished
    assert seen == sorted(seen) and seen[-1] == 1
    assert_frame_equal(
        whole.runs()[whole.plan.runs[0]].seats, projectl.simulate(50, "adapted").seats
    )
    made = report(tmp_path)
    assert list(made.answers()) == [name for name in TOPICS if name not in ("own", "abilities")]
    assert all(list(charts(made, topic, Thresholds())) for topic in made.answers())
    assert set(made.tables["seats"]["players"]) == set(made.tables["stronger_seats"]["players"])
    assert set(made.casual.seats["players"]) == set(made.stronger.seats["players"])
    assert made.challenge["against", "games"].row(0) == ("adapted", whole.plan.runs[-1].games)
    assert made.restricted["bot"][0] == "adapted/no-master"
    assert (made.about.trainings, made.about.stronger) == (3, "search:1/adapted")
    plain = seat_balance(whole.runs()[whole.plan.runs[0]])
    assert made.seats["win"][0] == plain["win"][0] and made.seats["low"][0] < plain["low"][0]
    assert made.tables["ladder"]["low"].item() > 0.5  # quick beats a bot that slips half the time


def test_solo_bots_are_measured_against_the_usual_bot_on_the_same_deals(tmp_path):
    played = study(tmp_path, **TINY, rules=Rules(solo="normal"))
    made = report(played)
    rung = made.tables["ladder"].row(0, named=True)
    usual = played.runs()[played.plan.runs[0]].seats.head(rung["games"]).collect()["win"]
    assert (rung["against"], rung["fair"]) == ("adapted", pytest.approx(usual.mean()))
    assert all(list(charts(made, topic, Thresholds())) for topic in made.answers())


@pytest.fixture
def sample(tmp_path):
    return shutil.copytree(SAMPLE, tmp_path / "study")


def test_a_study_of_the_first_format_opens(sample):
    made = report(sample)
    assert (made.about.games, made.about.study, made.about.finished) == (5, True, False)


def test_a_study_of_the_second_format_opens_with_its_challenge(tmp_path):
    made = report(shutil.copytree(SAMPLE.with_name("study-2"), tmp_path / "study"))
    assert (made.about.bots[0], made.about.casual) == ("adapted", "casual")
    assert "A challenger that was trained to beat adapted" in made.answers()["exploits"]


def test_a_study_of_the_first_format_is_finished_by_the_bots_that_began_it(sample):
    plan = open_study(sample).plan
    assert (plan.bots, plan.casual) == ("quick", "")
    stop = threading.Event()
    resumed = study(
        sample, resume=True, stronger="search:16", stop=stop, progress=lambda *_: stop.set()
    )
    assert resumed.plan == plan


def test_fitted_casual_players_are_kept_in_the_study(tmp_path):
    projectl.bot("casual").save(file := tmp_path / "club.bot")
    prepared = prepare_study(tmp_path / "study", **TINY, bots="quick", casual=str(file))
    file.unlink()
    checks = tuple(part for part in prepared.plan.runs if part.casual)[:1]
    replace(prepared, plan=prepared.plan.model_copy(update={"runs": checks})).play()
    assert [len(run) for run in prepared.runs().values()] == [checks[0].games]
    with pytest.raises(ProjectLError, match="go under casual"):
        plan_study(bots="casual")


def test_a_game_is_exported_from_the_main_run(sample, cli):
    exported = cli("export", sample, "--game", 4, "--json").json
    assert exported == cli("export", sample / "main", "--game", 4, "--json").json
    assert f"such as {sample / 'main'}" in cli("simulate", "--resume", "--out", sample).err


def test_nothing_is_overwritten_or_mixed(sample):
    with pytest.raises(ProjectLError, match="already holds a study"):
        study(sample)
    with pytest.raises(ProjectLError, match="another value for seed"):
        study(sample, seed=9, resume=True)
    with pytest.raises(ProjectLError, match="not an empty folder"):
        study(sample / "main", resume=True)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 99}, "newer projectl"),
        ({"main": "other"}, "damaged"),
        ({"runs": [{"name": "../up", "role": "main", "bots": ["quick"], "games": 1}]}, "damaged"),
    ],
)
def test_a_plan_that_cannot_be_trusted_is_refused(sample, change, message):
    file = sample / "study.json"
    file.write_text(json.dumps({**json.loads(file.read_text()), **change}))
    with pytest.raises(ProjectLError, match=message):
        open_study(sample)
