import json
import threading
from pathlib import Path

import polars as pl
import pytest

from projectl import ProjectLError, Rules, bot, calibrate, simulate
from projectl.analysis import Calibration
from projectl.bots.casual.dials import Dials, casual_name
from projectl.runs import import_run

RULES = Rules.preset("revised")
TRUTH = Dials(sight=0.3, masters=0.8, planning=0.35, building=0.2)
FEW = {"games": 1000, "workers": 1}


def played(games):
    return simulate(games, casual_name(TRUTH), rules=RULES, seed=5, workers=1)


def sheet(folder, text, **options):
    (folder / "scores.csv").write_text(text)
    return import_run(folder / "scores.csv", rules=RULES, **options)


def widths_if_true(found):
    dials = found.dials.with_columns(truth=pl.Series(TRUTH), width=pl.col("high") - pl.col("low"))
    assert dials.filter(~pl.col("truth").is_between("low", "high")).is_empty(), dials
    return dict(dials.select("dial", "width").rows())


def test_known_dials_are_recovered_from_200_score_rows(tmp_path):
    scores = played(200).seats.collect().pivot("seat", index="game", values="score")
    run = sheet(tmp_path, scores.rename({"0": "seat 1", "1": "seat 2"}).write_csv())
    found = calibrate(run, **FEW)
    assert (found.from_moves, found.enough, found.fits) == (False, True, True)
    assert widths_if_true(found)["building"] < 0.6
    assert "Recorded moves would say more" in found.warnings[-1]
    score = found.traits.row(0, named=True)
    assert score["low"] - 0.3 < score["fitted"] < score["high"] + 0.3 < score["usual"]


def test_known_dials_are_recovered_from_20_recorded_games(tmp_path):
    for number, game in enumerate(map(played(20).game, range(20))):
        (tmp_path / f"{number}.plg").write_text(game.to_text(), encoding="utf-8")
    found = calibrate(import_run(tmp_path), **FEW)
    assert (found.from_moves, found.enough, found.fits) == (True, True, True)
    widths = widths_if_true(found)
    assert max(widths["masters"], widths["planning"], widths["building"]) <= 0.4
    stored = Calibration.from_dict(json.loads(json.dumps(found.to_dict())))
    assert stored.trait_table().equals(found.trait_table())


def test_the_command_saves_a_bot_and_says_that_games_are_too_few(tmp_path, cli):
    sheet(tmp_path, "version,Ivy,Jon\n1,23,16\n2,24,29\n2,31,25\n", out=tmp_path / "run")
    options = ["--games", 500, "--only", "version=2", "--out", tmp_path / "club.bot"]
    told = cli("calibrate", tmp_path / "run", *options).out
    assert "the scores of 2 games" in told
    assert "too few games" in told
    saved = bot(str(tmp_path / "club.bot"))
    assert "too few games" in saved.notes["calibration"]
    assert len(simulate(2, [saved, "quick"], workers=1)) == 2
    assert cli("calibrate", tmp_path / "run", "--out", tmp_path / "club.json").code == 2


def test_it_says_when_no_setting_plays_like_the_people(tmp_path):
    rows = "".join(f"{60 + n % 7},{58 + n % 5}\n" for n in range(40))
    found = calibrate(sheet(tmp_path, f"Ivy,Jon\n{rows}"), games=500, workers=1)
    assert not found.fits
    assert "It differs in: mean score" in found.warnings[0]


def test_a_stored_calibration_opens():
    sample = Path(__file__).parents[1] / "samples" / "calibration-1.json"
    found = Calibration.from_dict(json.loads(sample.read_bytes()))
    assert (found.games, found.enough, found.dials["value"][3]) == (7, False, 0.46)
    assert [trace.name for trace in found.plot().data[:3]] == ["People", "Fitted bot", "casual"]


def test_a_stopped_calibration_saves_nothing(tmp_path):
    stop = threading.Event()
    stop.set()
    with pytest.raises(ProjectLError, match="stopped"):
        calibrate(played(2), tmp_path / "a.bot", stop=stop)
    assert not (tmp_path / "a.bot").exists()
