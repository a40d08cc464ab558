"""Reading a play log, and saying how it was understood so that the user can correct that."""

import math
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from os import PathLike
from typing import NamedTuple

from projectl.formats.play_logs.apps import MAX_EXPORT_MB, is_export, table_of_export
from projectl.formats.play_logs.columns import header_rank, roles_of
from projectl.formats.play_logs.people import person_in
from projectl.formats.play_logs.plays import Play, Player, play_of
from projectl.formats.play_logs.rows import SCORE_ROLES, Log, filled, games_of
from projectl.formats.spreadsheets.cells import content_of, grids_of
from projectl.formats.spreadsheets.tables import Table, column_letter, header_of
from projectl.formats.spreadsheets.values import is_sum, sum_in
from projectl.model.errors import ProjectLError
from projectl.text.decoding import decoded
from projectl.text.words import count, listed, plural

MAX_ROWS = 100_000
BEYOND_CHANCE = 250  # to one, against the same thing in every game: eight games of two players
ORDERS = ("listed", "unknown")
LAYOUTS = (
    "Give a row per player, with the columns game, player and score; or a row per game, with the "
    "columns seat 1, seat 2 and so on, or with a column per person"
)


@dataclass(frozen=True)
class Corrections:
    """What the user knows better. `columns` gives roles by heading or letter."""

    columns: Mapping[str, str] = field(default_factory=dict)
    order: str | None = None  # whether players are `listed` in turn order, or that is `unknown`
    skip: Collection[int] = ()
    keep: Collection[int] = ()
    tab: str | None = None


class Column(NamedTuple):
    letter: str
    heading: str
    role: str
    example: str


@dataclass
class PlayLog:
    """The plays of a file. With `table.problems`, it must not be imported as it stands."""

    table: Table
    tabs: list[str]  # those that could be read, the one that was first
    columns: list[Column]
    order: str
    plays: list[Play]
    left_out: list[str]
    notes: list[str]


def read_log(file: str | PathLike[str] | bytes, source: str, corrections: Corrections) -> PlayLog:
    if corrections.order not in (None, *ORDERS):
        raise ProjectLError(f"The order is listed or unknown, not {corrections.order!r:.40}.")
    table, tabs = _table(content_of(file, source, MAX_EXPORT_MB), source, corrections.tab)
    log = Log(table, roles_of(table, corrections.columns))
    numbers = range(table.records[0].number, table.records[-1].number + 1) if table.records else ()
    if absent := [n for n in (*corrections.skip, *corrections.keep) if n not in numbers]:
        raise ProjectLError(f"{source} has no {table.unit} {absent[0]!r:.20} under its header.")
    order = corrections.order or _usual_order(log)
    table.problems += _layout_problems(log)
    plays = [] if table.problems else _plays(log, corrections, order)
    if not (corrections.order or table.problems) and _always(log, plays, _winner_leads):
        table.caveats.append(
            "The winner is always listed first, so that was not taken as turn order."
        )
        log, order = Log(table, log.roles), "unknown"
        plays = _plays(log, corrections, order)
    left_out = [
        f"Left out {plural(len(rows), table.unit)} {_ranges(rows)}: {reason}."
        for reason, rows in log.left_out.items()
    ]
    if not plays and not table.problems:
        table.problems += [f"it has no games to import. {' '.join(left_out)}".strip(". ")]
    columns = [
        Column(column_letter(place), table.headings[place], str(role), _example(log, plays, place))
        for place, role in enumerate(log.roles)
        if table.headings[place] or any(record.cells[place] for record in table.records)
    ]
    notes = [*table.caveats, *_notes(log, plays, not corrections.order)]
    return PlayLog(table, tabs, columns, order, plays, left_out, notes)


def _plays(log: Log, corrections: Corrections, order: str) -> list[Play]:
    games = games_of(log, set(corrections.skip), set(corrections.keep))
    return [play for rows in games if (play := play_of(log, rows, order == "listed"))]


def _table(content: bytes, source: str, tab: str | None) -> tuple[Table, list[str]]:
    if not content.startswith(b"PK") and is_export(decoded(content[:10_000])[0]):
        text, caveat = decoded(content)
        table = table_of_export(text, source)
        table.caveats += filter(None, [caveat])
        return table, []
    headers = [header_of(grid, header_rank) for grid in grids_of(content, source)]
    headers = sorted((h for h in headers if h.rank), key=lambda header: -header.rank)
    if not headers:
        raise ProjectLError(f"{source} has no header that names its columns. {LAYOUTS}.")
    if not headers[0].grid.tab:
        return headers[0].table(source, MAX_ROWS), []
    tables = {header.grid.tab: header.table(source, MAX_ROWS) for header in headers}
    scored = [name for name, table in tables.items() if table.records and _has_scores(table)]
    chosen = next((name for name in tables if name.casefold() == (tab or "").casefold()), None)
    if tab and not chosen:
        raise ProjectLError(
            f"{source} has no table on a tab {tab[:40]!r}. It has: {', '.join(tables)}."
        )
    if not chosen and len(scored) > 1:
        names = listed(map(repr, scored))
        tables[scored[0]].problems.append(f"several tabs hold scores: {names}. Say which to read")
    chosen = chosen or [*scored, *tables][0]
    return tables[chosen], list(dict.fromkeys([chosen, *tables]))


