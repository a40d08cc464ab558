"""The whole table at one moment."""

from projectl.draw.scene import palette
from projectl.draw.scene.canvas import (
    Box,
    Layer,
    Region,
    Scene,
    Style,
    Target,
    shortened,
    text_width,
)
from projectl.draw.scene.faces import PLAYED
from projectl.draw.scene.layout import GAP, STATUS, WIDTH, layout_of
from projectl.draw.scene.market import draw_market, draw_reserve
from projectl.draw.scene.marks import Marks
from projectl.draw.scene.painter import Painter
from projectl.draw.scene.paths import disc, rectangle
from projectl.draw.scene.seats import draw_opponent, draw_seat
from projectl.draw.scene.tiles import draw_tiles
from projectl.game.snapshot import Snapshot
from projectl.model.rules import VARIANTS
from projectl.text.words import count, listed


def scene_of(now: Snapshot, marks: Marks | None = None) -> Scene:
    layout = layout_of(now.setup)
    scene = Scene(WIDTH, round(layout.height))
    scene.path(Style(Layer.TABLE, palette.TABLE), rectangle(Box(0, 0, WIDTH, scene.height), 12))
    painter = Painter(scene, now, marks or Marks())
    _draw_status(painter)
    draw_market(painter, layout)
    draw_reserve(painter, layout.reserve)
    if layout.tiles:
        draw_tiles(painter, layout.tiles)
    if layout.opponent and now.opponent:
        draw_opponent(painter, layout.opponent, now.opponent)
    for seat in range(len(now.seats)):
        draw_seat(painter, layout, seat)
    return scene


def _draw_status(painter: Painter) -> None:
    scene, now = painter.scene, painter.now
    x, y = GAP + 8.0, STATUS / 2 + 1
    title = {"play": f"Round {now.round}", "touches": "Finishing touches"}.get(
        now.phase, "Game over"
    )
    scene.text(x, y, title, 15, bold=True)
    x += text_width(title, 15) + 22
    if now.phase == "play":
        allowance = max(now.setup.rules.actions_per_turn, now.actions_left)
        for action in range(allowance):
            colour = palette.seat_colour(now.seat)
            style = Style(Layer.PIECE, colour if action < now.actions_left else "", colour, 1.5)
            scene.path(style, disc(x + 4, y, 4.5))
            x += 14
    words = _turn_words(now)
    scene.text(x + 2, y, words, 13)

    right = float(WIDTH - GAP)
    if now.setup.unofficial:
        right = painter.pill(right, y, "unofficial", palette.CAUTION, palette.CAUTION_SOFT)
    if rules := now.setup.rules.house_rules:
        left = painter.pill(right, y, "house rules", palette.INK, PLAYED)
        painter.mark(Region(Target("rules", ""), Box(left + 4, y - 8, right - left - 4, 16), rules))
        right = left
    if ending := _ending_words(now):
        right = painter.pill(right, y, ending, palette.WHITE, palette.INK)
    variants = [
        name.replace("_", " ").title() for name in VARIANTS if getattr(now.setup.rules, name)
    ]
    if variants:
        room = right - x - text_width(words, 13) - 20
        scene.text(
            right - 4, y, shortened(" · ".join(variants), 11, room), 11, palette.MUTED, "end"
        )


def _turn_words(now: Snapshot) -> str:
    if now.phase == "over":
        room = 480 / max(len(now.winners), 2)
        names = [shortened(now.seats[seat].name, 13, room) for seat in now.winners]
        if len(names) > 1:
            return f"{listed(names)} share the win"
        return f"{names[0] if names else 'The opponent'} wins"
    words = f"{shortened(now.seats[now.seat].name, 13, 200)} to move"
    if now.choice:
        return (
            f"{words.removesuffix('move')}choose a {shortened(listed(now.choice, 'or'), 13, 200)}"
        )
    if now.phase == "play":
        words += f", {count(now.actions_left, 'action')} left"
        if now.setup.rules.masters_per_turn and not now.masters_left:
            words += ", Master used"
    return words


def _ending_words(now: Snapshot) -> str:
    if now.cut_short:
        return "cut short"
    if now.phase != "play" or not now.triggered:
        return ""
    if now.last_round is None:
        return "end triggered"
    return "last round" if now.round >= now.last_round else f"ends after round {now.last_round}"
