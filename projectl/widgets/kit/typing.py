"""Boxes to type in.

Those of ipywidgets hold text back while the kernel is busy, so a click can overtake it. These
send it as ordinary messages, which arrive in order.
"""

from collections.abc import Callable
from typing import Any

import traitlets

from projectl.model.errors import ProjectLError
from projectl.text.numbers import number
from projectl.widgets.kit.base import Component
from projectl.widgets.kit.styles import STATIC, use_styles

OnText = Callable[[str], object]


class _Box(Component):
    _esm = STATIC / "text_box.js"
    description = traitlets.Unicode().tag(sync=True)
    placeholder = traitlets.Unicode().tag(sync=True)
    disabled = traitlets.Bool().tag(sync=True)
    rows = traitlets.Int().tag(sync=True)

    def __init__(self, on_enter: OnText | None = None, **traits: Any) -> None:
        use_styles()
        super().__init__(**traits)
        self._enter = on_enter


class TextBox(_Box):
    """`value` changes on leaving the box or on Enter; with `live`, at every key.

    Only Enter calls `on_enter(text)`. In a box of several `rows`, that is Ctrl+Enter.
    """

    value = traitlets.Any("").tag(sync=True)
    live = traitlets.Bool().tag(sync=True)

    def enter(self, text: str) -> None:
        """Type the text and press Enter."""
        self._on_commit(text, entered=True)

    def _read(self, text: str) -> object:
        return text

    def _on_commit(self, text: str, entered: bool = False) -> None:
        try:
            self.value = self._read(text)
            if entered and self._enter:
                self._enter(text)
        finally:
            self.send("ready")


class NumberBox(TextBox):
    """Refuses what it cannot hold and keeps its value, where others would round or clip."""

    min = traitlets.Any(None).tag(sync=True)
    max = traitlets.Any(None).tag(sync=True)
    step = traitlets.Any(1).tag(sync=True)
    whole = traitlets.Bool(True)

    def _read(self, text: str) -> float:
        low = -1e15 if self.min is None else self.min
        high = 1e15 if self.max is None else self.max
        try:
            typed = float(text)
        except ValueError:
            typed = float("nan")
        if low <= typed <= high and (typed.is_integer() or not self.whole):
            return int(typed) if self.whole else typed
        ends = [("from", self.min), ("up to" if self.min is None else "to", self.max)]
        span = "".join(f" {word} {number(end, ',.12g')}" for word, end in ends if end is not None)
        raise ProjectLError(
            f"{self.description or self.tooltip or 'This'} should be a "
            f"{'whole ' * self.whole}number{span}{f', not {text[:20]}' * bool(text)}. "
            f"It stays at {number(self.value, ',.12g')}."
        )


class DraftBox(_Box):
    """Text that belongs to the subject it was typed on, and that the browser keeps until `done`.

    A subject is any text that stays the same across reloads and renames. Each key calls
    `on_type(subject, text)`, as does a draft that the browser brings back.
    """

    shown = traitlets.Dict({"subject": "", "saved": ""}).tag(sync=True)
    recalled = traitlets.Unicode().tag(sync=True)

    def __init__(
        self,
        *,
        on_type: Callable[[str, str], object] | None = None,
        on_focus: Callable[[], object] | None = None,
        **options: Any,
    ) -> None:
        super().__init__(**options)
        self._type, self._focus = on_type, on_focus
        self.drafts: dict[str, str] = {}

    @property
    def subject(self) -> str:
        return self.shown["subject"]

    @property
    def value(self) -> str:
        """What the box holds for the present subject."""
        return self.drafts.get(self.subject, self.shown["saved"])

    @value.setter
    def value(self, text: str) -> None:
        self.type(text)

    def show(self, subject: str, saved: str = "") -> None:
        """Show the subject's draft or, if it has none, its `saved` text."""
        if self.drafts.get(subject) == saved:
            self.done(subject, saved)
        self.shown = {"subject": subject, "saved": saved}

    def done(self, subject: str | None = None, saved: str = "") -> None:
        """Drop a draft that has been stored. Keys that are still on their way make a new one."""
        subject = self.subject if subject is None else subject
        used = self.drafts.pop(subject, None)
        self.send({"subject": subject, "used": used, "saved": saved})
        if subject == self.subject:
            self.shown = {"subject": subject, "saved": saved}

    def recall(self, prefix: str) -> None:
        """Have the browser add to `drafts` all that it keeps for subjects that start so."""
        self.recalled = prefix

    def type(self, text: str) -> None:
        """Put text in the box as if it had been typed."""
        self.send({"subject": self.subject, "typed": text})
        self._on_type(self.subject, text)

    def enter(self, text: str) -> None:
        self.type(text)
        self._on_enter(self.subject)

    def _on_type(self, subject: str, text: str) -> None:
        self.drafts[subject] = text
        if {"subject": subject, "saved": text} == self.shown:
            del self.drafts[subject]
        if self._type:
            self._type(subject, text)

    def _on_enter(self, subject: str) -> None:
        if self._enter and subject == self.subject:
            self._enter(self.value)

    def _on_focus(self) -> None:
        if self._focus:
            self._focus()
