"""The roles that a play log's columns can have, and the headings that suggest each."""

import re
from typing import NamedTuple

from projectl.formats.spreadsheets.tables import heading_key
from projectl.model.errors import ProjectLError, suggestion

ROLES = {
    "game": "which game a row belongs to",
    "board game": "which board game was played: only Project L is kept",
    "date": "the day, which also tells games apart",
    "minutes": "how long the game took",
    "rounds": "how many rounds it had",
    "player count": "how many played, as a check",
    "player": "a player's name",
    "score": "a player's score",
    "person": "the scores of the person in the heading",
    "all scores": "every score of a game, in one cell",
    "turn order": "a player's place in the turn order",
    "first": "who started: a name, a number, or yes and no",
    "winner": "who won, which settles a tie: a name, a number, or yes and no",
    "rank": "a player's finishing place, which settles a tie",
    "leave out": "yes for a game that should not count",
    "extra": "kept, to filter and split by",
    "unused": "not kept",
}
OF_A_PLAYER = ("player", "score", "turn order", "first", "winner", "rank", "extra")
REPEATABLE = ("board game", "person", "leave out", "extra", "unused")

# Of two headings that suggest one role, the earlier here is chosen.
_HEADINGS = {
    "game": "play id, play, play no, play number, play #, game, game id, game no, game number, "
    "game #, match, match id, id, #, no, nr",
    "board game": "board game, bgg id, object id, object name, game name, game title",
    "date": "date, play date, date played, day, datum, fecha",
    "minutes": "minutes, mins, duration, play time, playing time, game time, game length, "
    "time taken, length, time, min, dauer, durée, duración",
    "rounds": "rounds, number of rounds",
    "player count": "players, player count, number of players, no of players, # players",
    "player": "player, name, player name, who, bot",
    "score": "final score, score, points, total, total score, total points, final, pts, vp",
    "all scores": "scores, final scores",
    "turn order": "turn order, start position, starting position, play order, seat, seat no, "
    "seat number, seat #, seat order, order",
    "first": "first, first player, starter, started, start, start player, starting player, "
    "went first, who started",
    "winner": "winner, winners, win, won, won by, who won",
    "rank": "rank, place, placement",
    "leave out": "incomplete, ignored, ignore, unfinished, abandoned, stopped early, "
    "no win stats, in teams",
    # These hold numbers, but are nobody's name.
    "extra": "margin, diff, difference, gap, lead, sum, average, avg, mean, fun, rating, version, "
    "experience, notes, note, comments, comment, location, table, session, week, month, year, "
    "index, row, round, turns, touches, quantity, winning score, winning margin, top score, "
    "high score, position, difficulty, edition",
}
SUGGESTED = {
    heading_key(heading): role for role, text in _HEADINGS.items() for heading in text.split(",")
}
_WHO = "seat|player|p"


class Role(NamedTuple):
    """With a `number`, the column is about that player of a row that holds a whole game."""

    name: str
    number: int | None = None

    def __str__(self) -> str:
        return self.name if self.number is None else f"{self.name} {self.number}"


EXTRA, UNUSED, PERSON = Role("extra"), Role("unused"), Role("person")


def role_named(text: str) -> Role:
    """A role as a user writes it, such as `minutes` or `score 2`."""
    found = re.fullmatch(r"(.*?)(\d?)", heading_key(text))
    assert found
    name = next((role for role in ROLES if heading_key(role) == found[1]), "")
    if not name or (found[2] and name not in OF_A_PLAYER):
        hint = suggestion(text, ROLES) or f" Roles: {', '.join(ROLES)}."
        raise ProjectLError(f"A column has no role {text[:40]!r}.{hint}")
    return Role(name, int(found[2]) if found[2] else None)


def key_and_number(heading: str) -> tuple[str, int | None]:
    """`Player 2 score` is `score` and 2, and plain `Seat 2` is an empty key and 2."""
    key = heading_key(re.sub(r"(?i)\((in )?(min|mins|minutes|h:mm|hh:mm)\)", "", heading[:200]))
    if found := re.fullmatch(rf"(?:{_WHO})#?(\d\d?)(\D*)", key):
        return found[2].strip("():"), int(found[1])
    if found := re.fullmatch(r"(\d)(?:st|nd|rd|th)(?:seat|player)(\D*)", key):
        return found[2], int(found[1])
    found = re.fullmatch(rf"(\D+?)(?:{_WHO})?(\d\d?)|(\d)(score|points)", key)
    if found and SUGGESTED.get(word := found[1] or found[4]) in OF_A_PLAYER[:-1]:
        return word, int(found[2] or found[3])
    return key, None


def role_suggested(heading: str) -> Role | None:
    key, number = key_and_number(heading)
    name = SUGGESTED.get(key)
    if number is not None:
        return Role(name if name in OF_A_PLAYER else "extra" if key else "score", number)
    return Role(name) if name else None
