"""Getting the selected run's report onto a page, without computing it in the viewer's kernel."""

from collections.abc import Callable

from projectl.analysis.reports.report import Report, cached_report
from projectl.app.session import Session
from projectl.model.errors import ProjectLError
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import visible


class ReportLoader(JobView):
    """Shows the progress of the job that measures a run, or its error."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.jobs)
        self._session = session
        visible(self.stop_button, False)

    def load(self, on_report: Callable[[Report], object]) -> bool:
        """Call back now with the last report, if there is one, and say whether there was.

        Unless that covers every game, call back again when a job has brought it up to date.
        """
        self.forget()
        name, path = self._session.run_name, self._session.run_path
        report, current = cached_report(path)
        if report:
            on_report(report)

        def show_new(_: object) -> None:
            made, _ = cached_report(path)
            if made is None:
                raise ProjectLError(f"The report on {name} could not be stored. Is the disk full?")
            on_report(made)

        if not current:
            job = self._session.jobs.submit(
                "report", f"Measuring {name}", link={"page": "overview", "run": name}, run=name
            )
            self.follow(job, on_done=show_new)
        return report is not None
