"""The Runs page: start runs, watch jobs, and see what the team has been doing."""

import re
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import ipywidgets as widgets
from markupsafe import Markup

from projectl.app.pages import Page
from projectl.app.pages.runs_form import RunForm
from projectl.app.pages.runs_import import ImportForm
from projectl.app.pages.runs_lists import (
    bin_row,
    comment_row,
    job_row,
    listing,
    member_rows,
    run_row,
)
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Params, Session
from projectl.model.errors import ProjectLError
from projectl.text.markup import concat
from projectl.widgets.kit.dialog import Dialog
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.inputs import Anchor, ClickArea, Ticker
from projectl.widgets.kit.layout import Stack, columns, on_change, panel, visible
from projectl.widgets.kit.styles import use_styles
from projectl.widgets.kit.text import link, muted
from projectl.workspace.bin import KEPT_DAYS
from projectl.workspace.comment_subjects import link_to
from projectl.workspace.comments import Comment
from projectl.workspace.designs import DesignStore
from projectl.workspace.job_queue import Job
from projectl.workspace.run_summary import RunSummary
from projectl.workspace.versions import played_by

if TYPE_CHECKING:
    from projectl.app.pages.runs_panel import RunPanel

STATIC = Path(__file__).parents[1] / "static"
KINDS = {"Simulation": "simulation", "Full study": "study", "Import": "import"}
ADVICE = {
    "simulation": "Bots play one design at one player count.",
    "study": "All that a full report needs: player counts, stronger bots, play styles and more.",
    "import": "Games that people played become a run, to analyse beside the bots'.",
}
ENDED_JOBS_SHOWN = 6
COMMENTS_SHOWN = 10
BINNED_SHOWN = 5


