"""The move list on the page."""

from collections.abc import Callable

import traitlets

from projectl.widgets.kit.base import Component
from projectl.widgets.kit.styles import STATIC


class MoveList(Component):
    """`html` comes from `moves_html`. A step sends only `current`, a move's address."""

    _esm = STATIC / "move_list.js"
    html = traitlets.Unicode().tag(sync=True)
    current = traitlets.Unicode().tag(sync=True)

    def __init__(self, on_pick: Callable[[str], object]) -> None:
        super().__init__()
        self._pick = on_pick

    def _on_pick(self, address: str) -> None:
        self._pick(address)
