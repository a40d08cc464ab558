"""Buttons as HTML, for panels that are one `ClickArea`. Each reports `do` and `value`."""

from collections.abc import Iterable

from markupsafe import Markup

from projectl.draw.scene.palette import seat_colour
from projectl.draw.svg import piece_svg
from projectl.text.markup import concat, tag


def key(label: str, do: str, value: object = "", *, primary: bool = False, tip: str = "") -> Markup:
    look = "button.pl-button" + ".pl-primary" * primary
    return tag(look, label, data_do=do, data_value=value, title=tip)


def chip(
    picture: str, name: str, do: str, value: object, *, pressed: bool = False, faint: bool = False
) -> Markup:
    """A button that shows a picture, and is called `name`."""
    aria = {"aria-label": name, "aria-pressed": str(pressed).lower()}
    look = "button.pl-chip" + ".pl-faint" * faint
    return tag(look, picture, data_do=do, data_value=value, title=name, **aria)


def pieces_picture(shapes: Iterable[str]) -> Markup:
    return concat(Markup(piece_svg(shape, 9)) for shape in shapes)


def group(title: str, buttons: Iterable[str]) -> Markup:
    """Nothing, if there are no buttons."""
    content = concat(buttons)
    return content and tag("div.pl-group", title and tag("small", title), tag("div", content))


def prompt(text: str) -> Markup:
    return tag("p.pl-prompt", text)


def seat_dot(seat: int) -> Markup:
    return tag("i.pl-dot", style=f"background:{seat_colour(seat)}")
