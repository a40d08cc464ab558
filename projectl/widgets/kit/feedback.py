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


@cache
def toasts() -> AnyWidget:
    use_styles()
    return _Toasts()


def toast(message: str, tone: Tone = "info") -> None:
    """Show plain text at the foot of the window for a few seconds."""
    toasts().send({"message": message, "tone": tone})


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
