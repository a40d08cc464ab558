"""The Replay page's Review panel, which has the work done as a job."""

from collections.abc import Callable

from projectl.app.session import Session
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.replay import Replay
from projectl.widgets.replay.review_tool import ReviewPanel
from projectl.workspace.library import OpenGame


class ReviewJobTool(ReviewPanel):
    def __init__(self, session: Session, viewer: Replay, opened: Callable[[], OpenGame]) -> None:
        self._session, self._opened = session, opened
        self._following = ""
        self.job_view = JobView(session.jobs)
        super().__init__(viewer, self.job_view, may_start=not session.read_only)

    def show(self) -> None:
        if self._following not in ("", self._opened().name):
            self._following = ""
            self.job_view.forget()
        super().show()

    def start(self) -> None:
        if not self._opened().name:
            self.viewer.edit(lambda *_: None)  # which puts a run's game in the library
        name = self._following = self._opened().name
        link = {"page": "replay", "saved": name, "tool": "review"}
        job = self._session.jobs.submit("review", f"Review of {name}", link=link, saved=name)
        self.job_view.follow(job, self._take_in)

    def _take_in(self, _: object) -> None:
        if self._opened().refresh():
            self.viewer.update(self._opened().annotated)
