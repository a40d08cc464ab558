"""The Runs page's panel that fits the casual bot to a run of people's games."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from projectl.analysis.calibration.result import Calibration
from projectl.app.pages.runs_panel import Json, RunPanel, games_offered, side_of
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Params, Session
from projectl.text.words import count
from projectl.widgets.chart import Chart
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.layout import button, toolbar, visible
from projectl.widgets.kit.table import Table
from projectl.widgets.kit.text import Notice, heading, muted
from projectl.workspace.run_summary import design_text

GAMES = 10_000


class CalibrationPanel(RunPanel):
    def __init__(self, session: Session, on_start: Callable[[], object]) -> None:
        self._on_start = on_start
        self._title, self.warnings, self.dials, self.chart = heading(""), Notice(), Table(), Chart()
        self._name = muted()
        self.download = Download("Download the bot", self._bot_file)
        self.simulate = button(f"Simulate {count(GAMES, 'game')} with it", self._simulate)
        actions = toolbar(self.download, visible(self.simulate, not session.read_only), self._name)
        result = (self._title, self.warnings, self.dials, actions, self.chart)
        menus = {"calibrate": "Run", "calibrate_only": "Its games"}
        super().__init__(session, "Fit the casual bot to people", menus, result)

    def ask(self, params: Params) -> None:
        side, self._run = side_of(self.session, params, "calibrate")
        self._stem = side["run"].replace("/", "-")
        keeper = RunKeeper(self.session)
        people = [run.name for run in keeper.summaries() if run.kind in ("scores", "playtests")]
        self.offer("calibrate", {name: name for name in [*people, side["run"]]}, side["run"])
        self.offer("calibrate_only", *games_offered(self._run, side))
        played = design_text(self._run.rules, self._run.deck)
        self.advice.text = f"The bot plays what {side['run']} was imported with: {played}."
        self.follow("calibrate", f"Calibrating to {side['run']}", side=side)

    def draw(self, result: Json) -> None:
        self._found = found = Calibration.from_dict(result)
        self._title.text, self._name.text = found.headline, f"Its name is {found.bot}"
        self.warnings.show("\n".join(found.warnings), "warning")
        self.dials.show(found.dial_table())
        self.chart.show(found.plot())

    def _bot_file(self) -> tuple[str, bytes]:
        with TemporaryDirectory() as folder:
            self._found.save(Path(folder, "people.bot"))
            return f"{self._stem}.bot", Path(folder, "people.bot").read_bytes()

    def _simulate(self) -> None:
        games = self._found.traits.filter(name="score")
        players = games.sort("games", descending=True, maintain_order=True)["players"][0]
        design = {"rules": self._run.rules.to_dict(), "deck": self._run.deck.to_dict()}
        playing = {"games": GAMES, "bots": self._found.bot, "players": players, **design}
        job = RunKeeper(self.session).start("simulate", "", f"{self._stem}-bot", **playing)
        toast(
            f"Started {job.arguments['run']}. Compare it with the people when it ends.", "success"
        )
        self._on_start()
