"""The table on the page: a Plotly drawing under a sheet of invisible click targets."""

from collections.abc import Callable

from markupsafe import Markup

from projectl.draw.scene import Marks, Scene, Target, scene_of
from projectl.draw.scene.canvas import Region
from projectl.draw.svg import box_attributes
from projectl.game.snapshot import Snapshot
from projectl.plots.board import plot_scene
from projectl.text.markup import html, tag
from projectl.widgets.chart import Chart
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack
from projectl.widgets.kit.styles import STATIC, use_styles


class Board(Stack):
    """Shows a snapshot and reports what is clicked or pointed at.

    It is as wide as its column, unless that would leave less than `room` pixels of the window's
    height for the rest of the page.
    """

    def __init__(
        self,
        on_click: Callable[[Target], object] | None = None,
        on_hover: Callable[[Target | None], object] | None = None,
        room: int = 220,
    ) -> None:
        use_styles(STATIC / "board.css")
        self._room = room
        self.with_cells = bool(on_click or on_hover)  # without them, a step has less to send
        self.chart = Chart(plotly_config={"staticPlot": True})
        self._targets = ClickArea(
            on_click=on_click and (lambda data: on_click(_target_of(data))),
            on_hover=on_hover and (lambda data: on_hover(_target_of(data) if data else None)),
        )
        super().__init__(self.chart, self._targets, classes="pl-board")

    def show(self, snapshot: Snapshot, marks: Marks | None = None) -> None:
        marks = marks or Marks()
        scene = scene_of(snapshot, marks)
        self.chart.show(plot_scene(scene))
        self._targets.html = self._targets_html(scene, marks)
        aspect = scene.width / scene.height
        self.layout.max_width = f"max(640px, (100vh - {self._room}px) * {aspect:.3f})"

    def _targets_html(self, scene: Scene, marks: Marks) -> str:
        selectable = {target.whole for target in marks.selectable}
        regions = (self._region(region, region.target in selectable) for region in scene.regions)
        return tag("svg", regions, viewBox=f"0 0 {scene.width} {scene.height}")

    def _region(self, region: Region, selectable: bool) -> str:
        kind, name, seat, _ = region.target
        cells = (
            html('<rect data-cell="{}" {}/>', cell, Markup(box_attributes(box)))
            for cell, box in (region.cells if self.with_cells else ())
        )
        whole = tag("title", region.tip) + html("<rect {}/>", Markup(box_attributes(region.box)))
        focus = {"class": "pl-selectable", "tabindex": 0} if selectable else {}
        return tag("g", whole, cells, data_kind=kind, data_name=name, data_seat=seat, **focus)


def _target_of(data: dict[str, str]) -> Target:
    seat = int(data["seat"]) if "seat" in data else None
    return Target(data["kind"], data["name"], seat, data.get("cell"))
