"""Choosing the rules and the players of a new game."""

from collections.abc import Callable, Sequence
from functools import cached_property

import ipywidgets as widgets

from projectl.bots.spec import STYLES
from projectl.formats.game_files.values import is_seat_name
from projectl.game.game import Game
from projectl.kernel.credits import FACE_DOWN_TILES
from projectl.kernel.state import FINESSE_ROUNDS
from projectl.model.cards import Tile
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import MAX_PLAYERS, PRESETS, VARIANTS, Rules
from projectl.model.setup import Setup, set_up, usual_players
from projectl.text.words import seat_name
from projectl.widgets.kit.feedback import guarded
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import (
    Stack,
    button,
    dispose,
    field,
    offer,
    on_change,
    text_box,
    toolbar,
    visible,
)
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.text import Notice, muted
from projectl.widgets.play.controls import chip, group
from projectl.widgets.rules_editor import RulesEditor
from projectl.workspace.sitting import PERSON, Sitting

USUAL_OPPONENT = "casual"
PLAYERS = {
    "A person": PERSON,
    "Beginner bot": "casual:beginner",
    "Casual bot": USUAL_OPPONENT,
    "Keen bot": "casual:keen",
    "Expert bot (quick)": "quick",
    "Strongest bot (search)": "search",
    **{f"Bot with a style: {style}": style for style in STYLES},
}
MODES = {"play": "Play", "record": "Record a real playtest"}
ABOUT = {
    "play": "Play against bots, or take turns with other people at this screen.",
    "record": "Enter cards as they turn up and moves as they happen at your table.",
}


