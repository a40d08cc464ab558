"""Each player's part of the table, and the solo opponent's."""

from collections.abc import Iterator

from projectl.draw.scene import faces, palette
from projectl.draw.scene.canvas import Box, Layer, Region, Style, Target, shortened, text_width
from projectl.draw.scene.layout import GAP, NAME_LINE, PILE, Layout
from projectl.draw.scene.market import draw_locks
from projectl.draw.scene.painter import Painter
from projectl.draw.scene.paths import disc
from projectl.game.snapshot import Snapshot, SoloOpponent
from projectl.text import words
from projectl.text.numbers import number

SOFT = "#e3e8ef"


def draw_seat(painter: Painter, layout: Layout, seat: int) -> None:
    now, box = painter.now, layout.seats[seat]
    state, colour = now.seats[seat], palette.seat_colour(seat)
    stands_out = seat in now.winners if now.phase == "over" else seat == now.seat
    painter.panel(box, colour if stands_out else "")
    right = _draw_score(painter, box, state.score)
    for text, ink, fill in _pills(now, seat):
        right = painter.pill(right, box.y + 15, text, ink, fill)
    _draw_name(painter, box, state.name, colour, right)
    name_line = Box(box.x + 4, box.y + 4, box.width - 8, NAME_LINE - 8)
    painter.mark(Region(Target("seat", "", seat), name_line, _seat_words(now, seat)), 0)

    last = _draw_puzzles(painter, layout, seat)
    floor = box.bottom - PILE * layout.piles
    if layout.supply_beside:
        supply = Box(last.right + GAP, last.y, box.right - last.right - 2 * GAP, last.height)
    else:
        supply = Box(box.x + GAP, last.bottom + 5, box.width - 2 * GAP, floor - last.bottom - 8)
    _draw_supply(painter, supply, seat)
    if layout.piles and state.done:
        painter.caption(box.x + 10, floor + 10, "Pile")
        painter.pile(Box(box.x + 40, floor, box.width - 50, 20), state.done)


def draw_opponent(painter: Painter, box: Box, opponent: SoloOpponent) -> None:
    now = painter.now
    won = now.phase == "over" and not now.winners
    painter.panel(box, palette.INK if won else "")
    right = _draw_score(painter, box, opponent.score)
    draw_locks(painter, right - 44, box.y + 14, opponent.stock)
    painter.scene.text(right - 50, box.y + 15, "Stock of locks", 11, palette.MUTED, "end")
    _draw_name(painter, box, f"Opponent ({now.setup.rules.solo})", palette.INK, right - 140)
    painter.caption(box.x + 10, box.y + 46, "Pile")
    painter.pile(Box(box.x + 40, box.y + 36, box.width - 50, 20), opponent.pile)


def _draw_score(painter: Painter, box: Box, score: float | None) -> float:
    text = "?" if score is None else number(score, "g")
    painter.scene.text(box.right - 10, box.y + 15, text, 19, anchor="end", bold=True)
    return box.right - 16 - text_width(text.zfill(2), 19)


def _draw_name(painter: Painter, box: Box, name: str, colour: str, right: float) -> None:
    painter.scene.path(Style(Layer.PIECE, colour), disc(box.x + 15, box.y + 15, 5.5))
    painter.scene.text(
        box.x + 26, box.y + 15, shortened(name, 14, right - box.x - 28), 14, bold=True
    )


