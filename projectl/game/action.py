"""One action tried on a copy of the table: from a `Move` to kernel steps, and back."""

from collections import Counter
from dataclasses import replace

from projectl.game.moves import KINDS, IllegalMove, Move, Placement
from projectl.game.reasons import card_names, choice_words, or_none, reason, shapes_in
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.geometry import CELLS_OF, PLACEMENT_NUMBERS, SHAPE_OF, SPLITS
from projectl.kernel.legal import refusal
from projectl.kernel.play import apply, between_actions
from projectl.kernel.refusals import Refusal
from projectl.kernel.state import MAX_ROW, NONE, UNKNOWN, Stage, State, copy_of
from projectl.kernel.steps import Step, parts_of, step_of
from projectl.model.cards import COLOURS
from projectl.model.errors import DeckError
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES
from projectl.text.words import count

UNDER_WAY = (Stage.PLACING, Stage.RETURNING, Stage.LEVEL_UP)


def placement_of(table: State, setup: Setup, slot: int, number: int) -> Placement:
    card = table["players"]["puzzles"]["card"][table["seat"], slot]
    return Placement(setup.cards[card].id, SHAPES[SHAPE_OF[number]], int(CELLS_OF[number]))


def move_with(move: Move | None, table: State, setup: Setup, step: int) -> Move:
    """The move so far, once `step` is added to it. The table is the one before that step."""
    kind, first, second = parts_of(step)
    if move is None and kind == Step.REWARD:
        return Move("gain", shapes=(SHAPES[first],))
    if move is None:
        move = Move(KINDS[kind])
    match kind:
        case Step.TAKE | Step.RETURN:
            return replace(move, cards=(*move.cards, setup.cards[table.rows[first]].id))
        case Step.DRAW:
            return replace(move, colour=COLOURS[first])
        case Step.GAIN:
            return replace(move, shapes=(SHAPES[first],))
        case Step.EXCHANGE:
            return replace(move, shapes=(SHAPES[first], SHAPES[second]))
        case Step.GHOST:
            given, taken = SPLITS[second]
            return replace(move, shapes=tuple(SHAPES[shape] for shape in (given, *taken)))
        case Step.PLACE | Step.TOUCH | Step.ADD:
            return move.plus(placement_of(table, setup, first, second))
        case Step.REWARD if move.kind == "take":
            return replace(move, choices=(*move.choices, SHAPES[first]))
        case Step.REWARD | Step.LEVEL_UP:
            pieces = list(move.placements)
            index = table.n_resolved - 1
            if kind == Step.REWARD:
                pieces[index] = pieces[index].choosing(*pieces[index].choices, SHAPES[first])
            else:
                arrows = (*pieces[index].level_ups, (SHAPES[first], SHAPES[second]))
                pieces[index] = replace(pieces[index], level_ups=arrows)
            return replace(move, placements=tuple(pieces))
    return move


