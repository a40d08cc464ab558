"""The Runs page's form for a new simulation or study."""

import os
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from projectl.analysis.learning import is_printed
from projectl.analysis.studies.plan import QUICK_GAMES_A_SECOND, SIZES, TRAINING_COST, plan_study
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Session
from projectl.bots import STYLES
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import MAX_PLAYERS, Rules
from projectl.model.setup import set_up, usual_players
from projectl.runs.simulation.plan import Plan
from projectl.text.numbers import duration
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.layout import (
    Stack,
    button,
    columns,
    field,
    number_box,
    offer,
    on_change,
    panel,
    text_box,
    toolbar,
    visible,
)
from projectl.widgets.kit.text import Notice, heading, muted
from projectl.workspace.designs import DesignStore
from projectl.workspace.run_summary import design_text

TYPED = ""
BOTS = {
    "quick": "quick",
    "adapted (learns the design)": "adapted",
    "search:16 (stronger)": "search:16",
    "search (strongest)": "search",
    "casual (like a person)": "casual",
    "quick, with slips": "quick/error=0.1",
    **{f"{style} (a play style)": style for style in STYLES},
    "Mixed or other…": TYPED,
}


class RunForm(Stack):
    """`rules_panel` is wide, so the page places it."""

    def __init__(self, session: Session, on_start: Callable[[], object]) -> None:
        self._keeper, self._designs = RunKeeper(session), DesignStore(session.workspace)
        self._on_start = on_start
        self._saved = self._design = Design.preset("classic")
        self._editor: Any = None
        self._is_study = False

        self.design = field("Design", widgets.Dropdown(options=self._designs.names()))
        self.players = field(
            "Players", widgets.Dropdown(options=range(1, MAX_PLAYERS + 1), value=2)
        )
        self.games = field("Games", number_box(100_000, step=10_000))
        self.size = field("Size", widgets.Dropdown(options=list(SIZES), value="normal"))
        self.bots = field("Bots", widgets.Dropdown(options=BOTS))
        self.lineup = field("One bot, or one for each seat", text_box("search:16, quick"))
        self.rotate = widgets.Checkbox(True, description="Play each deal from every seat")
        self.seed = field("Seed", number_box(0))
        self.name = field("Name", text_box(placeholder="optional"))
        self.estimate, self.problem = muted(), Notice()
        self.start = button("Start", self._start, kind="primary")
        self.rules_panel = visible(panel(), False)
        self._about = muted()
        self._mixed = Stack(self.lineup, self.rotate)
        super().__init__(
            columns(self.design, self.players, widths="2fr 1fr"),
            toolbar(
                self._about.add_class("pl-grow"), button("Rules and variants…", self._edit_rules)
            ),
            columns(self.bots, self.games, self.size, least=120),
            self._mixed,
            columns(self.name, self.seed, widths="2fr 1fr"),
            self.problem,
            toolbar(self.start, self.estimate.add_class("pl-grow")),
            classes="pl-run-form",
        )
        on_change(self.design, self._open_design)
        for control in (self.players, self.games, self.size, self.bots, self.lineup, self.seed):
            on_change(control, lambda _: self._review())

    def show(self, *, study: bool, design: str = "") -> None:
        self._is_study = study
        named = [self._designs.open(design).name] if design else []
        offer(self.design, list(dict.fromkeys([*self._designs.names(), *named])))
        self.design.value = named[0] if named else self.design.value
        self._open_design(self.design.value)
        self._review()

    def _open_design(self, name: str | None) -> bool:
        """Say whether the name now means another design than the form had."""
        if not name or (saved := self._designs.open(name)) == self._saved:
            return False
        self._saved = self._design = saved
        if self.bots.value == "quick" and not is_printed(saved.rules, saved.deck):
            self.bots.value = "adapted"
        if self._editor:
            self._editor.show(saved.rules, baseline=saved.rules)
        self._use_rules(saved.rules)
        return True

    def _edit_rules(self) -> None:
        from projectl.widgets.rules_editor import RulesEditor

        if self._editor is None:
            self._editor = RulesEditor(self._design.rules, on_change=self._use_rules)
            close = button("Close", lambda: visible(self.rules_panel, False)).add_class("pl-push")
            self.rules_panel.children = (
                toolbar(heading("Rules for the new run"), close),
                self._editor,
            )
        visible(self.rules_panel, True)

    def _use_rules(self, rules: Rules) -> None:
        self._design = self._design.replace(rules=rules)
        try:
            set_up(self.players.value, rules, self._design.deck)
        except ProjectLError:
            self.players.value = usual_players(rules)
        self._review()

    def _review(self) -> None:
        """Show the controls that apply, and either the cost or what is wrong."""
        for control in (self.bots, self.games):
            visible(control, not self._is_study)
        visible(self.size, self._is_study)
        visible(self._mixed, not self._is_study and self.bots.value == TYPED)
        self._about.text = design_text(self._design.rules, self._design.deck)
        try:
            games, seconds, unofficial = self._cost()
        except ProjectLError as error:
            self.problem.error(str(error))
            self.estimate.text = ""
        else:
            self.problem.show("This run has unofficial cards or tiles." * unofficial, "warning")
            self.estimate.text = f"{games:,} games, roughly {duration(seconds)}"
        self.start.disabled = not self.estimate.text

    def _cost(self) -> tuple[int, float, bool]:
        rules, deck = self._design.rules, self._design.deck
        options = self._options()
        if self._is_study:
            plan = plan_study(rules=rules, deck=deck, **options)
            games, seconds = plan.games, plan.seconds()
        else:
            games = options.pop("games")
            self._keeper.require_room(games)
            playing = Plan.of(rules=rules, deck=deck, **options)
            work = games * playing.cost + TRAINING_COST * ("adapted" in options["bots"])
            seconds = work / QUICK_GAMES_A_SECOND / (os.cpu_count() or 1)
        return games, seconds, set_up(self.players.value, rules, deck).unofficial

    def _options(self) -> dict[str, Any]:
        common = {"players": self.players.value, "seed": self.seed.value}
        if self._is_study:
            return {**common, "size": self.size.value}
        bots = self.bots.value or self.lineup.value
        rotate = "," in bots and self.rotate.value
        return {**common, "games": self.games.value, "bots": bots, "rotate": rotate}

    def _start(self) -> None:
        if self._open_design(self.design.value):
            raise ProjectLError(
                f"{self.design.value} has just been changed. Look, and start again."
            )
        self._cost()  # refuses what cannot be played
        design, kind = self._design, "study" if self._is_study else "simulate"
        changed = "-changed" * (design.rules != self._saved.rules)
        ending = "study" if self._is_study else f"{self.players.value}p"
        job = self._keeper.start(
            kind,
            self.name.value,
            f"{design.name}{changed}-{ending}",
            rules=design.rules.to_dict(),
            deck=design.deck.to_dict(),
            **self._options(),
        )
        self.name.value = ""
        visible(self.rules_panel, False)
        toast(f"Started {job.arguments['run']}. It goes on if you close this tab.", "success")
        self._on_start()
