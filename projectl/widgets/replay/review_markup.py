"""A review's accuracy, luck and turning points as HTML, for the viewer and for its export."""

from projectl.analysis.reviewing.summary import GameReview, TurningPoint
from projectl.draw.scene.palette import LABEL_COLOURS
from projectl.game.annotated import AnnotatedGame
from projectl.game.tree import LABELS
from projectl.text.markup import concat, tag
from projectl.text.numbers import number
from projectl.widgets.play.controls import seat_dot
from projectl.widgets.replay.markup import brief, label_badge

NONE_YET = "A review finds the mistakes and the luck in this game, and shows better moves."


def review_html(found: GameReview) -> str:
    if found.moves.is_empty():
        return tag("div.pl-muted", NONE_YET)
    swings = [_turning_point(found.annotated, point) for point in found.turning_points]
    none = tag("div.pl-muted", "None: no move or card clearly changed the odds.")
    title = tag("div.pl-round.pl-subtitle", "Turning points")
    return concat(_players(found), title, swings or none)


def _players(found: GameReview) -> str:
    head = [
        tag("th", "Player"),
        tag("th", "Accuracy", title="A turn scores 100%, halved by every 15 points lost"),
        tag("th", "Luck", title="Points of win chance from the cards that their moves turned up"),
        *(
            tag("th", mark, title=label, style=f"color:{LABEL_COLOURS[label]}")
            for label, mark in zip(LABELS, ("?!", "?", "??"), strict=True)
        ),
    ]
    rows = [head]
    for row in found.players.to_dicts():
        cells = [(seat_dot(row["seat"]), row["name"]), number(row["accuracy"], ".0%")]
        cells.append(number(row["luck"], "+.0%"))
        for label in LABELS:
            steps = found.moves.filter(seat=row["seat"], label=label)["step"] + 1
            link = {"data-steps": " ".join(map(str, steps)), "title": f"Go to the next {label}"}
            cells.append(row[label] and tag("a", row[label], tabindex=0, role="button", **link))
        rows.append([tag("td", cell) for cell in cells])
    return tag("table.pl-figures", (tag("tr", cells) for cells in rows))


def _turning_point(game: AnnotatedGame, point: TurningPoint) -> str:
    move = game.node(point.step + 1).move
    assert move
    luck = tag("span.pl-badge", "good luck" if point.change > 0 else "bad luck")
    return tag(
        "div.pl-turning",
        tag("span.pl-step", point.step + 1),
        seat_dot(point.seat),
        tag("span", brief(move)),
        luck if point.cause == "luck" else label_badge(point.cause),
        tag("b", number(point.change, "+.0%")),
        tabindex=0,
        role="button",
        data_node=point.step + 1,
    )
