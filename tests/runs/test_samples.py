"""Runs that earlier releases wrote. Never write these samples again: add new ones beside them."""

import re
from pathlib import Path

import pytest

from projectl import open_run
from projectl.runs.store.schema import COLUMNS, schema_of

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"


@pytest.mark.parametrize(("name", "games"), [("run-1", 4), ("run-1-playtests", 1), ("run-2", 2)])
def test_a_stored_run_opens_and_replays(name, games):
    run = open_run(SAMPLES / name)
    run.verify()
    assert len(run) == games
    for table in COLUMNS:
        assert run.table(table).collect().schema == schema_of(table, run.setup.cards)
    for number in range(games):
        game = run.game(number)
        assert game.over
        assert game.scores == run.seats.filter(game=number).collect()["score"].to_list()
        kinds = run.actions.filter(game=number).collect()["type"].to_list()
        assert [move.kind for move in game.moves] == kinds


def test_the_manual_explains_every_column():
    manual = (ROOT / "docs" / "tables.md").read_text(encoding="utf-8")
    for table, columns in COLUMNS.items():
        section = manual.split(f"## {table}\n")[1].split("\n## ")[0]
        assert set(columns) - {"game", "deal", "players"} <= set(re.findall(r"`(\w+)`", section))
