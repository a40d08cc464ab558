"""Reading a score sheet: a row per seat, or a row per game with a column per seat or person."""

import re
from dataclasses import dataclass, field
from os import PathLike

from projectl.formats.spreadsheets.reading import Row, Sheet, number_in, read_sheet, tidy
from projectl.model.errors import ProjectLError
from projectl.model.rules import MAX_PLAYERS

MAX_SCORE = MAX_MINUTES = 10_000
MAX_ROUNDS = 1000
_NUMBERED = range(MAX_PLAYERS + 4)  # a few too many, so that they are refused and not overlooked
_WHO = ("seat", "player", "p")
_ALIASES = {
    "game": ("game id", "game no", "game no.", "game number", "game #", "match", "id", "#"),
    "date": ("day",),
    "seat": ("seat no", "seat number", "seat #", "turn order", "order"),
    "player": ("name", "player name", "who", "bot"),
    "score": ("points", "final score", "pts", "vp", "total"),
    "minutes": (
        *("mins", "min", "duration", "time", "length"),
        *(f"{word} ({unit})" for word in ("duration", "time") for unit in ("min", "minutes")),
    ),
    "rounds": (),
    "players": ("player count",),
    "first": ("first player", "starter", "started", "start player", "starting player"),
    **{
        f"seat {n}": (f"name {n}", *(f"{who} {n}{end}" for who in _WHO for end in (" name", "")))
        for n in _NUMBERED
    },
    **{
        f"score {n}": tuple(
            heading
            for word in ("score", "points")
            for who in ("", *_WHO)
            for heading in (f"{who} {n} {word}", f"{word} {who} {n}")
        )
        for n in _NUMBERED
    },
}
_SUMMARY = re.compile(r"(sub|grand )?totals?|sum|averages?|avg|mean", re.IGNORECASE)
LAYOUTS = (
    "Give a row per seat, with the columns game, seat and score; or a row per game, with the "
    "columns seat 1, seat 2 and so on; or a row per game, with a column per person in seating "
    "order and a column named first for who started."
)


@dataclass
class ScoredGame:
    """`people` and `scores` are in seat order. A name may be empty."""

    name: str
    people: list[str] = field(default_factory=list)
    scores: list[float] = field(default_factory=list)
    minutes: float | None = None
    rounds: float | None = None


def read_scores(file: str | PathLike[str] | bytes, name: str) -> tuple[list[ScoredGame], list[str]]:
    """The games, and notes on what was assumed. Every problem is raised at once."""
    sheet = read_sheet(file, (), tuple(_ALIASES), aliases=_ALIASES, name=name)
    for row in sheet.rows[-2:]:
        if _SUMMARY.fullmatch(_label(sheet, row)):
            sheet.rows.remove(row)
            sheet.caveats.append(f"Row {row.number} looks like a summary, so it was left out.")
    used: list[str] = []
    if any(f"{word} {n}" in sheet.columns for word in ("seat", "score") for n in _NUMBERED):
        games = [_by_seat(sheet, row) for row in sheet.rows]
    elif "first" in sheet.columns and not sheet.columns.keys() & {"player", "seat"}:
        used = _people(sheet)
        games = [_by_person(sheet, row, used) for row in sheet.rows]
    elif "score" in sheet.columns and sheet.columns.keys() & {"game", "seat"}:
        games = _long(sheet)
    else:
        raise ProjectLError(
            f"{sheet.source} does not show who sat where and scored what. {LAYOUTS}"
        )
    sheet.check()
    if not games:
        raise ProjectLError(f"{sheet.source} has a header but no games.")
    if unused := [heading for heading, _ in sheet.rows[0].others if heading not in used]:
        sheet.caveats.append(f"These columns were not used: {', '.join(unused)}.")
    return games, sheet.caveats


def _label(sheet: Sheet, row: Row) -> str:
    """The text of the first known column, where a summary row has its title."""
    return row[min(sheet.columns, key=sheet.columns.__getitem__)] if sheet.columns else ""


def _long(sheet: Sheet) -> list[ScoredGame]:
    if "seat" not in sheet.columns:
        sheet.caveats.append("There is no seat column, so each game's rows count as turn order.")
    groups: dict[tuple[str, str], list[Row]] = {}
    date = name = ""
    for row in sheet.rows:
        if "game" in sheet.columns:
            # A blank cell continues the one above, as when cells are merged.
            date, name = row["date"] or date, row["game"] or name
            if not name:
                sheet.complain(row, "game", "should name the game")
        elif not name or row["seat"] in [seated["seat"] for seated in groups[date, name]]:
            name = str(len(groups) + 1)
        groups.setdefault((date, name.casefold()), []).append(row)
    return [_from_rows(sheet, rows) for rows in groups.values()]


