"""Why a turn could have been better, told from what it and a better plan leave on the table."""

from collections.abc import Iterator, Sequence

from projectl.analysis.reviewing.judging import Assessment
from projectl.analysis.reviewing.plans import Plan, Planner
from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.moves import Move
from projectl.model.cards import Card
from projectl.model.shapes import LEVELS
from projectl.text.words import count, listed

Reasons = Iterator[tuple[str, str]]  # a kind and its words, the most telling first


class _Result:
    """What the moves from `start` to `game` do for their mover."""

    def __init__(self, start: Game, game: Game) -> None:
        begun = start.history and start.history[-1].turn == game.history[len(start.history)].turn
        self.subject = "The rest of the turn" if begun else "The turn"
        self.moves = game.moves[len(start.history) :]
        events = [event for p in game.history[len(start.history) :] for event in p.events]
        cards = [(event.kind, game.setup.card(event.card)) for event in events if event.card]
        self.finished = [card for kind, card in cards if kind == "completed"]
        self.taken = [card for kind, card in cards if kind == "taken"]
        self.triggers = any(event.kind == "triggered" for event in events)
        self.from_abilities = sum(
            event.amount for event in events if (event.effect, event.seat) == ("points", start.seat)
        )
        self.cells_filled = sum(event.mask.bit_count() for event in events)
        self.pieces_placed = sum(event.kind == "placed" for event in events)
        self.placing_actions = sum(bool(move.placements) for move in self.moves)
        self.seat = game.snapshot().seats[start.seat]
        self.gaps = {p.card.id: p.open for p in self.seat.puzzles if p.card}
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
    advised: dict[int, Plan] = {}
    for step, found in enumerate(assessments):
        if not (found and found.label):
            yield ""
            continue
        game, move = games[step], later[step].move
        reason, lead = _reason(game, games[-1], found, later[step:]), "Better"
        for number, plan in advised.items():
            lead = f"After move {number}, the best left was"
            if move in plan:
                reason = "This belonged in the better turn, but no longer fits the one played."
        # Moves that differ only in pieces or cells would sound the same in words.
        alike = _advice(move) in map(_advice, found.best)
        line = "; ".join(map(str, found.best)) if alike and move not in found.best else ""
        chances = f"{found.before[game.seat]:.0%} to win instead of {found.after[game.seat]:.0%}"
        yield f"{reason} {lead}: {line or in_words(found.best)} ({chances}).".strip()
        advised[len(game.history) + 1] = found.best


def _reason(game: Game, end: Game, found: Assessment, later: Sequence[Played]) -> str:
    """True of the turn as played. One that better later moves would have removed comes last."""
    planner = Planner(game.view()._game)
    best, mended = (_Result(game, planner.reach(plan)) for plan in (found.best, found.played))
    true = dict(_reasons(game, best, _Result(game, end), later))
    lasting = dict(_reasons(game, best, mended, later))
    return true.get(min(true, key=lambda kind: kind not in lasting, default=""), "")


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


def _reasons(game: Game, best: _Result, played: _Result, later: Sequence[Played]) -> Reasons:
    now, move = game.snapshot(), later[0].move
    turn = played.subject
    more = (best.seat.score or 0) - (played.seat.score or 0)
    if now.phase == "touches":
        if more > 0:
            yield "touches", f"The best finishing touches were worth {count(more, 'point')} more."
        return
    if move.kind == "pass" and now.actions_left:
        yield "pass", f"Passing gave up {count(now.actions_left, 'action')}."
    missed = [card for card in best.finished if card not in played.finished]
    if missed and _points(best.finished) >= _points(played.finished):
        at_once = move.kind == "place" and _one_master(best, missed)
        yield "finishing", at_once or f"{turn} could have finished {_worth(missed)}."
    if played.triggers and not best.triggers:
        yield "end", "This turn triggers the end too soon."
    if best.triggers and not played.triggers:
        yield "end", "This was the turn in which to trigger the end."
    if best.from_abilities > played.from_abilities and more > 0:
        yield "abilities", f"With abilities, the turn could have scored {more:g} more."
    if best.pieces_placed - best.placing_actions > played.pieces_placed - played.placing_actions:
        could = f"{count(best.pieces_placed, 'piece')} in {count(best.placing_actions, 'action')}"
        did = f"{played.pieces_placed or 'none'}"
        if played.placing_actions not in (0, best.placing_actions):
            did += f" in {count(played.placing_actions, 'action')}"
        yield "saving", f"{turn} could have placed {could}; it placed {did}."
    yield from _about_cards(game, best, played, later)
    yield from _about_pieces(move, best, played)
    if best.moves[-1].kind in ("draw", "recycle"):
        yield "unseen", "A card not yet seen offered more than this."


