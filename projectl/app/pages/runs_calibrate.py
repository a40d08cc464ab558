"""Fitting the casual bot to a run of people's games, on the Runs page."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from projectl.analysis.calibration.result import Calibration
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Session
from projectl.runs import Run
from projectl.text.words import count
from projectl.widgets.chart import Chart
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, toolbar, visible
from projectl.widgets.kit.table import Table
from projectl.widgets.kit.text import Notice, heading, muted

GAMES = 10_000

Json = dict[str, Any]


class CalibrationBox(Stack):
    def __init__(self, session: Session, on_start: Callable[[], object]) -> None:
        self._session, self._on_start = session, on_start
        self._side: Json = {}
        self.start = button("Calibrate", self._calibrate, kind="primary")
        self.task, self._offer = JobView(session.jobs), muted()
        self._title, self.warnings, self.dials, self.chart = heading(""), Notice(), Table(), Chart()
        self._name = muted()
        self.download = Download("Download the bot", self._bot_file)
        self.simulate = button(f"Simulate {count(GAMES, 'game')} with it", self._simulate)
        actions = toolbar(self.download, visible(self.simulate, not session.read_only), self._name)
        self.result = Stack(self._title, self.warnings, self.dials, self.chart, actions)
        self._asking = toolbar(self.start, self._offer)
        super().__init__(self._asking, self.task, self.result, classes="pl-calibration")

    def show(self, side: Json | None = None, run: Run | None = None) -> None:
        """Offer to fit some of a run's games, or show the fit if somebody has asked for it."""
        self.task.forget()
        visible(self.result, False)
        visible(self, bool(side))
        if side and run:
            self._side, self._run = side, run
            self._offer.text = f"Fit the casual bot to the people of {side['run']}."
            visible(self._asking, True)
            if job := self._session.jobs.answered("calibrate", side=side):
                self.task.follow(job, self._draw)

    def _calibrate(self) -> None:
        name = self._side["run"]
        link = {"page": "runs", **self._session.params}
        job = self._session.jobs.answer(
            "calibrate", f"Calibrating to {name}", link=link, side=self._side
        )
        self.task.follow(job, self._draw)

    def _draw(self, result: Json) -> None:
        self._found = found = Calibration.from_dict(result)
        self._title.text, self._name.text = found.headline, f"Its name is {found.bot}"
        self.warnings.show("\n".join(found.warnings), "warning")
        self.dials.show(found.dial_table())
        self.chart.show(found.plot())
        visible(self._asking, False)
        visible(self.result, True)

    def _bot_file(self) -> tuple[str, bytes]:
        with TemporaryDirectory() as folder:
            self._found.save(Path(folder, "people.bot"))
            return f"{self._plain_name}.bot", Path(folder, "people.bot").read_bytes()

    @property
    def _plain_name(self) -> str:
        return str(self._side["run"]).replace("/", "-")

    def _simulate(self) -> None:
        games = self._found.traits.filter(name="score")
        players = games.sort("games", descending=True, maintain_order=True)["players"][0]
        design = {"rules": self._run.rules.to_dict(), "deck": self._run.deck.to_dict()}
        playing = {"games": GAMES, "bots": self._found.bot, "players": players, **design}
        job = RunKeeper(self._session).start("simulate", "", f"{self._plain_name}-bot", **playing)
        toast(
            f"Started {job.arguments['run']}. Choose it above to see it beside the people.",
            "success",
        )
        self._on_start()
