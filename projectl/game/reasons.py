"""The kernel's refusals in words: which rule was broken, and what would work."""

from projectl.kernel import reserve
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.decks import colour_for_row
from projectl.kernel.geometry import (
    CELLS_OF,
    GHOST_LEVEL,
    PLACEMENT_NUMBERS,
    SHAPE_OF,
    SPLITS,
    TOP_LEVEL,
)
from projectl.kernel.phrases import phrasebook_of
from projectl.kernel.refusals import Refusal, limit_refusal
from projectl.kernel.state import HOUSE, NONE, UNKNOWN, Stage, State
from projectl.kernel.steps import Step, parts_of
from projectl.model.cards import COLOURS
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES, cell_names, placements
from projectl.text.words import count, listed

_FIXED = {
    Refusal.GAME_OVER: "the game is over.",
    Refusal.NO_ACTIONS_LEFT: "this turn's actions are used. Insert another, or pass.",
    Refusal.NO_CARD_THERE: "that card is not face up there.",
    Refusal.OTHER_SIDE: "in Line Clear you may take only from your marker's side.",
    Refusal.WHITE_MARKER_ONLY: "in Line Clear only the holder of the white marker may draw blind "
    "or recycle, and only the left rows can be recycled.",
    Refusal.NO_BLIND_TAKE: "these rules have no blind Take (blind_take is off).",
    Refusal.DECK_EMPTY: "that deck is empty.",
    Refusal.NOT_YOUR_PUZZLE: "that is not one of your unfinished puzzles.",
    Refusal.ONE_PIECE_PER_PUZZLE: "one action puts at most one piece on each puzzle.",
    Refusal.NOT_FROM_SPLIT: "a Ghost action may place only the pieces that it has just taken.",
    Refusal.NO_AMBASSADOR: "you have no Ambassador action. Completing an Ambassador card "
    "gives one, from your next turn on.",
    Refusal.NOTHING_PLACED: "it must place at least one piece.",
    Refusal.MUST_ACT: "these rules make you use every action while you can (may_pass is off).",
}


def shapes_in(offer: int) -> list[str]:
    return [shape for number, shape in enumerate(SHAPES) if offer >> number & 1]


def or_none(names: list[str]) -> str:
    return ", ".join(names) or "none"


def card_names(setup: Setup, numbers: list[int]) -> str:
    return or_none([setup.cards[card].id for card in numbers if card not in (NONE, UNKNOWN)])


def choice_words(table: State, setup: Setup) -> str:
    """Why the mover has a piece to choose."""
    if table.choosing == NONE:
        card = setup.cards[table.rewarding]
        return f"{card.id}'s reward, {card.reward}, is out of stock"
    source = "a house rule" if table.source == HOUSE else setup.cards[table.source].id
    return f"{source} says “{phrasebook_of(setup).phrases[table.choosing].part}”"


def reason(refusal: Refusal, table: State, setup: Setup, step: int) -> str:
    """The end of a sentence that starts "Cannot …: "."""
    if refusal in _FIXED:
        return _FIXED[refusal]
    rules, player = setup.rules, table.players[table.seat]
    kind, first, second = parts_of(step)
    match refusal:
        case Refusal.WRONG_STAGE if table.stage == Stage.REWARD:
            moves = listed((f"gain {shape}" for shape in shapes_in(table.offer)), "or")
            return f"{choice_words(table, setup)}. That comes first, and costs no action: {moves}."
        case Refusal.BARRED_SHAPE | Refusal.TOO_MANY_PIECES | Refusal.SHAPE_USED:
            return _broken_limit(refusal, table, setup, first, second)
        case Refusal.WRONG_STAGE if table.stage == Stage.TOUCHING:
            return "the last round is over. Only touch and done are left."
        case Refusal.WRONG_STAGE:
            return "finishing touches come only after the last round."
        case Refusal.SLOTS_FULL:
            puzzles = count(int(player.n_puzzles), "unfinished puzzle")
            return f"you already have {puzzles} (puzzle_slots)."
        case Refusal.BLACK_LIMIT:
            return (
                f"once the end is triggered you may take at most {rules.endgame_black_limit} "
                "black per turn (endgame_black_limit)."
            )
        case Refusal.NOT_ON_TOP:
            top = COLOURS[colour_for_row(table, compile_rules(setup), 0)]
            return f"the top card of the solo deck is {top}."
        case Refusal.NO_RECYCLE:
            return f"{'Solo has' if rules.solo else 'these rules have'} no Recycle."
        case Refusal.MASTER_USED:
            masters = count(rules.masters_per_turn, "Master action")
            return f"a turn allows {masters} (masters_per_turn)."
        case Refusal.NO_CREDITS if not rules.finesse:
            return "Insert belongs to Finesse, which is off."
        case Refusal.NO_CREDITS:
            return f"an Insert costs 2 active Credits and you have {player.credits}."
        case Refusal.SPLIT_OUT_OF_STOCK:
            return "every piece of the split must be in stock."
        case Refusal.NOT_IN_SUPPLY:
            return _missing_piece(table, kind, first, second)
        case Refusal.DOES_NOT_FIT:
            return _misfit(table, setup, first, second)
        case _:
            return _not_on_offer(table, setup, kind, first)


