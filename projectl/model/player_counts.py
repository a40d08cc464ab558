"""Switches that differ by player count, written as `seat_bonus@2=0,0.5` or `row_size@4-6=5`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from projectl.model.errors import RulesError

MAX_PLAYERS = 6


def split_counts(name: str) -> tuple[str, tuple[int, ...]]:
    """The name before any `@`, and the player counts after it."""
    plain, at, listed = name.partition("@")
    if not at:
        return plain, ()
    counts: set[int] = set()
    for item in listed.split(","):
        found = re.fullmatch(r"\s*(\d)\s*(?:(?:[-–]|\.\.)\s*(\d)\s*)?", item)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last <= MAX_PLAYERS:
            raise RulesError(
                f"In {name.strip()[:40]}, the @ should be followed by player counts from 1 to "
                f"{MAX_PLAYERS}, such as @2, @3-5 or @2,4."
            )
        counts.update(range(first, last + 1))
    return plain, tuple(sorted(counts))


def with_counts(name: str, counts: Iterable[int]) -> str:
    """The opposite of `split_counts`."""
    spans: list[list[int]] = []
    for players in sorted(counts):
        if spans and spans[-1][-1] == players - 1:
            spans[-1][1:] = [players]
        else:
            spans.append([players])
    return name + "@" * bool(spans) + ",".join("-".join(map(str, span)) for span in spans)


def settings_in(text: str) -> list[tuple[str, str]]:
    """The (name with counts, value) pairs in the text of the `by_players` switch."""
    if text.strip().lower() == "none":
        return []
    settings = [item.partition("=") for item in re.split(r"[|\n]", text) if item.strip()]
    for name, equals, _ in settings:
        if not equals or "@" not in name:
            raise RulesError(
                "by_players takes settings such as seat_bonus@2=0,0.5, with | between them, "
                f"not {name.strip()[:40]!r}."
            )
    return [(name.strip(), value.strip()) for name, _, value in settings]


def settings_text(values: Mapping[int, Mapping[str, str]]) -> str:
    """The text of `by_players`, from the values of some switches at each player count."""
    counts = defaultdict(list)
    for players, switches in sorted(values.items()):
        for setting in switches.items():
            counts[setting].append(players)
    settings = (f"{with_counts(name, at)}={value}" for (name, value), at in counts.items())
    return " | ".join(sorted(settings))
