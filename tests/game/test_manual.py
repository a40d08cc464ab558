"""The manual's tables and examples stay true."""

import re
from pathlib import Path

from projectl import Game, Rules
from projectl.model.rules import VARIANTS, switch_text

DOCS = Path(__file__).parents[2] / "docs"


def test_the_table_of_switches_matches_the_presets():
    manual = (DOCS / "rules.md").read_text(encoding="utf-8")
    for name, classic in Rules():
        (row,) = re.findall(rf"^\| `{name}`[ =].*", manual, re.MULTILINE)
        if name not in VARIANTS:
            listed = [cell.strip(" `") for cell in row.split("|")[3:5]]
            revised = switch_text(getattr(Rules.preset("revised"), name))
            assert [listed[0], listed[1] or listed[0]] == [switch_text(classic), revised]


def test_the_example_games_score_as_the_manual_says():
    manual = (DOCS / "game-files.md").read_text(encoding="utf-8")
    games = [Game.from_text(text) for text in re.findall(r"```plg\n(.*?)```", manual, re.DOTALL)]
    assert [game.scores for game in games] == [[1, 0], [0, 0], [0, 2]]
