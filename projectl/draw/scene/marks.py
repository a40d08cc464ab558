"""What is drawn over a position: the last move, moves not played, and things picked out."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace

from projectl.draw.scene.canvas import Target
from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.moves import Move, Placement
from projectl.game.snapshot import Puzzle
from projectl.game.tree import Node
from projectl.model.shapes import mask_of_cells


@dataclass(frozen=True)
class LastMove:
    seat: int
    targets: frozenset[Target]
    placements: tuple[Placement, ...]
    completed: tuple[Puzzle, ...]  # full, as they lay just before they went to the pile


@dataclass(frozen=True)
class Marks:
    last: LastMove | None = None
    ghosts: Sequence[Move] = ()
    ghost_seat: int | None = None  # the mover, unless given
    cards: Set[str] = frozenset()  # highlighted
    cells: Mapping[str, int] = field(default_factory=dict)  # highlighted, as a mask for each card
    selectable: Set[Target] = frozenset()
    selected: Set[Target] = frozenset()


def last_move(game: Game) -> LastMove | None:
    """How to show the move that led to this position."""
    if not game.history:
        return None
    played = game.history[-1]
    return LastMove(
        played.seat, frozenset(_changed_by(played)), played.move.placements, _completed(game)
    )


def marks_at(node: Node, game: Game) -> Marks:
    """The last move, a person's highlights and the review's better line. `game` stands there."""
    cells: dict[str, int] = {}
    for card, cell in node.cells:
        cells[card] = cells.get(card, 0) | mask_of_cells([cell])
    marks = Marks(last=last_move(game), cards=frozenset(node.cards), cells=cells)
    if node.played and node.review and node.review.label:
        return replace(marks, ghosts=node.review.better, ghost_seat=node.played.seat)
    return marks


def targets_of(move: Move, seat: int) -> Iterator[Target]:
    """What a player reaches for to make a move, apart from the cells of its placements."""
    yield from (Target("card", card) for card in move.cards)
    if move.colour:
        yield Target("deck", move.colour)
    given = move.kind in ("exchange", "ghost")
    yield from (Target("supply", shape, seat) for shape in move.shapes[:given])
    yield from (Target("reserve", shape) for shape in move.shapes[given:])


def _changed_by(played: Played) -> Iterator[Target]:
    for target in targets_of(played.move, played.seat):
        if target.kind == "reserve":
            yield Target("supply", target.name, played.seat)
        yield Target("reserve", target.name) if target.kind == "supply" else target
    for event in played.events:
        if event.kind in ("taken", "placed", "completed") and event.card:
            yield Target("puzzle", event.card)
        elif event.kind == "revealed" and event.card:
            yield Target("card", event.card)
        elif event.kind == "opponent_took" and event.card:
            yield Target("pile", event.card)
        elif event.kind in ("rewarded", "fired") and event.shape:
            yield Target("supply", event.shape, event.seat)


def _completed(game: Game) -> tuple[Puzzle, ...]:
    played = game.history[-1]
    cards = {event.card for event in played.events if event.kind == "completed"}
    if not cards:
        return ()
    before = game.at(len(game.history) - 1).snapshot()
    return tuple(
        replace(puzzle, open=0, pieces=(*puzzle.pieces, *on_card(played.move.placements, card.id)))
        for puzzle in before.seats[played.seat].puzzles
        if (card := puzzle.card) and card.id in cards
    )


def on_card(placements: Sequence[Placement], card: str) -> list[Placement]:
    return [placement for placement in placements if placement.card == card]
