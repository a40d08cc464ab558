"""The Runs page's panel that puts any two runs side by side."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import polars as pl

from projectl.analysis.experiments.compare_result import Comparison
from projectl.app.pages.runs_panel import Json, RunPanel, games_offered, side_of
from projectl.app.session import Params, Session
from projectl.model.errors import ProjectLError
from projectl.plots.people import plot_seats_of_two, plot_spreads
from projectl.runs import Run
from projectl.text.words import count
from projectl.widgets.chart import Chart, Point
from projectl.widgets.design.verdict import Verdict
from projectl.widgets.kit.layout import columns, visible

SIDES = ("compare", "with")
MENUS = {
    "compare": "Run",
    "compare_only": "Its games",
    "with": "Beside",
    "with_only": "Its games",
    "players": "Players",
}
SPREADS = {"score": "Scores", "margin": "Winning margins", "rounds": "Rounds", "minutes": "Minutes"}
CHANGES_NAMED = 3


class RunComparison(RunPanel):
    def __init__(self, session: Session) -> None:
        self._sides: list[Json] = []
        self.verdict = Verdict()
        self.charts = {
            name: Chart()  # Explore cannot filter by minutes
            if name == "minutes"
            else Chart(on_click=partial(self._open, name), only_keyed=True)
            for name in (*SPREADS, "seats")
        }
        result = (columns(*self.charts.values(), least=360), self.verdict)
        super().__init__(session, "Two runs side by side", MENUS, result)

    def ask(self, params: Params) -> None:
        first = side_of(self.session, params, "compare")
        params = params.changed({"with": params.get("with") or self._partner(*first)})
        pairs = [first, side_of(self.session, params, "with")]
        names, counts = [side["run"] for side, _ in pairs], []
        known = {name: name for name in [*self.session.workspace.run_names(), *names]}
        for menu, (side, run) in zip(SIDES, pairs, strict=True):
            self.offer(menu, known, side["run"])
            self.offer(f"{menu}_only", *games_offered(run, side))
            counts.append(set((run.only(**side["only"]) if side["only"] else run).players))
        # Scores fall as players are added, so only games at one count are put side by side.
        shared, players = sorted(counts[0] & counts[1]), params.integer("players")
        players = players if players in shared else min(shared, default=0)
        self.offer("players", {str(n): str(n) for n in shared}, str(players))
        self._sides = [side for side, _ in pairs]
        for side, own in zip(self._sides, counts, strict=True):
            if players and len(own) > 1:
                side["only"]["players"] = players
                self.advice.text = f"Only the games of {count(players, 'player')} are compared."
        if self._sides[0] == self._sides[1]:
            self.advice.text = "Choose another run, or other games of this one."
        else:
            title = f"Comparing {' with '.join(_titles(self._sides))}"
            self.follow("compare_runs", title, sides=self._sides)

    def _partner(self, side: Json, run: Run) -> str:
        """The selected run or the newest with a player count in common, or else this one again."""
        workspace = self.session.workspace
        known = sorted(workspace.run_names(), key=lambda other: other != self.session.run_name)
        for other in known[:20]:
            with suppress(ProjectLError):
                if other != side["run"] and {*workspace.open_run(other).players} & {*run.players}:
                    return other
        return str(side["run"])

    def draw(self, result: Json) -> None:
        names = _titles(self._sides)
        comparison = Comparison.from_dict(result["comparison"])
        designs = [one.replace(name=n) for one, n in zip(comparison.designs, names, strict=True)]
        if changes := comparison.changes:
            more = [f"{len(changes) - CHANGES_NAMED} more"] * (len(changes) > CHANGES_NAMED)
            self.advice.text += f" The designs differ: {'; '.join(changes[:CHANGES_NAMED] + more)}."
        self.verdict.show(replace(comparison, designs=designs))
        for measure, chart in self.charts.items():
            spreads = [row for row in result["spreads"] if row["measure"] == measure]
            rows = pl.DataFrame(spreads or result.get(measure), infer_schema_length=None)
            visible(chart, not rows.is_empty())
            if spreads:
                chart.show(plot_spreads(rows, SPREADS[measure], names))
            elif not rows.is_empty():
                chart.show(plot_seats_of_two(rows, names))

    def _open(self, measure: str, point: Point) -> None:
        """Go to the games behind a bar."""
        if not point.get("customdata"):
            return
        side, value = self._sides[int(point["customdata"][0])], point["customdata"][1]
        only = dict(side["only"])
        filters = {"players": only.pop("players", None)}
        filters["logged"] = "".join(map("=".join, only.items()))
        filters |= {"seat": value, "result": "won"} if measure == "seats" else {measure: value}
        self.session.go("explore", run=side["run"], **filters)


def _titles(sides: list[Json]) -> list[str]:
    """Each begins with what tells the two apart, as a table's heading shows only its start."""
    titles = []
    for side in sides:
        chosen = [f"{key} {value}" for key, value in side["only"].items() if key != "players"]
        titles.append(" of ".join([*chosen, side["run"]]))
    return titles
