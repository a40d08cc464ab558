"""A game as JSON values."""

from collections.abc import Sequence
from typing import Any

from projectl.game.deal import Deal
from projectl.game.moves import Move
from projectl.game.names import stored_names
from projectl.game.snapshot import SeatState, Snapshot


def summary_of(now: Snapshot, deal: Deal, moves: Sequence[Move]) -> dict[str, Any]:
    setup = now.setup
    summary = {
        "players": setup.players,
        "rules": {**setup.rules.to_dict(), "black_cards": setup.count("black")},
        "white": list(deal.white),
        "black": list(deal.black),
        "moves": [str(move) for move in moves],
        "round": now.round,
        "seat": now.seat,
        "phase": now.phase,
        "actions_left": now.actions_left,
        "reserve": now.reserve,
        "white_row": now.face_up("white"),
        "black_row": now.face_up("black"),
        "deck_sizes": now.deck_sizes,
        "over": now.phase == "over",
        "cut_short": now.cut_short,
        "winners": list(now.winners),
        "seats": list(map(_seat, now.seats, stored_names(state.name for state in now.seats))),
        "unofficial": setup.unofficial,
    }
    if now.choice:
        summary["choice"] = list(now.choice)
    if setup.caveats:
        summary["warnings"] = list(setup.caveats)
    if now.opponent:
        summary["grid"] = [[spot.card and spot.card.id for spot in row.spots] for row in now.rows]
        summary["opponent"] = {
            "locks": list(now.opponent.locks),
            "stock": now.opponent.stock,
            "done": [card.id for card in now.opponent.pile],
            "score": now.opponent.score,
        }
    if setup.rules.endless_white:
        summary["reshuffles"] = [list(order) for order in deal.reshuffles]
    if setup.rules.finesse:
        summary |= {"tiles": list(deal.tiles), "bank": now.bank}
    return summary


def _seat(state: SeatState, name: str) -> dict[str, Any]:
    return {
        "name": name,
        "supply": state.supply,
        "puzzles": [puzzle.card and puzzle.card.id for puzzle in state.puzzles],
        "placed": [str(piece) for puzzle in state.puzzles for piece in puzzle.pieces],
        "done": [card.id for card in state.done or ()],
        "score": state.score,
        "touches": state.touches,
        "credits": state.credits + state.new_credits,
        "ambassadors": state.ambassadors + state.new_ambassadors,
    }
