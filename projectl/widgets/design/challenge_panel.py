"""Trying to break the design: a challenger's wins, its plan, and games that show the plan."""

from collections.abc import Callable
from typing import Any

from projectl.analysis.challenges.result import Challenge, Example, Match
from projectl.text.markup import Markup, concat, tag
from projectl.text.words import seat_name
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.design.experiment import Experiment, title_of
from projectl.widgets.design.verdict import headline_html, notices_html
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.text import link

# A challenger practises for tens of thousands of games, which rules out a bot that searches.
RIVALS = ("adapted", "quick", "casual")


class ChallengePanel(Experiment):
    kind, verb = "challenge", "Try to break it"
    about = (
        "A challenger practises against the usual bot, looking for a plan that beats it. You get "
        "its wins on fresh deals, what it does differently, and games that show it."
    )

    def __init__(
        self,
        editor: DesignEditor,
        runner: Callable[[], JobView],
        on_game: Callable[[str, Example], object],
    ) -> None:
        super().__init__(editor, runner, games=5_000, most_games=20_000, several_counts=False)
        self.challenge: Challenge | None = None
        self._open = on_game
        self.bot.options, self.bot.description = RIVALS, "Against"
        self.bot.value = RIVALS[0]
        self.games.tooltip = "The fresh games that confirm the challenger's wins"
        self.area = ClickArea(on_click=self._clicked)
        self.pane.body.children = [self.area]
        self.children = [self.controls(), self.runner, self.advice, self.pane]

    def begin(self) -> None:
        self.launch(f"Challenge {title_of(self.editor.design)}", against=self.bot.value)

    def draw(self, result: dict[str, Any]) -> None:
        self.challenge = found = Challenge.from_dict(result)
        self.area.html = concat(
            found.learnt and [headline_html(found.already), _plan(found.learnt, "learnt")],
            headline_html(found.headline, state=found.state),
            notices_html(found.warnings),
            _plan(found, "challenger"),
            found.effort and tag("p.pl-muted", found.effort),
        )

    def _clicked(self, data: dict[str, str]) -> None:
        if not self.challenge or "example" not in data:
            return
        match = self.challenge.learnt if data["whose"] == "learnt" else self.challenge
        who = "The challenger" if match is self.challenge else self.challenge.against
        for example in match.examples if match else ():
            if match and example.habit == data["example"]:
                sentence = match.told[example.habit]
                self._open(f"{who} has the {seat_name(example.seat)}. {sentence}", example)


def _plan(match: Match, whose: str) -> Markup:
    shown = {example.habit for example in match.examples}
    items = [
        tag("li", sentence, " ", name in shown and link("See a game", example=name, whose=whose))
        for name, sentence in match.told.items()
    ]
    return concat(items and tag("ul.pl-plan", items))
