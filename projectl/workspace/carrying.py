"""Carrying what was written on a game over to a corrected or longer version of it."""

from contextlib import suppress
from difflib import SequenceMatcher

from projectl.game.annotated import AnnotatedGame
from projectl.game.moves import IllegalMove
from projectl.game.tree import Node


def carry_notes(earlier: AnnotatedGame, game: AnnotatedGame) -> dict[Node, Node]:
    """Copy the heading, notes and variations, and return where each earlier node has gone.

    A note on a move that is no longer there goes to the move before it. A variation that can no
    longer be played is left out. The review is kept only if no move or card has changed.
    """
    game.title, game.tags = earlier.title or game.title, (*earlier.tags, *game.tags)
    game.headers.update({**earlier.headers, **game.headers})
    places = _aligned(earlier.main_line(), game.main_line())
    unchanged = all(old.played == new.played for old, new in places.items())
    for old in earlier.nodes():
        if old not in places and old.move and old.parent in places:
            with suppress(IllegalMove):
                parent = places[old.parent]
                if parent.children or parent.depth:  # or it would join the main line
                    parent.children.append(parent._after(str(old.move), old._reshuffle))
                    places[old] = parent.children[-1]
        if new := places.get(old):
            new.comment = f"{new.comment}\n\n{old.comment}"
            new.cards, new.cells = (*new.cards, *old.cards), (*new.cells, *old.cells)
            if not old.parent or new is not places[old.parent]:
                new.mark, new.review = old.mark, old.review if unchanged else None
    return places


def _aligned(earlier: list[Node], line: list[Node]) -> dict[Node, Node]:
    before, after = ([node.move for node in nodes] for nodes in (earlier, line))
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    places = {}
    for _, start, end, first, stop in matcher.get_opcodes():
        for offset, old in enumerate(earlier[start:end]):
            places[old] = line[min(first + offset, stop - 1)]
    return places
