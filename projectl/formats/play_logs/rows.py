"""Which rows of a play log make up each game, and which are no game of Project L at all."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from projectl.formats.play_logs.columns import is_project_l
from projectl.formats.play_logs.roles import Role
from projectl.formats.spreadsheets.tables import Record, Table, column_letter
from projectl.formats.spreadsheets.values import is_blank, is_score, number_in, tidy

_TOTALS = re.compile(
    r"(sub-?|grand )?(totals?|sum|averages?|avg\.?|mean|median)( (points|scores?|wins|games))?:?"
)
# These count only at the start of a row, and outside the columns of names.
_TALLIES = re.compile(
    r"((games )?(wins|won|played)|win ?(rate|%)|losses|ties|games|count|best|worst|"
    r"high(est)?|low(est)?|max(imum)?|min(imum)?|std?\.? ?dev)( scores?)?:?"
)
_ANONYMOUS = re.compile(r"|\?+|guest|anon(ymous)?( player)?|unknown|person|player")
SCORE_ROLES = ("score", "person", "all scores")


@dataclass
class Log:
    """A table whose columns have their roles, and the rows that have been left out, by reason."""

    table: Table
    roles: list[Role]
    left_out: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self._places: dict[Role, list[int]] = defaultdict(list)
        for place, role in enumerate(self.roles):
            self._places[role].append(place)
        self.numbers = sorted({role.number for role in self.roles if role.number is not None})
        self.score_places = [p for p, role in enumerate(self.roles) if role.name in SCORE_ROLES]
        self.row_per_player = {self.roles[place] for place in self.score_places} == {Role("score")}

    @cached_property
    def counts_from_zero(self) -> bool:
        """Whether the turn order of some row is 0, so that 1 need not be the starter."""
        return any(self.text(record, "turn order") == "0" for record in self.table.records)

    @cached_property
    def extra_names(self) -> dict[int, str]:
        """A name for each kept column. `Player 1 colour` and `Player 2 colour` share one."""
        names: dict[int, str] = {}
        taken: set[tuple[str, int | None]] = set()
        for place, role in enumerate(self.roles):
            if role.name in ("extra", "date"):
                heading = "date" if role.name == "date" else self.table.headings[place]
                if role.number is not None:
                    heading = re.sub(r"(?i)(seat|player|p)?[\s_#]*\d+", "", heading)
                letter = column_letter(place).lower()
                name = column_name_for(heading) or f"column_{letter}"
                clash = {(name, role.number), (name, None)} & taken or (
                    name in names.values() and role.number is None
                )
                names[place] = f"{name}_{letter}" if clash else name
                taken.add((names[place], role.number))
        return names

    def places(self, name: str, number: int | None = None) -> list[int]:
        return self._places.get(Role(name, number), [])

    def text(self, record: Record, name: str) -> str:
        return next((filled(record, place) for place in self.places(name)), "")

    def leave_out(self, records: list[Record], reason: str) -> None:
        self.left_out[reason] += dict.fromkeys(record.number for record in records)


def column_name_for(heading: str) -> str:
    """`Fun (1-5)` as `fun_1_5`, which needs no quoting in SQL or a link."""
    return re.sub(r"[\W_]+", "_", tidy(heading[:60]).lower()).strip("_")


def filled(record: Record, place: int | None) -> str:
    """A cell's tidied text, and nothing for a dash or `n/a`."""
    text = "" if place is None else tidy(record.cells[place])
    return "" if is_blank(text) else text


def games_of(log: Log, skip: Collection[int], keep: Collection[int]) -> list[list[Record]]:
    records: list[Record] = []
    sums: dict[int, float] = defaultdict(float)
    for record in log.table.records:
        if record.number in skip:
            log.leave_out([record], "as you asked")
        elif record.number not in keep and _is_summary(log, record, sums, len(records)):
            log.leave_out([record], "totals or other sums")
        elif sum(bool(cell.strip()) for cell in record.cells) == 1 and not _scores(log, record):
            log.leave_out([record], "no scores")
        else:
            records.append(record)
            for place, score in _scores(log, record).items():
                sums[place] += score or 0
    groups = _grouped(log, records) if log.row_per_player else [[record] for record in records]
    games = []
    for rows in groups:
        titles = [filled(row, place) for row in rows for place in log.places("board game")]
        if any(titles) and not any(map(is_project_l, titles)) and rows[0].number not in keep:
            log.leave_out(rows, "other games than Project L")
        else:
            games += _split_at_repeats(log, rows)
    return games


def _scores(log: Log, record: Record) -> dict[int, float | None]:
    """The cells that seem to hold scores, each with its value if that is a plain number."""
    texts = {place: filled(record, place) for place in log.score_places}
    return {
        place: number_in(text) if re.fullmatch(r"-?\d{1,9}([.,]\d\d?)?", text) else None
        for place, text in texts.items()
        if is_score(text) or (text and log.roles[place].name == "all scores")
    }


def _is_summary(log: Log, record: Record, sums: dict[int, float], above: int) -> bool:
    if log.table.unit != "row":
        return False
    labels = [
        (place, tidy(text).lower()) for place, text in enumerate(record.cells) if text.strip()
    ]
    place, first = labels[0]
    names_one = log.roles[place].name in ("player", "first", "winner")
    if any(_TOTALS.fullmatch(text) for _, text in labels) or (
        _TALLIES.fullmatch(first) and not names_one
    ):
        return True
    # Totals with no label, or one in another language.
    scores = _scores(log, record)
    if log.row_per_player and (log.text(record, "turn order") or above < 4):
        return False
    enough = above >= 2 and len(scores) >= (1 if log.row_per_player else 2)
    return enough and all(score and score == sums[place] for place, score in scores.items())


def _grouped(log: Log, records: list[Record]) -> list[list[Record]]:
    """A blank cell continues the one above, as people leave out what would repeat."""
    groups: dict[tuple[object, ...], list[Record]] = defaultdict(list)
    date, name, title, stretch = "", "", [""], 0
    for record in records:
        before = (date, title)
        date, name = log.text(record, "date") or date, log.text(record, "game") or name
        for place in log.places("date"):
            record.cells[place] = date
        titles = [filled(record, place).casefold() for place in log.places("board game")]
        title = titles if any(titles) else title
        stretch += before != (date, title)
        if log.places("game") and not name:
            log.table.complain(record, log.places("game")[0], "should name the game")
        groups[(date, name.casefold(), *title) if name else (stretch,)].append(record)
    return list(groups.values())


def _split_at_repeats(log: Log, rows: list[Record]) -> list[list[Record]]:
    """Where nothing numbers the games, the next begins when a seat or a name comes again."""
    if not log.row_per_player or log.table.unit != "row":
        return [rows]
    seated = all(log.text(row, "turn order") for row in rows)
    if seated and log.places("game"):
        return [rows]
    games: list[list[Record]] = []
    present: list[set[str]] = []
    for row in rows:
        who = log.text(row, "turn order" if seated else "player").casefold()
        if not games or (who in present[-1] and not _ANONYMOUS.fullmatch(who)):
            games.append([])
            present.append(set())
        games[-1].append(row)
        present[-1].add(who)
    in_doubt = log.places("game") or any(people != present[0] for people in present)
    if len(games) > 1 and not seated and in_doubt:
        cause = "plays twice in one game: give each game a number of its own"
        log.table.complain(games[1][0], log.places("player")[0], cause)
        return []
    return games
