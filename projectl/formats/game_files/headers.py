"""The headers of a game file: the set-up that play starts from, and facts about the game."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches

from projectl.formats.game_files import values
from projectl.formats.game_files.components import DECK_KEYS, deck_in, deck_lines
from projectl.formats.game_files.limits import FORMAT, GameFileError, at_line
from projectl.formats.game_files.positions import is_position_key, position_in, position_lines
from projectl.formats.game_files.tokens import KEY, LISTS, Token, tokens_of
from projectl.formats.spreadsheets.values import minutes_of
from projectl.game import deal as deals
from projectl.game.game import Game
from projectl.game.moves import Move
from projectl.game.names import stored_names
from projectl.game.position import Position
from projectl.model.cards import COLOURS
from projectl.model.errors import ProjectLError
from projectl.model.expansions import own_expansions
from projectl.model.rules import LATER_SWITCHES, Rules
from projectl.model.setup import set_up
from projectl.model.storage import check_format
from projectl.model.texts import tidy

MAX_TITLE_LENGTH = 500
MAX_TAGS = 100
MAX_VALUE_LENGTH = 5_000

_ONCE = ("format", "rules", "players", "title")
_SET_UP_KEYS = ("format", "rules", "set", "players", "position", *LISTS, *DECK_KEYS)
# Later switches need a `set:` line, as a header such as `house_rules:` has always been a remark.
_SWITCH_KEYS = [name for name in Rules.model_fields if name not in LATER_SWITCHES]
_NEXT_SETTING = re.compile(r"(?<=[\s,;])(?=[A-Za-z][\w-]*+(?:@[\d,-]++)?\s*=)")
_RUNS_TO_LINE_END = re.compile(r"(?i)\b(?=(?:house[ _-]rules|by[ _-]players)(?:@[\d,-]++)?\s*=)")


@dataclass
class Heading:
    """The headers that have no bearing on play."""

    title: str = ""
    tags: tuple[str, ...] = ()
    others: dict[str, str] = field(default_factory=dict)
    caveats: list[str] = field(default_factory=list)  # guesses made in reading; never written


def tidy_title(title: str) -> str:
    return tidy(title, "A title", MAX_TITLE_LENGTH)


def tidy_tags(tags: Iterable[str]) -> tuple[str, ...]:
    kept = tuple(dict.fromkeys(filter(None, (tidy(tag, "A tag", 80) for tag in tags))))
    if len(kept) > MAX_TAGS:
        raise ProjectLError(f"A game has at most {MAX_TAGS} tags.")
    return kept


def minutes_in(headers: Mapping[str, str]) -> float | None:
    text = str(headers.get("minutes", ""))
    with suppress(ValueError):
        if 0 <= (minutes := minutes_of(text or "0")) < 100_000:
            return minutes or None  # 0 means that nobody timed it
    raise ProjectLError(f"minutes should be a number, such as 35, not {text[:40]!r}.")


def header_lines(game: Game, heading: Heading) -> Iterator[str]:
    yield f"format: {FORMAT if _needs_format_2(game) else 1}"
    if heading.title:
        yield f"title: {values.written(heading.title)}"
    if heading.tags:
        yield f"tags: {values.items_text(heading.tags)}"
    minutes_in(heading.others)
    yield from (_other_line(key, value, game.names) for key, value in heading.others.items())
    preset, settings = game.rules.as_settings()
    yield f"rules: {preset}"
    yield from (f"set: {setting}" for setting in settings)
    if game.setup.unofficial:
        yield "# Played with unofficial cards or tiles."
    yield from deck_lines(game.deck)
    yield f"players: {_players_text(game)}"
    if game.position:
        yield from position_lines(game.position)
    for colour in COLOURS:
        yield f"{colour}: {values.order_text(game.deal.of_colour(colour))}".rstrip("? ")
    if game.deal.tiles:
        yield f"tiles: {values.order_text(game.deal.tiles)}"
    yield from (f"reshuffle: {values.order_text(order)}" for order in game.deal.reshuffles)


def _needs_format_2(game: Game) -> bool:
    """Any other game is written so that the first release can read it too."""
    seats = game.position.seats if game.position else ()
    return bool(
        set(game.rules.changes_from(Rules())) & set(LATER_SWITCHES)
        or own_expansions(game.deck)
        or any(card.ability or card.every_game or card.points < 0 for card in game.deck)
        or any(seat.extra_points or seat.extra_slots for seat in seats)
    )


def check_version(header: Token) -> None:
    number = re.match(r"\d{1,9}(?![\w.,])", header.text)
    with at_line(header.line):
        check_format("This file", int(number[0]) if number else header.text[:40], FORMAT)


def heading_in(headers: Sequence[Token], names: Sequence[str]) -> Heading:
    heading = Heading()
    for _, text, line, key in headers:
        with at_line(line):
            if key == "title":
                heading.title = tidy_title(values.unquoted(text))
            elif key == "tags":
                heading.tags = tidy_tags([*heading.tags, *values.items_in(text)])
            elif not is_set_up(key):
                _refuse_near_miss(key)
                if is_player(key, names) and not text.startswith('"'):
                    Move.parse(text)  # it is a mistyped move, and this says how
                text = f"{heading.others.get(key, '')}\n{values.unquoted(text)}"
                heading.others[key] = tidy(text, key, MAX_VALUE_LENGTH)
                minutes_in(heading.others)
    return heading


def start_in(headers: Sequence[Token]) -> Game:
    """The game before its first move."""
    lines: dict[str, int] = {}
    for _, _, line, key in headers:
        if key in lines and key in _ONCE:
            raise GameFileError(f"This is a second {key} line, but a file holds one game.", line)
        lines.setdefault(key, line)
    rules, deck, position = _rules_in(headers), deck_in(headers), position_in(headers)
    with at_line(lines.get("players") or lines.get("set", 0)):
        players = next((_players_in(h.text) for h in headers if h.key == "players"), None)
        setup = set_up(len(players) if isinstance(players, list) else players, rules, deck)
    position_line = min((n for key, n in lines.items() if is_position_key(key)), default=0)
    with at_line(position_line):
        used = (position or Position()).cards_used(setup)
        sizes = {colour: (position or Position()).cards_left(setup, colour) for colour in COLOURS}
    orders: dict[str, list[str | None]] = {name: [] for name in LISTS}
    reshuffles = []
    for _, text, line, key in headers:
        name = key.removesuffix("+")
        if key == "reshuffle":
            orders[name] = []
            reshuffles.append(orders[name])
        with at_line(line):
            if name in LISTS:
                orders[name] += values.order_in(text)
            if name in COLOURS:
                deals.checked_order(setup, name, orders[name], sizes[name], used)
            elif name == "reshuffle":
                deals.checked_reshuffle(setup, orders[name])
    with at_line(lines.get("tiles") or lines.get("set", 0)):
        tiles = deals.checked_tiles(setup, orders["tiles"])
    with at_line(position_line or lines.get("players", 0)):
        return Game(
            players, rules, deck, seed=0, white=orders["white"], black=orders["black"],
            tiles=tiles, reshuffles=reshuffles, position=position,
        )  # fmt: skip


def _rules_in(headers: Sequence[Token]) -> Rules:
    rules, settings = Rules(), {}
    for _, text, line, key in headers:
        if key == "rules":
            with at_line(line):
                rules = Rules.preset(text)
        elif key == "set":
            short, *long = _RUNS_TO_LINE_END.split(text, maxsplit=1)
            for setting in [*_NEXT_SETTING.split(short), *long]:
                settings[setting.strip(" \t,;")] = line
        elif key in _SWITCH_KEYS:
            settings[f"{key}={text}"] = line
    settings.pop("", None)
    try:
        return rules.with_settings(settings)
    except ProjectLError as error:
        named = (
            line
            for setting, line in settings.items()
            if setting.partition("=")[0].strip().lower()[:40] in str(error).lower()
        )
        raise GameFileError(str(error), next(named, min(settings.values()))) from None


def _players_in(text: str) -> int | list[str]:
    if re.search(r'(^|[,;])\s*["“„][^"“”]*$', re.sub(values.QUOTED, "name", text)):
        raise ProjectLError("A quotation mark opens a name and never closes.")
    return int(text) if re.fullmatch(r"-?\d{1,9}", text) else values.items_in(text)


def _players_text(game: Game) -> str:
    if game.names == Game.unnamed(game.players):
        return str(game.players)
    text = values.items_text(stored_names(game.names))
    return values.quoted(text) if isinstance(_players_in(text), int) else text


def is_set_up(key: str) -> bool:
    known = key.removesuffix("+") in _SET_UP_KEYS or key in _SWITCH_KEYS
    return known or is_position_key(key)


def _refuse_near_miss(key: str) -> None:
    """A misspelt header would otherwise be kept as a remark, and the game misread."""
    if close := get_close_matches(key, [*_SET_UP_KEYS, *_SWITCH_KEYS], n=1, cutoff=0.8):
        raise ProjectLError(f"There is no header {key!r}. Did you mean {close[0]}?")
    if re.match(r"seat \d+ ", key):
        raise ProjectLError("A seat from 0 to 5 has: supply, puzzles, done, credits, ambassadors.")


def is_player(key: str, names: Sequence[str]) -> bool:
    return any(key == name.lower() or values.is_seat_name(key, n) for n, name in enumerate(names))


def _other_line(key: str, value: object, names: Sequence[str]) -> str:
    write = values.quoted if is_player(key.lower(), names) else values.written
    line = f"{key.lower()}: {write(tidy(str(value), key, MAX_VALUE_LENGTH))}"
    keys = [token.key for token in tokens_of(line)] if re.fullmatch(KEY, key) else []
    if keys != [key.lower()] or is_set_up(keys[0]) or keys[0] in ("title", "tags"):
        raise ProjectLError(f"{key[:40]!r} cannot be the name of a further header.")
    _refuse_near_miss(keys[0])
    return line