def _missing_piece(table: State, kind: int, first: int, second: int) -> str:
    if kind == Step.GHOST:
        shape = SPLITS[second][0]
    else:
        shape = first if kind in (Step.EXCHANGE, Step.LEVEL_UP) else int(SHAPE_OF[second])
    supply = table.players[table.seat].supply
    held = [name for name, pieces in zip(SHAPES, supply, strict=True) if pieces]
    if kind == Step.ADD:
        return (
            f"no {SHAPES[shape]} is left in your supply. Every piece must be there "
            "when the action starts."
        )
    return f"you have no {SHAPES[shape]} in your supply. It holds: {or_none(held)}."


def _fitting(table: State, setup: Setup, slot: int) -> str:
    player, compiled_rules = table.players[table.seat], compile_rules(setup)
    puzzle = player.puzzles[slot]

    def fits(cells: int) -> bool:
        return not cells & ~int(puzzle.open) and (
            not compiled_rules.cards[puzzle.card].limited
            or limit_refusal(compiled_rules, puzzle, PLACEMENT_NUMBERS[cells]) == Refusal.LEGAL
        )

    held = (shape for shape, pieces in zip(SHAPES, player.supply, strict=True) if pieces)
    fitting = [shape for shape in held if any(map(fits, placements(shape)))]
    return f"Pieces in your supply that fit: {or_none(fitting)}."


def _broken_limit(refusal: Refusal, table: State, setup: Setup, slot: int, placement: int) -> str:
    card = setup.cards[table.players[table.seat].puzzles[slot].card]
    shape, sentence = SHAPES[SHAPE_OF[placement]], card.sentence
    if refusal == Refusal.BARRED_SHAPE:
        cells = int(CELLS_OF[placement])
        says = f"“{next(one for one in sentence.limits if one.barred_cells(shape) & cells)}”"
    elif refusal == Refusal.SHAPE_USED:
        says = f"“all different”, and it already has a {shape}"
    else:
        says = f"“at most {count(sentence.most_pieces, 'piece')}”, and it has that many"
    return f"{card.id} says {says}. {_fitting(table, setup, slot)}"


def _misfit(table: State, setup: Setup, slot: int, placement: int) -> str:
    area = int(table.players[table.seat].puzzles[slot].open)
    return (
        "a piece must lie on open cells, and these are not open: "
        f"{' '.join(cell_names(int(CELLS_OF[placement]) & ~area))}. "
        f"Open cells: {' '.join(cell_names(area)) or 'none'}. "
        f"{_fitting(table, setup, slot)}"
    )


def _not_on_offer(table: State, setup: Setup, kind: int, first: int) -> str:
    compiled_rules = compile_rules(setup)
    if kind == Step.GAIN:
        shapes = shapes_in(reserve.gain_offer(table, compiled_rules))
        if not shapes:
            return "the reserve has no piece that Gain can give."
        return f"Gain gives a piece of the lowest level in stock. On offer: {or_none(shapes)}."
    if kind == Step.REWARD:
        offer = or_none(shapes_in(table.offer))
        if table.choosing != NONE:
            return f"{choice_words(table, setup)}. On offer: {offer}."
        missing = setup.cards[table.rewarding].reward
        return f"that cannot replace the missing {missing}. On offer: {offer}."
    ceiling = GHOST_LEVEL if kind == Step.LEVEL_UP else TOP_LEVEL
    shapes = shapes_in(reserve.exchange_offer(table, compiled_rules, first, ceiling))
    return f"with these rules and this reserve, a {SHAPES[first]} can become: {or_none(shapes)}."
