"""A game's moves and notes as HTML, for the viewer and for its export. Users' text is escaped."""

from collections.abc import Iterator, Mapping

from markupsafe import Markup

from projectl.draw.scene.palette import LABEL_COLOURS
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.moves import Move
from projectl.game.narration import narrate, outcome
from projectl.game.stepping import round_title
from projectl.game.tree import Node
from projectl.text.markup import tag
from projectl.widgets.kit.text import markdown_html
from projectl.widgets.play.controls import seat_dot


def brief(move: Move) -> str:
    """A move's text without its cells, which the board shows better."""
    if move.kind == "recycle":
        return "recycle"
    if move.kind == "exchange":
        return f"exchange {' → '.join(move.shapes)}"
    pieces = ", ".join(f"{piece.shape} on {piece.card}" for piece in move.placements)
    head = " ".join([move.kind, *move.cards, move.colour or "", *move.shapes]).strip()
    return " ".join(f"{head}{', ' if move.shapes and pieces else ' '}{pieces}".split())


def label_badge(label: str) -> Markup:
    return tag("span.pl-label", label, style=f"background:{LABEL_COLOURS[label]}")


def story_html(annotated: AnnotatedGame, node: Node, game: Game) -> str:
    """The last move in words, then the result or what the review makes of it."""
    if not node.played:
        return tag("p", f"The start of the game. {outcome(game)}")
    told = narrate(node.played, annotated)
    story = tag("p", seat_dot(node.played.seat), told, " ", game.over and tag("b", outcome(game)))
    if node.review and node.review.label:
        story += tag("p", label_badge(node.review.label), " ", node.review.sentence)
    return story


def moves_html(game: AnnotatedGame, remarks: Mapping[Node, int] | None = None) -> str:
    """The whole tree as a list, with each variation indented under the move that it replaces.

    `remarks` counts the team's comments on each move.
    """
    counts = remarks or {}

    def line(node: Node | None, forks: str, depth: int) -> Iterator[str]:
        heading = ""
        while node:
            if node.played and not depth and heading != (heading := round_title(node.played)):
                yield tag("div.pl-round", heading)
            yield _row(node, f"{node.step}{forks}", depth, counts.get(node, 0))
            first, *others = node.parent.children if node.parent else [node]
            for branch, other in enumerate(others if node is first else (), start=1):
                yield from line(other, f"{forks}-{node.step}.{branch}", depth + 1)
            node = node.children[0] if node.children else None

    return tag("div.pl-moves", line(game.root, "", 0))


def _row(node: Node, address: str, depth: int, remarks: int) -> str:
    opens = node.parent is not None and node is not node.parent.children[0]
    return tag(
        "div.pl-move" + ".pl-variation" * bool(depth) + ".pl-fork" * opens,
        tag("span.pl-step", node.step or ""),
        Markup(" ").join(_move_parts(node, node.played)) if node.played else "start",
        remarks > 0 and " " + tag("span.pl-remarks", remarks, title="Team comments"),
        node.comment and tag("div.pl-note", markdown_html(node.comment)),
        style=depth > 0 and f"--depth:{min(depth, 8)}",
        data_node=address,
        tabindex=0 if opens or not node.parent else None,  # the arrow keys reach the others
    )


def _move_parts(node: Node, played: Played) -> Iterator[str]:
    yield seat_dot(played.seat) + tag("span", brief(played.move), title=played.move)
    if node.mark:
        yield tag("b", node.mark)
    if completed := [event.card or "" for event in played.events if event.kind == "completed"]:
        yield tag("span.pl-completed", "✓\N{NO-BREAK SPACE}", " ".join(completed))
    if node.cards or node.cells:
        yield tag("i.pl-highlights", title="Has highlights")
    if node.review and node.review.label:
        yield label_badge(node.review.label)


# The controls, from left to right: the command, its description, its key and its icon's path.
CONTROLS = (
    ("start", "Start", "Home", "M3 3v10M13 3 6 8l7 5z"),
    ("back round", "Previous round", "PageUp", "M6 4 2 8l4 4M10 4 6 8l4 4M14 4l-4 4 4 4"),
    ("back turn", "Previous turn", "ArrowUp", "M8 4 4 8l4 4M12 4 8 8l4 4"),
    ("back action", "Previous action", "ArrowLeft", "M10 4 6 8l4 4"),
    ("play", "Play", " ", "M5 3l8 5-8 5z"),
    ("next action", "Next action", "ArrowRight", "m6 4 4 4-4 4"),
    ("next turn", "Next turn", "ArrowDown", "m4 4 4 4-4 4M8 4l4 4-4 4"),
    ("next round", "Next round", "PageDown", "m2 4 4 4-4 4M6 4l4 4-4 4M10 4l4 4-4 4"),
    ("end", "End", "End", "M13 3v10M3 3l7 5-7 5z"),
)
_KEY_NAMES = {" ": "Space", "ArrowUp": "↑", "ArrowDown": "↓", "ArrowLeft": "←", "ArrowRight": "→"}


def controls_html(playing: bool = False) -> str:
    buttons = []
    for command, name, key, icon in CONTROLS:
        if command == "play" and playing:
            name, icon = "Pause", "M5 3v10M11 3v10"
        picture = tag("svg", tag("path", d=icon), viewBox="0 0 16 16")
        tip = f"{name} ({_KEY_NAMES.get(key, key)})"
        buttons.append(tag("button", picture, data_do=command, aria_label=name, title=tip))
    return tag("div.pl-controls.pl-repeats", buttons)
