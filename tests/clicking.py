"""The clicks by which a person makes a move: a `Target` on the board, or a button's data."""

from projectl.draw.scene import Target
from projectl.game.moves import Move, Placement
from projectl.model.shapes import placements, points_of, to_corner
from projectl.widgets.play.hand import Hand


def clicks_for(move, seat):
    """All but the choice of rewards, and the last click of a move that could take more pieces."""
    match move.kind:
        case "take":
            yield Target("card", move.cards[0])
        case "draw":
            yield Target("deck", move.colour)
        case "gain" | "exchange":
            yield from (Target("supply", shape, seat) for shape in move.shapes[:-1])
            yield Target("reserve", move.shapes[-1])
        case "ghost":
            yield Target("supply", move.shapes[0], seat)
            yield "begin", str(Move("ghost", shapes=move.shapes))
        case "master" | "ambassador" | "pass" | "done" | "insert":
            yield "start", move.kind
    for piece in move.placements:
        yield from _placing(piece)


def _placing(piece):
    way = to_corner(points_of(piece.mask))
    everywhere = [Placement(piece.card, piece.shape, mask) for mask in placements(piece.shape)]
    hand = Hand.holding(piece.shape, everywhere).held_as(way)
    targets = (Target("puzzle", piece.card, cell=cell) for cell in piece.cells)
    yield "pick", piece.shape
    yield "hold", str(way)
    yield next(target for target in targets if hand.landing(target).mask == piece.mask)
