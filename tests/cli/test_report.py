import re

import pytest

import projectl
from projectl import Rules


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    out = tmp_path_factory.mktemp("runs") / "R&D's run"
    return projectl.simulate(300, rules=Rules(seat_bonus=(0, 8)), out=out).path


def test_json_has_the_promised_keys_and_follows_the_threshold(cli, folder):
    document = cli("report", folder, "--json").json
    assert {"players", "seat", "win", "low", "high"} <= set(document["seats"][0])
    assert {"card", "effect", "low", "high", "flagged"} <= set(document["cards"][0])
    assert len(document["cards"]) == 52
    assert document["findings"][0]["kind"] == "seat"
    strict = cli("report", folder, "--json", "--threshold", 60).json
    assert "seat" not in {finding["kind"] for finding in strict["findings"]}


def test_the_terminal_and_the_file_lead_with_the_same_finding(cli, folder, tmp_path):
    outcome = cli("report", folder, "--html", tmp_path / "report.html")
    claim = re.search(r"1\. (With 2 players the 2nd seat wins [\d.]+%)", outcome.out)[1]
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert claim in page
    assert "<title>R&amp;D&#39;s run" in page


def test_bad_input_is_refused_and_nothing_is_written(cli, folder, tmp_path):
    manifest = (folder / "run.json").read_bytes()
    for arguments, cause in (
        (("report", tmp_path / "absent"), "absent"),
        (("report", folder, "--html", folder / "run.json"), "left alone"),
        (("study", "--out", tmp_path / "new", "--size", "huge"), "small, normal, large"),
        (("study", "--out", tmp_path / "new", "--stronger", "serch"), "Did you mean search"),
        (("study", "--out", folder), "not an empty folder"),
    ):
        outcome = cli(*arguments)
        assert outcome.code == 2 and cause in outcome.err
    assert not list(tmp_path.iterdir())
    assert (folder / "run.json").read_bytes() == manifest
