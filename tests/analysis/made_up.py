"""Made-up runs whose truth is known, with only the columns that a test's measure reads."""

from dataclasses import dataclass, field

import numpy as np
import polars as pl

from projectl import Card, Deck, Rules


@dataclass
class MadeUpRun:
    deck: Deck
    tables: dict
    rules: Rules = field(default_factory=Rules)
    repeats: int = 1
    players: tuple = (2,)
    source: str = "simulated"

    @property
    def games_per_deal(self):
        return self.repeats

    @property
    def _numbers(self):
        return range(len(self.tables["games"]))

    @property
    def cards(self):
        return pl.DataFrame(
            {"card": c.id, "colour": c.deck, "points": c.points, "size": c.size, "copies": c.copies}
            for c in self.deck
        )

    def table(self, name, games=None):
        rows = self.tables[name].lazy()
        if games is None:
            return rows
        return rows.filter(pl.col("game").is_between(games.start, games.stop - 1))


def plain_deck(size, colour="white", copies=1):
    """Cards C0, C1, …; only the first may have copies."""
    return Deck(
        Card(id=f"C{n}", deck=colour, points=1, reward="1", shape="#", copies=1 if n else copies)
        for n in range(size)
    )


def game_rows(games, repeats=1, **columns):
    numbers = np.arange(games)
    return pl.DataFrame({"game": numbers, "deal": numbers // repeats, "players": 2, **columns})


def shuffled(rng, deck, games, repeats, draws):
    """`[game, draw]` holds a card's place in the deck. Games of one deal share their cards."""
    pile = np.repeat(np.arange(len(deck)), [card.copies for card in deck])
    deals = rng.permuted(np.tile(pile, (games // repeats, 1)), axis=1)
    return np.repeat(deals[:, :draws], repeats, axis=0)


def reveal_rows(deck, drawn, repeats, **columns):
    """The puzzles table for `drawn`. A column is a constant, or spreads over `[game, draw]`."""
    game = np.indices(drawn.shape)[0].ravel()
    usual = {
        "first": True,
        "colour": deck.cards[0].deck,
        "how": "refill",
        "round": 1 + np.arange(drawn.shape[1]),
        "next_seat": 0,
        **dict.fromkeys(["lead", "pending_lead", "piece_lead", "cell_lead", "actions_left"], 0),
    }
    spread = {
        name: np.broadcast_to(value, drawn.shape).ravel() if np.ndim(value) else value
        for name, value in {**usual, **columns}.items()
    }
    cards = pl.Series([card.id for card in deck]).gather(drawn.ravel())
    return pl.DataFrame(
        {"game": game, "deal": game // repeats, "players": 2, "card": cards, **spread}
    )


def reveals_with(effects, *, games, draws=8, repeats=1, copies=1, seed=0, **columns):
    """A run in which a card's turning up adds its effect to the next seat's win chance.

    That chance also follows a lead, which lasts all game, and luck that a deal's games share.
    """
    rng = np.random.default_rng(seed)
    deck = plain_deck(len(effects), copies=copies)
    drawn = shuffled(rng, deck, games, repeats, draws)
    lead = rng.choice([-2.0, 2.0], (games, 1))
    luck = np.repeat(rng.random((games // repeats, draws)), repeats, axis=0)
    won = luck < 0.5 + 0.12 * lead + np.asarray(effects)[drawn]
    puzzles = reveal_rows(deck, drawn, repeats, lead=lead, next_win=won * 1.0, **columns)
    return MadeUpRun(
        deck, {"games": game_rows(games, repeats), "puzzles": puzzles}, repeats=repeats
    )
