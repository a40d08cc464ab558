"""Telling the viewer what happened. An exception in a widget callback otherwise vanishes."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Literal, ParamSpec

from anywidget import AnyWidget

from projectl.model.errors import explain
from projectl.widgets.kit.styles import STATIC, use_styles

Tone = Literal["info", "success", "warning", "error"]
P = ParamSpec("P")


class _Toasts(AnyWidget):
    _esm = STATIC / "toasts.js"

    def __init__(self) -> None:
        super().__init__()
        self.undos: list[Callable[[], object] | None] = []
        self.on_msg(lambda _, content, __: self.undo(content["undo"]))

    def undo(self, number: int = -1) -> None:
        """Press a toast's Undo button, which works once."""
        action, self.undos[number] = self.undos[number], None
        if action:
            guarded(action)()


@cache
def toasts() -> _Toasts:
    use_styles()
    return _Toasts()


def toast(message: str, tone: Tone = "info", undo: Callable[[], object] | None = None) -> None:
    """Show plain text at the foot of the window for a few seconds, perhaps with an Undo button."""
    undos = toasts().undos
    toasts().send({"message": message, "tone": tone, "undo": len(undos) if undo else None})
    if undo:
        undos.append(undo)


def guarded(
    callback: Callable[P, object], report: Callable[[str], object] | None = None
) -> Callable[P, None]:
    """Wrap a callback so that an error reaches the viewer, as a toast or through `report`."""
    toasts()

    @wraps(callback)
    def call(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            callback(*args, **kwargs)
        except Exception as error:
            if report:
                report(explain(error))
            else:
                toast(explain(error), "error")

    return call
