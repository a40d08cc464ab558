"""Working out the role of each column of a play log, from its heading and what is under it."""

import re
from collections import defaultdict
from collections.abc import Mapping

from projectl.formats.play_logs.people import find_people
from projectl.formats.play_logs.roles import (
    EXTRA,
    REPEATABLE,
    SUGGESTED,
    UNUSED,
    Role,
    key_and_number,
    role_named,
    role_suggested,
)
from projectl.formats.spreadsheets.tables import Table, column_letter, heading_key
from projectl.formats.spreadsheets.values import (
    is_blank,
    is_flag,
    is_score,
    is_time_of_day,
    tidy,
)
from projectl.model.errors import ProjectLError, suggestion

_PROJECT_L = re.compile(r"pro[jy]e[ck]?t+o?[ _-]?l( \(.*\))?|260180([.,]0+)?", re.IGNORECASE)
_TITLE_KEYS = ("game", "gameid", "id", "name", "title", "item")
_CHOOSE = "Give one of them another role"


def is_project_l(text: str) -> bool:
    return bool(_PROJECT_L.fullmatch(text))


def header_rank(cells: list[str], below: list[str]) -> int:
    """A header has headings that we know, or names that stand over numbers."""
    texts = [tidy(cell[:200]) for cell in cells]
    if sum(map(bool, texts)) < 2 and heading_key("".join(texts)) != "scores":
        return 0
    known = sum(role_suggested(text) is not None for text in texts if text)
    pairs = zip(texts, map(tidy, below), strict=False)
    over_numbers = sum(bool(text) and not is_score(text) and is_score(n) for text, n in pairs)
    return max(0, 2 * known + over_numbers - 2 * sum(map(is_score, texts)))


def roles_of(table: Table, chosen: Mapping[str, str]) -> list[Role]:
    """The user's `chosen` roles, by heading or letter, and a guess for every other column."""
    given = {_place_of(table, column): role_named(role) for column, role in chosen.items()}
    cells = [
        [tidy(record.cells[place]) for record in table.records]
        for place in range(len(table.headings))
    ]
    roles = [_guess(*column) for column in zip(table.headings, cells, strict=True)]
    _tell_names_from_scores(table, cells, roles)
    guessed = [place for place in range(len(roles)) if place not in given]
    roles = [given.get(place, role) for place, role in enumerate(roles)]
    if not any(role.number is not None or role.name in ("player", "turn order") for role in roles):
        find_people(table, cells, roles, guessed)
    _settle_rivals(table, cells, roles, guessed)
    last_heading = max((place for place, text in enumerate(table.headings) if text), default=0)
    for place in guessed:
        if place > last_heading and roles[place] == EXTRA and any(map(is_score, cells[place])):
            table.problems.append(
                f"column {column_letter(place)} holds numbers but has no heading. Give it a role, "
                "or look for a comma that split a cell in two"
            )
    return roles


def _place_of(table: Table, column: str) -> int:
    letters = [column_letter(place) for place in range(len(table.headings))]
    keys = list(map(heading_key, table.headings))
    if column in letters:
        return letters.index(column)
    if keys.count(heading_key(column)) == 1:
        return keys.index(heading_key(column))
    if heading_key(column) in keys:
        raise ProjectLError(f"Several columns are named {column[:40]!r}. Give the letter of one.")
    hint = suggestion(column, table.headings) or " Give its heading, or its letter in capitals."
    raise ProjectLError(f"{table.source} has no column {column[:40]!r}.{hint}")


def _guess(heading: str, cells: list[str]) -> Role:
    role, key = role_suggested(heading), key_and_number(heading)[0]
    values = {text for text in set(cells) if not is_blank(text)}
    if (role is None or key in _TITLE_KEYS) and any(map(is_project_l, values)):
        return Role("board game")
    if role is None or role.name in ("extra", "board game", "leave out", "rank", "date"):
        if not values and (role is None or role.number is None):
            return UNUSED
        if role is None or (role.name == "leave out" and not all(map(is_flag, values))):
            return EXTRA
    if key in ("time", "start") and any(map(is_time_of_day, values)):
        return EXTRA
    if role.name in ("rank", "player count") and not any(map(is_score, values)):
        return Role("extra", role.number)  # a `place` such as the club, or `players` by name
    if role.name == "all scores" and all(map(is_score, values)):
        return Role("score")
    return role


def _tell_names_from_scores(table: Table, cells: list[list[str]], roles: list[Role]) -> None:
    """`Seat 1` holds scores by itself, and names beside `Score 1`."""
    bare = [p for p, heading in enumerate(table.headings) if key_and_number(heading)[0] == ""]
    scored = any(
        r.name == "score" and r.number is not None for p, r in enumerate(roles) if p not in bare
    )
    for place in bare:
        number = roles[place].number
        if number is None:
            continue
        if scored:
            named = any(role == Role("player", number) for role in roles)
            roles[place] = Role("turn order" if named else "player", number)
        elif any(cells[place]) and not any(map(is_score, cells[place])):
            roles[place] = Role("player", number)
    # `Player 1, Score, Player 2, Score`: each score goes with the name before it.
    for place in range(1, len(roles)):
        before = roles[place - 1]
        if roles[place] == Role("score") and before.name == "player" and before.number is not None:
            roles[place] = Role("score", before.number)


def _settle_rivals(
    table: Table, cells: list[list[str]], roles: list[Role], guessed: list[int]
) -> None:
    """Leave one column in each role, or complain where a wrong choice would change results."""
    rivals = defaultdict(list)
    for place, role in enumerate(roles):
        if role.name not in REPEATABLE:
            rivals[role].append(place)
    order = list(SUGGESTED)
    for role, places in rivals.items():
        keys = {place: key_and_number(table.headings[place])[0] for place in places}
        places.sort(
            key=lambda p: (p in guessed, not any(cells[p]), [*order, keys[p]].index(keys[p]))
        )
        best, *others = places
        for place in others:
            differ = any(cells[place]) and cells[place] != cells[best]
            matters = keys[place] == keys[best] or (
                role.name == "score" and keys[best] != "finalscore"
            )
            if place not in guessed or (best in guessed and differ and matters):
                both = " and ".join(map(table.column_name, sorted((best, place))))
                table.problems.append(f"columns {both} could both be the {role}. {_CHOOSE}")
            elif place in guessed:
                roles[place] = Role("extra", role.number) if differ else UNUSED
