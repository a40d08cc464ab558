"""Choosing how large a study is, with its games and time in view."""

import ipywidgets as widgets

from projectl.analysis.studies.plan import SIZES, plan_study
from projectl.model.deck import Deck
from projectl.model.rules import Rules
from projectl.text.numbers import duration


class StudySize(widgets.Dropdown):
    value: str  # a size that `study` takes

    def __init__(self, size: str = "small") -> None:
        super().__init__(options=list(SIZES), value=size, description="Size")

    def show(self, rules: Rules, deck: Deck, players: int) -> None:
        plans = {size: plan_study(size, rules=rules, deck=deck, players=players) for size in SIZES}
        chosen = self.value
        self.options = {
            f"{size}: {plan.games:,} games, about {duration(plan.seconds())}": size
            for size, plan in plans.items()
        }
        self.value = chosen
