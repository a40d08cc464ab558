"""A published notebook's text and outputs, for the selected run."""

import base64
from typing import TYPE_CHECKING

import ipywidgets as widgets

from projectl.app.parts.comment_thread import age_text
from projectl.app.session import Session
from projectl.model.errors import ProjectLError, explain
from projectl.text.markup import Markup, tag
from projectl.text.words import count
from projectl.widgets.chart import Chart
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, dispose, toolbar, visible
from projectl.widgets.kit.text import Notice, markdown_html, muted
from projectl.workspace.notebook_runner import ERROR, FIGURE, WIDGET, Output
from projectl.workspace.published import PageOutputs

if TYPE_CHECKING:
    from projectl.runs import Run


class NotebookView(Stack):
    def __init__(self, session: Session) -> None:
        self._session = session
        self._wanted: PageOutputs | None = None
        self.task, self.note = JobView(), muted()
        self.outputs = Stack(classes="pl-panel pl-published")
        self.again_button = button("Run again", self._again).add_class("pl-push")
        super().__init__(toolbar(self.note, self.again_button), self.task, self.outputs)

    def show(self, name: str, run: "Run") -> None:
        self._about = f"For {self._session.run_name}, {count(len(run), 'game')}"
        before, self._wanted = self._wanted, PageOutputs(self._session.workspace, name, run)
        running = self.task.job and self.task.job.active
        if not (running and before and before.shared.path == self._wanted.shared.path):
            self._load(self._wanted)

    def _load(self, wanted: PageOutputs) -> None:
        self.task.stop()
        self.task.forget()
        self._draw(outputs := wanted.ready())
        if outputs is None:
            self.task.start("Running the notebook, once for everybody", wanted.compute, self._draw)

    def _again(self) -> None:
        if self._wanted:
            self._wanted.shared.forget()
            self._load(self._wanted)

    def _draw(self, outputs: list[Output] | None) -> None:
        old, self.outputs.children = (
            self.outputs.children,
            [_shown(*each) for each in outputs or ()],
        )
        dispose(*old)
        visible(self.outputs, bool(outputs))
        made = self._wanted and outputs is not None and self._wanted.shared.made()
        self.note.text = self._about + (f" · computed {age_text(made)}" if made else "")


def _shown(kind: str, content: str) -> widgets.Widget:
    if kind == FIGURE:
        chart = Chart()
        chart.spec = content
        return chart
    if kind == ERROR:
        return Notice(explain(ProjectLError(content)), "error")
    if kind == WIDGET:
        return muted("An interactive widget stands here. It works only in JupyterLab.")
    if kind == "image/svg+xml":
        content = base64.b64encode(content.encode()).decode()
    if kind.startswith("image/"):
        markup = tag("img", src=f"data:{kind};base64,{content}", alt="A picture from the notebook")
    elif kind == "text/plain":
        markup = tag("pre", content)
    else:
        markup = markdown_html(content) if kind == "text/markdown" else Markup(content)
    return widgets.HTML(markup)
