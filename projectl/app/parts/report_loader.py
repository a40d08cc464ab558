"""Getting the selected run's report onto a page, without computing it in the viewer's kernel."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from projectl.analysis.reports.report import OTHER_BOTS, Report, cached_report
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Session
from projectl.model.errors import ProjectLError
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import visible
from projectl.workspace.measures import saved_measures


class ReportLoader(JobView):
    """Shows the progress of the job that measures a run, or its error."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.jobs)
        self._session = session
        visible(self.stop_button, False)

    def load(self, on_report: Callable[[Report], object]) -> bool:
        """Call back now with the last report, if there is one, and say whether there was.

        Unless that is up to date, call back again when a job has made it so. The findings of a run
        are checked against the stronger bots of a study of the same design, if there is one.
        """
        self.forget()
        session = self._session
        name, path = session.run_name, session.run_path
        own = saved_measures(session.workspace.root)
        report, current = cached_report(path, own)
        due = "" if current else name
        if (
            report
            and not report.about.study
            and report.about.source == "simulated"
            and "/" not in name
        ):
            keeper = RunKeeper(session)
            if (study := keeper.study_of(name)) and study not in keeper.writers():
                with suppress(ProjectLError):  # a damaged study is no reason to hide this run
                    checks, measured = cached_report(session.workspace.runs.find(study), own)
                    report = _checked(report, checks) if checks else report
                    due = due or ("" if measured else study)
        if report:
            on_report(report)

        def show_new(_: object) -> None:
            made, whole = cached_report(session.workspace.runs.find(due), own)
            if made is None:
                raise ProjectLError(f"The report on {due} could not be stored. Is the disk full?")
            if whole:
                self.load(on_report)
            elif due == name:  # it is still growing, and would be measured for ever
                on_report(made)

        if due:
            link = {"page": "overview", "run": due}
            self.follow(
                session.jobs.submit("report", f"Measuring {due}", link=link, run=due), show_new
            )
        return report is not None


def _checked(report: Report, study: Report) -> Report:
    opinions = {name: rows for name, rows in study.tables.items() if name.startswith(OTHER_BOTS)}
    about = replace(report.about, stronger=study.about.stronger, casual=study.about.casual)
    return Report(about, report.tables | opinions)
