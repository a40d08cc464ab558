import json
import re
from pathlib import Path

import pytest

from projectl import Design, ProjectLError
from projectl.analysis import Comparison, Sweep, Tuning, compare, memo

SAMPLES = Path(__file__).parents[1] / "samples"
KINDS = {"compare": Comparison, "sweep": Sweep, "tune": Tuning}


def test_a_memo_is_small_self_contained_and_keeps_text_as_text():
    classic = Design.preset()
    changed = classic.changed({"W9.points": 5, "final_rounds": 3}, "<i>v2</i>")
    result = compare(classic, changed, 100, "quick", players=[2, 3], casual="casual")
    page = memo(result, "Print <script>it</script>.\n\nSoon.", "Ada & Ben")
    assert len(page.encode()) < 200_000
    assert not re.search(r"<script|<i>|<link|src=", page)
    for part in (
        "<p>Soon.</p>",
        "Ada &amp; Ben",
        "3 players",
        "With casual players",
        "example game",
    ):
        assert part in page
    assert page.count("<svg") == 3  # the card before and after, and the table


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_every_stored_result_gives_a_memo_and_a_plot(kind, version):
    stored = json.loads((SAMPLES / f"experiments-{version}.json").read_bytes())[kind]
    result = KINDS[kind].from_dict(stored)
    assert "<td" in memo(result) and "None" not in memo(result)
    assert result.plot().layout.title.text


def test_what_is_no_result_is_refused():
    with pytest.raises(ProjectLError, match="compare, sweep or tune"):
        memo(Design())
