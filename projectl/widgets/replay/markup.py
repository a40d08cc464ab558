"""A game's moves and notes as HTML, for the viewer and for its export. Users' text is escaped."""

from collections.abc import Iterator, Mapping
from html import escape

from projectl.draw.scene.palette import LABEL_COLOURS, seat_colour
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.moves import Move
from projectl.game.narration import narrate, outcome
from projectl.game.stepping import round_title
from projectl.game.tree import Node
from projectl.widgets.kit.text import markdown_html


def brief(move: Move) -> str:
    """A move's text without its cells, which the board shows better."""
    if move.kind == "recycle":
        return "recycle"
    if move.kind == "exchange":
        return f"exchange {' → '.join(move.shapes)}"
    pieces = ", ".join(f"{piece.shape} on {piece.card}" for piece in move.placements)
    head = " ".join([move.kind, *move.cards, move.colour or "", *move.shapes]).strip()
    return " ".join(f"{head}{', ' if move.shapes and pieces else ' '}{pieces}".split())


def seat_dot(seat: int) -> str:
    return f'<i class="pl-dot" style="background:{seat_colour(seat)}"></i>'


def label_badge(label: str) -> str:
    return f'<span class="pl-label" style="background:{LABEL_COLOURS[label]}">{label}</span>'


def story_html(annotated: AnnotatedGame, node: Node, game: Game) -> str:
    """The last move in words, then the result or what the review makes of it."""
    if not node.played:
        return f"<p>The start of the game. {escape(outcome(game))}</p>"
    told = f"{seat_dot(node.played.seat)}{escape(narrate(node.played, annotated))}"
    story = f"<p>{told} <b>{escape(outcome(game)) if game.over else ''}</b></p>"
    if node.review and node.review.label:
        story += f"<p>{label_badge(node.review.label)} {escape(node.review.sentence)}</p>"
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
                yield f'<div class="pl-round">{heading}</div>'
            yield _row(node, f"{node.step}{forks}", depth, counts.get(node, 0))
            first, *others = node.parent.children if node.parent else [node]
            for branch, other in enumerate(others if node is first else (), start=1):
                yield from line(other, f"{forks}-{node.step}.{branch}", depth + 1)
            node = node.children[0] if node.children else None

    return f'<div class="pl-moves">{"".join(line(game.root, "", 0))}</div>'


def _row(node: Node, address: str, depth: int, remarks: int) -> str:
    move = _move_html(node) if node.played else "start"
    if remarks:
        move += f' <span class="pl-remarks" title="Team comments">{remarks}</span>'
    comment = f'<div class="pl-note">{markdown_html(node.comment)}</div>' if node.comment else ""
    opens = " pl-fork" if node.parent and node is not node.parent.children[0] else ""
    nested = f' pl-variation{opens}" style="--depth:{min(depth, 8)}' if depth else ""
    return (
        f'<div class="pl-move{nested}" data-node="{address}">'
        f'<span class="pl-step">{node.step or ""}</span>{move}{comment}</div>'
    )


def _move_html(node: Node) -> str:
    assert node.played
    move, events = node.played.move, node.played.events
    text = f'<span title="{escape(str(move))}">{escape(brief(move))}</span>'
    parts = [seat_dot(node.played.seat) + text]
    if node.mark:
        parts.append(f"<b>{node.mark}</b>")
    if completed := [event.card or "" for event in events if event.kind == "completed"]:
        parts.append(f'<span class="pl-completed">✓&nbsp;{escape(" ".join(completed))}</span>')
    if node.cards or node.cells:
        parts.append('<i class="pl-highlights" title="Has highlights"></i>')
    if node.review and node.review.label:
        parts.append(label_badge(node.review.label))
    return " ".join(parts)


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
        buttons.append(
            f'<button data-do="{command}" aria-label="{name}" '
            f'title="{name} ({_KEY_NAMES.get(key, key)})">'
            f'<svg viewBox="0 0 16 16"><path d="{icon}"/></svg></button>'
        )
    return f'<div class="pl-controls">{"".join(buttons)}</div>'
