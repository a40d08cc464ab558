"""BG Stats' JSON and BoardGameGeek's XML, as a table with a row for each player of a play."""

import io
import re
from collections.abc import Iterator
from typing import Any

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, iterparse

from projectl.formats.spreadsheets.tables import Record, Table
from projectl.model.errors import ProjectLError
from projectl.model.json_files import MAX_NESTING, json_in, too_deep

MAX_EXPORT_MB = 50
MAX_PLAYS = 100_000

Cells = dict[str, object]
Logged = tuple[Cells, list[Cells]]  # a play, and its players


def is_export(text: str) -> bool:
    return bool(re.match(r'\s*(\{\s*["}]|\[\s*[\[{\]]|<[?!A-Za-z][^>]*>)', text[:10_000]))


def table_of_export(text: str, source: str) -> Table:
    text = text.strip()
    rows = []
    plays = _geek_plays(text, source) if text.startswith("<") else _stats_plays(text, source)
    for number, (play, players) in enumerate(plays, start=1):
        if number > MAX_PLAYS:
            raise ProjectLError(f"{source} has more than the limit of {MAX_PLAYS:,} plays.")
        rows += [(number, {"play": number, **play, **player}) for player in players or [{}]]
    headings = list(dict.fromkeys(heading for _, row in rows for heading in row))
    headings = [name for name in headings if any(_text(row.get(name)) for _, row in rows)]
    records = [Record(number, [_text(row.get(name)) for name in headings]) for number, row in rows]
    return Table(source, headings, records, unit="play")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)[:10_000].encode(errors="replace").decode()


def _stats_plays(text: str, source: str) -> Iterator[Logged]:
    export = json_in(text, source, "a BG Stats export", MAX_EXPORT_MB)
    number = 0
    try:
        games, people, places = (
            {entry["id"]: entry for entry in export.get(name) or ()}
            for name in ("games", "players", "locations")
        )
        for number, play in enumerate(export["plays"], start=1):  # noqa: B007
            game = games[play["gameRefId"]]
            about = {
                "board game": game.get("name"),
                "BGG id": game.get("bggId") or None,
                "date": re.sub(r"[ T]\d\d?:\d\d.*", "", _text(play.get("playDate"))),
                "minutes": play.get("durationMin"),
                "rounds": play.get("rounds"),
                "ignored": play.get("ignored"),
                "in teams": play.get("usesTeams"),
                "location": places.get(play.get("locationRefId"), {}).get("name"),
                "board": play.get("board"),
                "expansions": ", ".join(
                    _text(games.get(used.get("gameRefId"), {}).get("name"))
                    for used in play.get("expansionPlays") or ()
                ),
                "rating": play.get("rating") or None,
                "comments": play.get("comments"),
            }
            yield about, [_stats_player(entry, people) for entry in play.get("playerScores") or ()]
    except (AttributeError, KeyError, TypeError):
        if number:
            raise ProjectLError(
                f"{source}, play {number}: it is damaged, or its game is not in the file."
            ) from None
        raise ProjectLError(
            f"{source} is JSON, but not a BG Stats export with lists of games, players and plays."
        ) from None


def _stats_player(entry: Any, people: dict[object, Any]) -> Cells:
    person = people.get(entry.get("playerRefId"), {})
    return {
        "player": None if person.get("isAnonymous") else person.get("name"),
        "score": entry.get("score"),
        "winner": entry.get("winner"),
        "start player": entry.get("startPlayer"),
        "turn order": entry.get("seatOrder") or None,
        "new player": entry.get("newPlayer"),
    }


def _geek_plays(text: str, source: str) -> Iterator[Logged]:
    depth, found = 0, False
    try:
        for event, element in iterparse(io.StringIO(text), ("start", "end"), forbid_dtd=True):
            depth += 1 if event == "start" else -1
            if depth > MAX_NESTING:
                raise too_deep(source)
            if event == "end":
                element.tag = element.tag.rpartition("}")[2].lower()
                if element.tag == "play":
                    found = True
                    yield _geek_play(element)
                    element.clear()
    except ParseError as error:
        where = f"{source}, line {error.position[0]}"
        raise ProjectLError(f"{where}: this XML is damaged or cut short.") from None
    except DefusedXmlException:
        found = False
    if not found:
        raise ProjectLError(
            f"{source} is XML or a web page, but not BoardGameGeek's list of plays. "
            "If it is a spreadsheet, save it as .xlsx or .csv."
        )


def _geek_play(play: Any) -> Logged:
    item: dict[str, str] = next((item.attrib for item in play.iter("item")), {})
    about = {
        "board game": item.get("name"),
        "BGG id": item.get("objectid"),
        "date": play.get("date"),
        "minutes": play.get("length"),
        "incomplete": play.get("incomplete"),
        "no win stats": play.get("nowinstats"),
        "location": play.get("location"),
        "comments": play.findtext("comments"),
    }
    players: list[Cells] = [
        {
            "player": player.get("name") or player.get("username"),
            "score": player.get("score"),
            "winner": player.get("win"),
            "turn order": player.get("startposition"),
            "new player": {"1": True, "0": False}.get(player.get("new")),
            "rating": None if player.get("rating") == "0" else player.get("rating"),
        }
        for player in play.iter("player")
    ]
    return about, players
