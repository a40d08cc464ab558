"""Reading a JSON file that people may have edited, within limits of size and nesting."""

import json
import re
from itertools import accumulate
from typing import Any

from projectl.model.errors import ProjectLError

MAX_NESTING = 30

_ALL_BUT_BRACKETS = re.compile(r'"(?:[^"\\]++|\\.)*+"?|[^\[\]{}"]+')


def json_in(content: bytes | str, source: object, kind: str, limit_mb: int) -> Any:
    """`kind` is what the file should be, such as "a design file"."""
    if len(content) > limit_mb * 2**20:
        raise ProjectLError(f"{source} is larger than the limit of {limit_mb} MB.")
    try:
        text = (
            content if isinstance(content, str) else content.decode(json.detect_encoding(content))
        )
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ProjectLError(f"{source}, line {line}: not {kind}, or not saved as UTF-8.") from None
    steps = (1 if bracket in "[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub("", text))
    if any(depth > MAX_NESTING for depth in accumulate(steps)):
        raise too_deep(source)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        values: dict[str, Any] = {}
        for name, value in pairs:
            if values.setdefault(name, value) is not value and values[name] != value:
                raise ProjectLError(f"{source} gives {name[:40]!r} two values in one place.")
        return values

    try:
        return json.loads(text, strict=False, object_pairs_hook=without_repeats)
    except ProjectLError:
        raise
    except json.JSONDecodeError as error:
        raise ProjectLError(
            f"{source}, line {error.lineno}: not {kind}, as its JSON is damaged or cut short "
            f"({error.msg})."
        ) from None
    except ValueError:
        raise ProjectLError(f"{source} is not {kind}: it holds an endless number.") from None


def too_deep(source: object) -> ProjectLError:
    return ProjectLError(f"{source} nests deeper than the limit of {MAX_NESTING} levels.")
