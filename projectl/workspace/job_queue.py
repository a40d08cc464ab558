"""The queue of work that runs outside viewers' kernels, and outlives their tabs."""

import json
from collections.abc import Container, Mapping
from time import time
from typing import Any

from filelock import BaseFileLock, FileLock

from projectl.jobs.job import Job, State
from projectl.jobs.kinds import KINDS, RUNNING_AT_ONCE, kind_named
from projectl.model.errors import ProjectLError
from projectl.workspace.database import connect
from projectl.workspace.folder import Workspace

MAX_WAITING = 20
KEPT_JOBS = 200

_RUN_WRITERS = tuple(name for name, kind in KINDS.items() if kind.writes_run)
_ACTIVE = "state IN ('queued', 'running', 'stopping')"
_ATTEMPT = "id = ? AND attempts = ? AND state IN ('running', 'stopping')"
_RUN = "json_extract(arguments, '$.run')"


class JobQueue:
    def __init__(self, workspace: Workspace, author: str = "") -> None:
        self._workspace, self._author = workspace, author
        self.read_only = workspace.read_only

    def submit(
        self,
        kind: str,
        title: str,
        /,
        *,
        link: Mapping[str, object] | None = None,
        **arguments: Any,
    ) -> Job:
        """Queue a job, or return the same job if it is already waiting or running.

        `link` is where the Runs page opens the job, such as `{"page": "design"}`; the job's id
        is added to it as `job`. An argument named `run` ties the job to that run.
        """
        if not kind_named(kind).only_caches:
            self._workspace.require_writable()
        stored = json.dumps(arguments, sort_keys=True)
        where = json.dumps({name: str(value) for name, value in (link or {}).items()})
        with connect(self._workspace.database, write=True) as database:
            same = database.execute(
                "SELECT id FROM jobs WHERE state IN ('queued', 'running')"
                " AND kind = ? AND arguments = ?",
                (kind, stored),
            ).fetchone()
            if same is None:
                _require_room(database)
                database.execute(
                    "INSERT INTO jobs (kind, title, arguments, link, author, created)"
                    " VALUES (?, ?, ?, ?, ?, ?)",
                    (kind, title, stored, where, self._author, time()),
                )
                same = database.execute("SELECT last_insert_rowid()").fetchone()
                database.execute(
                    f"DELETE FROM jobs WHERE NOT {_ACTIVE} AND id <= ?", (same[0] - KEPT_JOBS,)
                )
        return self.get(same[0])

    def answer(
        self, kind: str, title: str, /, *, link: Mapping[str, object], **arguments: Any
    ) -> Job:
        """`submit`, for a job whose arguments name by content all that its result rests on."""
        asked = "WHERE kind = ? AND arguments = ? AND state = 'done' ORDER BY id"
        done = self._select(asked, kind, json.dumps(arguments, sort_keys=True))
        return done[-1] if done else self.submit(kind, title, link=link, **arguments)

    def get(self, job_id: int) -> Job:
        for job in self._select("WHERE id = ?", job_id):
            return job
        raise ProjectLError(f"There is no job {job_id}. Only the last {KEPT_JOBS} are kept.")

    def recent(self, kind: str | None = None, limit: int = 20) -> list[Job]:
        """Newest first."""
        return self._select("WHERE kind = coalesce(?, kind) ORDER BY id DESC LIMIT ?", kind, limit)

    def active(self) -> list[Job]:
        """Waiting and running jobs, oldest first."""
        return self._select(f"WHERE {_ACTIVE} ORDER BY id")

    def cancel(self, job_id: int) -> None:
        self._workspace.require_writable()
        self._update(
            "state = CASE state WHEN 'queued' THEN 'cancelled' ELSE 'stopping' END",
            f"id = ? AND {_ACTIVE}",
            job_id,
        )

    def resume(self, job_id: int) -> None:
        """Queue a cancelled or failed job again. It carries on from what it had stored."""
        self._workspace.require_writable()
        with connect(self._workspace.database, write=True) as database:
            _require_room(database)
            database.execute(
                "UPDATE jobs SET state = 'queued', error = ''"
                " WHERE id = ? AND state IN ('cancelled', 'failed')",
                (job_id,),
            )

    def run_authors(self) -> dict[str, str]:
        """Who started each run, as far as the jobs that are kept can tell."""
        with connect(self._workspace.database) as database:
            rows = database.execute(
                f"SELECT {_RUN}, author FROM jobs WHERE kind IN {_RUN_WRITERS}"
                " AND json_extract(arguments, '$.resume') IS NULL ORDER BY id"
            )
            return dict(map(tuple, rows))

    def extensions(self) -> dict[str, int]:
        """For each run that was extended, how many games it had planned before the last time."""
        with connect(self._workspace.database) as database:
            rows = database.execute(
                f"SELECT {_RUN}, json_extract(arguments, '$.extends') AS before FROM jobs"
                " WHERE before IS NOT NULL ORDER BY id"
            )
            return dict(map(tuple, rows))

    def forget_extension(self, run: str, before: int) -> None:
        with connect(self._workspace.database, write=True) as database:
            database.execute(
                f"DELETE FROM jobs WHERE {_RUN} = ? AND json_extract(arguments, '$.extends') >= ?",
                (run, before),
            )

    def follow_rename(self, run: str, new_name: str) -> None:
        """Keep ended jobs with a run that was renamed, so that resuming one finds it."""
        changes = (
            "arguments = json_replace(arguments, '$.run', ?), link = json_replace(link, '$.run', ?)"
        )
        self._update(changes, f"{_RUN} = ?", new_name, new_name, run)

    def forget_run(self, run: str) -> None:
        with connect(self._workspace.database, write=True) as database:
            database.execute(f"DELETE FROM jobs WHERE NOT {_ACTIVE} AND {_RUN} = ?", (run,))

    # The rest is for the processes that do the work. They pass the job as it was claimed, so
    # that an attempt which has been given up cannot write over a later one.

    def may_do(self, job: Job) -> bool:
        """A read-only dashboard leaves the others' jobs waiting for one that may write."""
        return not self.read_only or (job.kind in KINDS and KINDS[job.kind].only_caches)

    def claim(self, skip: Container[int] = ()) -> Job | None:
        """Mark as running the oldest waiting job whose lane has room."""
        active = self.active()
        busy = [_lane(job) for job in active if job.state != "queued"]
        for job in active:
            lane = _lane(job)
            has_room = busy.count(lane) < RUNNING_AT_ONCE[lane]
            if job.state == "queued" and has_room and job.id not in skip and self.may_do(job):
                changes = "state = 'running', attempts = attempts + 1, seconds_left = NULL"
                if self._update(changes, "id = ? AND state = 'queued'", job.id):
                    return self.get(job.id)
        return None

    def lock(self, job: Job) -> BaseFileLock:
        """Held by the process that is doing a job."""
        return FileLock(self._workspace.private / "locks" / f"job-{job.id}")

    def record_progress(self, job: Job, done: int, total: int, left: float | None) -> None:
        changes = "done = ?, total = ?, seconds_left = ?"
        self._update(changes, _ATTEMPT, done, total, left, job.id, job.attempts)

    def record_result(self, job: Job, result: object) -> None:
        self._update("result = ?", _ATTEMPT, json.dumps(result), job.id, job.attempts)

    def is_wanted(self, job: Job) -> bool:
        """Whether this attempt should go on."""
        condition = "WHERE id = ? AND attempts = ? AND state = 'running'"
        return bool(self._select(condition, job.id, job.attempts))

    def end(self, job: Job, state: State, error: str = "") -> bool:
        """Take a job out of its lane. One that was asked to stop ends as cancelled."""
        changes = (
            "state = CASE state WHEN 'stopping' THEN 'cancelled' ELSE ? END,"
            " error = CASE state WHEN 'stopping' THEN '' ELSE ? END"
        )
        return bool(self._update(changes, _ATTEMPT, state, error, job.id, job.attempts))

    def _update(self, changes: str, condition: str, *values: object) -> int:
        with connect(self._workspace.database, write=True) as database:
            return database.execute(f"UPDATE jobs SET {changes} WHERE {condition}", values).rowcount

    def _select(self, clauses: str, *values: object) -> list[Job]:
        with connect(self._workspace.database) as database:
            rows = database.execute(f"SELECT * FROM jobs {clauses}", values).fetchall()
        decoded = ("arguments", "link", "result")
        return [
            Job(**{**dict(row), **{name: json.loads(row[name]) for name in decoded}})
            for row in rows
        ]


def _lane(job: Job) -> str:
    return KINDS[job.kind].lane if job.kind in KINDS else "long"


def _require_room(database: Any) -> None:
    waiting = database.execute("SELECT count(*) FROM jobs WHERE state = 'queued'").fetchone()[0]
    if waiting >= MAX_WAITING:
        raise ProjectLError(
            f"{MAX_WAITING} jobs are already waiting. Cancel one on the Runs page, or wait."
        )
