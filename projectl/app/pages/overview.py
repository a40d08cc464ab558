"""The first screen: what is out of line, then the answer to each question with its charts."""

from typing import Any

import ipywidgets as widgets

from projectl.analysis.findings.finding import Finding
from projectl.analysis.reports.report import Report
from projectl.app.pages import Page
from projectl.app.pages.overview_parts import (
    THRESHOLD_PARAMETERS,
    ThresholdControls,
    games_behind,
    thresholds_from,
)
from projectl.app.parts.comment_thread import CommentThread
from projectl.app.parts.report_loader import ReportLoader
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.parts.study_size import StudySize
from projectl.app.session import Params, Session
from projectl.text.markup import concat, tag
from projectl.text.words import count
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, columns, panel, toolbar, visible
from projectl.widgets.kit.text import empty_state, heading, link, muted
from projectl.widgets.report.file import report_html
from projectl.widgets.report.markup import heading_html
from projectl.widgets.report.view import FindingList, Questions

WAITING_ADVICE = "A run is measured once, for everybody. After that this page opens at once."
STUDY_ADVICE = (
    "Plays every player count, stronger bots, play styles, restricted play and repeated deals "
    "with these rules and cards. It goes on if you leave, and then checks the findings here."
)


class OverviewPage(Page):
    needs_run = True
    shared = THRESHOLD_PARAMETERS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.report: Report | None = None
        self._study_name = ""  # of this run's design, made or under way
        self.loader, self.study_job = ReportLoader(session), JobView(session.jobs)
        self.study_button = button("", self._study, kind="primary")
        self.study_size = StudySize()
        self.study_size.layout.width = "auto"
        self.start_button = button("Start", self._start_study, kind="primary")
        cancel = button("Cancel", lambda: visible(self._study_form, False))
        self._study_form = panel(
            muted(STUDY_ADVICE), toolbar(self.study_size, self.start_button, cancel)
        )
        self.download = Download("Download report", self._file)
        self.findings = FindingList(on_action=self._act, on_card=self._open_card)
        self.questions = Questions(
            on_topic=lambda topic: session.remember(topic=topic), on_point=self._follow_point
        )
        self.thread: CommentThread | None = None
        self.controls: ThresholdControls | None = None
        self._heading, self._reach = widgets.HTML().add_class("pl-grow"), muted()
        self._earlier = ClickArea(on_click=lambda data: self._toggle_thread(data["finding"]))
        self._controls_place = visible(Stack(), False)
        self.thresholds_button = button("Thresholds", self._toggle_controls).add_class("pl-push")
        found = panel(
            toolbar(heading("Findings"), self.thresholds_button),
            self._controls_place,
            self.findings,
            self._earlier,
            self._reach,
        )
        self._top = toolbar(self._heading, self.download, self.study_button)
        self._body = columns(found, self.questions).add_class("pl-overview")
        self._waiting = empty_state("The findings are not ready yet", WAITING_ADVICE)
        self.children = (
            self._top,
            self._study_form,
            self.study_job,
            self.loader,
            self._waiting,
            self._body,
        )

    def show(self, params: Params) -> None:
        self._thresholds = thresholds_from(params)
        self.report = None
        visible(self._study_form, False)
        self.study_job.forget()
        self.loader.load(self._show_report)
        self._reveal()

    def carried(self, params: Params) -> Params:
        return params.changed({"finding": None, "comment": None})

    def hide(self) -> None:
        self.loader.forget()
        self.study_job.forget()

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
        comments = {target.removeprefix("finding:"): n for target, n in counts.items()}
        made = {finding.key: finding.text for finding in report.findings(self._thresholds)}
        # Other thresholds, more games or a study can take a finding away from its comments.
        earlier = {
            key: comment.label
            for key in sorted(comments.keys() - made.keys())
            for comment in session.comments.about(f"finding:{key}", session.run_name, last=1)
        }
        self._earlier.html = concat(
            tag(
                "p.pl-muted",
                link(count(comments[key], "comment"), finding=key),
                f" on an earlier finding: {text}",
            )
            for key, text in earlier.items()
        )
        visible(self._earlier, bool(earlier))
        label = (made | earlier).get(opened)
        if label:
            self.thread = self.thread or CommentThread(session, self._relist)
            self.thread.show(f"finding:{opened}", label, run=session.run_name)
        self.findings.open_below(opened, self.thread if label else None)
        self.findings.show(report, self._thresholds, comments)

    def _act(self, action: str, finding: Finding) -> None:
        if action == "games":
            self._explore(finding.run, finding.link)
        else:
            self._toggle_thread(finding.key)

    def _toggle_thread(self, key: str) -> None:
        is_open = self.session.params.get("finding") == key
        self.session.remember(finding=None if is_open else key, comment=None)
        self._relist()

    def _relist(self) -> None:
        if self.report:
            self._list_findings(self.report)

    def _follow_point(self, chart: str, keys: list[Any]) -> None:
        if chart == "cards":
            self._open_card(keys[0])
        else:
            self._explore(*games_behind(chart, keys))

    def _open_card(self, card: str) -> None:
        thresholds = {name: self.session.params.get(name) for name in self.shared}
        self.session.go("cards", card=card, **thresholds)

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
        session, about, keeper = self.session, report.about, RunKeeper(self.session)
        name, _, member = session.run_name.partition("/")
        self._study_name = name if member or about.study else keeper.study_of(name)
        if job := keeper.writers().get(self._study_name):
            label = ""
            self.study_job.follow(job, lambda _: self.show(session.params))
        elif about.study:
            label = "Finish the study" * (not about.finished and not session.read_only)
        else:
            label = (
                "Open the study"
                if self._study_name
                else "Run a full study" * (not session.read_only)
            )
        self.study_button.description = "Back to the study" if member else label
        visible(self.study_button, bool(self.study_button.description))

    def _study(self) -> None:
        session = self.session
        if not self._study_name:
            run = session.open_run()
            self.study_size.show(run.rules, run.deck, run.players[0])
            visible(self._study_form, True)
        elif self.report and self.report.about.study:
            RunKeeper(session).resume(session.run_name)
            self._offer_study(self.report)
        else:
            session.go("overview", run=self._study_name)

    def _start_study(self) -> None:
        RunKeeper(self.session).start_study_of(self.session.run_name, self.study_size.value)
        self.show(self.session.params)

    def _file(self) -> tuple[str, str]:
        assert self.report
        return f"{self.report.about.name}-report.html", report_html(self.report, self._thresholds)
