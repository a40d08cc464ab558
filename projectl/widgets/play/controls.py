"""Buttons as HTML, for panels that are one `ClickArea`. Each reports `do` and `value`."""

from collections.abc import Iterable
from html import escape

from projectl.draw.svg import piece_svg


def key(label: str, do: str, value: object = "", *, primary: bool = False, tip: str = "") -> str:
    return (
        f'<button class="pl-button{" pl-primary" * primary}" data-do="{do}" '
        f'data-value="{escape(str(value))}" title="{escape(tip)}">{escape(label)}</button>'
    )


def chip(
    picture: str, name: str, do: str, value: object, *, pressed: bool = False, faint: bool = False
) -> str:
    """A button that shows a picture, and is called `name`."""
    return (
        f'<button class="pl-chip{" pl-faint" * faint}" data-do="{do}" '
        f'data-value="{escape(str(value))}" aria-label="{escape(name)}" title="{escape(name)}" '
        f'aria-pressed="{str(pressed).lower()}">{picture}</button>'
    )


def pieces_picture(shapes: Iterable[str]) -> str:
    return "".join(piece_svg(shape, 9) for shape in shapes)


def group(title: str, buttons: Iterable[str]) -> str:
    """Nothing, if there are no buttons."""
    content = "".join(buttons)
    caption = f"<small>{escape(title)}</small>" if title else ""
    return content and f'<div class="pl-group">{caption}<div>{content}</div></div>'


def prompt(text: str) -> str:
    return f'<p class="pl-prompt">{escape(text)}</p>'
