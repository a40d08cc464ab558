"""The kernel's refusals in words: which rule was broken, and what would work."""

from projectl.kernel import reserve
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.decks import colour_for_row
from projectl.kernel.geometry import CELLS_OF, GHOST_LEVEL, SHAPE_OF, SPLITS, TOP_LEVEL
from projectl.kernel.refusals import Refusal
from projectl.kernel.state import NONE, UNKNOWN, Stage, State
from projectl.kernel.steps import Step, parts_of
from projectl.model.cards import COLOURS
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES, cell_names, placements
from projectl.text.words import count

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


def reason(refusal: Refusal, table: State, setup: Setup, step: int) -> str:
    """The end of a sentence that starts "Cannot …: "."""
    if refusal in _FIXED:
        return _FIXED[refusal]
    rules, player = setup.rules, table.players[table.seat]
    kind, first, second = parts_of(step)
    match refusal:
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
            return _misfit(table, first, second)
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


def _misfit(table: State, slot: int, placement: int) -> str:
    player = table.players[table.seat]
    area = int(player.puzzles[slot].open)
    fitting = [
        shape
        for shape, pieces in zip(SHAPES, player.supply, strict=True)
        if pieces and any(not cells & ~area for cells in placements(shape))
    ]
    return (
        "a piece must lie on open cells, and these are not open: "
        f"{' '.join(cell_names(int(CELLS_OF[placement]) & ~area))}. "
        f"Open cells: {' '.join(cell_names(area)) or 'none'}. "
        f"Pieces in your supply that fit: {or_none(fitting)}."
    )


def _not_on_offer(table: State, setup: Setup, kind: int, first: int) -> str:
    compiled_rules = compile_rules(setup)
    if kind == Step.GAIN:
        offer = shapes_in(reserve.gain_offer(table, compiled_rules))
        if not offer:
            return "the reserve has no piece that Gain can give."
        return f"Gain gives a piece of the lowest level in stock. On offer: {or_none(offer)}."
    if kind == Step.REWARD:
        reward = compiled_rules.cards[table.rewarding].reward
        offer = shapes_in(reserve.substitute_offer(table, compiled_rules, int(reward)))
        return f"that cannot replace the missing {SHAPES[reward]}. On offer: {or_none(offer)}."
    ceiling = GHOST_LEVEL if kind == Step.LEVEL_UP else TOP_LEVEL
    offer = shapes_in(reserve.exchange_offer(table, compiled_rules, first, ceiling))
    return f"with these rules and this reserve, a {SHAPES[first]} can become: {or_none(offer)}."