def _about_pieces(move: Move, best: _Result, played: _Result) -> Reasons:
    turn = played.subject
    if best.cells_filled > played.cells_filled:
        could, did = count(best.cells_filled, "cell"), played.cells_filled or "none"
        yield "filling", f"{turn} could have filled {could}; it filled {did}."
    if best.cells_owned > played.cells_owned:
        sizes = f"{best.cells_owned} cells in all, not {played.cells_owned}"
        yield "owning", f"{turn} could have ended with more to build with: pieces of {sizes}."
    for card, gap in best.gaps.items():
        left, instead = gap.bit_count(), played.gaps.get(card, 0).bit_count()
        if left < instead:
            yield card, f"{card} could have been down to {count(left, 'open cell')}, not {instead}."
    for card in (piece.card for piece in move.placements):
        one, other = best.gaps.get(card, 0), played.gaps.get(card, 0)
        if one != other and one.bit_count() == other.bit_count():
            yield f"{card} gap", f"{turn} leaves {card} with a gap of a less useful shape."
    if lacking := [s for s, held in best.seat.supply.items() if held > played.seat.supply[s]]:
        yield "supply", f"{turn} could have ended with a {lacking[-1]} ready in the supply."


def _one_master(best: _Result, missed: list[Card]) -> str:
    """Only if the better line opens with it, as a later one needs the moves before it."""
    move = best.moves[0]
    touched = {piece.card for piece in move.placements}
    if move.kind == "master" and len(touched) > 1 and {card.id for card in missed} <= touched:
        cards = _worth([card for card in best.finished if card.id in touched])
        saved = count(len(touched) - 1, "action")
        return f"One Master action would have finished {cards}, saving {saved}."
    return ""


def _worth(cards: Sequence[Card]) -> str:
    names = listed([card.id for card in cards])
    return f"{names} for {count(_points(cards), 'point')}" if _points(cards) else names


def _about_cards(game: Game, best: _Result, played: _Result, later: Sequence[Played]) -> Reasons:
    """Only the card that this very move took is ever called the worse one."""
    move, turn = later[0].move, played.subject
    wanted = [card for card in best.taken if card not in played.taken]
    taken = played.taken[:1] if move.kind == "take" else []
    unwanted = [card for card in taken if card not in best.taken]
    next_round = [p for p in later if p.turn < later[0].turn + max(2, game.players)]
    takers = {p.move.cards[0]: p.seat for p in next_round if p.move.kind == "take"}
    if unwanted and game.snapshot().triggered and game.rules.unfinished_penalty:
        yield "late", f"The end is near, and {_face(unwanted[0])} costs its points if unfinished."
    for card in wanted[:1]:
        rival = takers.get(card.id, game.seat)
        gone = f", and {game.names[rival]} took it next" * (rival != game.seat)
        if unwanted:
            yield "card", f"{_face(card)} suited this turn better than {_face(unwanted[0])}{gone}."
        else:
            yield "card", f"{turn} left {_face(card)} in the row{gone}."
    if unwanted and not wanted:
        left = count(sum(gap.bit_count() for gap in played.gaps.values()), "open cell")
        yield "work", f"Taking {unwanted[0].id} adds work: the turn ends with {left} to fill."


def _points(cards: Sequence[Card]) -> int:
    return sum(card.points for card in cards)


def _face(card: Card) -> str:
    ability = f", “{card.sentence}”" if str(card.sentence) else ""
    return f"{card.id} ({count(card.points, 'point')}, {count(card.size, 'cell')}{ability})"
