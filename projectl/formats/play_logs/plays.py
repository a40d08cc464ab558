"""One game of a play log: who scored what, where they sat and who won."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from projectl.formats.play_logs.people import person_in
from projectl.formats.play_logs.roles import OF_A_PLAYER
from projectl.formats.play_logs.rows import Log, filled
from projectl.formats.spreadsheets.tables import Record
from projectl.formats.spreadsheets.values import (
    flag_in,
    is_flag,
    minutes_of,
    number_in,
    sum_in,
    tidy,
)
from projectl.model.rules import MAX_PLAYERS

MAX_SCORE = MAX_MINUTES = 10_000
MAX_ROUNDS = 1000
_TIES = ("tie", "tied", "draw", "both", "all", "shared", "none", "nobody", "?", "unknown")


@dataclass(eq=False)
class Player:
    name: str
    record: Record
    places: dict[str, int]  # of the player's own cells in the record, by role
    number: int | None = None  # as the headings count them
    score: float = 0.0
    seat: int | None = None
    won: bool = False
    extras: dict[str, str] = field(default_factory=dict)

    def text(self, role: str) -> str:
        return filled(self.record, self.places.get(role))


@dataclass
class Play:
    """`players` are in turn order as far as that is known."""

    name: str
    players: list[Player]
    minutes: float | None
    rounds: float | None
    extras: dict[str, str]
    seated_as_listed: bool  # nothing else says who followed whom

    @property
    def level(self) -> bool:
        """Whether the two best scores are equal."""
        *_, second, best = sorted(player.score for player in self.players)
        return second == best

    def __str__(self) -> str:
        return ", ".join(
            f"{player.name} {player.score:g}{' (won)' * player.won}".strip()
            for player in self.players
        )


class _Mistake(Exception):
    """A game that cannot be read, with the arguments of `Table.complain`."""


def play_of(log: Log, rows: list[Record], listed_in_order: bool) -> Play | None:
    """None for a game that is left out, or about which the table has a complaint."""
    try:
        for place in log.places("leave out"):
            if any(_value(row, place, flag_in) for row in rows):
                log.leave_out(rows, f"marked “{log.table.headings[place]}”")
                return None
        players = _players(log, rows)
        if reason := _unusable(players):
            log.leave_out(rows, reason)
            return None
        count = _agreed(log, rows, "player count", number_in, 99)
        if len(players) > MAX_PLAYERS:
            raise _Mistake(
                rows[0], None, f"a game has at most {MAX_PLAYERS} players, not {len(players)}"
            )
        if count not in (None, len(players)):
            cause = f"should be {len(players)}, as the game has {len(players)} scores"
            raise _Mistake(rows[0], log.places("player count")[0], cause)
        _find_winners(log, rows, players)
        players, as_listed = _seated(log, rows, players, listed_in_order)
        minutes = _agreed(log, rows, "minutes", minutes_of, MAX_MINUTES)
        rounds = _agreed(log, rows, "rounds", number_in, MAX_ROUNDS)
    except _Mistake as mistake:
        log.table.complain(*mistake.args)
        return None
    shared = log.places("date") + ([] if log.row_per_player else log.places("extra"))
    extras = _extras(log, rows[0], shared)
    return Play(log.text(rows[0], "game"), players, minutes, rounds, extras, as_listed)


def _players(log: Log, rows: list[Record]) -> list[Player]:
    row = rows[0]
    if log.row_per_player:
        players = [_player(log, row, None) for row in rows]
    elif log.places("person"):
        names = {place: person_in(log.table.headings[place]) for place in log.places("person")}
        players = [Player(name, row, {"score": p}) for p, name in names.items() if filled(row, p)]
    elif log.places("all scores"):
        return _listed_players(log, row)
    else:
        players = [_player(log, row, number) for number in log.numbers]
        while players and not (players[-1].name or players[-1].text("score")):
            players.pop()
        if any(player.name for player in players):
            players = [player for player in players if player.name or player.text("score")]
    for player in players:
        gap = not (player.name or log.row_per_player or player.text("score"))
        if "score" in player.places and (player.text("score") or gap):
            player.score = _value(player.record, player.places["score"], _score_in)
    return players


def _player(log: Log, row: Record, number: int | None) -> Player:
    places = {name: found[0] for name in OF_A_PLAYER if (found := log.places(name, number))}
    extras = _extras(log, row, log.places("extra", number))
    return Player(filled(row, places.get("player")), row, places, number, extras=extras)


def _listed_players(log: Log, row: Record) -> list[Player]:
    place = log.places("all scores")[0]
    separator = r"[\s;:/|]+|,\s+" if re.search(r"[\s;:/|]", filled(row, place)) else ","
    texts = [text for text in re.split(separator, filled(row, place)) if text]
    if not all(re.fullmatch(r"[-−]?\d+([.,]5)?", text) for text in texts):
        raise _Mistake(row, place, "should be scores with spaces between them, such as 24 18")
    scores = [_value(row, place, lambda _, text=text: _score_in(text)) for text in texts]  # type: ignore[misc]
    return [Player("", row, {"score": place}, n, score) for n, score in enumerate(scores, start=1)]


def _unusable(players: list[Player]) -> str:
    if not any(player.score for player in players):
        return "no scores"
    if len(players) == 1:
        return "only one player"
    return "" if all(player.text("score") for player in players) else "a score is missing"


def _find_winners(log: Log, rows: list[Record], players: list[Player]) -> None:
    top = max(player.score for player in players)
    marked = _marked(log, rows, players, "winner")
    marked = marked or [player for player in players if re.match(r"1(?!\d)", player.text("rank"))]
    for player in marked:
        if player.score < top:
            cause = f"{player.name or 'a player'} is marked as the winner with {player.score:g}"
            raise _Mistake(player.record, None, f"{cause}, but the top score is {top:g}")
    for player in marked or players:
        player.won = player.score == top


def _seated(
    log: Log, rows: list[Record], players: list[Player], as_listed: bool
) -> tuple[list[Player], bool]:
    """The players in turn order, and whether that rests on the order in which they are listed."""
    starters = _marked(log, rows, players, "first")
    if len(starters) > 1:
        raise _Mistake(starters[1].record, None, "two players are marked as the one who started")
    turns = {
        player: _value(player.record, player.places["turn order"], _turn_in)
        for player in players
        if player.text("turn order")
    }
    if numbered := len(turns) == len(players) and any(turns.values()):
        found = sorted(turns.values())
        if found not in (list(range(len(found))), list(range(1, len(found) + 1))):
            listed = ", ".join(f"{turn:g}" for turn in found)
            raise _Mistake(
                rows[0], None, f"this game's seats are {listed}, but should count up from 0 or 1"
            )
        players = sorted(players, key=turns.__getitem__)
    elif any(role.name in ("first", "turn order") for role in log.roles):
        # Apps often record the starter alone, as position 1.
        if not starters and list(turns.values()) == [1] and not log.counts_from_zero:
            starters = list(turns)
        as_listed = as_listed and bool(starters)
    if starters:
        start = players.index(starters[0])
        players = players[start:] + players[:start]
    certain = numbered or (starters and len(players) == 2)
    for seat, player in enumerate(players):
        if certain or as_listed or player in starters:
            player.seat = seat
    return players, as_listed and not certain


def _marked(log: Log, rows: list[Record], players: list[Player], role: str) -> list[Player]:
    """Those who have a yes in a column of their own, or whom the game's own column names."""
    own = [player for player in players if role in player.places]
    texts = [player.text(role) for player in own]
    same_number = (
        log.row_per_player and len(set(texts)) == 1 and role == "first" and texts[0].isdigit()
    )
    if own and all(map(is_flag, texts)) and not same_number:
        return [player for player in own if flag_in(player.text(role))]
    if own and not log.row_per_player:
        return [p for p in own if _value(p.record, p.places[role], flag_in)]
    for place in log.places(role):
        for row in rows:
            if (text := filled(row, place)) and text.casefold() not in _TIES:
                return _named(log, players, row, place)
    return []


