"""Team: the team's own questions, as pinned queries and published notebooks."""

from functools import cached_property

from projectl.app.pages import Page
from projectl.app.pages.team_notebook import NotebookView
from projectl.app.pages.team_pin import PinPanel
from projectl.app.session import Params, Session
from projectl.model.errors import explain
from projectl.text.markup import tag
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack, columns, dispose
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.text import Text, empty_state, toggle

ADVICE = (
    "Run a query in Explore's SQL tab and pin it, and everybody sees it here for the run that "
    "they select. Whoever runs the dashboard can also add a notebook, with projectl publish."
)


class TeamPage(Page):
    """Links: `notebook=TITLE` for a published notebook; without it, the pins."""

    needs_run = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        use_styles(STATIC / "explore.css", STATIC / "team.css")
        self.panels: dict[str, PinPanel] = {}
        self._tabs = ClickArea(on_click=lambda data: session.go("team", **data))
        self._pins, self._body = columns(least=560), Stack()
        self._nothing = empty_state("Nothing is pinned yet", ADVICE)
        self.children = (Text("The team's own questions", "pl-title"), self._tabs, self._body)

    @cached_property
    def notebook(self) -> NotebookView:
        return NotebookView(self.session)

    def carried(self, params: Params) -> Params:
        return params

    def show(self, params: Params) -> None:
        workspace, run = self.session.workspace, self.session.open_run()
        pins, notebooks = sorted(workspace.pins.names()), sorted(workspace.pages.names())
        tabs = {"": "Pinned queries"} if pins or not notebooks else {}
        tabs |= {name: name for name in notebooks}
        chosen = params.get("notebook") or next(iter(tabs))
        self.session.remember(notebook=chosen)
        buttons = [toggle(label, name == chosen, notebook=name) for name, label in tabs.items()]
        self._tabs.html = tag("div.pl-views", tag("nav", buttons, aria_label="Questions"))
        if chosen:
            try:
                self.notebook.show(chosen, run)
                self._body.children = (self.notebook,)
            except Exception as error:
                self._body.children = (
                    empty_state("This notebook cannot be shown", explain(error)),
                )
            return
        gone = [self.panels.pop(name) for name in set(self.panels) - set(pins)]
        for name in pins:
            if name not in self.panels:
                self.panels[name] = PinPanel(self.session, name, self._refresh)
            self.panels[name].show(run)
        self._pins.children = [self.panels[name] for name in pins]
        self._body.children = (self._pins if pins else self._nothing,)
        for panel in gone:
            panel.task.stop()
            dispose(panel)

    def _refresh(self) -> None:
        if self.session.page == "team":
            self.show(self.session.params)