class NewGameForm(Stack):
    """`on_start` gets the game to play; `on_set_up`, one whose position is still to be set."""

    def __init__(
        self,
        on_start: Callable[[Sitting], object],
        on_set_up: Callable[[Sitting], object],
        open_design: Callable[[str], Design] = Design.preset,
    ) -> None:
        use_styles(STATIC / "play.css")
        self._open_design = open_design
        self._design = Design()
        self._from: Game | None = None
        self.seats: list[tuple[widgets.Text, widgets.Dropdown]] = []
        self.tiles: list[widgets.Dropdown] = []
        modes = [(label, mode) for mode, label in MODES.items()]
        self.mode = on_change(widgets.ToggleButtons(options=modes), lambda _: self._arrange())
        self.design = on_change(widgets.Dropdown(options=list(PRESETS)), self._choose_design)
        counts = range(1, MAX_PLAYERS + 1)
        self.count = on_change(widgets.Dropdown(options=counts, value=2), lambda _: self._arrange())
        self._about, self._changes, self.notice = muted(), muted(), Notice()
        self._seat_rows, self._tile_row, self._rules_box = Stack(), toolbar(), Stack()
        self._choices = toolbar(
            field("Rules and deck", self.design),
            field("Players", self.count),
            button("All rules…", self._toggle_rules),
        )
        self.variants = ClickArea(on_click=lambda data: self.toggle_variant(data["value"]))

        def submit(callback: Callable[[Sitting], object]) -> Callable[[], None]:
            return guarded(lambda: callback(self.sitting()), self.notice.error)

        self.start_button = button("Start", submit(on_start), kind="primary")
        self.set_up_button = button("Set up a position…", submit(on_set_up))
        super().__init__(
            *(self.mode, self._about, self._choices, self.variants, self._changes),
            *(self._seat_rows, self._tile_row, self.notice),
            toolbar(self.start_button, self.set_up_button),
            visible(self._rules_box, False),
            classes="pl-panel pl-new-game",
        )
        self._arrange()

    def offer_designs(self, names: Sequence[str]) -> None:
        offer(self.design, names)

    def use(self, design: Design) -> None:
        self._design = design
        if self._rules_box.children:
            self.rules_editor.show(design.rules)
        self._set_rules(design.rules)

    def toggle_variant(self, name: str) -> None:
        rules = self._design.rules
        on, off = ("normal", None) if name == "solo" else (True, False)
        changed = rules.replace(**{name: off if getattr(rules, name) else on})
        self.use(self._design.replace(rules=changed))

    def play_on_from(self, game: Game | None) -> None:
        """Ask only who plays on from this position. None goes back to a new game."""
        if game or self._from:
            self._from, self.mode.value = game, "play"
            self.count.value = game.players if game else usual_players(self._design.rules)
            self._arrange()
            for seat, (name, player) in enumerate(self.seats):
                known = game.names[seat] if game and seat < game.players else ""
                # "1st seat (quick)" or "keen 2" would name a bot that no longer sits there.
                a_bots = known.removesuffix(f" {seat + 1}") in map(_bot_name, PLAYERS.values())
                name.value = "" if a_bots or is_seat_name(known.partition(" (")[0], seat) else known
                player.value = PERSON if seat == (game.seat if game else 0) else USUAL_OPPONENT

    def sitting(self) -> Sitting:
        recording, rows = self.mode.value == "record", self.seats[: self.count.value]
        seats = tuple(PERSON if recording else player.value for _, player in rows)
        names = _names([name.value for name, _ in rows], seats)
        rules, deck = self._design.rules, self._design.deck
        if self._from:
            game = self._from.dealt()
            game.names, game.notes = Game(names, game.rules, game.deck).names, None
        elif recording:
            game = Game(names, rules, deck, white=[], black=[], tiles=self._tiles_chosen())
        else:
            game = Game(names, rules, deck)
        return Sitting(game, seats, recording)

    @cached_property
    def rules_editor(self) -> widgets.Widget:
        return RulesEditor(self._design.rules, self._set_rules)

    def _toggle_rules(self) -> None:
        self._rules_box.children = (self.rules_editor,)
        visible(self._rules_box, self._rules_box.layout.display == "none")

    def _choose_design(self, name: str) -> None:
        self.use(self._open_design(name))

    def _set_rules(self, rules: Rules) -> None:
        self._design = self._design.replace(rules=rules)
        if self._problem() and not self._from:
            self.count.value = usual_players(rules)
        self._arrange()

    def _setup(self) -> Setup:
        return set_up(self.count.value, self._design.rules, self._design.deck)

    def _problem(self) -> str:
        try:
            self._setup()
        except ProjectLError as error:
            return str(error)
        return ""

    def _arrange(self) -> None:
        recording, game = self.mode.value == "record", self._from
        while len(self.seats) < self.count.value:
            self._add_seat()
        for seat, row in enumerate(self._seat_rows.children):
            visible(row, seat < self.count.value)
            visible(self.seats[seat][1], not recording)
        for part in (self.mode, self._choices, self.variants):
            visible(part, not game)
        visible(self.set_up_button, not game and not recording)
        where = game and f"Play on from move {len(game.history)}, in round {game.round}."
        self._about.text = where or ABOUT[self.mode.value]
        rules, problem = (game or self._design).rules, "" if game else self._problem()
        setup = None if problem else game.setup if game else self._setup()
        preset, settings = rules.as_settings()
        if setup and setup.unofficial:
            settings = [*settings, "with unofficial cards or tiles"]
        self._changes.text = f"Rules: {', '.join([preset, *settings])}"
        visible(self._changes, bool(settings))
        self.variants.html = _variants_html(rules)
        self.notice.error(problem)
        self._ask_for_tiles(setup.tiles if setup and recording and rules.finesse else ())

    def _add_seat(self) -> None:
        seat = len(self.seats)
        name = text_box(placeholder="Name")
        player = widgets.Dropdown(options=PLAYERS, value=USUAL_OPPONENT if seat else PERSON)
        self.seats.append((name, player))
        label = seat_name(seat) + ", who starts" * (seat == 0)
        row = toolbar(field(label, name), field("Played by", player).add_class("pl-player"))
        self._seat_rows.children += (row,)

    def _ask_for_tiles(self, tiles: Sequence[Tile]) -> None:
        options = tuple((f"{tile.id}: {tile.text}", tile.id) for tile in tiles)
        if options != (self.tiles[0].options if self.tiles else ()):
            dispose(*self.tiles)
            self.tiles = [
                field(f"Tile of round {number + 1}", widgets.Dropdown(options=options, value=None))
                for number in range(FACE_DOWN_TILES, FINESSE_ROUNDS if tiles else 0)
            ]
            self._tile_row.children = self.tiles
        visible(self._tile_row, bool(tiles))

    def _tiles_chosen(self) -> list[str | None]:
        chosen = [menu.value for menu in self.tiles]
        if None in chosen:
            raise ProjectLError("Choose the face-up Finesse tile of each round.")
        return [None] * FACE_DOWN_TILES + chosen if chosen else []


def _variants_html(rules: Rules) -> str:
    labels = {name: name.replace("_", " ").title() for name in VARIANTS}
    chips = (
        chip(label, label, "toggle", name, pressed=bool(getattr(rules, name)))
        for name, label in labels.items()
    )
    return group("Variants and expansions", chips)


def _bot_name(player: str) -> str:
    return player.rpartition(":")[2]


def _names(typed: Sequence[str], seats: Sequence[str]) -> list[str]:
    """A bot without a name goes by its own, with its seat if there are several."""
    names = []
    for seat, (name, player) in enumerate(zip(typed, seats, strict=True)):
        own = _bot_name(player) + f" {seat + 1}" * (seats.count(player) > 1)
        names.append(name.strip() or (seat_name(seat) if player == PERSON else own))
    return names
