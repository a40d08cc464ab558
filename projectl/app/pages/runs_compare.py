"""The Runs page's panel that puts any two runs side by side."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets
import polars as pl

from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.explore.index import GameIndex
from projectl.app.pages.runs_calibrate import CalibrationBox
from projectl.app.session import Params, Session
from projectl.model.errors import ProjectLError
from projectl.plots.people import plot_seats_of_two, plot_spreads
from projectl.runs import Run
from projectl.widgets.chart import Chart, Point
from projectl.widgets.design.verdict import Verdict
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, columns, field, on_change, toolbar, visible
from projectl.widgets.kit.text import heading, muted

Json = dict[str, Any]
SIDES = ("compare", "with")
PARAMETERS = (*SIDES, *(f"{side}_only" for side in SIDES), "players")
SPREADS = {"score": "Scores", "margin": "Winning margins", "rounds": "Rounds", "minutes": "Minutes"}


class RunComparison(Stack):
    """Shows what the link's `PARAMETERS` ask for, and changes them by going to another link."""

    def __init__(self, session: Session, on_start: Callable[[], object]) -> None:
        self._session, self._showing = session, False
        self._sides: list[Json] = []
        labels = {
            "compare": "Run",
            "compare_only": "Its games",
            "with": "Beside",
            "with_only": "Its games",
            "players": "Players",
        }
        self.menus = {
            name: on_change(field(label, widgets.Dropdown()), partial(self._choose, name))
            for name, label in labels.items()
        }
        self.task, self.verdict, self._advice = JobView(session.jobs), Verdict(), muted()
        self.charts = {
            name: Chart(on_click=partial(self._open, name), only_keyed=True)
            for name in (*SPREADS, "seats")
        }
        self.result = Stack(columns(*self.charts.values(), least=360), self.verdict)
        self.calibration = CalibrationBox(session, on_start)
        close = button("Close", lambda: self._go(dict.fromkeys(PARAMETERS))).add_class("pl-push")
        super().__init__(
            toolbar(heading("Two runs side by side"), close),
            toolbar(*self.menus.values()),
            self._advice,
            self.task,
            self.result,
            self.calibration,
            classes="pl-panel pl-run-comparison",
        )

    def show(self, params: Params) -> None:
        workspace = self._session.workspace
        self.task.forget()
        visible(self.result, False)
        names = [workspace.runs.resolve(params[side]) for side in SIDES if params.get(side)]
        runs = list(map(workspace.open_run, names))
        if len(runs) == 1 and (partner := self._partner(names[0], runs[0])):
            names, runs = [*names, partner], [*runs, workspace.open_run(partner)]
        self._sides = [
            {"run": name, "only": _only(params.get(f"{side}_only", "")), "games": run.signature}
            for side, name, run in zip(SIDES, names, runs, strict=False)
        ]
        people = [
            pair for pair in zip(self._sides, runs, strict=True) if pair[1].source != "simulated"
        ]
        self.calibration.show(*people[0] if people else ())
        counts = [
            set(run.only(**side["only"]).players if side["only"] else run.players)
            for side, run in zip(self._sides, runs, strict=True)
        ]
        shared = sorted(set.intersection(*counts)) if len(runs) == 2 else []
        players = (
            params.integer("players")
            if params.integer("players") in shared
            else min(shared, default=0)
        )
        self._fill_menus(names, runs, params, shared, players)
        self._advice.text = "" if len(runs) == 2 else "Choose a second run."
        if len(runs) == 2:
            # Scores fall as players are added, so only games at one count are put side by side.
            self._sides = [
                side | {"only": side["only"] | {"players": players}}
                if players and len(own) > 1
                else side
                for side, own in zip(self._sides, counts, strict=True)
            ]
            title = f"Comparing {names[0]} with {names[1]}"
            link = {
                "page": "runs",
                **{name: params.get(name, "") for name in PARAMETERS},
                "with": names[1],
            }
            self.task.follow(
                self._session.jobs.answer("compare_runs", title, link=link, sides=self._sides),
                self._draw,
            )

    def _partner(self, name: str, run: Run) -> str:
        """The selected run, or else the newest one with a player count in common."""
        workspace = self._session.workspace
        known = workspace.run_names()
        for other in sorted(known, key=lambda other: other != self._session.run_name)[:20]:
            with suppress(ProjectLError):
                if other != name and set(workspace.open_run(other).players) & set(run.players):
                    return other
        return ""

    def _fill_menus(
        self, names: list[str], runs: list[Run], params: Params, shared: list[int], players: int
    ) -> None:
        known = list(dict.fromkeys([*self._session.workspace.run_names(), *names]))
        choices = {"players": ([(str(n), str(n)) for n in shared], str(players))}
        for side, name, run in zip(SIDES, [*names, ""], [*runs, None], strict=False):
            only = params.get(f"{side}_only", "")
            logged = dict.fromkeys(
                [*(GameIndex(run).logged_choices if run else ()), *filter(None, [only])]
            )
            choices[side] = [(other, other) for other in known], name
            choices[f"{side}_only"] = (
                [("all", ""), *((text.replace("=", " ", 1), text) for text in logged)],
                only,
            )
        self._showing = True
        try:
            for name, (options, value) in choices.items():
                menu = self.menus[name]
                menu.options = options
                menu.value = value if value in dict(options).values() else None
                visible(menu, name in SIDES or len(options) > 1)
        finally:
            self._showing = False

    def _choose(self, name: str, value: str | None) -> None:
        if not self._showing:
            shown = {side: self.menus[side].value for side in SIDES}
            self._go({**shown, name: value, **({f"{name}_only": None} if name in SIDES else {})})

    def _go(self, changes: Json) -> None:
        self._session.go("runs", **self._session.params.changed(changes))

    def _draw(self, result: Json) -> None:
        names = [
            ", ".join(
                [
                    side["run"],
                    *(f"{key} {value}" for key, value in side["only"].items() if key != "players"),
                ]
            )
            for side in self._sides
        ]
        comparison = Comparison.from_dict(result["comparison"])
        named = [
            design.replace(name=name)
            for design, name in zip(comparison.designs, names, strict=True)
        ]
        self.verdict.show(replace(comparison, designs=named))
        for measure, chart in self.charts.items():
            rows = (
                result["seats"]
                if measure == "seats"
                else [row for row in result["spreads"] if row["measure"] == measure]
            )
            visible(chart, bool(rows))
            if rows:
                frame = pl.DataFrame(rows, infer_schema_length=None)
                chart.show(
                    plot_seats_of_two(frame, names)
                    if measure == "seats"
                    else plot_spreads(frame, SPREADS[measure], names)
                )
        visible(self.result, True)

    def _open(self, measure: str, point: Point) -> None:
        """Go to the games behind a bar."""
        if not point.get("customdata"):
            return
        side, value = self._sides[int(point["customdata"][0])], point["customdata"][1]
        only = dict(side["only"])
        filters = {
            "players": only.pop("players", None),
            "logged": "".join(map("=".join, only.items())),
        }
        filters |= {"seats": {"seat": value, "result": "won"}, "minutes": {}}.get(
            measure, {measure: value}
        )
        self._session.go("explore", run=side["run"], **filters)


def _only(text: str) -> dict[str, str]:
    column, _, value = text.partition("=")
    return {column: value} if text else {}
