"""The tables of a run and their columns. `docs/tables.md` says what each one means."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from projectl.game.moves import KINDS
from projectl.model.abilities.terms import Effect, Moment
from projectl.model.cards import COLOURS, Card
from projectl.model.shapes import SHAPES

HOWS = ("opening", "refill", "blind", "recycle")
FATES = ("left", "recycled", "opponent", "unfinished", "finished")
MOMENTS = tuple(moment.name.lower() for moment in Moment if moment <= Moment.SCORING)
EFFECTS = tuple(effect.name.lower() for effect in Effect if effect < Effect.AMBASSADORS)
ACTION_COUNTS = {
    "passes" if kind == "pass" else "touches" if kind == "touch" else f"{kind}s": number
    for number, kind in enumerate(KINDS)
    if kind != "done"
}


@dataclass(frozen=True)
class Maybe:
    """A column that may hold nulls."""

    kind: Any


INT, BIG, FLOAT, FLAG, TEXT = pl.Int32, pl.Int64, pl.Float64, pl.Boolean, pl.String
SHAPE = pl.Enum(SHAPES)
CARD = object()  # an Enum of the run's own card ids
_GAME = {"game": INT, "deal": BIG, "players": INT}

COLUMNS: dict[str, dict[str, Any]] = {
    "games": {
        **_GAME,
        "rounds": INT,
        "actions": INT,
        "cut_short": FLAG,
        "winner": Maybe(INT),
        "winner_bot": Maybe(TEXT),
        "tied": FLAG,
        "top_score": FLOAT,
        "margin": FLOAT,
        "lead_changes": INT,
        "comeback": Maybe(FLOAT),
        "comeback_step": Maybe(INT),
        "decided_round": Maybe(INT),
        "decided_step": Maybe(INT),
        "trigger_round": Maybe(INT),
        "trigger_seat": Maybe(INT),
        "trigger_step": Maybe(INT),
        "opponent_score": Maybe(FLOAT),
        "minutes": Maybe(FLOAT),
        "name": Maybe(TEXT),
    },
    "seats": {
        **_GAME,
        "seat": INT,
        "bot": TEXT,
        "entrant": INT,
        "score": FLOAT,
        "rank": INT,
        "win": FLOAT,
        "margin": FLOAT,
        "opening": TEXT,
        "first_card": CARD,
        "taken": INT,
        "white_finished": INT,
        "black_finished": INT,
        "unfinished": INT,
        "pieces": INT,
        **dict.fromkeys(ACTION_COUNTS, INT),
    },
    "puzzles": {
        **_GAME,
        "card": CARD,
        "copy": Maybe(INT),
        "colour": pl.Enum(COLOURS),
        "how": pl.Enum(HOWS),
        "first": FLAG,
        "order": INT,
        "step": INT,
        "round": INT,
        "next_seat": Maybe(INT),
        "actions_left": Maybe(INT),
        "can_take": Maybe(FLAG),
        "lead": Maybe(FLOAT),
        "pending_lead": Maybe(INT),
        "piece_lead": Maybe(INT),
        "cell_lead": Maybe(INT),
        "next_win": Maybe(FLOAT),
        "next_margin": Maybe(FLOAT),
        "turns_offered": INT,
        "fate": pl.Enum(FATES),
        "taker": Maybe(INT),
        "taker_win": Maybe(FLOAT),
        "taken_step": Maybe(INT),
        "taken_round": Maybe(INT),
        "finished_step": Maybe(INT),
        "finished_round": Maybe(INT),
        "actions": Maybe(FLOAT),
        "pieces": Maybe(INT),
        "touches": Maybe(INT),
        "tiling": Maybe(BIG),
    },
    "actions": {
        "game": INT,
        "step": INT,
        "round": INT,
        "seat": INT,
        "type": pl.Enum(KINDS),
        "card": CARD,
        "shape": SHAPE,
        "new_shape": SHAPE,
        "pieces": INT,
        "codes": pl.List(INT),
    },
    "rounds": {
        **_GAME,
        "round": INT,
        "seat": INT,
        "score": FLOAT,
        "lead": FLOAT,
        "pieces": INT,
        "piece_lead": INT,
        "win": FLOAT,
    },
    "pieces": {
        **_GAME,
        "shape": SHAPE,
        "placed": INT,
        "owned_turns": INT,
        "idle_turns": INT,
        "rewarded": INT,
        "shortages": INT,
        "empty_turns": INT,
        "fewest": INT,
    },
    "abilities": {
        **_GAME,
        "step": INT,
        "round": INT,
        "seat": INT,
        "card": CARD,
        "clause": TEXT,
        "moment": pl.Enum(MOMENTS),
        "effect": pl.Enum(EFFECTS),
        "amount": INT,
        "shape": SHAPE,
        "endless": FLAG,
        "win": FLOAT,
    },
}
TABLES = tuple(COLUMNS)
RECORDS = "records"  # imported playtests also keep each game's file: `game` and `text`


def schema_of(table: str, cards: Sequence[Card]) -> pl.Schema:
    """A table's Polars types, for a run in which these cards are in play."""
    ids = pl.Enum(list(dict.fromkeys(card.design_id for card in cards)))
    return pl.Schema(
        {
            name: ids if kind is CARD else kind.kind if isinstance(kind, Maybe) else kind
            for name, kind in COLUMNS[table].items()
        }
    )