def _has_scores(table: Table) -> bool:
    top = Table(table.source, table.headings, table.records[:100])
    return not _layout_problems(Log(top, roles_of(top, {})))


def _layout_problems(log: Log) -> list[str]:
    kinds = {(role.name, role.number is None) for role in log.roles if role.name in SCORE_ROLES}
    numbers = sorted(r.number for r in log.roles if r.name == "score" and r.number is not None)
    grouped = any(log.places(name) for name in ("game", "turn order", "player", "date"))
    if not log.table.records:
        return ["it has a header but no games"]
    if len(kinds) > 1:
        names = listed(map(log.table.column_name, log.score_places))
        return [f"columns {names} hold scores in different ways. Keep one way"]
    if not kinds or len(log.places("person")) == 1 or (log.row_per_player and not grouped):
        return [f"it does not show who scored what. {LAYOUTS}"]
    if numbers and numbers != list(range(min(numbers[0], 1), numbers[-1] + 1)):
        return ["the numbered score columns should count up from 0 or 1"]
    return []


def _usual_order(log: Log) -> str:
    """A sheet made for this game lists players as they sit; an app or a tally by name does not."""
    tally = log.places("all scores") or (log.places("person") and not log.places("first"))
    return "unknown" if (tally or log.places("board game")) and not _by_seat(log) else "listed"


def _always(log: Log, plays: list[Play], holds: Callable[[list[Player]], bool]) -> bool:
    """Whether players are listed by a habit which, read as turn order, invents a seat's edge."""
    lists = [play.players for play in plays if play.seated_as_listed]
    guessed = not (_by_seat(log) or log.places("first"))
    return guessed and math.prod(map(len, lists[:20])) >= BEYOND_CHANCE and all(map(holds, lists))


def _winner_leads(players: list[Player]) -> bool:
    return players[0].won


def _by_seat(log: Log) -> bool:
    return any("seat" in log.table.headings[place].casefold() for place in log.score_places)


def _notes(log: Log, plays: list[Play], order_is_guessed: bool) -> Iterator[str]:
    def games(found: list[Play]) -> str:
        share = f"{len(found):,} of the {len(plays):,} games"
        return share if len(found) < len(plays) else "every game"

    if people := [person_in(log.table.headings[place]) for place in log.places("person")]:
        yield f"These columns were read as people: {', '.join(people)}."
    if people and (zeros := [play for play in plays if not all(p.score for p in play.players)]):
        yield f"A score of 0 counts as having played, in {games(zeros)}. Leave the absent blank."
    if expanded := [
        play for play in plays if any(p.extras.get("expansions") for p in play.players)
    ]:
        yield f"Expansions were used in {games(expanded)}: see the column expansions."
    if log.row_per_player and not log.places("game") and not log.places("turn order"):
        yield "Nothing numbers the games, so one ends where the date changes or a name repeats."
    if order_is_guessed and not _by_seat(log) and any(play.seated_as_listed for play in plays):
        start = ", going round from whoever started" * bool(log.places("first"))
        yield f"The order in which the players are listed was taken as turn order{start}."
        first = plays[0].players[0].name
        if first and _always(log, plays, lambda players: players[0].name == first):
            yield f"{first} is always listed first. Check that they really always started."
    if unseated := [play for play in plays if play.players[-1].seat is None]:
        yield f"Seats are unknown in {games(unseated)}. They count in all but seat balance."
    typed = (player.text("score") for play in plays for player in play.players)
    if not log.places("all scores") and (sums := list(filter(is_sum, typed))):
        example = f"{sums[0]} = {sum_in(sums[0]):g}"
        yield f"{count(len(sums), 'score')} had to be added up, such as {example}."
    tied = [play for play in plays if play.level]
    if shared := [play for play in tied if sum(player.won for player in play.players) > 1]:
        yield f"Equal top scores count as a shared win, in {games(shared)}."
    if len(tied) > len(shared):
        yield f"The marked winner settles {count(len(tied) - len(shared), 'tie')}."


def _example(log: Log, plays: list[Play], place: int) -> str:
    records = [player.record for play in plays[:50] for player in play.players] or log.table.records
    return next((" ".join(text.split())[:40] for r in records if (text := filled(r, place))), "")


def row_numbers_in(text: str) -> set[int]:
    """Read `4, 7-9`."""
    numbers: set[int] = set()
    for part in re.findall(r"[^\s,;]+", re.sub(r"\s*[-–]\s*", "-", text[:2000])):
        found = re.fullmatch(r"([0-9]{1,6})(?:-([0-9]{1,6}))?", part)
        if not found or int(found[1]) > int(found[2] or found[1]):
            raise ProjectLError(f"Rows are numbers such as 4, 7-9, not {part[:20]!r}.")
        numbers.update(range(int(found[1]), int(found[2] or found[1]) + 1))
    return numbers


def _ranges(numbers: list[int], most: int = 8) -> str:
    """`4, 7–9 and 12`, or with a count of the rest."""
    spans: list[list[int]] = []
    for number in sorted(numbers):
        if spans and spans[-1][-1] == number - 1:
            spans[-1].append(number)
        else:
            spans.append([number])
    texts = [f"{span[0]}–{span[-1]}" if span[1:] else str(span[0]) for span in spans[:most]]
    rest = sum(map(len, spans[most:]))
    return listed(texts + [f"{rest:,} more"] * bool(rest))
