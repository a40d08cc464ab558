"""A question over the page, for changes that need a name, a number or a second thought."""

from collections.abc import Callable

import traitlets

from projectl.model.errors import explain
from projectl.widgets.kit.base import Component
from projectl.widgets.kit.styles import STATIC, use_styles


class Dialog(Component):
    """Takes no room until `ask` is called. An error in the callback shows in the dialog."""

    _esm = STATIC / "dialog.js"
    question = traitlets.Dict().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)

    def __init__(self) -> None:
        use_styles()
        super().__init__(layout={"display": "contents"})
        self._confirm: Callable[[str], object] | None = None

    def ask(
        self, question: str, verb: str, on_confirm: Callable[[str], object], text: str | None = None
    ) -> None:
        """With `text`, there is a field that starts with it; `on_confirm` gets what was typed."""
        self._confirm, self.error = on_confirm, ""
        self.question = {"question": question, "verb": verb, "text": text}

    def answer(self, text: str = "") -> None:
        try:
            if self._confirm:
                self._confirm(text.strip())
        except Exception as error:
            self.error = explain(error)
        else:
            self.dismiss()

    def dismiss(self) -> None:
        self._confirm, self.question = None, {}

    _on_answer, _on_dismiss = answer, dismiss
