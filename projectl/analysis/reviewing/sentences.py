"""Why a turn could have been better, told from what it and a better plan leave on the table."""

from collections.abc import Iterator, Sequence

from projectl.analysis.reviewing.judging import Assessment
from projectl.analysis.reviewing.plans import Plan, planned
from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.moves import Move
from projectl.model.cards import Card
from projectl.model.shapes import LEVELS
from projectl.text.words import count, listed


class _Result:
    """What the moves from `start` to `game` do for their mover."""

    def __init__(self, start: Game, game: Game) -> None:
        self.moves = game.moves[len(start.history) :]
        events = [event for p in game.history[len(start.history) :] for event in p.events]
        cards = [(event.kind, game.setup.card(event.card)) for event in events if event.card]
        self.finished = [card for kind, card in cards if kind == "completed"]
        self.taken = [card for kind, card in cards if kind == "taken"]
        self.triggers = any(event.kind == "triggered" for event in events)
        self.cells_filled = sum(event.mask.bit_count() for event in events)
        self.pieces_placed = sum(event.kind == "placed" for event in events)
        self.placing_actions = sum(bool(move.placements) for move in self.moves)
        self.seat = game.snapshot().seats[start.seat]
        self.open_cells = {p.card.id: p.open.bit_count() for p in self.seat.puzzles if p.card}
        owned = [piece.shape for puzzle in self.seat.puzzles for piece in puzzle.pieces]
        self.cells_owned = sum(LEVELS[shape] for shape in owned) + sum(
            LEVELS[shape] * held for shape, held in self.seat.supply.items()
        )


def advice_on(
    games: Sequence[Game], assessments: Sequence[Assessment | None], later: Sequence[Played]
) -> Iterator[str]:
    """A sentence for each labelled move of a turn, which compares a plan with the turn as played.

    `games` stand before each move and after the last. Advice on a later move takes account of
    what has been said, as the better plan for the whole turn is no longer open by then.
    """
    advised: list[tuple[int, Plan]] = []
    for step, found in enumerate(assessments):
        if not (found and found.label):
            yield ""
            continue
        game = games[step]
        chances = f"{found.before[game.seat]:.0%} to win instead of {found.after[game.seat]:.0%}"
        better = f"{in_words(found.best)} ({chances})."
        if advised:
            yield f"{_after_a_slip(advised, later[step].move)} The best left was: {better}"
        else:
            best = _Result(game, planned(game.view()._game, found.best)[1])
            reason = next(_reasons(game, best, _Result(game, games[-1]), later[step:]), "")
            yield f"{reason} Better: {better}".strip()
        advised.append((len(game.history) + 1, found.best))


def _after_a_slip(advised: Sequence[tuple[int, Plan]], move: Move) -> str:
    for number, plan in advised:
        if _advice(move) in map(_advice, plan):
            return f"This suited the better turn, but not the one that move {number} began."
    return f"The turn had gone astray at move {advised[0][0]}, and this lost more."


def in_words(line: Sequence[Move]) -> str:
    """Moves as advice: `take W3, then Master on W3 and B1`."""
    steps = list(map(_advice, line))
    return ", then ".join(filter(None, [", ".join(steps[:-1]), *steps[-1:]]))


def _advice(move: Move) -> str:
    cards = listed([piece.card for piece in move.placements])
    match move.kind:
        case "take":
            return f"take {move.cards[0]}" + "".join(
                f" with a {shape}" for shape in move.choices[:1]
            )
        case "draw":
            return f"draw {move.colour} blind"
        case "gain":
            return f"gain a {move.shapes[0]}"
        case "exchange":
            return f"exchange a {move.shapes[0]} for a {move.shapes[1]}"
        case "place" | "touch":
            return f"{move.kind} a {move.placements[0].shape} on {cards}"
        case "master" | "ambassador":
            return f"{move.kind.capitalize()} on {cards}"
        case "ghost":
            return f"split a {move.shapes[0]}" + (f" onto {cards}" if cards else "")
        case "recycle":
            return f"recycle the row of {move.cards[0]}"
        case "insert":
            return "buy an action"
        case "done":
            return "stop"
    return str(move)