class Action:
    """The steps of one action, checked and applied one by one to a copy of the table."""

    def __init__(self, table: State, setup: Setup, asked: Move | None = None) -> None:
        self.table = copy_of(table)
        self.setup = setup
        self.compiled_rules = compile_rules(setup)
        self.steps: list[int] = []
        self._asked = asked
        self._move: Move | None = None

    @property
    def move(self) -> Move:
        assert self._move is not None
        return self._move

    @property
    def stage(self) -> int:
        return int(self.table["stage"])  # many times quicker, in Python, than a dot and NumPy's ==

    @property
    def complete(self) -> bool:
        if self.stage == Stage.REWARD:
            return bool(self.steps) and between_actions(self.table)
        return bool(self.steps) and self.stage not in UNDER_WAY

    def push(self, step: int) -> None:
        refused = refusal(self.table, self.compiled_rules, step)
        if refused != Refusal.LEGAL:
            raise self._error(reason(refused, self.table, self.setup, step))
        self._move = move_with(self._move, self.table, self.setup, step)
        apply(self.table, self.compiled_rules, step)
        self.steps.append(step)

    def perform(self) -> "Action":
        """Play the whole of the move that was asked for."""
        self.lay_pieces()
        self.make_choices()
        if not self.complete:
            offer, part = shapes_in(self.table.offer), self._chooser(self.move)
            raise self._error(
                f"{choice_words(self.table, self.setup)}. Choose one of {or_none(offer)} by ending "
                f"{'its placement' if self.move.placements else 'the move'} like this: "
                f"> {' '.join([*part.choices, offer[0]])}"
            )
        return self

    def lay_pieces(self) -> None:
        """Play the move up to the point at which more pieces could be added."""
        move = self._asked
        assert move is not None
        kind = KINDS.index(move.kind)
        if self.stage == Stage.REWARD and kind == Step.GAIN:
            self._push(Step.REWARD, SHAPES.index(move.shapes[0]))
            return
        scoring = self.stage != Stage.REWARD and kind in (Step.TOUCH, Step.DONE)
        if self.stage != Stage.ACTING and not scoring:
            self._push(Step.PASS)  # refused for the stage, before any card is looked for
        match kind:
            case Step.TAKE:
                self._push(kind, self._position(move.cards[0]))
            case Step.DRAW:
                self._push(kind, COLOURS.index(move.colour))
            case Step.GAIN | Step.EXCHANGE:
                self._push(kind, *map(SHAPES.index, move.shapes))
            case Step.RECYCLE:
                self._recycle(move.cards)
            case Step.PLACE | Step.TOUCH:
                self._place(kind, move.placements[0])
            case _:
                self._push(kind, 0, self._split(move.shapes) if kind == Step.GHOST else 0)
                for placement in move.placements:
                    self._place(Step.ADD, placement)

    def make_choices(self, pause_at_arrows_of: str | None = None) -> None:
        """Resolve rewards as the move says. Stops early at a choice that it does not name."""
        asked = self._asked
        assert asked is not None
        if self.stage == Stage.PLACING:
            self._push(Step.FINISH)
        named: Counter[Move | Placement] = Counter()  # how many of each one's choices are used up
        while not self.complete:
            wish, made = self._chooser(asked), self._chooser(self.move)
            if self.stage == Stage.REWARD:
                offer, wanted = shapes_in(self.table.offer), wish.choices[named[wish] :][:1]
                if len(offer) > 1 and not wanted:
                    return
                shape = wanted[0] if len(offer) > 1 else offer[0]  # the only one may be left out
                named[wish] += wanted == (shape,)
                self._push(Step.REWARD, SHAPES.index(shape))
                continue
            assert isinstance(wish, Placement) and isinstance(made, Placement)
            if len(made.level_ups) < len(wish.level_ups):
                self._push(Step.LEVEL_UP, *map(SHAPES.index, wish.level_ups[len(made.level_ups)]))
            elif wish.card == pause_at_arrows_of:
                return
            else:
                self._push(Step.FINISH)
        if asked.choices[named[asked] :]:
            raise self._unasked_for(asked.cards[0], self.move.choices)
        for wish, made in zip(asked.placements, self.move.placements, strict=True):
            if wish.choices[named[wish] :]:
                raise self._unasked_for(wish.card, made.choices)
            if wish.level_ups != made.level_ups:
                arrows = count(len(made.level_ups), "Level Up arrow")
                raise self._error(f"{wish.card} gives {arrows} here.")

    def _chooser(self, move: Move) -> Move | Placement:
        """The part of a move that the choice at hand is written on."""
        return move.placements[self.table["n_resolved"] - 1] if move.placements else move

    def _unasked_for(self, card: str, made: tuple[str, ...]) -> IllegalMove:
        if made:
            return self._error(f"here {card} gives only: {', '.join(made)}.")
        return self._error(
            f"{card} gives no substitute here. A piece is chosen only when a completed puzzle's "
            "reward is out of stock, or when an ability offers a choice."
        )

    def _push(self, kind: int, first: int = 0, second: int = 0) -> None:
        self.push(step_of(int(kind), int(first), int(second)))

    def _error(self, why: str) -> IllegalMove:
        return IllegalMove(f"Cannot {self._asked or self._move or 'make that move'}: {why}")

    def _number(self, card_id: str) -> int:
        try:
            return self.setup.number_of(card_id)
        except DeckError as error:
            raise self._error(f"t{str(error)[1:]}") from None

    def _position(self, card_id: str) -> int:
        rows, card = self.table.rows.tolist(), self._number(card_id)
        if card not in rows:
            unnamed = " A card there has not been named yet." if UNKNOWN in rows else ""
            face_up = card_names(self.setup, rows)
            raise self._error(f"{card_id} is not in a row. Face up: {face_up}.{unnamed}")
        return rows.index(card)

    def _place(self, kind: int, placement: Placement) -> None:
        cards = self.table["players"]["puzzles"][self.table["seat"]]["card"].tolist()
        card, number = self._number(placement.card), PLACEMENT_NUMBERS.get(placement.mask)
        if card not in cards:
            raise self._error(
                f"{placement.card} is not one of your unfinished puzzles. "
                f"You have: {card_names(self.setup, cards)}."
            )
        if number is None or SHAPES[SHAPE_OF[number]] != placement.shape:
            raise self._error(f"those cells do not form a {placement.shape}.")
        self._push(kind, cards.index(card), number)

    def _recycle(self, card_ids: tuple[str, ...]) -> None:
        positions = [self._position(card_id) for card_id in card_ids]
        row = positions[0] // MAX_ROW
        self._push(Step.RECYCLE, row)
        in_row = {
            position: card
            for position, card in enumerate(self.table.rows.tolist())
            if position // MAX_ROW == row and card != NONE
        }
        if sorted(positions) != list(in_row):
            cards = card_names(self.setup, list(in_row.values()))
            raise self._error(f"a Recycle lists every card of one row once. That row: {cards}.")
        for position in positions:
            self._push(Step.RETURN, position)

    def _split(self, shapes: tuple[str, ...]) -> int:
        given, *taken = map(SHAPES.index, shapes)
        split = (given, tuple(sorted(taken)))
        if split not in SPLITS:
            raise self._error(
                "a Ghost action trades a level-5 piece for pieces of levels 1 to 4 "
                "that tile its shape exactly."
            )
        return SPLITS.index(split)
