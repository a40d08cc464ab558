"""How each term is written, and what it means in plain words."""

from typing import NamedTuple

from projectl.model.abilities.terms import Count, Effect, Moment
from projectl.model.shapes import LEVELS, SHAPES


class Quantity(NamedTuple):
    """Something to count. `meaning` has `{}` where the plural's s goes."""

    text: str
    count: Count  # type: ignore[assignment]
    meaning: str
    shapes: tuple[str, ...] = ()


def _by_text(*quantities: Quantity) -> dict[str, Quantity]:
    return {quantity.text: quantity for quantity in quantities}


LEVEL_SHAPES = {
    f"level {level}": tuple(shape for shape in SHAPES if LEVELS[shape] == level)
    for level in range(1, 6)
}

MOMENTS = {
    Moment.TAKE: "on take",
    Moment.COMPLETE: "on complete",
    Moment.TURN: "each turn",
    Moment.SCORING: "at scoring",
}
# These take a signed number, as in `+1 action`.
AMOUNTS = {
    Effect.POINTS: "point",
    Effect.ACTIONS: "action",
    Effect.MASTERS: "master",
    Effect.SLOTS: "slot",
}
COUNTS = _by_text(
    Quantity("card", Count.CARDS, "card{} in your pile"),
    Quantity("white card", Count.WHITE_CARDS, "white card{} in your pile"),
    Quantity("black card", Count.BLACK_CARDS, "black card{} in your pile"),
    Quantity("unfinished card", Count.UNFINISHED, "unfinished card{}"),
    Quantity("piece", Count.PIECES, "piece{} owned", SHAPES),
    Quantity("different shape", Count.DIFFERENT, "different shape{} owned", SHAPES),
    Quantity("piece used", Count.PIECES_USED, "piece{} used on that card"),
    Quantity("points", Count.POINTS, "point{} so far"),
    Quantity("points behind", Count.BEHIND, "point{} less than the best rival"),
    Quantity("round", Count.ROUND, "round{} begun"),
    *(
        Quantity(f"{level} piece", Count.PIECES, f"{level} piece{{}} owned", shapes)
        for level, shapes in LEVEL_SHAPES.items()
    ),
    *(Quantity(shape, Count.PIECES, f"piece{{}} of shape {shape}", (shape,)) for shape in SHAPES),
)
FACTS = _by_text(
    Quantity("first seat", Count.FIRST_SEAT, "you have the 1st seat"),
    Quantity("later seat", Count.LATER_SEAT, "you do not have the 1st seat"),
    Quantity("last seat", Count.LAST_SEAT, "you have the last seat"),
    Quantity("white", Count.WHITE, "that card is white"),
    Quantity("black", Count.BLACK, "that card is black"),
)
SIGNS = {">=": "at least", "<=": "at most", "=": "exactly"}

# To start from, and to suggest for text that is nothing like a sentence.
CARD_EXAMPLES = {
    "on complete: +1 action": "An extra action when completed",
    "on complete: gain 3L or 4T": "A choice of rewards",
    "at scoring: +1 point per white card": "A bonus at the end of the game",
    "each turn if round >= 5: +1 point": "Income every turn, late in the game",
    "on take: gain 1": "A free piece when taken",
    "on take: -1 action": "Costs an action more to take",
    "on complete: +1 master": "A second Master",
    "on complete: +1 slot": "Room for another puzzle",
    "no level 1; on complete: +1 point per piece used": "No small pieces, but points for many",
    "at most 3 pieces": "Few pieces only",
    "all different": "No two pieces of the same shape",
    "c3 needs 4T": "A cell that one shape must cover",
}
HOUSE_EXAMPLES = {
    "each turn if round = 1 and first seat: -1 action": "A shorter first turn",
    "each turn if points behind >= 5: +1 action": "Catch-up for whoever trails",
    "each turn if points >= 15: end the game": "A race to 15 points",
    "on complete if black and piece used <= 3: +1 point": "A bonus for neat work",
    "each turn if round = 1 and later seat: gain 1 or 2": "An extra piece for later seats",
    "at scoring: -1 point per unfinished card": "A penalty for unfinished puzzles",
}
