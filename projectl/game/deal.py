"""Every random event of a game: the order of the decks, the tiles and any reshuffles."""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from projectl.kernel.chance import key_of
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.credits import FACE_DOWN_TILES
from projectl.kernel.start import shuffle
from projectl.kernel.state import (
    FINESSE_ROUNDS,
    NONE,
    STATE,
    UNKNOWN,
    UNSEEN,
    WHITE,
    State,
    copy_of,
    new,
)
from projectl.model.cards import COLOURS, Colour
from projectl.model.errors import DeckError
from projectl.model.setup import Setup

Order = tuple[str | None, ...]  # ids, first drawn first; None where nobody has seen the card


@dataclass(frozen=True)
class Deal:
    white: Order
    black: Order
    tiles: Order = ()
    reshuffles: tuple[Order, ...] = ()

    def of_colour(self, colour: Colour) -> Order:
        return self.white if colour == "white" else self.black

    def with_order(self, colour: Colour, order: Order) -> "Deal":
        return replace(self, white=order) if colour == "white" else replace(self, black=order)


def shuffled(setup: Setup, seed: int, number: int) -> Deal:
    """Deal `number` of a seed, as a run would deal it, but with no card left out."""
    compiled_rules, table = compile_rules(setup), new(STATE)
    whole_decks = copy_of(compiled_rules)
    whole_decks.dealt[:] = [setup.available(colour) for colour in COLOURS]
    orders: list[Order] = [(), ()]
    for rules in [compiled_rules] * bool(compiled_rules.has_certain) + [whole_decks]:
        shuffle(table, rules, key_of(seed), number)
        orders = [order + deck_order(table, setup, colour) for colour, order in enumerate(orders)]
    white, black = (tuple(dict.fromkeys(order)) for order in orders)
    return Deal(white, black, tuple(setup.tiles[tile].id for tile in table.tiles if tile != NONE))


def deck_order(table: State, setup: Setup, colour: int) -> Order:
    cards = table.decks[colour][: table.deck_size[colour]].tolist()
    return tuple(None if card == UNKNOWN else setup.cards[card].id for card in reversed(cards))


def checked_order(
    setup: Setup, colour: Colour, ids: Iterable[str | None], size: int, used: Iterable[str] = ()
) -> Order:
    """A user's list of cards, padded with unseen ones to the size of the deck."""
    cards = [None if card_id is None else setup.card(card_id) for card_id in _listed(ids)]
    for card in filter(None, cards):
        if card.deck != colour:
            raise DeckError(f"{card.id} is a {card.deck} card, but it is listed as {colour}.")
    order = tuple(card.id if card else None for card in cards)
    _refuse_repeats([*order, *used])
    if len(order) > size:
        switch = " Set black_cards to use more." if colour == "black" else ""
        raise DeckError(f"{len(order)} {colour} cards are listed; this game has {size}.{switch}")
    return order + (None,) * (size - len(order))


def checked_reshuffle(setup: Setup, ids: Iterable[str | None]) -> Order:
    if not setup.rules.endless_white:
        raise DeckError("A reshuffle is listed, but endless_white is off.")
    cards = _listed(ids)
    return checked_order(setup, "white", cards, min(len(cards), setup.available("white")))


def checked_tiles(setup: Setup, ids: Iterable[str | None]) -> Order:
    order = tuple(None if tile is None else str(tile).strip().upper() for tile in _listed(ids))
    if not setup.rules.finesse:
        if order:
            raise DeckError("Tiles are listed, but finesse is off.")
        return ()
    known = [tile.id for tile in setup.tiles]
    for tile in order:
        if tile is not None and tile not in known:
            raise DeckError(f"There is no tile {tile[:40]} in this game. Tiles: {' '.join(known)}.")
    _refuse_repeats(order)
    if len(order) != FINESSE_ROUNDS or None in order[FACE_DOWN_TILES:]:
        raise DeckError(
            "Finesse needs its ten tiles in order, of which only the first two may be unknown. "
            "In a game file, write: tiles: ? ? FA1 FB1 …"
        )
    return order


