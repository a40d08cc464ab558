"""The few figures that a memo shows of each kind of result."""

from collections.abc import Iterable
from typing import NamedTuple

from projectl.analysis.experiments.compare_result import Comparison, by_measure
from projectl.analysis.experiments.sweep_result import Sweep
from projectl.analysis.experiments.tune_result import BEFORE, CASUAL, FRESH, SEARCH, Tuning
from projectl.analysis.findings.wording import Row
from projectl.analysis.measures.measure import style_of
from projectl.text.numbers import estimate, interval, number
from projectl.text.words import seat_name

MOST_ROWS = 14
ALWAYS_SHOWN = ("rounds", "score", "margin")
_FIRST_SEAT, _SECOND_SEAT = (f"{seat_name(seat)} wins" for seat in (0, 1))
_RANGES = "Under each figure is the range in which the true one lies, 19 times out of 20."
_FOR_CASUAL = {
    "holds": "casual players too",
    "shrinks": "less for casual players",
    "fades": "not for casual players",
    "flips": "reversed for casual players",
    "appears": "changed for casual players",
}


class Cell(NamedTuple):
    figure: str
    notes: list[str]
    stressed: bool = False


class Grid(NamedTuple):
    title: str
    corner: str
    columns: list[str]
    rows: dict[str, dict[str, Cell]]
    key: str


def _grid(title: str, corner: str, cells: Iterable[tuple[str, str, Cell]], key: str) -> Grid:
    rows: dict[str, dict[str, Cell]] = {}
    for row, column, cell in cells:
        rows.setdefault(row, {})[column] = cell
    if "2 players" in rows.get(_FIRST_SEAT, {}) and _SECOND_SEAT in rows:
        rows[_SECOND_SEAT].setdefault("2 players", Cell("the rest", []))
    return Grid(title, corner, sorted({name for row in rows.values() for name in row}), rows, key)


def _column(players: int | None) -> str:
    return "All games" if players is None else "Solo" if players == 1 else f"{players} players"


def comparison_grids(comparison: Comparison) -> list[Grid]:
    rows = by_measure(comparison.metrics).to_dicts()
    names = [row["name"] for row in rows]
    usual = [n for n in names if n in ALWAYS_SHOWN or n.endswith(("_win", "_take_rate"))]
    by_size = sorted(rows, key=lambda row: -abs(row["diff"]) / (row["matters"] or 1))
    own = [row["name"] for row in rows if row["name"] in comparison.own_measures]
    wanted = list(dict.fromkeys([*usual, *own, *(r["name"] for r in by_size if r["changed"])]))
    cells = []
    for row in (row for row in rows if row["name"] in wanted[:MOST_ROWS]):
        plain, signed = style_of(row["share"]), style_of(row["share"], signed=True)
        notes = [estimate(row["diff"], row["low"], row["high"], signed)]
        notes += [_FOR_CASUAL[row["casual"]]] if row["casual"] in _FOR_CASUAL else []
        figure = f"{number(row['a'], plain)} → {number(row['b'], plain)}"
        cells.append((row["label"], _column(row["players"]), Cell(figure, notes, row["changed"])))
    key = (
        "Bold figures surely changed, by enough to matter. Under each is the change, and the range "
        "in which the true change lies, 19 times out of 20."
    )
    left_out = len(wanted) - MOST_ROWS
    more = f" {left_out} smaller changes are left out." * (left_out > 1)
    return [_grid("Before and after", "", cells, key + more)]


def sweep_grids(sweep: Sweep) -> list[Grid]:
    """The first measures, as many as fit."""
    points = sweep.points.select("x", "y").n_unique()
    shown = list(sweep.labels)[: max(2 * MOST_ROWS // max(points, 1), 1)][:4]
    several = sweep.points["players"].n_unique() > 1
    key = f"The bold row is the design as it is. {_RANGES}"
    grids: dict[str, list[tuple[str, str, Cell]]] = {}
    for row in (row for row in sweep.points.to_dicts() if row["name"] in shown):
        values = [row[axis] for axis in "xy"[: len(sweep.settings)]]
        style = style_of(row["share"])
        notes = [interval(row["low"], row["high"], style)]
        cell = Cell(number(row["mean"], style), notes, values == sweep.present)
        title, column = (row["label"], _column(row["players"])) if several else ("", row["label"])
        grids.setdefault(title, []).append((", ".join(values), column, cell))
    corner, last = ", ".join(sweep.settings), next(reversed(grids), "")
    return [
        _grid(title or "At each value", corner, cells, key * (title == last))
        for title, cells in grids.items()
    ]


def tuning_grids(tuning: Tuning) -> list[Grid]:
    before, casual = _figures(tuning, BEFORE), _figures(tuning, CASUAL)
    cells = []
    for place, row in (_figures(tuning, FRESH) or _figures(tuning, SEARCH) or before).items():
        if (
            row["name"] == "cut_short"
            and row["mean"] <= row["most"]
            and len(before) > len(tuning.players)
        ):
            continue
        style = style_of(row["share"])
        old = number(before[place]["mean"], style) + " → " if place in before else ""
        notes = [interval(row["low"], row["high"], style)]
        notes += [f"casual {number(casual[place]['mean'], style)}"] if place in casual else []
        met = row["low"] is not None and row["least"] <= row["low"] and row["high"] <= row["most"]
        cell = Cell(old + number(row["mean"], style), notes, met)
        cells.append((row["label"], _column(row["players"]), cell))
    for check in tuning.stage(FRESH) or tuning.stage(BEFORE):
        if not check.get("figures"):  # cards, and results of the first format
            cell = Cell(check["status"], [check["reading"]], check["status"] == "met")
            cells.append((check["target"], _column(check.get("players")), cell))
    key = f"Bold figures are surely on target. {_RANGES}"
    return [_grid("Before and after", "", cells, key)]


def _figures(tuning: Tuning, stage: str) -> dict[tuple[int, str], Row]:
    rows = (row for check in tuning.stage(stage) for row in check.get("figures", ()))
    return {(row["players"], row["name"]): row for row in rows}
