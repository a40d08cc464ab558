"""Results that a workspace kept under format 1 still open."""

import json
from pathlib import Path

import pytest

from projectl import ProjectLError
from projectl.analysis import Comparison, Sweep, Tuning
from projectl.analysis.experiments.trial_log import TrialLog

STORED = json.loads((Path(__file__).parents[1] / "samples" / "experiments-1.json").read_bytes())


def test_a_comparison_opens_and_its_deal_replays():
    comparison = Comparison.from_dict(STORED["compare"])
    assert comparison.changes == ["B1: points 4 → 5"]
    (divergence,) = comparison.divergences
    assert [game.scores for game in comparison.replay(divergence)] == divergence.scores


def test_a_sweep_and_a_tuning_open():
    assert Sweep.from_dict(STORED["sweep"]).points["x"].to_list() == ["0", "1"]
    assert "The nearest: final_rounds: 1 → 2" in Tuning.from_dict(STORED["tune"]).verdict()


def test_a_journal_opens_and_a_damaged_one_is_named(tmp_path):
    TrialLog(tmp_path, "question").put("", [])
    (path,) = tmp_path.iterdir()
    path.write_text(json.dumps(STORED["journal"]))
    key = next(iter(STORED["journal"]["entries"]))
    assert TrialLog(tmp_path, "question").get(key)[1].status == "missed"
    path.write_text("{")
    with pytest.raises(ProjectLError, match=f"{path.name} is damaged"):
        TrialLog(tmp_path, "question")
