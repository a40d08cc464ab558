"""HTML and SVG in which text stays text: whatever is not `Markup` is escaped."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

if TYPE_CHECKING:
    from jinja2 import Environment

VOID_TAGS = frozenset({"br", "hr", "img", "input", "meta"})


def html(pattern: str, /, *values: object, **named: object) -> Markup:
    """A pattern of our own, with `{}` fields as in `str.format`. It must hold no user's text."""
    return Markup(pattern).format(*values, **named)


def concat(*parts: object) -> Markup:
    """The parts one after another. Lists are spread out, and None and False are left out."""
    return Markup("".join(map(_part, parts)))


def tag(element: str, /, *content: object, **attributes: object) -> Markup:
    """`tag("td.pl-muted", text, data_row=3)`: classes follow dots, and `_` in a name is `-`.

    An attribute that is None or False is left out. `class_` adds to the classes.
    """
    name, *classes = element.split(".")
    if more := attributes.pop("class_", None):
        classes.append(str(more))
    written = "".join(
        f" {key.replace('_', '-')}" + ("" if value is True else f'="{escape(value)}"')
        for key, value in {"class": " ".join(classes) or None, **attributes}.items()
        if value is not None and value is not False
    )
    end = "" if name in VOID_TAGS else f"{concat(*content)}</{name}>"
    return Markup(f"<{name}{written}>{end}")


def render(template: Path, /, **values: object) -> Markup:
    """A Jinja template, for whole pages."""
    return Markup(_templates(template.parent).get_template(template.name).render(values))


def _part(part: object) -> str:
    if part is None or part is False:
        return ""
    return (
        concat(*part) if isinstance(part, Iterable) and not isinstance(part, str) else escape(part)
    )


@cache
def _templates(folder: Path) -> "Environment":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # most commands need none

    return Environment(loader=FileSystemLoader(folder), autoescape=True, undefined=StrictUndefined)
