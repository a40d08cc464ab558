"""In a sheet with a column for each person, telling those from the other columns of numbers."""

import re

from projectl.formats.play_logs.roles import EXTRA, PERSON, Role, role_suggested
from projectl.formats.spreadsheets.tables import Table, heading_key
from projectl.formats.spreadsheets.values import is_blank, is_flag, is_score, number_in, tidy
from projectl.text.words import listed

_ALSO_NAMES = ("min", "day", "win", "won", "no")
_SCORE_OF = re.compile(r"(?i)(.+?)(?:['’]s)?[ _]+\(?(?:score|points|pts|vp)\)?")
_NO_NAME = re.compile(
    r"(?i)^unnamed|\d\d|(game|play|round) ?#?\d|[(%]|(?<![^\W_])(totals?|wins|touches|cards|"
    r"puzzles|pieces|rounds|turns|games|hours?|minutes|seconds|time|date|rules|number|penalty)"
    r"(?![^\W_])"
)
_MARKED_SCORE = re.compile(r"[-−]?\d{1,3} ?(\(.*\)|[^\w\s.,:/%-]{1,2}|[Ww])")  # `25*`, `25 (won)`
_NO_SCORE = re.compile(r"\d\d?-\d\d?-\d\d|\d+[.,](?![05]0*$)\d+")  # a date, or a version


def person_in(heading: str) -> str:
    """`Ada`, also for `Ada's score`."""
    found = _SCORE_OF.fullmatch(name := tidy(heading[:200]))
    return found[1] if found else name


def find_people(
    table: Table, cells: list[list[str]], roles: list[Role], guessed: list[int]
) -> None:
    """They are the unknown headings over scores, and those that another column names."""
    names = [person_in(heading).casefold() for heading in table.headings]
    named = {
        text.casefold()
        for place, role in enumerate(roles)
        if role.name in ("first", "winner")
        for text in cells[place]
        if text
    }
    unknown = [
        place
        for place in guessed
        if roles[place] == EXTRA and role_suggested(table.headings[place]) is None
    ]
    found = [
        place
        for place in guessed
        if names[place] in named or (place in unknown and _is_person(names[place], cells[place]))
    ]
    people = sorted([*found, *(place for place, role in enumerate(roles) if role == PERSON)])
    games = cells[roles.index(Role("game"))] if Role("game") in roles else []
    row_per_game = len(people) > 1 and len(set(games)) == len(games)
    if not people or (not row_per_game and any(r.name in ("score", "all scores") for r in roles)):
        return
    for place in guessed:
        doubtful = heading_key(table.headings[place]) in _ALSO_NAMES
        if doubtful and any(map(is_score, cells[place])) and place not in found:
            if people[0] < place < people[-1] or len(people) < 2:
                found.append(place)
            else:
                name = table.column_name(place)
                table.caveats.append(f"Column {name} was read as {roles[place]}, not as a person.")
        elif roles[place].name == "score" and place not in found:
            roles[place] = EXTRA
    before: list[list[str]] = []
    for place in sorted(found):
        if names[place] in named or not _is_derived(cells[place], before):
            roles[place] = PERSON
            before.append(cells[place])
    _tell_doubts(table, cells, roles, unknown)


def _is_person(name: str, column: list[str]) -> bool:
    scores = [text for text in column if is_score(text) or _MARKED_SCORE.fullmatch(text)]
    return bool(name) and not (
        _NO_NAME.search(name) or all(map(_NO_SCORE.fullmatch, scores)) or all(map(is_flag, column))
    )


def _is_derived(column: list[str], before: list[list[str]]) -> bool:
    """Whether a column counts the rows, or holds the sum or the margin of the scores before it."""
    try:
        own = list(map(number_in, column))
        if len(own) > 1 and own in (list(range(len(own))), list(range(1, len(own) + 1))):
            return True
        rows = [
            sorted(number_in(n) for n in row if not is_blank(n))
            for row in zip(*before, strict=True)
        ]
        margins = [row[-1] - row[-2] for row in rows]
    except (ValueError, IndexError):
        return False
    return len(own) > 1 and (own == list(map(sum, rows)) or list(map(abs, own)) == margins)


def _tell_doubts(
    table: Table, cells: list[list[str]], roles: list[Role], unknown: list[int]
) -> None:
    """A person who is missed changes the winner as surely as one who is made up."""
    passed_over = [
        table.column_name(place)
        for place in unknown
        if roles[place] == EXTRA and table.headings[place] and any(map(is_score, cells[place]))
    ]
    if passed_over:
        table.caveats.append(
            f"These hold numbers but were not read as people: {listed(passed_over)}."
        )
    first_places: dict[str, int] = {}
    for place in (place for place, role in enumerate(roles) if role == PERSON):
        first = first_places.setdefault(person_in(table.headings[place]).casefold(), place)
        if first != place and table.headings[place]:
            both = " and ".join(map(table.column_name, (first, place)))
            table.problems.append(f"columns {both} name one person. Give one of them another role")