def _named(log: Log, players: list[Player], row: Record, place: int) -> list[Player]:
    def called(name: str) -> list[Player]:
        number = re.fullmatch(r"(?:(?:seat|player|p) ?)?(\d)(?:[.,]0)?", name)
        return [player for player in players if player.name.casefold() == name][:1] or [
            player
            for player in players
            if number and number[1] in (str(player.number), player.text("turn order"))
        ][:1]

    text = filled(row, place).casefold()
    found = (
        [called(text)]
        if called(text)
        else list(map(called, re.split(r" ?(?:[,&/+]| and ) ?", text)))
    )
    if all(found):
        return [player for players in found for player in players]
    if log.roles[place].name == "winner" and not any(player.name for player in players):
        return []  # the scores are by seat, so a name says nothing of them
    raise _Mistake(row, place, "should be one of this game's players")


def _agreed(
    log: Log, rows: list[Record], role: str, read: Callable[[str], float], highest: int
) -> float | None:
    """What is said of the game as a whole, on any of its rows. 0 means that nobody counted."""
    agreed = None
    for place in log.places(role):
        for row in rows:
            if value := filled(row, place) and _value(row, place, read):
                whole = role != "minutes"
                if not 0 < value <= highest or (whole and value % 1):
                    raise _Mistake(
                        row, place, f"should be a {'whole ' * whole}number from 0 to {highest:,}"
                    )
                if value < 1:  # a spreadsheet's fraction of a day, or hours
                    raise _Mistake(row, place, "is less than a minute: write minutes, such as 35")
                if agreed not in (None, value):
                    raise _Mistake(row, place, "should be the same on each row of one game")
                agreed = value
    return agreed


def _extras(log: Log, row: Record, places: list[int]) -> dict[str, str]:
    return {log.extra_names[place]: filled(row, place) for place in places}


def _value(record: Record, place: int, read: Callable[[str], float]) -> float:
    try:
        return read(tidy(record.cells[place]))
    except ValueError as cause:
        raise _Mistake(record, place, str(cause)) from None


def _score_in(text: str) -> float:
    if not -MAX_SCORE <= (score := sum_in(text)) <= MAX_SCORE:
        raise ValueError(f"should be a number from {-MAX_SCORE:,} to {MAX_SCORE:,}")
    return score


def _turn_in(text: str) -> float:
    return number_in(re.sub(r"(?i)^(seat|player|p) ?|(st|nd|rd|th)( seat)?$", "", text))
