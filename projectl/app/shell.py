"""The frame of the dashboard: the top bar, and one page at a time under it."""

import os
from contextlib import suppress

import ipywidgets as widgets
from IPython import get_ipython

from projectl.app.pages import TITLES, Page, page_class
from projectl.app.parts.first_run import first_run
from projectl.app.privacy import keep_private
from projectl.app.session import Params, Session
from projectl.app.top_bar import STATIC, TopBar
from projectl.app.warmup import warm_kernel
from projectl.jobs.job import Job
from projectl.model.errors import ProjectLError, explain, hide_from_viewers, suggestion
from projectl.text.words import count
from projectl.widgets.kit.inputs import Ticker, tickers_in
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, dispose
from projectl.widgets.kit.styles import use_styles
from projectl.widgets.kit.text import empty_state
from projectl.workspace.folder import Workspace


class Shell(Stack):
    """Shows nothing until the browser says which link it was opened with."""

    def __init__(self, session: Session) -> None:
        use_styles(STATIC / "shell.css")
        hide_from_viewers(session.workspace.root)
        self.session = session
        self.pages: dict[str, Page] = {}
        self._shown: Page | None = None
        self._resting: dict[Page, list[Ticker]] = {}
        self._awaits_run = False
        self._stand_in: widgets.Widget | None = None
        self._left_at: dict[str, tuple[object, Params]] = {}
        self._shared: dict[str, str | None] = {}
        self._run_seen: object = None
        self._bar = TopBar(
            session, on_tab=self._return_to, on_run=self._change_run, on_poll=self._poll
        )
        self._body = Stack(classes="pl-body")
        super().__init__(self._bar, self._body, classes="pl-shell")
        session.on_go, session.on_change = self._arrive, self._note_place

    def _arrive(self, new_visit: bool = True) -> None:
        session = self.session
        self._bar.update(new_visit=new_visit)
        self._awaits_run = False
        try:
            if self._shown and self._shown is not self.pages.get(session.page):
                left, self._shown = self._shown, None
                self._resting[left] = tickers_in(left)
                for ticker in self._resting[left]:
                    ticker.off_page = True
                left.hide()
            self._select_a_run()
            page = self._page(session.page)
            if page.needs_run and not session.run_name:
                self._display(self._waiting_for_a_run())
                self._awaits_run = True
            else:
                self._shown = page
                for ticker in self._resting.pop(page, ()):
                    ticker.off_page = False
                link = session.link
                page.show(Params(session.params))
                if session.page == link["page"]:  # or the page sent the viewer elsewhere
                    self._display(page)
        except Exception as error:
            afresh = button("Start this page afresh", self._start_afresh, kind="primary")
            self._display(empty_state("This page cannot be shown", explain(error), afresh))
        self._note_place()
        self._show_activity()

    def _page(self, name: str) -> Page:
        if name not in TITLES:
            raise ProjectLError(f"There is no page {name[:40]!r}.{suggestion(name, TITLES)}")
        if name not in self.pages:
            self.pages[name] = page_class(name)(self.session)
        return self.pages[name]

    def _display(self, content: widgets.Widget) -> None:
        self._body.children = (content,)
        if self._stand_in:
            dispose(self._stand_in)
        self._stand_in = None if isinstance(content, Page) else content

    def _select_a_run(self) -> None:
        """With none selected, take the newest run that is not still being written."""
        if not self.session.run_name:
            unfinished = {job.arguments["run"] for job in self._jobs_writing_runs()}
            names = self.session.workspace.run_names()
            self.session.run_name = next((name for name in names if name not in unfinished), "")

    def _jobs_writing_runs(self) -> list[Job]:
        return [job for job in self.session.jobs.active() if job.writes_run]

    def _waiting_for_a_run(self) -> widgets.Widget:
        jobs = self._jobs_writing_runs()
        if not jobs:
            return empty_state(
                "There are no games to look at yet",
                "Simulate a run, or copy a run folder into the workspace's runs folder.",
                button("Go to Runs", lambda: self.session.go("runs"), kind="primary"),
            )
        progress = JobView(self.session.jobs)
        progress.follow(jobs[0], on_done=lambda _: self._arrive())
        return first_run(progress)

    def _start_afresh(self) -> None:
        session = self.session
        if session.run_is_gone:
            session.run_name = ""
        session.go(session.page if session.page in TITLES else "overview")

    def _return_to(self, page: str) -> None:
        """A tab leads back to where the viewer left that page; the present tab, to its start."""
        run, params = self._left_at.get(page, (None, Params()))
        if page == self.session.page:
            params = Params()
        elif run != self._run_key:
            params = self._carried(page, params)
        shared = page_class(page).shared if page in TITLES else ()
        self.session.follow(
            params.changed({n: self._shared.get(n) for n in shared} | {"page": page})
        )

    def _change_run(self, run: str) -> None:
        session = self.session
        session.run_name = run
        session.follow({**self._carried(session.page, session.params), "page": session.page})

    def _carried(self, page: str, params: Params) -> Params:
        with suppress(KeyError, ProjectLError):  # showing the page will say what is wrong
            return self.pages[page].carried(params)
        return Params()

    @property
    def _run_key(self) -> tuple[str, str]:
        name = self.session.run_name
        return self.session.run_id or name, name.partition("/")[2]

    def _note_place(self) -> None:
        session = self.session
        self._left_at[session.page] = self._run_key, session.params
        self._run_seen = session.run_name, session.run_is_gone
        if page := self.pages.get(session.page):
            self._shared |= {name: session.params.get(name) for name in page.shared}
        self._bar.update()

    def _poll(self) -> None:
        session = self.session
        self._show_activity()
        if self._awaits_run:
            self._select_a_run()
            if session.run_name:
                self._arrive()
        elif self._run_seen not in (None, (session.run_name, session.run_is_gone)):
            # A teammate has renamed, deleted or restored the run.
            if self._shown is None or self._shown.needs_run:
                self._arrive(new_visit=False)
            self._note_place()

    def _show_activity(self) -> None:
        workspace = self.session.workspace
        jobs = self.session.jobs.active()
        with self._bar.hold_sync():
            self._bar.runs = workspace.run_names()
            self._bar.team_has_pages = bool(workspace.pins.names() or workspace.pages.names())
            self._bar.activity = count(len(jobs), "job") if jobs else ""


def open_dashboard() -> Shell:
    """The dashboard for the workspace that the server names in the environment."""
    workspace = Workspace(
        os.environ.get("PROJECTL_WORKSPACE", "workspace"),
        read_only=os.environ.get("PROJECTL_READ_ONLY") == "1",
    )
    if os.environ.get("VOILA_PREHEAT") == "True":
        warm_kernel()
    shell = Shell(Session(workspace))
    keep_private(workspace.root, get_ipython())
    return shell