def _from_rows(sheet: Sheet, rows: list[Row]) -> ScoredGame:
    game = ScoredGame(rows[0]["game"])
    if "seat" in sheet.columns:
        seats = [_number(sheet, row, "seat", 0, MAX_PLAYERS, whole=True) for row in rows]
        known = sorted(seat for seat in seats if seat is not None)
        if len(known) == len(rows):
            if known not in (list(range(len(rows))), list(range(1, len(rows) + 1))):
                listed = ", ".join(f"{seat:g}" for seat in known[:12])
                cause = f"this game's seats are {listed}, but should count up from 0 or 1"
                sheet.complain(rows[0], "", cause)
            rows = [rows[seats.index(seat)] for seat in known]
    for row in rows:
        game.people.append(row["player"])
        game.scores.append(_score(sheet, row, "score"))
    return _completed(sheet, rows, game)


def _by_seat(sheet: Sheet, row: Row) -> ScoredGame:
    named = any(f"score {n}" in sheet.columns for n in _NUMBERED)
    word = "score" if named else "seat"
    present = [n for n in _NUMBERED if f"{word} {n}" in sheet.columns]
    if present != list(range(min(present[0], 1), present[-1] + 1)):
        raise ProjectLError(f"{sheet.source}: the {word} columns should count up from 0 or 1.")
    seated = [n for n in present if not _is_blank(row[f"{word} {n}"] or row[f"seat {n}"])]
    game = ScoredGame(row["game"])
    for n in range(present[0], max(seated, default=-1) + 1):
        game.people.append(row[f"seat {n}"] if named else "")
        game.scores.append(_score(sheet, row, f"{word} {n}"))
    if row["first"]:
        numbers = [str(n) for n in present][: len(game.people)]
        _start_with(sheet, row, game, numbers if row["first"] in numbers else game.people)
    return _completed(sheet, [row], game)


def _people(sheet: Sheet) -> list[str]:
    """The headings that are people: those who ever start, or have a number under them."""
    starters = {row["first"].casefold() for row in sheet.rows}
    found = {
        heading
        for row in sheet.rows
        for heading, text in row.others
        if tidy(heading).casefold() in starters or re.fullmatch(r"[-−+]?\d+([.,]\d+)?", tidy(text))
    }
    people = [heading for row in sheet.rows[:1] for heading, _ in row.others if heading in found]
    sheet.caveats.append(
        f"These columns were read as people, in seating order: {', '.join(people)}."
    )
    return people


def _by_person(sheet: Sheet, row: Row, people: list[str]) -> ScoredGame:
    game = ScoredGame(row["game"])
    for heading, text in row.others:
        if heading in people and not _is_blank(text):
            game.people.append(tidy(heading))
            try:
                game.scores.append(_checked(text, -MAX_SCORE, MAX_SCORE))
            except ValueError as cause:
                game.scores.append(0)
                sheet.complain(row, "", f"{heading}'s score {text[:40]!r} {cause}")
    _start_with(sheet, row, game, game.people)
    return _completed(sheet, [row], game)


def _start_with(sheet: Sheet, row: Row, game: ScoredGame, names: list[str]) -> None:
    """Turn the table so that the one in the `first` column has seat 0."""
    folded = [name.casefold() for name in names]
    if row["first"].casefold() not in folded:
        sheet.complain(row, "first", "should be one of this game's players")
        return
    start = folded.index(row["first"].casefold())
    game.people = game.people[start:] + game.people[:start]
    game.scores = game.scores[start:] + game.scores[:start]


def _completed(sheet: Sheet, rows: list[Row], game: ScoredGame) -> ScoredGame:
    """Add what is said of the game as a whole, on any of its rows."""

    def agreed(column: str, highest: int, whole: bool) -> float | None:
        filled = [row for row in rows if not _is_blank(row[column])]
        values = [_number(sheet, row, column, 0, highest, whole) for row in filled]
        if len(set(values) - {None}) > 1:
            sheet.complain(filled[-1], column, "should be the same on each row of one game")
        return values[0] if values else None

    game.minutes = agreed("minutes", MAX_MINUTES, False)
    game.rounds = agreed("rounds", MAX_ROUNDS, True)
    count = len(game.scores)
    if not 2 <= count <= MAX_PLAYERS:
        sheet.complain(rows[0], "", f"a game needs 2 to {MAX_PLAYERS} scores; this one has {count}")
    elif rows[0]["players"].isdecimal() and agreed("players", 99, True) not in (count, None):
        sheet.complain(rows[0], "players", f"should be {count}, as the game has {count} scores")
    return game


def _score(sheet: Sheet, row: Row, column: str) -> float:
    return _number(sheet, row, column, -MAX_SCORE, MAX_SCORE) or 0.0


def _number(
    sheet: Sheet, row: Row, column: str, lowest: int, highest: int, whole: bool = False
) -> float | None:
    text = row[column]
    if column == "minutes":
        text = re.sub(r"\s*(m|mins?|minutes?)\.?$", "", text, flags=re.IGNORECASE)
    try:
        return _checked(text, lowest, highest, whole)
    except ValueError as cause:
        sheet.complain(row, column, str(cause))
        return None


def _checked(text: str, lowest: int, highest: int, whole: bool = False) -> float:
    number = number_in(text)
    if not lowest <= number <= highest or (whole and not number.is_integer()):
        raise ValueError(f"should be a {'whole ' * whole}number from {lowest:,} to {highest:,}")
    return number


def _is_blank(text: str) -> bool:
    return tidy(text).casefold() in ("", "-", "–", "—", "n/a", "na")
