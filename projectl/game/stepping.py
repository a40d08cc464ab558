"""Finding one's way along a line of moves. A line starts at the root, so an index is a step."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from projectl.game.annotated import AnnotatedGame
from projectl.game.history import Played
from projectl.game.moves import Move
from projectl.game.tree import Node

Unit = Literal["action", "turn", "round"]
# A move, and how many earlier siblings make the same one. A variation that goes on from the end
# of the main line starts by repeating its last move.
Branch = tuple[Move, int]
_SCORING = ("touch", "done")


def round_title(played: Played) -> str:
    return "Finishing touches" if played.move.kind in _SCORING else f"Round {played.round}"


def stops(line: Sequence[Node], unit: Unit) -> list[int]:
    """The start, and each step at which an action, a turn or a round has just ended."""
    moves = [node.played for node in line if node.played]
    parts = [
        {"action": index, "turn": (played.turn, round_title(played)), "round": round_title(played)}
        for index, played in enumerate(moves)
    ]
    ends = [step for step, (a, b) in enumerate(pairwise(parts), start=1) if a[unit] != b[unit]]
    return sorted({0, *ends, len(moves)})


def step_from(line: Sequence[Node], step: int, unit: Unit, forward: bool) -> int:
    """The next stop in one direction, or `step` itself at the end of the line."""
    if forward:
        return min((stop for stop in stops(line, unit) if stop > step), default=step)
    return max((stop for stop in stops(line, unit) if stop < step), default=step)


def branches(node: Node) -> dict[Branch, Node]:
    moves = [child.move for child in node.children if child.move]
    return {(move, moves[:n].count(move)): node.children[n] for n, move in enumerate(moves)}


def route_to(node: Node) -> list[Branch]:
    """Unlike its address, this still names a node after variations have changed places."""
    path = node.line()[: node.step + 1]
    return [
        next(branch for branch, child in branches(before).items() if child is after)
        for before, after in pairwise(path)
    ]


def follow(game: AnnotatedGame, route: Sequence[Branch], *, restore: bool = False) -> Node:
    """The node at the end of a route. Missing moves end it early, unless they are restored."""
    node = game.root
    for move, repeat in route:
        if child := branches(node).get((move, repeat)):
            node = child
        elif restore:
            node = repeat_of(game.add(node, move)) if repeat else game.add(node, move)
        else:
            break
    return node


def repeat_of(node: Node) -> Node:
    """A variation that starts with the same move as this node, made if there is none."""
    assert node.parent and node.move
    if (node.move, 1) not in branches(node.parent):
        node.parent.children.append(node.parent._after(node.move, node._reshuffle))
    return branches(node.parent)[node.move, 1]


def scores_along(game: AnnotatedGame, line: Sequence[Node]) -> list[tuple[float, ...]]:
    """Each seat's score at each step, followed by the solo opponent's."""
    scores: list[tuple[float, ...]] = []
    for node in line:
        if node.played and not _changes_a_score(node.played):
            scores.append(scores[-1])
        else:
            now = game.game(node).snapshot()
            opponent = [now.opponent.score] if now.opponent else []
            scores.append((*(seat.score or 0 for seat in now.seats), *opponent))
    return scores


def wins_along(line: Sequence[Node], seats: int) -> list[tuple[float | None, ...]]:
    """Each seat's win chance at each step, or None where the review does not give it."""
    return [(*(node.review.wins if node.review else ()), *[None] * seats)[:seats] for node in line]


def _changes_a_score(played: Played) -> bool:
    kinds = {event.kind for event in played.events}
    return played.move.kind in _SCORING or bool(kinds & {"completed", "opponent_took", "fired"})


def first_difference(one: Sequence[Node], other: Sequence[Node]) -> int | None:
    """The first step that two lines reach by different moves, or that only one of them has."""
    for step, (ours, theirs) in enumerate(zip(one, other, strict=False)):
        if ours.move != theirs.move:
            return step
    return None if len(one) == len(other) else min(len(one), len(other))
