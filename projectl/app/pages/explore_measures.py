"""Under Explore's SQL box: the team's saved measures, and the form that saves one."""

import re
from collections.abc import Callable
from contextlib import suppress

import polars as pl

from projectl.analysis.explore.filters import Filters, read_range
from projectl.analysis.explore.sql_measures import sql_measure
from projectl.analysis.measures.measure import Measure
from projectl.app.session import Session
from projectl.model.errors import ProjectLError, explain
from projectl.text.markup import Markup, tag
from projectl.widgets.kit.feedback import guarded, toast
from projectl.widgets.kit.inputs import Anchor, ClickArea
from projectl.widgets.kit.layout import (
    Stack,
    button,
    field,
    number_box,
    text_box,
    toolbar,
    visible,
)
from projectl.widgets.kit.text import Notice, heading, link, muted
from projectl.widgets.kit.typing import DraftBox
from projectl.workspace.measures import read_measure, save_measure, stored_form

EXAMPLE = "SELECT game, unfinished > 0 AS value FROM seats"
ABOUT = "Each is the mean of a query's value. Overview, Compare, Sweep and Tune include them all."


class MeasureForm(Stack):
    """Hidden until it is given a query. It saves that query, whatever is typed over it since."""

    def __init__(self, session: Session) -> None:
        self._session, self.sql, self._share = session, "", False
        self.problem, self._query, self._anchor = Notice(), muted(), Anchor()
        save = guarded(self._save, self.problem.error)
        self.label = field("What it measures", DraftBox(on_enter=lambda _: save()))
        self.matters = field("", number_box(0, 0, whole=False, step=0.1))
        self.within = field("", text_box(placeholder="anything"))
        for box in (self.label, self.matters, self.within):
            box.layout.width = "260px"
        self.save_button = button("Save measure", save, kind="primary")
        cancel = button("Cancel", self.put_away)
        controls = toolbar(self.label, self.matters, self.within, self.save_button, cancel)
        super().__init__(self._anchor, self._query, controls, self.problem)
        self.put_away()

    def offer(self, sql: str, filters: Filters, answer: pl.DataFrame) -> None:
        game, value = (answer.schema.get(name, pl.String) for name in ("game", "value"))
        if not (game.is_integer() and (value.is_numeric() or value == pl.Boolean)):
            raise ProjectLError(
                f"A measure needs a column game, and a column value to average, as in: {EXAMPLE}"
            )
        if filters.active:
            raise ProjectLError(
                "A measure covers every game, so it cannot keep these filters. "
                "Remove them, or write them into the query."
            )
        self.sql, self._share = sql, value == pl.Boolean
        unit = ", in %" * self._share
        self._query.text = f"The {'share of true values' if self._share else 'mean'} in: {sql}"
        self.label.show(f"measure:{sql}")
        self.matters.description = f"Least difference that matters{unit}"
        self.matters.value = 2 if self._share else 0.1
        self.within.description, self.within.value = f"Wanted range{unit}, such as 5..20", ""
        self.problem.clear()
        visible(self, True)
        self._anchor.scroll_to()

    def put_away(self) -> None:
        self.sql = ""
        visible(self, False)

    def _save(self) -> None:
        if not self.sql:
            return
        label, scale = " ".join(self.label.value.split()), 100 if self._share else 1
        if not label:
            raise ProjectLError("Say what it measures, such as: Players left with a card.")
        ends = self._wanted_range()
        within = ends and (ends[0] / scale, ends[1] / scale)
        matters = self.matters.value / scale
        measure = sql_measure(_name_for(label), label, self.sql, matters, self._share, within)
        save_measure(self._session.workspace, measure)
        self.label.done()
        self.put_away()
        self._session.go("overview", topic="own")

    def _wanted_range(self) -> tuple[float, float] | None:
        with suppress(ValueError):
            ends = read_range(self.within.value.strip() or None)
            if ends is None:
                return None
            if ends.low is not None and ends.high is not None and ends.low < ends.high:
                return ends.low, ends.high
        raise ProjectLError("The wanted range needs two ends, such as 5..20, or may be empty.")


def _name_for(label: str) -> str:
    """What the command line and Tune's targets call it."""
    name = "_".join(re.findall(r"\w+", label.lower().replace("'", "")))[:60]
    return name if re.match("[a-z]", name) else f"own_{name}"


class SavedMeasures(Stack):
    """`on_open(sql)` is called when a measure's label is clicked."""

    def __init__(self, session: Session, on_open: Callable[[str], object]) -> None:
        self._session, self._open, self._wanted = session, on_open, False
        self.form, self.rows = MeasureForm(session), ClickArea(on_click=self._clicked)
        title = heading("The team's measures")
        super().__init__(title, muted(ABOUT), self.rows, self.form, classes="pl-panel")
        self.form.layout.observe(lambda _: self._draw(), "display")

    def show(self, wanted: bool, sql: str) -> None:
        """`wanted` says whether the SQL box is in view, and `sql` is its query."""
        self._wanted = wanted
        if not wanted or sql != self.form.sql:
            self.form.put_away()
        self._draw()

    def _draw(self) -> None:
        names = sorted(self._session.workspace.measures.names()) if self._wanted else []
        self.rows.html = tag("div.pl-table", tag("table", map(self._row, names)))
        visible(self.rows, bool(names))
        visible(self, bool(names or self.form.sql))

    def _row(self, name: str) -> Markup:
        try:
            measure = read_measure(self._session.workspace, name)
            cells = [link(measure.label, open=name), tag("code", name), _limits(measure)]
        except ProjectLError as error:
            cells = [Markup(), tag("code", name), explain(error)]
        remove = not self._session.read_only and link("Remove", remove=name)
        return tag("tr", [tag("td", cell) for cell in cells], tag("td.pl-number", remove))

    def _clicked(self, data: dict[str, str]) -> None:
        session = self._session
        if "open" in data:
            self._open(stored_form(read_measure(session.workspace, data["open"]))["sql"])
            return
        binned = session.bin.put(session.workspace.measures, data["remove"])

        def undo() -> None:
            session.bin.restore(binned.id)
            self._draw()

        toast(f"The measure {binned.name} is in the bin.", undo=undo)
        self._draw()


def _limits(measure: Measure) -> str:
    def figure(value: float) -> str:
        return f"{100 * value:g}%" if measure.share else f"{value:g}"

    wanted = measure.within and " Wanted from {} to {}.".format(*map(figure, measure.within))
    return f"A difference of {figure(measure.matters)} matters.{wanted or ''}"
