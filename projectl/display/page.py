"""Which display belongs to which kind of object."""

from collections.abc import Callable
from functools import singledispatch
from typing import Any

from projectl.display import designs, games, results
from projectl.text.markup import Markup, tag

DISPLAYS: tuple[Callable[[Any], Markup], ...] = (
    *(designs.card, designs.deck, designs.rules, designs.design, designs.layout, designs.tilings),
    *(games.run, games.study, games.contest, games.review, games.advice),
    *(results.report, results.comparison, results.sweep, results.tuning, results.prices),
    *(results.calibration, results.challenge),
)


def html_of(thing: object) -> Markup:
    # Or MathJax would take what stands between two dollar signs in a user's text for a formula.
    return tag("div.tex2jax_ignore.mathjax_ignore", _display(thing), style="max-width:60em")


@singledispatch
def _display(thing: object) -> Markup:
    return tag("pre", repr(thing))


for display in DISPLAYS:
    _display.register(display)
