"""The plays of a log as a run's tables: only `games` and `seats` have rows."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from projectl.formats.play_logs.plays import Play, Player
from projectl.model.setup import Setup
from projectl.runs.importing.labels import Tables, entrants, with_extras
from projectl.runs.store.schema import TABLES, schema_of


def tables_of_plays(plays: Sequence[Play], setup: Setup) -> tuple[list[str], Tables]:
    """The people, and the tables."""
    people, lineups = entrants([player.name for player in play.players] for play in plays)
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in TABLES}
    for number, (play, lineup) in enumerate(zip(plays, lineups, strict=True)):
        key = {"game": number, "deal": number, "players": len(lineup)}
        seats = [
            {**key, "bot": people[entrant], "entrant": entrant, **_result(player, play.players)}
            for player, entrant in zip(play.players, lineup, strict=True)
        ]
        best = max(seats, key=lambda seat: seat["win"])
        tied = best["win"] < 1
        result = {"top_score": best["score"], "margin": best["margin"], "tied": tied}
        winner = {} if tied else {"winner": best["seat"], "winner_bot": best["bot"]}
        rounds = play.rounds and int(play.rounds)
        about = {"name": play.name or None, "minutes": play.minutes, "rounds": rounds}
        rows["games"].append({**key, **result, **winner, **about, "cut_short": False})
        rows["seats"] += seats
    tables = {name: pl.DataFrame(rows[name], schema_of(name, setup.cards)) for name in TABLES}
    of_games, of_players = _extras(plays)
    tables["games"] = with_extras(tables["games"], of_games)
    tables["seats"] = with_extras(tables["seats"], of_players)
    return people, tables


def _result(player: Player, players: list[Player]) -> dict[str, Any]:
    ahead = sum((other.score, other.won) > (player.score, player.won) for other in players)
    return {
        "seat": player.seat,
        "score": player.score,
        "rank": 1 + ahead,
        "win": player.won / sum(other.won for other in players),
        "margin": player.score - max(other.score for other in players if other is not player),
    }


def _extras(plays: Sequence[Play]) -> tuple[list[dict[str, str]], list[dict[str, str]]]:
    """A player's column is the game's if it never differs within a game."""
    said: list[dict[str, str]] = [{} for _ in plays]
    personal = set()
    for play, texts in zip(plays, said, strict=True):
        for player in play.players:
            for name, text in player.extras.items():
                if text and (texts.setdefault(name, text) != text or player.number is not None):
                    personal.add(name)
    of_games = [
        {name: text for name, text in texts.items() if name not in personal} | play.extras
        for play, texts in zip(plays, said, strict=True)
    ]
    players = (player for play in plays for player in play.players)
    return of_games, [
        {name: p.extras[name] for name in p.extras if name in personal} for p in players
    ]