class RunsPage(Page):
    """Its link may have `new` (one of `KINDS`) and `design`, which fill in the form.

    With `compare` it shows that run beside another, and with `calibrate` a bot fitted to it.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        use_styles(STATIC / "runs.css")
        self._keeper = RunKeeper(session)
        self._unfolded: set[str] = set()
        self._whole_bin = False
        self.runs, self.jobs, self.comments, self.bin = (
            ClickArea(on_click=self._act) for _ in range(4)
        )
        self._bin_panel = panel(
            muted(f"Deleted things are kept for {KEPT_DAYS} days."), self.bin, title="Bin"
        )
        self._designs = DesignStore(session.workspace)
        self.kind = on_change(widgets.ToggleButtons(options=KINDS), self._choose_kind)
        self.form, self.importer = RunForm(session, self.refresh), ImportForm(session, self.refresh)
        self.dialog, self._advice = Dialog(), muted()
        self._ticker = Ticker(1, self.refresh)
        new = panel(self.kind, self._advice, self.form, self.importer, title="New run")
        self._anchor = Anchor()
        self._answers = visible(Stack(), False)
        lists = Stack(
            self.form.rules_panel,
            self.importer.review,
            self._answers,
            panel(self.runs, title="Runs"),
            panel(self.jobs, title="Jobs"),
            self._bin_panel,
        )
        side = Stack(visible(new, not session.read_only), panel(self.comments, title="Comments"))
        self.children = (
            columns(lists, side, widths="minmax(0, 1fr) clamp(340px, 30%, 460px)"),
            self.dialog,
            self._ticker,
        )

    def show(self, params: Params) -> None:
        if params.get("new") in ADVICE:
            self.kind.value = params["new"]
        self._show_form(params.get("design", ""))
        self._ticker.running = True
        self._designs.take_stock()
        if not self.session.read_only:
            self.session.bin.purge_old()
        self.refresh()
        self._show_panel(params)

    def _show_panel(self, params: Params) -> None:
        asked = params.get("calibrate") or params.get("compare")
        visible(self._answers, bool(asked))
        if asked:
            shown = self.calibration if params.get("calibrate") else self.comparison
            self._answers.children = (self._anchor, shown)
            shown.show(params)

    @cached_property
    def comparison(self) -> "RunPanel":
        from projectl.app.pages.runs_compare import RunComparison  # the page opens without charts

        return RunComparison(self.session)

    @cached_property
    def calibration(self) -> "RunPanel":
        from projectl.app.pages.runs_calibrate import CalibrationPanel

        return CalibrationPanel(self.session, self.refresh)

    def hide(self) -> None:
        self.dialog.dismiss()

    def refresh(self) -> None:
        session, editable = self.session, not self.session.read_only
        writers = self._keeper.writers()
        self.runs.html = listing(self._run_rows(writers), "No runs yet.")
        active = [job for job in session.jobs.active() if not job.writes_run]
        ended = [job for job in session.jobs.recent() if not job.active][:ENDED_JOBS_SHOWN]
        self.jobs.html = listing(
            (
                job_row(job, editable=editable, may_retry=self._may_retry(job))
                for job in [*active, *ended]
            ),
            "Reports, reviews and comparisons show here while they run.",
        )
        self.comments.html = listing(
            map(comment_row, self._reachable_comments()),
            "Comments on moves, cards and findings show here.",
        )
        binned = session.bin.items()
        shown = binned if self._whole_bin else binned[:BINNED_SHOWN]
        more = len(binned) > len(shown) and link(f"Show all {len(binned):,}", do="whole_bin")
        self.bin.html = concat((bin_row(item, editable=editable) for item in shown), more)
        visible(self._bin_panel, bool(binned))
        self._ticker.seconds = 0.7 if writers or active else 3

    def _may_retry(self, job: Job) -> bool:
        """Not if what it worked on is gone. A run that has begun is resumed from its own row."""
        if job.writes_run:
            return not self._keeper.is_begun(job) and not job.arguments.get("resume")
        game = job.arguments.get("saved")
        return not game or self.session.workspace.games.path(game).exists()

    def _run_rows(self, writers: dict[str, Job]) -> list[Markup]:
        stored, authors = self._keeper.summaries(), self.session.jobs.run_authors()
        designs, extensions = self._designs.by_content(), self.session.jobs.extensions()
        names = {run.name for run in stored}
        awaited = [RunSummary(name) for name in reversed(writers) if name not in names]
        return [
            run_row(
                run,
                writers.get(run.name),
                authors.get(run.name, ""),
                played_by(designs, run.design, run.players),
                extensions.get(run.name, 0),
                editable=not self.session.read_only,
            )
            + member_rows(run, unfolded=run.name in self._unfolded)
            for run in [*awaited, *stored]
        ]

    def _choose_kind(self, kind: str) -> None:
        self.session.remember(new=kind)
        self._show_form()

    def _show_form(self, design: str = "") -> None:
        kind = self.kind.value
        self._advice.text = ADVICE[kind]
        visible(self.form, kind != "import")
        visible(self.importer, kind == "import")
        self.importer.show()
        self.form.show(study=kind == "study", design=design)

    def _act(self, data: dict[str, str]) -> None:
        session, keeper, run = self.session, self._keeper, data.get("run", "")
        match data.get("do"):
            case "open":
                session.go("overview", run=run)
            case "compare" | "calibrate":
                session.follow({"page": "runs", data["do"]: run})
                self._anchor.scroll_to()
            case "open_job":
                job = session.jobs.get(int(data["job"]))
                session.follow({**job.link, "job": job.id})
            case "open_comment":
                self._open_comment(int(data["comment"]))
            case "open_design":
                session.go("journal", version=data["design"])
            case "whole_bin":
                self._whole_bin = True
            case "restore":
                self._restore(int(data["item"]))
            case "purge":
                item = int(data["item"])
                self._ask(
                    "Delete it for good? This cannot be undone.",
                    "Delete",
                    "",
                    lambda *_: session.bin.purge(item),
                )
            case "take_back":
                games = int(data["games"])
                question = f"Go back to the first {games:,} games of {run}, and drop the rest?"
                self._ask(question, "Take back", run, lambda run, _: keeper.take_back(run, games))
            case "unfold":
                self._unfolded ^= {run}
            case "stop":
                session.jobs.cancel(int(data["job"]))
            case "retry":
                keeper.retry(session.jobs.get(int(data["job"])))
            case "resume":
                keeper.resume(run)
            case "extend":
                more = str(keeper.summary(run).planned)
                self._ask(f"Add how many games to {run}?", "Extend", run, self._extend, more)
            case "rename":
                self._ask(f"A new name for {run}", "Rename", run, keeper.rename, run)
            case "delete":
                question = f"Move {run} and the comments on it to the bin, for everyone?"
                self._ask(question, "Delete", run, self._delete)
        self.refresh()

    def _ask(
        self,
        question: str,
        verb: str,
        run: str,
        act: Callable[[str, str], object],
        text: str | None = None,
    ) -> None:
        runs = self.session.workspace.runs
        run_id = runs.id_of(run)  # a teammate may rename or replace it before the answer

        def confirm(answer: str) -> None:
            act(run and runs.resolve(run, run_id), answer)
            self.refresh()
            self._show_panel(self.session.params)

        self.dialog.ask(question, verb, confirm, text)

    def _delete(self, run: str, _: str) -> None:
        binned = self._keeper.delete(run)
        toast(f"Moved {run} to the bin.", undo=lambda: self._restore(binned.id))

    def _restore(self, item: int) -> None:
        toast(f"Restored {self.session.bin.restore(item)}.", "success")
        self._designs.take_stock()
        self.refresh()
        self._show_panel(self.session.params)

    def _extend(self, run: str, typed: str) -> None:
        if not re.fullmatch(r"[0-9]{1,15}|[0-9]{1,3}([,. _][0-9]{3}){1,4}", typed):
            raise ProjectLError("Give a whole number of games, such as 50,000.")
        self._keeper.extend(run, int(re.sub(r"\D", "", typed)))

    def _reachable_comments(self) -> list[Comment]:
        recent = self.session.comments.recent(5 * COMMENTS_SHOWN)
        return [one for one in recent if link_to(self.session.workspace, one)][:COMMENTS_SHOWN]

    def _open_comment(self, comment_id: int) -> None:
        if comment := self.session.comments.get(comment_id):
            self.session.follow(link_to(self.session.workspace, comment) or comment.link)
