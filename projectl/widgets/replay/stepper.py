"""Buttons, keys, a slider and autoplay for moving along a line."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import cast

import ipywidgets as widgets
import traitlets

from projectl.game.stepping import Unit, step_from
from projectl.game.tree import Node
from projectl.widgets.kit.base import Component
from projectl.widgets.kit.inputs import ClickArea, Keys, Ticker
from projectl.widgets.kit.layout import button
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.replay.markup import CONTROLS, controls_html

SPEEDS = {"1×": 1.0, "2×": 0.5, "5×": 0.15, "½×": 2.0}  # seconds between moves


class Slider(Component):
    """ipywidgets' own slider reports a change of its range as if somebody had moved it."""

    _esm = STATIC / "slider.js"
    step = traitlets.Int().tag(sync=True)
    last = traitlets.Int().tag(sync=True)

    def __init__(self, on_step: Callable[[int], object]) -> None:
        super().__init__()
        self._go = on_step

    def _on_slide(self, step: int) -> None:
        try:
            self._go(step)
        finally:
            self.send("ready")


class Stepper(widgets.HBox):
    """Asks `on_step` for a step, and is told through `show` where things stand.

    Put `keyboard` directly in the box in which a click should wake the keyboard in a notebook.
    """

    def __init__(self, on_step: Callable[[int], object]) -> None:
        use_styles(STATIC / "moves.css", STATIC / "replay.css")
        self._on_step = on_step
        self._line: Sequence[Node] = ()
        self._step = 0
        self.keyboard = Keys({key: partial(self.do, command) for command, _, key, _ in CONTROLS})
        self.slider = Slider(on_step)
        self._buttons = ClickArea(controls_html(), lambda data: self.do(data["do"]))
        self._speed = button("1×", self._change_speed, tooltip="Speed of autoplay", repeats=True)
        self._ticker = Ticker(SPEEDS["1×"], self._tick, running=False)
        super().__init__(
            [self._buttons, self._speed, self.slider.add_class("pl-grow"), self._ticker],
            _dom_classes=("pl", "pl-toolbar", "pl-stepper"),
        )

    def show(self, line: Sequence[Node], step: int) -> None:
        self._line, self._step = line, step
        with self.slider.hold_sync():
            self.slider.last, self.slider.step = len(line) - 1, step

    def do(self, command: str) -> None:
        """Carry out one of the commands in `CONTROLS`."""
        last = len(self._line) - 1
        self.play(command == "play" and not self.playing)
        if command == "start" or (self.playing and self._step == last):
            self._on_step(0)
        elif command == "end":
            self._on_step(last)
        elif command != "play":
            way, unit = command.split()
            self._on_step(step_from(self._line, self._step, cast(Unit, unit), way == "next"))

    @property
    def playing(self) -> bool:
        return self._ticker.running

    def play(self, playing: bool = True) -> None:
        self._ticker.running = playing
        self._buttons.html = controls_html(playing)

    def _tick(self) -> None:
        self._on_step(min(self._step + 1, len(self._line) - 1))
        if self._step == len(self._line) - 1:
            self.play(False)

    def _change_speed(self) -> None:
        names = list(SPEEDS)
        self._speed.description = names[(names.index(self._speed.description) + 1) % len(names)]
        self._ticker.seconds = SPEEDS[self._speed.description]