def _pills(now: Snapshot, seat: int) -> Iterator[tuple[str, str, str]]:
    """From right to left: text, ink and fill. A crowded table gets the short forms."""
    state, rules = now.seats[seat], now.setup.rules
    brief = len(now.seats) > 2 and (rules.finesse or rules.line_clear or rules.ambassador)
    if state.completed:
        yield f"✓{state.completed}" if brief else f"{state.completed} done", palette.MUTED, SOFT
    if state.touches:
        yield words.count(state.touches, "touch", "touches"), palette.MUTED, SOFT
    if state.credits or state.new_credits:
        credits = _with_waiting(state.credits, state.new_credits)
        yield f"{'Cr' if brief else 'Credits'} {credits}", palette.CAUTION, palette.CAUTION_SOFT
    if now.phase == "play" and (state.ambassadors or state.new_ambassadors):
        actions = _with_waiting(state.ambassadors, state.new_ambassadors)
        yield f"{'A' if brief else 'Ambassador'} {actions}", palette.WHITE, palette.ACCENT
    if now.phase == "play" and seat in now.markers:
        left = ("Left", palette.INK, palette.WHITE)
        yield left if seat == now.markers[0] else ("Right", palette.WHITE, palette.INK)


def _with_waiting(active: int, waiting: int) -> str:
    return f"{active}+{waiting}" if waiting else str(active)


def _seat_words(now: Snapshot, seat: int) -> str:
    state = now.seats[seat]
    pile = ", ".join(card.id for card in state.done or ()) or state.completed
    tip = f"{state.name}, in the {words.seat_name(seat)}. Completed: {pile}."
    for card in state.done or ():
        tip += f" {card.id}: {card.sentence}." * card.sentence.lasts
    if now.setup.rules.finesse:
        tip += f" Credits: {state.credits}, and {state.new_credits} from the next turn."
    if now.setup.rules.ambassador:
        tip += f" Ambassador actions: {state.ambassadors}, and {state.new_ambassadors} to come."
    return tip


def _draw_puzzles(painter: Painter, layout: Layout, seat: int) -> Box:
    """Returns the place of the last slot."""
    box, now = layout.seats[seat], painter.now
    completed = painter.last.completed if painter.last.seat == seat else ()
    by_slot = {puzzle.slot: puzzle for puzzle in (*completed, *now.seats[seat].puzzles)}
    gaps = now.seats[seat].slots - len(by_slot)
    place = faces.card_box(0, box.y + NAME_LINE, layout.seat_cell)
    for slot in range(now.setup.most_slots):
        place = place._replace(x=box.x + GAP + slot * (place.width + GAP))
        puzzle = by_slot.get(slot)
        if puzzle is None:
            if gaps > 0:
                faces.draw_gap(painter.scene, place)
            gaps -= 1
        elif puzzle.card is None:
            painter.unnamed(place, "")
        else:
            painter.card(place, "puzzle", puzzle.card, puzzle.pieces, done=puzzle in completed)
    return place


def _draw_supply(painter: Painter, box: Box, seat: int) -> None:
    held = {shape: count for shape, count in painter.now.seats[seat].supply.items() if count}
    if not held:
        painter.scene.text(box.x + 2, box.y + 15, "No free pieces", 11, palette.MUTED)
        return
    for cell in range(12, 2, -1):
        places = _flowed(held, box, cell)
        if places[-1].bottom <= box.bottom:
            break
    for (shape, count), place in zip(held.items(), places, strict=True):
        width = faces.extent(faces.mask_of_shape(shape))[0] * cell
        y = place.centre[1]
        faces.draw_loose_piece(painter.scene, shape, place.x + 4 + width / 2, y, cell)
        if count > 1:
            painter.scene.text(place.x + 5 + width, y, f"×{count}", _count_size(cell), bold=True)
        tip = f"{shape}: {count} in the supply"
        painter.mark(Region(Target("supply", shape, seat), place, tip), 0)


def _count_size(cell: float) -> float:
    return min(12, 5 + cell)


def _flowed(held: dict[str, int], box: Box, cell: float) -> list[Box]:
    """A place for each shape and its count, in lines like words."""
    places, x, y, height = [], box.x, box.y, 2 * cell + 5
    for shape, count in held.items():
        width = faces.extent(faces.mask_of_shape(shape))[0] * cell + 8
        width += text_width(f"×{count}", _count_size(cell)) if count > 1 else 0
        if x + width > box.right:
            x, y = box.x, y + height + 1
        places.append(Box(x, y, width, height))
        x += width + cell / 4
    return places
