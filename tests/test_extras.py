"""What the extras `pandas` and `images` add."""

import os

import pytest

import projectl
from projectl import analysis, plots
from tests.serving import find_chromium


def test_tables_go_to_pandas():
    run = projectl.simulate(20)
    assert run.seats.collect().to_pandas().groupby("seat")["win"].sum().sum() == 20
    assert list(analysis.seat_balance(run).to_pandas()["seat"]) == [0, 1]


@pytest.mark.skipif(not (find_chromium() or os.environ.get("CI")), reason="Chromium is not on PATH")
def test_a_chart_becomes_a_static_image(monkeypatch, tmp_path):
    import plotly.io

    monkeypatch.setenv("BROWSER_PATH", find_chromium())
    (nothing := tmp_path / "nothing.js").touch()  # or MathJax is fetched from the network
    monkeypatch.setattr(plotly.io.defaults, "mathjax", nothing.as_uri())
    image = plots.plot_seat_wins(projectl.simulate(20)).to_image("svg")
    assert b"1st" in image