def _reasons(game: Game, best: _Result, played: _Result, later: Sequence[Played]) -> Iterator[str]:
    """The most telling first."""
    now = game.snapshot()
    if now.phase == "touches":
        if (more := (best.seat.score or 0) - (played.seat.score or 0)) > 0:
            yield f"The best finishing touches were worth {count(more, 'point')} more."
        return
    missed = [card for card in best.finished if card not in played.finished]
    if missed and _points(best.finished) >= _points(played.finished):
        yield _finishing(best, missed)
    if played.triggers and not best.triggers:
        yield "This takes the last black card from the deck too soon, which triggers the end."
    if best.triggers and not played.triggers:
        yield "This was the moment to empty the black deck and trigger the end."
    if later[0].move.kind == "pass" and now.actions_left:
        yield f"Passing gave up {count(now.actions_left, 'action')}."
    saved = best.pieces_placed - best.placing_actions
    if saved > max(0, played.pieces_placed - played.placing_actions):
        placed = f"{best.pieces_placed} pieces in {count(best.placing_actions, 'action')}"
        actions = count(played.placing_actions, "action")
        instead = f", instead of {count(played.pieces_placed, 'piece')} in {actions}"
        yield f"The turn could have placed {placed}{instead * bool(played.pieces_placed)}."
    yield from _about_cards(game, best, played, later)
    if best.cells_filled > played.cells_filled:
        yield (
            f"The turn could have filled {count(best.cells_filled, 'cell')}; "
            f"it filled {played.cells_filled or 'none'}."
        )
    if best.cells_owned > played.cells_owned:
        yield (
            f"The turn could have ended with pieces that cover {best.cells_owned} cells, "
            f"not {played.cells_owned}."
        )
    for card, left in best.open_cells.items():
        if left < (instead_of := played.open_cells.get(card, 0)):
            yield f"{card} could have been down to {count(left, 'open cell')}, not {instead_of}."
    if lacking := [s for s, held in best.seat.supply.items() if held > played.seat.supply[s]]:
        yield f"The turn could have ended with a {lacking[-1]} ready in the supply."
    if best.moves[-1].kind in ("draw", "recycle"):
        yield "A card not yet seen offered more than this."


def _finishing(best: _Result, missed: list[Card]) -> str:
    for move in best.moves:
        touched = {piece.card for piece in move.placements}
        if move.kind == "master" and len(touched) > 1 and {c.id for c in missed} <= touched:
            cards = _worth([card for card in best.finished if card.id in touched])
            saved = count(len(touched) - 1, "action")
            return f"One Master action would have finished {cards}, saving {saved}."
    return f"This turn could have finished {_worth(missed)}."


def _worth(cards: Sequence[Card]) -> str:
    names = listed([card.id for card in cards])
    return f"{names} for {count(_points(cards), 'point')}" if _points(cards) else names


def _about_cards(
    game: Game, best: _Result, played: _Result, later: Sequence[Played]
) -> Iterator[str]:
    wanted = [card for card in best.taken if card not in played.taken]
    in_sight = {spot.card for row in game.snapshot().rows for spot in row.spots}
    unwanted = [card for card in played.taken if card in in_sight and card not in best.taken]
    next_round = [p for p in later if p.turn < later[0].turn + max(2, game.players)]
    for card in wanted:
        for other in next_round:
            if other.seat != game.seat and (other.move.kind, other.move.cards) == (
                "take",
                (card.id,),
            ):
                yield f"This left {_face(card)} in the row, and {game.names[other.seat]} took it."
    if unwanted and game.snapshot().triggered and game.rules.unfinished_penalty:
        yield f"The end is near, and {_face(unwanted[0])} costs its points if left unfinished."
    if wanted and unwanted:
        yield f"{_face(wanted[0])} was the better card here than {_face(unwanted[0])}."
    elif wanted:
        yield f"{_face(wanted[0])} was there for the taking."
    elif unwanted:
        left = count(sum(played.open_cells.values()), "open cell")
        yield f"Taking {unwanted[0].id} spends an action on more work: the turn ends with {left}."


def _points(cards: Sequence[Card]) -> int:
    return sum(card.points for card in cards)


def _face(card: Card) -> str:
    return f"{card.id} ({count(card.points, 'point')}, {count(card.size, 'cell')})"
