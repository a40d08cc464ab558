"""Cards that have turned up at a real table and are still to be entered."""

from dataclasses import replace

from projectl.game.deal import Order
from projectl.game.game import Game
from projectl.game.position import Position
from projectl.model.cards import COLOURS, Card, Colour


def unnamed_cards(game: Game) -> list[Colour]:
    """The colour of each card that has turned up without a name, in the order to name them."""
    now = game.snapshot()
    if now.opponent:  # whose grid, and pile, may hold either colour
        drawn = {c: len(game.deal.of_colour(c)) - now.deck_sizes[c] for c in COLOURS}
        return [c for c in COLOURS for card in game.deal.of_colour(c)[: drawn[c]] if not card]
    colours = [row.colour for row in now.rows for spot in row.spots if spot.unknown]
    colours += [
        played.move.colour  # type: ignore[misc]
        for played in game.history
        if any(event.kind == "taken" and not event.card for event in played.events)
    ]
    return [colour for colour in COLOURS for _ in range(colours.count(colour))]


def unseen_cards(game: Game, colour: Colour) -> list[Card]:
    """The cards that the next name of this colour may be."""
    named = {*game.deal.of_colour(colour), *game._cards_used()}
    unseen = [card for card in game.setup.cards if card.deck == colour and card.id not in named]
    if colour == "black" or not game._reshuffles or None in game.deal.white:
        return unseen
    piles = [card for seat in (game.position or Position()).seats for card in seat.done]
    reshuffled: list[str] = []
    for event in (event for played in game.history for event in played.events):
        if event.kind == "completed" and event.card:
            piles.append(event.card)
        elif event.kind == "reshuffled":
            reshuffled, piles = piles, []
    again = (game.setup.card(card) for card in reshuffled)
    drawn = game.deal.reshuffles[game._reshuffles - 1]
    return [card for card in again if card.deck == "white" and card.id not in drawn]


def without_last_name(game: Game) -> Game | None:
    """The game as it was before a card was named, if that is the last thing that happened."""
    at_the_start = tuple(card for card in (*game.deal.white, *game.deal.black) if card)
    fresh = turned_up(game)[-1] if game.history else at_the_start
    if not fresh:
        return None

    def blanked(order: Order) -> Order:
        return tuple(None if card == fresh[-1] else card for card in order)

    deal, colour = game.deal, game.setup.card(fresh[-1]).deck
    orders = deal.reshuffles[: game._reshuffles]
    if colour == "white" and orders and fresh[-1] in orders[-1]:
        return game._replayed(replace(deal, reshuffles=(*orders[:-1], blanked(orders[-1]))))
    return game._replayed(deal.with_order(colour, blanked(deal.of_colour(colour))))


def turned_up(game: Game) -> list[tuple[str, ...]]:
    """For each move, the named cards that it showed for the first time."""
    known = set()  # recycled cards need no naming when they return
    moves = []
    for played in game.history:
        fresh = []
        for event in played.events:
            if event.kind == "recycled":
                known.add(event.card)
            elif event.kind == "revealed":
                if event.card and event.card not in known:
                    fresh.append(event.card)
                known.discard(event.card)
        moves.append(tuple(sorted(fresh, key=lambda c: COLOURS.index(game.setup.card(c).deck))))
    return moves