def _listed(ids: Iterable[str | None]) -> list[str | None]:
    return list(ids.replace(",", " ").split() if isinstance(ids, str) else ids)


def _refuse_repeats(ids: Sequence[str | None]) -> None:
    for name, times in Counter(filter(None, ids)).items():
        if times > 1:
            raise DeckError(f"{name} is listed {times} times, but there is only one.")


def load(table: State, setup: Setup, deal: Deal) -> None:
    """Put the decks and tiles on a table that is about to be laid out."""
    for colour, order in enumerate((deal.white, deal.black)):
        stack(table, setup, colour, order)
    numbers = {tile.id: number for number, tile in enumerate(setup.tiles)}
    table.tiles[:] = [numbers.get(tile or "", NONE) for tile in deal.tiles] or NONE


def stack(table: State, setup: Setup, colour: int, order: Order) -> None:
    numbers = [UNKNOWN if card is None else setup.card_numbers[card] for card in reversed(order)]
    table.decks[colour][: len(order)] = numbers
    table.deck_size[colour] = len(order)


def reshuffle_order(table: State, setup: Setup, deal: Deal, index: int) -> Order:
    """The order of a new white deck: as recorded, then the kernel's shuffle for the rest.

    A game whose first white deck was typed in card by card gets unseen cards instead.
    """
    kernels = deck_order(table, setup, WHITE)
    recorded = deal.reshuffles[index] if index < len(deal.reshuffles) else ()
    # A variation may have completed other cards than the line that was recorded.
    known = [card for card in recorded if card is None or card in kernels][: len(kernels)]
    rest = [card for card in kernels if card not in known][: len(kernels) - len(known)]
    unseen = None in deal.white or None in deal.black or None in known
    return (*known, *([None] * len(rest) if unseen else rest))


def seen_only(deal: Deal, table: State, setup: Setup, reshuffles: int) -> Deal:
    """The deal as far as it has been revealed, after this many reshuffles."""
    whereabouts = table.whereabouts.tolist()

    def seen(order: Order) -> Order:
        return tuple(
            card if card and whereabouts[setup.card_numbers[card]] != UNSEEN else None
            for card in order
        )

    white = [deal.white, *deal.reshuffles[:reshuffles]]
    white[-1] = seen(white[-1])
    tiles = (None,) * FACE_DOWN_TILES + deal.tiles[FACE_DOWN_TILES:] if deal.tiles else ()
    return Deal(white[0], seen(deal.black), tiles, tuple(white[1:]))


def guessed(deal: Deal, table: State, setup: Setup, used: set[str], seed: int | None) -> Deal:
    """The deal with a random unseen card for each unknown one. `used` ones are out of the decks."""
    rng = random.Random(seed)

    def filled(order: Order, candidates: Iterable[str]) -> Order:
        pool = [card for card in candidates if card not in order]
        rng.shuffle(pool)
        if len(pool) > order.count(None) and any(setup.card(card).every_game for card in pool):
            pool.sort(key=lambda card: not setup.card(card).every_game)
            pool = rng.sample(pool[: order.count(None)], order.count(None))
        return tuple(card or (pool.pop() if pool else None) for card in order)

    white, black = (
        filled(
            deal.of_colour(colour),
            [c.id for c in setup.cards if c.deck == colour and c.id not in used],
        )
        for colour in COLOURS
    )
    unseen_white = [
        card.id
        for card, place in zip(setup.cards, table.whereabouts.tolist(), strict=False)
        if card.deck == "white" and place == UNSEEN
    ]
    last = tuple(filled(order, unseen_white) for order in deal.reshuffles[-1:])
    return replace(deal, white=white, black=black, reshuffles=deal.reshuffles[:-1] + last)
