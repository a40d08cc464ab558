"""An annotated game as one HTML file that needs no server and no network."""

import json
from base64 import b64encode
from hashlib import sha256
from typing import Any

from markupsafe import Markup

from projectl.analysis.reviewing.summary import GameReview
from projectl.draw.scene import scene_of
from projectl.draw.scene.marks import marks_at
from projectl.draw.scene.palette import FONT, INK, LABEL_COLOURS, seat_colour
from projectl.draw.svg import elements_of
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.stepping import round_title, scores_along, wins_along
from projectl.game.tree import Node
from projectl.model.errors import ProjectLError
from projectl.plots.timeline import Series
from projectl.text.markup import render, tag
from projectl.widgets.kit.styles import STATIC
from projectl.widgets.replay.markup import CONTROLS, controls_html, moves_html, story_html
from projectl.widgets.replay.review_markup import review_html

MAX_POSITIONS = 4_000


def game_html(game: Game | AnnotatedGame) -> str:
    """A page that steps through the game, with its comments, variations and review."""
    annotated = AnnotatedGame(game) if isinstance(game, Game) else game
    nodes = annotated.nodes()
    if len(nodes) > MAX_POSITIONS:
        raise ProjectLError(
            f"A page holds at most {MAX_POSITIONS:,} positions, and this game has {len(nodes):,}. "
            "Share its .plg file instead."
        )
    start = scene_of(annotated.game(annotated.root).snapshot())
    script, found = _static("export.js"), GameReview(annotated)
    facts = [", ".join(annotated.names), *annotated.tags]
    facts += [f"{key}: {value}" for key, value in annotated.headers.items()]
    return render(
        STATIC / "export.html",
        title=annotated.title or "A game of Project L",
        facts=" · ".join(facts + ["unofficial"] * annotated.setup.unofficial),
        font=Markup(FONT),
        width=start.width,
        height=start.height,
        styles=_static("moves.css"),
        controls=controls_html(),
        chart=_chart(annotated),
        moves=moves_html(annotated),
        review=review_html(found) if len(found.moves) else "",
        source=b64encode(annotated.to_text().encode()).decode(),
        data=Markup(
            json.dumps(_frames(annotated, nodes), separators=(",", ":")).replace("<", "\\u003c")
        ),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _static(name: str) -> Markup:
    return Markup((STATIC / name).read_text(encoding="utf-8"))


def _frames(annotated: AnnotatedGame, nodes: list[Node]) -> dict[str, Any]:
    """Positions have most of their drawing in common, so each SVG element is stored once."""
    elements: dict[str, int] = {}
    addresses = {node: node.address for node in nodes}
    frames = {}
    for node in nodes:
        game = annotated.game(node)
        drawing = elements_of(scene_of(game.snapshot(), marks_at(node, game)))
        frames[addresses[node]] = {
            "step": node.step,
            "back": addresses[node.parent] if node.parent else None,
            "next": addresses[node.children[0]] if node.children else None,
            "turn": node.played and node.played.turn,
            "round": node.played and round_title(node.played),
            "story": story_html(annotated, node, game),
            "drawing": [elements.setdefault(element, len(elements)) for element in drawing],
        }
    keys = {key: command for command, _, key, _ in CONTROLS}
    return {"frames": frames, "elements": list(elements), "keys": keys}


def _chart(annotated: AnnotatedGame) -> str:
    """A small SVG stands in for the viewer's chart, as Plotly would add 5 MB to the file."""
    line, seats = annotated.main_line(), len(annotated.names)
    series: Series = wins_along(line, seats)
    title, low, high = "Win chances by move, from 0 to 100%", 0.0, 1.0
    if all(wins[0] is None for wins in series):
        series = scores = scores_along(annotated, line)
        low, high = min(0, *map(min, scores)), max(1, *map(max, scores))
        title = f"Scores by move, from {low:g} to {high:g} points"

    def at(step: int, value: float) -> tuple[str, str]:
        return (
            f"{(step + 0.5) / len(line) * 300:.1f}",
            f"{85 - (value - low) / (high - low) * 80:.1f}",
        )

    parts = []
    for seat, values in enumerate(zip(*series, strict=True)):
        points = [",".join(at(step, v)) for step, v in enumerate(values) if v is not None]
        colour = seat_colour(seat) if seat < seats else INK
        parts.append(tag("polyline", points=" ".join(points), stroke=colour))
    for node in line:
        if node.played and node.review and node.review.label:
            x, y = at(node.step, series[node.step][node.played.seat] or 0)
            parts.append(tag("circle", cx=x, cy=y, r=3.5, fill=LABEL_COLOURS[node.review.label]))
    cursor = tag("line", id="cursor", y2=90, stroke=INK)
    return tag("b", title) + tag("svg", parts, cursor, id="chart", viewBox="0 0 300 90")
