"""All that a run says about one card."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import polars as pl

from projectl.analysis.explore.listing import card_examples
from projectl.analysis.reports.report import Report, Source, open_source, report
from projectl.analysis.reports.tables import runs_of
from projectl.analysis.topics.catalogue import Thresholds
from projectl.model.errors import ProjectLError, suggestion
from projectl.plots.card_measures import plot_card_timing
from projectl.text.words import count
from projectl.widgets.cards.markup import (
    ability_html,
    example_story,
    identity_html,
    measures_html,
    tilings_html,
    use_text,
)
from projectl.widgets.chart import Chart
from projectl.widgets.game_pane import GamePane
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack, columns, panel, visible
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.table import Table
from projectl.widgets.kit.text import muted

if TYPE_CHECKING:
    from projectl.runs import Run


class CardSheet(Stack):
    """`CardSheet(run, "W12")`: its measures, tilings, timing and example games.

    A game that is clicked opens underneath, or goes to `on_game(game, step)`.
    """

    def __init__(
        self,
        run: "Source | None" = None,
        card: str = "",
        *,
        on_game: Callable[[int, int], object] | None = None,
    ) -> None:
        use_styles(STATIC / "cards.css")
        self.pane = GamePane()
        self._on_game = on_game or (lambda game, step: self.pane.show(self._run, game, step))
        self.identity, self.measures, self._basis = widgets.HTML(), widgets.HTML(), muted()
        self.tilings, self.timing = ClickArea(on_click=self._open), Chart()
        self.examples = Table(
            columns={"game": "Game", "story": "What happened"},
            on_click=self._open,
            empty="It did not turn up in any recorded game.",
        )
        self.left = Stack(panel(self.identity, self.measures, self._basis))
        self.ability = ClickArea(on_click=self._open)
        self._ability_panel = panel(self.ability, title="Ability")
        self.right = Stack(
            self._ability_panel,
            panel(self.tilings, title="Commonest tilings"),
            columns(panel(self.timing), panel(self.examples, title="Example games"), least=480),
        )
        super().__init__(columns(self.left, self.right).add_class("pl-sheet"), self.pane)
        if run is not None:
            source = open_source(run)
            self.show(runs_of(source)[""], report(source), card, Thresholds())

    def show(self, run: "Run", measured: Report, card: str, thresholds: Thresholds) -> None:
        cards, about = measured.cards(thresholds), measured.about
        card = card.strip().upper().partition(".")[0]
        if card not in cards["card"]:
            hint = suggestion(card, cards["card"])
            raise ProjectLError(f"This run has no card {card[:40]!r}.{hint}")
        self._run, self.card = run, card
        row = cards.filter(card=card).row(0, named=True)
        findings = [finding for finding in measured.findings(thresholds) if card in finding.cards]
        self.identity.value = identity_html(row, findings)
        self.measures.value = measures_html(row, cards.filter(deck=row["deck"]))
        self._basis.text = f"{use_text(row)}, in {count(about.games, 'game')} by {about.played_by}."
        self._basis.text += " Effects on wins are in percentage points." * (
            row["effect"] is not None
        )
        self.ability.html = ability_html(row, measured.tables["abilities"].filter(card=card))
        visible(self._ability_panel, bool(row["text"]))
        self.tilings.html = tilings_html(row, measured.tables["tilings"].filter(card=card))
        timing = plot_card_timing(measured.tables["timing"], card, about.games, about.played_by)
        self.timing.show(timing.update_layout(height=270))
        examples = card_examples(run, card)
        stories = [example_story(example) for example in examples.iter_rows(named=True)]
        self.examples.show(examples.with_columns(story=pl.Series(stories, dtype=pl.String)))

    def _open(self, place: dict[str, Any]) -> None:
        self._on_game(int(place["game"]), int(place["step"]))
