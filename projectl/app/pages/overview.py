"""The first screen: what is out of line, then the answer to each question with its charts."""

from typing import Any

import ipywidgets as widgets

from projectl.analysis.findings.finding import Finding
from projectl.analysis.reports.report import Report
from projectl.app.pages import Page
from projectl.app.pages.overview_parts import ThresholdControls, games_behind, thresholds_from
from projectl.app.parts.comment_thread import CommentThread
from projectl.app.parts.report_loader import ReportLoader
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Params, Session
from projectl.model.errors import ProjectLError
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, columns, panel, toolbar, visible
from projectl.widgets.kit.text import empty_state, heading, muted
from projectl.widgets.report.file import report_html
from projectl.widgets.report.markup import heading_html
from projectl.widgets.report.view import FindingList, Questions

WAITING_ADVICE = "A run is measured once, for everybody. After that this page opens at once."
STUDY_ADVICE = (
    "Plays every player count, stronger bots, play styles, restricted play and repeated deals "
    "with these rules and cards. It takes a few minutes, and goes on if you leave."
)


class OverviewPage(Page):
    needs_run = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.report: Report | None = None
        self._started = ""  # the study that this viewer asked for
        self.loader, self.study_job = ReportLoader(session), JobView(session.jobs)
        self.study_button = button("", self._study, kind="primary", tooltip=STUDY_ADVICE)
        self.download = Download("Download report", self._file)
        self.findings = FindingList(on_action=self._act, on_card=self._open_card)
        self.questions = Questions(
            on_topic=lambda topic: session.remember(topic=topic), on_point=self._follow_point
        )
        self.thread: CommentThread | None = None
        self.controls: ThresholdControls | None = None
        self._heading, self._reach = widgets.HTML().add_class("pl-grow"), muted()
        self._controls_place = visible(Stack(), False)
        self.thresholds_button = button("Thresholds", self._toggle_controls).add_class("pl-push")
        found = panel(
            toolbar(heading("Findings"), self.thresholds_button),
            self._controls_place,
            self.findings,
            self._reach,
        )
        self._top = toolbar(self._heading, self.download, self.study_button)
        self._body = columns(found, self.questions).add_class("pl-overview")
        self._waiting = empty_state("The findings are not ready yet", WAITING_ADVICE)
        self.children = (self._top, self.study_job, self.loader, self._waiting, self._body)

    def show(self, params: Params) -> None:
        self._thresholds = thresholds_from(params)
        self.report = None
        self.loader.load(self._show_report)
        self._reveal()

    def hide(self) -> None:
        self.loader.forget()

    def _reveal(self) -> None:
        visible(self._waiting, self.report is None)
        for part in (self._top, self._body):
            visible(part, self.report is not None)

    def _show_report(self, report: Report) -> None:
        self.report, session = report, self.session
        self._heading.value = heading_html(report, self._thresholds)
        self._reach.text = report.reach(self._thresholds)
        self._list_findings(report)
        self._reveal()
        self.questions.show(report, self._thresholds, session.params.get("topic", ""))
        if self.controls:
            self.controls.show(self._thresholds)
        self._offer_study(report)

    def _list_findings(self, report: Report) -> None:
        session, opened = self.session, self.session.params.get("finding", "")
        counts = session.comments.counts("finding:", session.run_name)
        if opened:
            self.thread = self.thread or CommentThread(session)
            texts = {finding.key: finding.text for finding in report.findings(self._thresholds)}
            self.thread.show(f"finding:{opened}", texts.get(opened, opened), run=session.run_name)
        self.findings.open_below(opened, self.thread if opened else None)
        comments = {target.removeprefix("finding:"): n for target, n in counts.items()}
        self.findings.show(report, self._thresholds, comments)

    def _act(self, action: str, finding: Finding) -> None:
        if action == "games":
            self._explore(finding.run, finding.link)
        elif self.report:
            is_open = self.session.params.get("finding") == finding.key
            self.session.remember(finding=None if is_open else finding.key)
            self._list_findings(self.report)

    def _follow_point(self, chart: str, keys: list[Any]) -> None:
        if chart == "cards":
            self._open_card(keys[0])
        else:
            self._explore(*games_behind(chart, keys))

    def _open_card(self, card: str) -> None:
        self.session.go("cards", card=card, threshold=self.session.params.get("threshold"))

    def _explore(self, member: str, filters: dict[str, Any]) -> None:
        run = self.session.run_name
        self.session.go("explore", run=f"{run}/{member}" if member else run, **filters)

    def _toggle_controls(self) -> None:
        if self.controls is None:
            self.controls = ThresholdControls(self._set_threshold)
            self.controls.show(self._thresholds)
            self._controls_place.children = (self.controls,)
        visible(self._controls_place, self._controls_place.layout.display == "none")

    def _set_threshold(self, parameter: str, value: str | None) -> None:
        self.session.remember(**{parameter: value})
        self._thresholds = thresholds_from(self.session.params)
        if self.report:
            self._show_report(self.report)

    def _offer_study(self, report: Report) -> None:
        session, about = self.session, report.about
        writers = RunKeeper(session).writers()
        if job := writers.get(session.run_name) or writers.get(self._started):
            self.study_job.follow(job, self._open_study)
        else:
            self.study_job.forget()
        member = "/" in session.run_name
        label = "Finish the study" if about.study else "Run a full study"
        self.study_button.description = "Back to the study" if member else label
        wanted = not (about.study and about.finished) and not session.read_only
        visible(self.study_button, member or wanted)

    def _study(self) -> None:
        session, keeper = self.session, RunKeeper(self.session)
        name, _, member = session.run_name.partition("/")
        if member:
            session.go("overview", run=name)
            return
        if self._started in keeper.writers():
            raise ProjectLError(f"The study {self._started} is already under way.")
        if session.workspace.is_study(name):
            job = keeper.resume(name)
        else:
            run = session.open_run()
            design = {"rules": run.rules.to_dict(), "deck": run.deck.to_dict()}
            job = keeper.start("study", "", f"{name}-study", players=run.players[0], **design)
        self._started = job.arguments["run"]
        self.study_job.follow(job, self._open_study)

    def _open_study(self, result: dict[str, str]) -> None:
        self.session.go("overview", run=result["run"])

    def _file(self) -> tuple[str, str]:
        assert self.report
        return f"{self.report.about.name}-report.html", report_html(self.report, self._thresholds)
