"""Rules, a deck and a player count that have been checked to make a playable game."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache

from projectl.model.abilities.terms import Effect, Moment
from projectl.model.cards import COLOURS, Card, Colour, Tile
from projectl.model.caveats import caveats_of
from projectl.model.deck import Deck
from projectl.model.errors import DeckError, RulesError, suggestion
from projectl.model.expansions import deck_in_play, own_expansions
from projectl.model.rules import BLACK_CARDS_BY_PLAYERS, MAX_PLAYERS, Rules
from projectl.model.shapes import GHOST_SHAPES
from projectl.text.words import listed

TILES_DRAWN = {"A": 2, "B": 2, "C": 6}
MAX_SLOTS = 8
MAX_LASTING = 200  # cards in play that act from a pile
MAX_PHRASES = 6000  # tests and outcomes, over all the different abilities in play


@dataclass(frozen=True, eq=False)
class Setup:
    """Get one from `set_up`. The kernel numbers cards and tiles by their place here."""

    players: int
    rules: Rules  # as they stand for this many players
    deck: Deck
    cards: tuple[Card, ...]  # in play, one entry for each copy
    tiles: tuple[Tile, ...]

    def count(self, colour: Colour) -> int:
        """How many cards of a colour are dealt into a game, rows included."""
        rules = self.rules
        if colour == "white":
            return (20 if rules.finesse else 15) if rules.solo else self.available("white")
        if rules.black_cards is not None:
            return rules.black_cards
        return (15 if rules.finesse else 10) if rules.solo else BLACK_CARDS_BY_PLAYERS[self.players]

    def available(self, colour: Colour) -> int:
        return sum(card.deck == colour for card in self.cards)

    @cached_property
    def unofficial(self) -> bool:
        """Whether stand-ins take part; anything shown about such games must say so."""
        return any(component.unofficial for component in (*self.cards, *self.tiles))

    @cached_property
    def has_abilities(self) -> bool:
        """Whether any sentence is played, on a card or as a house rule."""
        return bool(self.rules.house_rules) or any(card.sentence for card in self.cards)

    @cached_property
    def most_slots(self) -> int:
        """The most unfinished puzzles that abilities could let a player have."""
        sentences = [self.rules.sentence, *(card.sentence for card in self.cards)]
        slots = self.rules.puzzle_slots
        for on_card, sentence in enumerate(sentences):
            for clause in sentence.clauses:
                once = on_card and clause.moment != Moment.TURN and not self.rules.endless_white
                for outcome in (one for one in clause.outcomes if one.effect == Effect.SLOTS):
                    slots += max(0, outcome.number) if once and not outcome.per else MAX_SLOTS
        return min(slots, MAX_SLOTS)

    @cached_property
    def caveats(self) -> tuple[str, ...]:
        """What may not be played as the designer meant; anything shown should say so."""
        return caveats_of(self.cards, self.rules, self.players)

    @cached_property
    def card_numbers(self) -> dict[str, int]:
        return {card.id: number for number, card in enumerate(self.cards)}

    def number_of(self, card_id: str) -> int:
        number = self.card_numbers.get(str(card_id).strip().upper())
        if number is None:
            hint = suggestion(str(card_id), self.card_numbers)
            raise DeckError(f"There is no card {str(card_id)[:40]} in this game.{hint}")
        return number

    def card(self, card_id: str) -> Card:
        return self.cards[self.number_of(card_id)]


def set_up(
    players: int | None = None, rules: Rules | None = None, deck: Deck | None = None
) -> Setup:
    """Check that a game can be set up, or raise an error that says why not."""
    check_parts(rules, deck)
    rules = Rules() if rules is None else rules
    players = usual_players(rules) if players is None else players
    return _checked_setup(players, rules, Deck.base() if deck is None else deck)


def check_parts(rules: object, deck: object) -> None:
    """Refuse a preset's name or a path in the place of the thing itself."""
    if not isinstance(rules, Rules | None):
        raise RulesError(
            f"rules should be a Rules, such as Rules.preset('revised'), not {rules!r:.60}."
        )
    if not isinstance(deck, Deck | None):
        raise DeckError(f"deck should be a Deck, such as Deck.read('cards.csv'), not {deck!r:.60}.")


def usual_players(rules: Rules) -> int:
    """The player count to use when none is given."""
    return 1 if rules.solo else 5 if rules.line_clear else 2


