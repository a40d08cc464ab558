"""The Design page's experiments: done as the team's jobs, and reopened from links."""

from typing import NamedTuple

from projectl.app.session import Params, Session
from projectl.jobs.job import Job
from projectl.model.errors import ProjectLError
from projectl.widgets.design.experiment import Order
from projectl.widgets.design.lab import KINDS
from projectl.widgets.kit.job_view import JobView, OnResult
from projectl.workspace.contents import kept_content
from projectl.workspace.database import connect
from projectl.workspace.journal.filing import catch_up
from projectl.workspace.journal.records import Json, select_records, stored_result


class SharedJobView(JobView):
    """An experiment goes into the link, and into the team's list of jobs."""

    def __init__(self, session: Session) -> None:
        super().__init__(session.jobs)
        self._session = session

    @property
    def author(self) -> str:
        return self._session.name

    def run(self, kind: str, title: str, arguments: Order, show: OnResult) -> None:
        session, earlier = self._session, self.job
        reuse = {"baseline": session.run_name} if kind == "compare" else {}
        self.forget()  # should this be refused, the last job's result is not its answer
        job = session.jobs.submit(kind, title, link={"page": "design"}, **arguments, **reuse)
        if reuse and earlier and earlier.id != job.id and earlier.author == session.name:
            session.jobs.cancel(earlier.id)  # it would halve the new one's speed
        session.remember(job=job.id, result=None)
        self.follow(job, show, show)


class Linked(NamedTuple):
    """The experiment that a link names: a job, or else a result from the journal."""

    kind: str
    order: Order
    job: Job | None = None
    result: Json | None = None


def linked_experiment(session: Session, params: Params) -> Linked | None:
    if "result" in params:
        found = _filed(session, "id = ?", params["result"])
    elif "job" in params:
        try:
            job = session.jobs.get(params.integer("job"))
            found = Linked(job.kind, job.arguments, job)
        except ProjectLError:  # it has dropped off the list of jobs
            found = _filed(session, "job = ? AND job", params.integer("job"))
    else:
        return None
    if found.kind not in KINDS:
        raise ProjectLError("This link's job is not one of the Design page's experiments.")
    return found


def _filed(session: Session, condition: str, value: object) -> Linked:
    catch_up(session.workspace)
    with connect(session.workspace.database) as database:
        for record in select_records(database, condition, value):
            contents = {
                "design": record.content,
                "against": record.other * (record.kind == "compare"),
            }
            designs = {side: kept_content(database, key) for side, key in contents.items()}
            order = {side: design.to_dict() for side, design in designs.items() if design}
            return Linked(
                record.kind, record.question | order, result=stored_result(database, record.id)
            )
    raise ProjectLError("The experiment of this link is not in this workspace's journal.")
