"""One pinned query, answered for the selected run."""

from collections.abc import Callable
from typing import TYPE_CHECKING, get_args

import ipywidgets as widgets
import polars as pl

from projectl.analysis.explore.filters import Filters
from projectl.app.session import Session
from projectl.model.errors import ProjectLError
from projectl.plots.answers import plot_answer
from projectl.text.words import count
from projectl.widgets.chart import Chart
from projectl.widgets.explore.answer import AnswerTable
from projectl.widgets.kit.feedback import guarded, toast
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, on_change, toolbar, visible
from projectl.widgets.kit.text import Notice, heading, muted
from projectl.workspace.pins import Look, Pin, PinAnswer, change_look

if TYPE_CHECKING:
    from projectl.runs import Run


class PinPanel(Stack):
    """An error stays in the panel. `on_gone` is called when the pin leaves or comes back."""

    def __init__(self, session: Session, name: str, on_gone: Callable[[], object]) -> None:
        self._session, self._name, self._gone = session, name, on_gone
        self._inputs: object = None
        self.pin: Pin | None = None
        self.answer: pl.DataFrame | None = None
        self.task, self.notice, self.note, self._title = JobView(), Notice(), muted(), heading(name)
        self.table = AnswerTable(lambda game, step: session.go("replay", game=game, step=step))
        self.chart = Chart()
        menu = widgets.Dropdown(
            options=get_args(Look), description="Show as", layout={"width": "auto"}
        )
        self.look = on_change(menu, self._choose_look)
        self.unpin_button = visible(button("Unpin", self._unpin), not session.read_only)
        tools = toolbar(
            self.note.add_class("pl-grow"),
            menu,
            button("Open query", self._open),
            self.unpin_button,
        )
        super().__init__(
            self._title, self.task, self.notice, self.table, self.chart, tools, classes="pl-panel"
        )
        self._clear()

    def show(self, run: "Run") -> None:
        guarded(self._show, self._fail)(run)

    def _show(self, run: "Run") -> None:
        workspace = self._session.workspace
        self.pin = pin = Pin.read(workspace.pins, self._name)
        among = Filters.from_link(pin.filters).in_words().values()
        self._about = " · ".join([f"{self._session.run_name}, {count(len(run), 'game')}", *among])
        self._title.text, self.look.value = pin.title, pin.look
        wanted = PinAnswer(workspace, pin, run)
        if wanted.inputs == self._inputs and self.task.job and self.task.job.active:
            return
        self._clear()
        self._inputs = wanted.inputs
        if (answer := wanted.ready()) is None:
            self.task.start("Running the query", wanted.compute, self._draw)
        else:
            self._draw(answer)

    def _clear(self) -> None:
        self.task.stop()
        self.task.forget()
        self.notice.clear()
        self.answer, self.note.text = None, ""
        for part, shown in ((self.table, False), (self.chart, False), (self._title, True)):
            visible(part, shown)

    def _fail(self, message: str) -> None:
        self._clear()
        self.notice.error(message)

    def _draw(self, answer: pl.DataFrame) -> None:
        assert self.pin
        self.answer, charted = answer, self.look.value != "table"
        self.notice.clear()
        try:
            if charted:
                self.chart.show(plot_answer(answer, self.look.value, self.pin.title, self._about))
        except ProjectLError as error:
            charted = False
            self.notice.show(str(error), "warning")
        by = f"Pinned by {self.pin.author}." * bool(self.pin.author)
        self.note.text = by if charted else f"{self._about}. {self.table.show_answer(answer)} {by}"
        for part, shown in (
            (self.table, not charted),
            (self.chart, charted),
            (self._title, not charted),
        ):
            visible(part, shown)

    def _choose_look(self, look: Look) -> None:
        if self.pin and look != self.pin.look and not self._session.read_only:
            change_look(self._session.workspace, self._name, look)
            self.pin.look = look
        if self.answer is not None:
            self._draw(self.answer)

    def _open(self) -> None:
        if self.pin:
            self._session.go("explore", **self.pin.filters, view="sql", sql=self.pin.sql)

    def _unpin(self) -> None:
        session = self._session
        binned = session.bin.put(session.workspace.pins, self._name)

        def undo() -> None:
            session.bin.restore(binned.id)
            self._gone()

        toast(f"Unpinned {self._title.text}.", undo=undo)
        self._gone()
