"""The Design page: the lab, with the team's saved designs and its experiments run as jobs.

A link has `design` (a saved name) or `draft`, and may add `against`, `card` and `job`.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress

import ipywidgets as widgets

from projectl.app.pages import Page
from projectl.app.session import Params, Session
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import PRESETS
from projectl.widgets.design.experiment import Order
from projectl.widgets.design.lab import KINDS, DesignLab
from projectl.widgets.kit.dialog import Dialog
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.inputs import Ticker
from projectl.widgets.kit.job_view import JobView, OnResult
from projectl.widgets.kit.layout import button, offer, on_change, toolbar, visible
from projectl.widgets.kit.text import muted
from projectl.workspace.designs import DesignStore

# No saved name can hold a colon, so these two are never mistaken for one.
RUN = "run: "
DRAFT = "draft: not saved"


class _SharedJobView(JobView):
    """An experiment on this page goes into the link and into the team's list of jobs."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.jobs)
        self._session = session

    def run(self, kind: str, title: str, arguments: Order, show: OnResult) -> None:
        session, earlier = self._session, self.job
        reuse = {"baseline": session.run_name} if kind == "compare" else {}
        job = session.jobs.submit(kind, title, link={"page": "design"}, **arguments, **reuse)
        if reuse and earlier and earlier.id != job.id and earlier.author == session.name:
            self.stop()  # it is out of date, and would halve the new one's speed
        session.remember(job=job.id)
        self.follow(job, show, show)


class DesignPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._store = DesignStore(session.workspace)
        self._draft_key = secrets.token_hex(8)
        self._fresh, self._showing = True, False
        self.lab = DesignLab(runner=lambda: _SharedJobView(session), on_change=self._changed)
        self.menu = on_change(widgets.Dropdown(description="Design"), self._choose)
        self.against = on_change(widgets.Dropdown(description="against"), self._choose_baseline)
        self._about, self.dialog = muted(), Dialog()
        self.save_button = button("Save as…", self._ask_name, tooltip="Share it with the team")
        self._delete = button("Delete", self._ask_delete, kind="danger")
        simulate = button(
            "Simulate a run", self._simulate, tooltip="For Overview, Cards and Explore"
        )
        writers = [self.save_button, self._delete, simulate] * (not session.read_only)
        bar = toolbar(self.menu, self.against, self._about.add_class("pl-grow"), *writers)
        self.children = [bar, self.lab, self.dialog, Ticker(5, self._draw)]

    def show(self, params: Params) -> None:
        editor = self.lab.editor
        self.lab.close_deal()
        job = self.session.jobs.get(params.integer("job")) if "job" in params else None
        if job and job.kind not in KINDS:
            raise ProjectLError(f"Job {job.id} is not a comparison, a sweep or a tuning.")
        design = baseline = None
        if "draft" in params:
            design = self._store.open_draft(params["draft"])
        elif "design" in params:
            design = self._open(params["design"])
        elif job:
            design = self._as_sent(job.arguments["design"])
            if "against" in job.arguments:
                baseline = self._as_sent(job.arguments["against"])
        elif self._fresh or ("card" in params and editor.design.name):
            design = baseline = self._design_of_selected_run()
        if design:
            baseline = self._open(params["against"]) if "against" in params else baseline
            if self._fresh:
                editor.design = design  # so that there is nothing to undo
            editor.load(design, baseline or self._parent_of(design))
        self._fresh = False
        if job:
            panel = self.lab.panel(job.kind)
            panel.restore(job.arguments)
            panel.runner.follow(job, panel.show, panel.show)
            panel.follow_design()
        if card := params.get("card"):
            editor.tabs.selected_index = 0
            if card in editor.design.deck:
                editor.cards.select(card)
            else:
                toast(f"This design's deck has no card {card[:40]}.", "warning")
        self._changed()

    def _open(self, name: str) -> Design:
        if not name.startswith(RUN):
            return self._store.open(name)
        run = self.session.workspace.open_run(name.removeprefix(RUN))
        return Design(run.rules, run.deck, name)

    def _as_sent(self, stored: object) -> Design:
        design = Design.from_dict(stored)
        return design.replace(name="") if design.name == "draft" else design

    def _parent_of(self, design: Design) -> Design:
        with suppress(ProjectLError):
            return self._open(design.parent or design.name)
        return self._store.parent_of(design)

    def _design_of_selected_run(self) -> Design:
        """Under its own name, if it has one."""
        try:
            design = self._open(RUN + self.session.run_name)
        except ProjectLError:
            return Design.preset()
        for name in self._store.names()[:20]:
            with suppress(ProjectLError):
                named = self._store.open(name)
                if (named.rules, named.deck) == (design.rules, design.deck):
                    return named
        return design

    def _changed(self) -> None:
        design, baseline = self.lab.design, self.lab.editor.baseline
        draft = None
        if design.name:
            self._draft_key = secrets.token_hex(8)  # so that a link to the last draft stays good
        elif not self.session.read_only:
            self._store.keep_draft(draft := self._draft_key, design)
        self.session.remember(design=design.name, draft=draft, against=baseline.name, card=None)
        self._draw()

    def _draw(self) -> None:
        design, baseline = self.lab.design, self.lab.editor.baseline
        names = self._store.names()
        self._showing = True
        try:
            for menu, chosen in ((self.menu, design), (self.against, baseline)):
                offer(menu, list(dict.fromkeys([*names, chosen.name or DRAFT])))
                menu.value = chosen.name or DRAFT
        finally:
            self._showing = False
        origin = [
            f"from {design.parent}" * (design.parent not in ("", baseline.name)),
            f"by {design.author}" * bool(design.author),
        ]
        self._about.text = " · ".join(filter(None, [" ".join(origin).strip(), design.note[:200]]))
        visible(self._delete, design.name in names and design.name not in PRESETS)

    def _choose(self, name: str) -> None:
        if not self._showing and name != DRAFT:
            design = self._open(name)
            keep = name in PRESETS and self.lab.editor.baseline.name in PRESETS
            self.lab.editor.load(design, None if keep else self._parent_of(design))

    def _choose_baseline(self, name: str) -> None:
        if not self._showing and name != DRAFT:
            self.lab.editor.load(self.lab.design, self._open(name))

    def _ask_name(self, then: Callable[[], object] = lambda: None) -> None:
        changes = self.lab.design.changes_from(self.lab.editor.baseline)
        first = changes[0].split()[0].rstrip(":") if changes else "my design"
        wanted = self.session.workspace.designs.free_name(first + " change" * bool(changes))

        def save(name: str) -> None:
            design = self.lab.design.changed({}, name).replace(author=self.session.name)
            self.lab.editor.load(self._store.save(design))
            toast(f"Saved {name}.", "success")
            then()

        self.dialog.ask("Save this design for the team as", "Save", save, wanted)

    def _ask_delete(self) -> None:
        design = self.lab.design

        def delete(_: str) -> None:
            self._store.delete(design.name)
            self.lab.editor.design = design.replace(name="", author="")
            self.lab.editor.load(self.lab.design, self._store.parent_of(design))

        question = f"Delete {design.name} for everyone? You keep it as a draft."
        self.dialog.ask(question, "Delete", delete)

    def _simulate(self) -> None:
        """A run is made from a saved design, so that the team can tell what it is."""
        if self.lab.design.name in self._store.names():
            self.session.go("runs", design=self.lab.design.name)
        else:
            self._ask_name(then=self._simulate)
