"""Telling the viewer what happened. An exception in a widget callback otherwise vanishes."""

import logging
from collections.abc import Callable
from functools import cache, wraps
from typing import Literal, ParamSpec

from anywidget import AnyWidget

from projectl.model.errors import ProjectLError
from projectl.widgets.kit.styles import STATIC, use_styles

Tone = Literal["info", "success", "warning", "error"]
P = ParamSpec("P")

log = logging.getLogger("projectl")


class _Toasts(AnyWidget):
    _esm = STATIC / "toasts.js"


@cache
def toasts() -> AnyWidget:
    use_styles()
    return _Toasts()


def toast(message: str, tone: Tone = "info") -> None:
    """Show plain text at the foot of the window for a few seconds."""
    toasts().send({"message": message, "tone": tone})


def explain(error: Exception) -> str:
    """What a viewer may read about an error. Our own faults are logged, never shown."""
    if isinstance(error, ProjectLError):
        return str(error)
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The log has the details."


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
