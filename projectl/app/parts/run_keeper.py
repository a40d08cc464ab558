"""Starting, carrying on, renaming and deleting the runs of a workspace."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from projectl.app.session import Session
from projectl.model.deck import Deck
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import Rules
from projectl.runs.store.folder import Writer, is_being_written, locked
from projectl.runs.store.manifest import read_manifest
from projectl.workspace.bin import Binned
from projectl.workspace.contents import content_key
from projectl.workspace.folder import check_name
from projectl.workspace.job_queue import Job
from projectl.workspace.run_summary import RunSummary, summarise

MOST_GAMES = 20_000_000
BYTES_PER_GAME = 1_000


class RunKeeper:
    def __init__(self, session: Session) -> None:
        self._session, self._workspace = session, session.workspace
        self._runs = session.workspace.runs

    def summary(self, name: str) -> RunSummary:
        return summarise(name, self._runs.path(name))

    def summaries(self) -> list[RunSummary]:
        """Newest first."""
        return sorted(map(self.summary, self._workspace.run_names()), key=lambda run: -run.created)

    def writers(self) -> dict[str, Job]:
        """The jobs that are writing runs or waiting to, by run."""
        return {job.arguments["run"]: job for job in self._session.jobs.active() if job.writes_run}

    def start(self, kind: str, name: str, suggested: str, **arguments: Any) -> Job:
        """Queue a simulation or study. Without a `name`, it gets a free one like `suggested`.

        Asking again for games that are already on their way gives the same job.
        """
        self.require_room(arguments.get("games", 1))
        asked = json.loads(json.dumps(arguments))
        with self._workspace.lock("run names"):
            for run, job in self.writers().items():
                same = (job.kind, job.arguments) == (kind, {**asked, "run": name.strip() or run})
                if same and job.state != "stopping":
                    return job
            name = self._free_name(name, suggested)
            return self._submit(kind, "Study" if kind == "study" else "Simulate", name, **arguments)

    def study_of(self, name: str) -> str:
        """The newest study, made or awaited, of a run's design at its player count, or nothing."""
        run = self.summary(name)
        for study, job in reversed(self.writers().items()):
            asked = job.arguments
            if job.kind == "study" and "rules" in asked:
                design = Design(Rules(**asked["rules"]), Deck.from_dict(asked["deck"]))
                if (content_key(design), (asked["players"],)) == (run.design, run.players[:1]):
                    return study
        studies = map(self.summary, filter(self._workspace.is_study, self._runs.names()))
        for one in sorted(studies, key=lambda study: -study.created):
            if (one.design, one.players) == (run.design, run.players[:1]):
                return one.name
        return ""

    def start_study_of(self, name: str, size: str) -> Job:
        if job := self.writers().get(self.study_of(name)):
            return job
        run = self._workspace.open_run(name)
        design = {"rules": run.rules.to_dict(), "deck": run.deck.to_dict()}
        return self.start("study", "", f"{name}-study", size=size, players=run.players[0], **design)

    def retry(self, job: Job) -> None:
        """Take up an ended job again, whatever has become of its run meanwhile."""
        if not job.writes_run:
            self._session.jobs.resume(job.id)
        elif job.arguments.get("resume") or (job.attempts and self.is_begun(job)):
            self.resume(job.arguments["run"])
        else:
            asked = dict(job.arguments)
            self.start(job.kind, "", asked.pop("run"), **asked)

    def is_begun(self, job: Job) -> bool:
        return bool(self._runs.id_of(job.arguments["run"]))

    def resume(self, name: str) -> Job:
        if job := self.writers().get(name):
            return job
        run = self._playable(name)
        if run.finished:
            raise ProjectLError(f"{name} already has all of its games.")
        kind = "study" if run.kind == "study" else "simulate"
        return self._submit(kind, "Resume", name, resume=True)

    def extend(self, name: str, more_games: int) -> Job:
        run = self._playable(name)
        if run.kind == "study":
            raise ProjectLError("A study cannot be extended. Start a larger one.")
        self.require_room(more_games)
        games = {"games": run.planned + more_games, "extends": run.planned}
        return self._submit("simulate", "Extend", name, resume=True, **games)

    def take_back(self, name: str, games: int) -> None:
        """Undo an extension, so that the run plans `games` again and holds no later ones."""
        with self._workspace.lock("run names"):
            self._require_idle(name)
            folder = self._runs.find(name)
            with locked(folder, existing=True):
                manifest = read_manifest(folder)
                tables = tuple({table for shard in manifest.shards for table in shard.bytes})
                manifest.shards = [one for one in manifest.shards if one.numbers.stop <= games]
                manifest.progress.games = sum(one.games for one in manifest.shards)
                manifest.progress.planned = min(games, manifest.planned)
                with Writer(folder, manifest, tables):
                    pass  # it saves the manifest, and then removes the files that are not in it
            self._session.jobs.forget_extension(name, games)

    def rename(self, name: str, new_name: str) -> None:
        if new_name == name:
            return
        with self._workspace.lock("run names"):
            self._require_idle(name)
            self._require_free(new_name, other_than=name)
            self._runs.rename(name, new_name)
            self._session.comments.follow_rename(name, new_name)
            self._session.jobs.follow_rename(name, new_name)
        self._reselect(name, new_name)

    def delete(self, name: str) -> Binned:
        with self._workspace.lock("run names"):
            self._require_idle(name)
            binned = self._session.bin.put(self._runs, name)
            self._session.jobs.forget_run(name)
        self._reselect(name, next(iter(self._workspace.run_names()), ""))
        return binned

    @contextmanager
    def claiming(self, name: str, suggested: str) -> Iterator[str]:
        """Yield a name that no run has, and that nobody else can take meanwhile."""
        with self._workspace.lock("run names"):
            yield self._free_name(name, suggested)

    def _free_name(self, name: str, suggested: str) -> str:
        name = name.strip() or self._runs.free_name(suggested, also_taken=self.writers())
        self._require_free(name)
        return name

    def _submit(self, kind: str, verb: str, name: str, **arguments: Any) -> Job:
        return self._session.jobs.submit(kind, f"{verb} {name}", run=name, **arguments)

    def _playable(self, name: str) -> RunSummary:
        self._require_idle(name)
        run = self.summary(name)
        if not run.can_play_on:
            raise ProjectLError(run.problem or f"The dashboard cannot add games to {name}.")
        return run

    def _require_free(self, name: str, other_than: str = "") -> None:
        taken = {*self._runs.names(), *self.writers()} - {other_than}
        if check_name(name).casefold() in {each.casefold() for each in taken}:
            raise ProjectLError(f"There is already a run named {name!r}.")

    def _require_idle(self, name: str) -> None:
        folder = self._runs.find(check_name(name))
        for job in self._session.jobs.active():
            if str(job.arguments.get("run")).partition("/")[0] == name:
                raise ProjectLError(f"The job “{job.title}” is using {name}. Stop it, or wait.")
        if any(map(is_being_written, [folder, *folder.glob("*/")])):
            raise ProjectLError(f"Another program is writing {name}. Stop it, or wait.")

    def require_room(self, games: int) -> None:
        if not 1 <= games <= MOST_GAMES:
            raise ProjectLError(
                f"The dashboard plays from 1 to {MOST_GAMES:,} games at a time, not {games:,}."
            )
        fitting = shutil.disk_usage(self._workspace.root).free // BYTES_PER_GAME
        if games > fitting:
            raise ProjectLError(f"The workspace's disk has room for only about {fitting:,} games.")

    def _reselect(self, gone: str, instead: str) -> None:
        if self._session.run_name.partition("/")[0] == gone:
            self._session.run_name = instead
            self._session.on_change()