@lru_cache(maxsize=64)
def _checked_setup(players: int, rules: Rules, deck: Deck) -> Setup:
    rules = rules.for_players(players)
    _check_players(players, rules)
    _check_sets(rules, deck)
    in_play = deck_in_play(deck, rules)
    cards = tuple(copy for card in in_play for copy in _copies(card))
    setup = Setup(players, rules, deck, cards, in_play.tiles)
    _check_pieces(setup)
    _check_cards(setup)
    _check_abilities(setup)
    if rules.finesse:
        _check_tiles(setup)
    return setup


def _copies(card: Card) -> list[Card]:
    if card.copies == 1:
        return [card]
    return [card.replace(id=f"{card.id}.{n}", copies=1) for n in range(1, card.copies + 1)]


def _check_players(players: int, rules: Rules) -> None:
    if rules.solo:
        if players != 1:
            raise RulesError(f"Solo is for one player, not {players}.")
    elif rules.line_clear and players not in (5, 6):
        raise RulesError(f"Line Clear is for 5 or 6 players, not {players}.")
    elif players not in BLACK_CARDS_BY_PLAYERS:
        solo = " For one player, set solo=normal." if players == 1 else ""
        raise RulesError(f"The game is for 2 to {MAX_PLAYERS} players, not {players!r}.{solo}")


def _check_sets(rules: Rules, deck: Deck) -> None:
    own = own_expansions(deck)
    for name in () if rules.expansions == "all" else rules.expansions:
        if name not in own:
            hint = suggestion(name, own) or f" Its own sets: {listed(own) or 'none'}."
            raise RulesError(f"expansions names {name}, but no card of the deck is in it.{hint}")


def _check_pieces(setup: Setup) -> None:
    needed = Counter(shape for hand in setup.rules.hands(setup.players) for shape in hand)
    for shape, count in needed.items():
        if count > setup.rules.stock_of(shape):
            raise RulesError(
                f"start_pieces needs {count} of shape {shape} for {setup.players} players, "
                f"but pieces_per_shape gives only {setup.rules.stock_of(shape)}."
            )


def _check_cards(setup: Setup) -> None:
    rules = setup.rules
    black, available = setup.count("black"), setup.available("black")
    if black > available:
        raise RulesError(
            f"This game needs {black} black cards, but the deck has {available}. "
            "Lower black_cards, add cards, or turn on ghost or phoenix."
        )
    face_up = 0 if rules.solo else rules.row_size * (2 if rules.line_clear else 1)
    if black <= face_up:
        raise RulesError(
            f"black_cards is {black}, but {face_up} lie face up and the black deck must not "
            f"start empty. Use at least {face_up + 1}."
        )
    if setup.count("white") > setup.available("white"):
        raise RulesError(
            f"Solo needs {setup.count('white')} white cards, "
            f"but the deck has {setup.available('white')}."
        )
    for colour in COLOURS:
        certain = sum(card.every_game and card.deck == colour for card in setup.cards)
        if certain > setup.count(colour):
            raise RulesError(
                f"{certain} {colour} cards are marked to be in every game, but this game has "
                f"room for {setup.count(colour)}."
            )
    for card in setup.cards:
        if card.reward in GHOST_SHAPES and not rules.ghost:
            raise RulesError(
                f"{card.id} gives a {card.reward}, which only Ghost Piece has. "
                "Set ghost=on, or put ghost in the card's expansion column."
            )


def _check_abilities(setup: Setup) -> None:
    if (lasting := sum(card.sentence.lasts for card in setup.cards)) > MAX_LASTING:
        raise DeckError(
            f"At most {MAX_LASTING} cards in play may act each turn or at scoring, not {lasting}. "
            "For something that all cards do, write a house rule."
        )
    different = {(card.reward, card.sentence) for card in setup.cards}
    clauses = [clause for _, sentence in different for clause in sentence.clauses]
    if (phrases := sum(len(c.conditions) + len(c.outcomes) for c in clauses)) > MAX_PHRASES:
        raise DeckError(
            f"The abilities in play may hold {MAX_PHRASES:,} tests and outcomes, not {phrases:,}."
        )


def _check_tiles(setup: Setup) -> None:
    for group, drawn in TILES_DRAWN.items():
        count = sum(tile.group == group for tile in setup.tiles)
        if count < drawn:
            raise RulesError(f"Finesse draws {drawn} tiles of set {group}; the deck has {count}.")
