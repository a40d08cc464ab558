"""Boxes and everyday controls in the shared style, with their callbacks guarded."""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import ipywidgets as widgets

from projectl.widgets.kit.feedback import guarded
from projectl.widgets.kit.styles import use_styles
from projectl.widgets.kit.text import heading
from projectl.widgets.kit.typing import NumberBox, TextBox


class Stack(widgets.VBox):
    """Children one above another. Subclass it for a widget that a notebook shows."""

    def __init__(self, *children: widgets.Widget, classes: str = "") -> None:
        use_styles()
        super().__init__(children, _dom_classes=("pl", "pl-stack", *classes.split()))


def panel(*children: widgets.Widget, title: str = "") -> Stack:
    """A white card."""
    return Stack(*([heading(title)] if title else []), *children, classes="pl-panel")


def toolbar(*children: widgets.Widget) -> widgets.HBox:
    """Controls in a line that wraps. Give one the class `pl-push` to start the right-hand end."""
    use_styles()
    return widgets.HBox(children, _dom_classes=("pl", "pl-toolbar"))


def columns(*children: widgets.Widget, widths: str = "", least: int = 420) -> widgets.GridBox:
    """Children side by side.

    `widths` is a CSS track list such as `"minmax(0, 1fr) 320px"`. Without it, there are as
    many equal columns of at least `least` pixels as fit.
    """
    use_styles()
    tracks = widths or f"repeat(auto-fit, minmax(min({least}px, 100%), 1fr))"
    return widgets.GridBox(
        children, layout={"grid_template_columns": tracks}, _dom_classes=("pl", "pl-columns")
    )


def field(label: str, control: widgets.Widget) -> widgets.Widget:
    """The control, with its label above it."""
    control.description = label
    return control.add_class("pl-field")


def text_box(value: str = "", **options: Any) -> TextBox:
    """`options` may give `rows`, `placeholder`, `live` or `on_enter`."""
    return TextBox(value=value, **options)


def number_box(
    value: float = 0, low: float | None = None, high: float | None = None, **options: Any
) -> NumberBox:
    """For whole numbers, unless `whole=False`. `step` is that of its arrows."""
    return NumberBox(value=value, min=low, max=high, **options)


def button(
    label: str,
    on_click: Callable[[], object],
    *,
    kind: Literal["", "primary", "danger"] = "",
    repeats: bool = False,
    **traits: Any,
) -> widgets.Button:
    """A button as wide as its label. `traits` may give `icon`, `tooltip` or `disabled`.

    A double click counts once, unless it `repeats`, as a button for the next move does.
    """
    control = widgets.Button(description=label, button_style=kind, **traits)
    control.on_click(guarded(lambda _: on_click()))
    return control.add_class("pl-repeats") if repeats else control


def on_change(control: widgets.Widget, callback: Callable[[Any], object]) -> widgets.Widget:
    """Call back with each new value of the control, and return the control."""
    control.observe(guarded(lambda change: callback(change.new)), "value")
    return control


def offer(menu: widgets.Dropdown, options: Sequence[object]) -> None:
    """Change a menu's options. Unlike assigning them, this keeps the choice if it is among them."""
    if tuple(options) != menu.options:
        chosen = menu.value if menu.value in options else next(iter(options), None)
        with menu.hold_sync():
            menu._initializing_traits_ = True  # or it would jump to the first option
            menu.options = tuple(options)
            menu._initializing_traits_ = False
            menu.index = options.index(chosen) if options else None
            menu.value = chosen


def visible(widget: widgets.Widget, shown: bool) -> widgets.Widget:
    """Show or hide a widget, and return it. A hidden one takes no room."""
    widget.layout.display = None if shown else "none"
    return widget


def dispose(*unused: widgets.Widget) -> None:
    """Free widgets and all that they contain. Taking one off the page does not."""
    for widget in unused:
        dispose(*getattr(widget, "children", ()))
        widget.close()
        for part in ("layout", "style"):
            if isinstance(owned := getattr(widget, part, None), widgets.Widget):
                owned.close()
