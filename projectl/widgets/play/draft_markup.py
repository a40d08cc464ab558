"""What a player can do next with a draft, as words and buttons."""

from collections.abc import Iterator

from markupsafe import Markup

from projectl.draw.svg import piece_svg
from projectl.game.moves import Move
from projectl.model.shapes import orientations
from projectl.text.markup import concat
from projectl.widgets.play.controls import chip, group, key, pieces_picture, prompt
from projectl.widgets.play.draft import Draft
from projectl.widgets.play.hand import Hand

_ACTIONS = {
    "master": ("Master", "One action puts a piece on each of several puzzles (M)"),
    "ambassador": ("Ambassador", "Like Master, and besides it"),
    "insert": ("Insert", "Pay Credits for one more action"),
    "pass": ("End turn", "Give up the rest of this turn"),
    "done": ("Done", "Make no more finishing touches"),
}
_BACK = key("Back", "back", tip="Escape")


def draft_html(draft: Draft) -> str:
    if reason := draft.game.snapshot().choice_reason:
        gains = (_trade(move, move.shapes) for move in draft.of_kind("gain"))
        return concat(prompt(f"{reason[0].upper()}{reason[1:]}."), group("Choose a piece", gains))
    if draft.choices:
        parts = _choosing(draft)
    elif draft.row:
        parts = _recycling()
    else:
        parts = _building(draft, draft.move) if draft.move else _starting(draft)
    return concat(parts)


def hand_html(hand: Hand) -> str:
    """Each way to hold a piece. Those that fit nowhere are faint."""
    ways, fitting = orientations(hand.mask), hand.ways
    chips = [
        chip(
            Markup(piece_svg(hand.shape, 7, mask=mask)),
            f"Orientation {number}",
            "hold",
            mask,
            pressed=mask == hand.mask,
            faint=mask not in fitting,
        )
        for number, mask in enumerate(ways, start=1)
    ]
    return group("Turn it (R) or flip it (F)", chips if len(ways) > 1 and fitting else ())


def _starting(draft: Draft) -> Iterator[str]:
    hand, kinds = draft.hand, {move.kind for move in draft.legal}
    if hand:
        ways = ["click where it goes on a puzzle"] * bool(hand.fits)
        ways += ["trade it below"] * bool(draft.trades("exchange") or draft.trades("ghost"))
        yield prompt(f"With the {hand.shape}: {', or '.join(ways) or 'nothing can be done'}.")
    elif "done" in kinds:
        yield prompt("Finishing touches: pay to place more pieces, or say that you are done.")
    elif kinds <= {"pass", "insert"}:
        yield prompt("Insert another action, or end the turn.")
    else:
        yield prompt("Click a ringed card or deck to take from it, or pick up a piece.")
    yield from _tray(draft)
    for kind, title in (("exchange", "Exchange it for"), ("ghost", "Ghost: split it into")):
        yield group(title, (_trade(move, move.shapes[1:]) for move in draft.trades(kind)))
    yield group("", _actions(draft, kinds))


def _actions(draft: Draft, kinds: set[str]) -> Iterator[str]:
    for move in draft.of_kind("gain"):
        yield key(f"Gain a {move.shapes[0]}", "begin", move, tip="Take it from the reserve")
    for kind, (label, tip) in _ACTIONS.items():
        if kind in kinds:
            yield key(label, "start", kind, primary=kind == "done", tip=tip)
    for move in draft.of_kind("recycle"):
        colour = draft.game.setup.card(move.cards[0]).deck
        yield key(f"Recycle {colour}", "begin", move, tip="Put the row under its deck")


def _building(draft: Draft, move: Move) -> Iterator[str]:
    name, count = move.kind.capitalize(), len(move.placements)
    limit = "the new pieces now, if you like" if move.kind == "ghost" else "your pieces"
    yield prompt(f"{name}: place {limit}, at most one on each puzzle.")
    yield from _tray(draft)
    ready = count or move.kind == "ghost"
    play = key(f"Play {name} ({count} placed)", "finish", primary=True) if ready else ""
    yield group("", [play, _BACK])


def _recycling() -> Iterator[str]:
    yield prompt("Recycle: click the cards in the order in which they should come back.")
    yield group("", [key("Keep the rest in order", "finish", primary=True), _BACK])


def _choosing(draft: Draft) -> Iterator[str]:
    assert draft.move
    groups: dict[str, list[str]] = {}
    for index, choice in enumerate(draft.choices):
        pairs = list(zip(choice.placements, draft.move.placements, strict=True))
        if arrows := [new for new, old in pairs if len(new.level_ups) > len(old.level_ups)]:
            given, taken = arrows[0].level_ups[-1]
            title = f"Level Up from {arrows[0].card}: turn a {given} into"
        else:
            parts = [new for new, old in pairs if new.choices and new != old]
            taken = (parts[-1] if parts else choice).choices[-1]
            title = f"{parts[-1].card if parts else choice.cards[0]} gives you a choice. Take"
            if not draft.game.setup.has_abilities:
                title = f"{parts[-1].card}'s reward is out of stock. Take instead"
        groups.setdefault(title, []).append(chip(pieces_picture([taken]), taken, "choose", index))
    yield prompt("Choose your reward.")
    yield from (group(title, chips) for title, chips in groups.items())
    yield group("", [key("Use no more arrows", "finish") if draft.playable else "", _BACK])


def _tray(draft: Draft) -> Iterator[str]:
    held = draft.hand.shape if draft.hand else None
    useful = {piece.shape for piece in draft.fits} if draft.move else set(draft.pieces)
    chips = (
        chip(
            pieces_picture([shape]) + (f"×{count}" if count > 1 else ""),
            f"Pick up {shape}",
            "pick",
            shape,
            pressed=shape == held,
            faint=shape not in useful,
        )
        for shape, count in draft.pieces.items()
    )
    yield group("Your pieces", chips)
    yield hand_html(draft.hand) if draft.hand else ""


def _trade(move: Move, shapes: tuple[str, ...]) -> str:
    return chip(pieces_picture(shapes), str(move), "begin", move)
