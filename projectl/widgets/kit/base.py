"""What our anywidgets have in common."""

from typing import Any

from anywidget import AnyWidget

from projectl.widgets.kit.feedback import guarded


class Component(AnyWidget):
    """An anywidget whose script sends `{event: "name", ...}` to its `_on_name` method.

    Keys other than `event` become keyword arguments, and binary data arrives as `buffers`.
    """

    def __init__(self, **traits: Any) -> None:
        super().__init__(**traits)
        self.on_msg(guarded(self._dispatch))

    def _dispatch(self, _: object, content: dict[str, Any], buffers: list[memoryview]) -> None:
        arguments = {**content, "buffers": buffers} if buffers else dict(content)
        getattr(self, f"_on_{arguments.pop('event')}")(**arguments)
