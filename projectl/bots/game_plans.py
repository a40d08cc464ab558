"""A game plan: one thing that a bot does for some rounds, whatever its policy makes of each step.

`training.scouting` finds them.
"""

from typing import Literal, NamedTuple

from projectl.bots.config import ActionClass
from projectl.bots.scratch import Family, Option, Scratch, Weights
from projectl.kernel.jit import compiled
from projectl.kernel.state import UNSEEN, CompiledRules, State
from projectl.kernel.steps import Step, step_of
from projectl.model.setup import Setup

KINDS = ("keen", "shun", "dig")
KEEN, SHUN, DIG = range(3)
LEAD = 3.0  # in log-odds, of the planned option: `search` still tries the others
BARRED = -500.0  # no plan lifts an option that scores less


class GamePlan(NamedTuple):
    """To be keen on a class of action or shun it, or to Recycle until a card shows and take it."""

    kind: Literal["keen", "shun", "dig"]
    target: str  # the class's name, or the card's id
    first_round: int
    last_round: int

    def row(self, setup: Setup) -> list[int]:
        """As `weights.plan` holds it. A card that the deck lacks is not dug for."""
        names = [name.lower() for name in ActionClass.__members__]
        if self.kind == "dig":
            names = [card.design_id for card in setup.cards]
        if self.target not in names:
            return [0, 0, 0, 0]
        return [KINDS.index(self.kind), names.index(self.target), self.first_round, self.last_round]


@compiled
def keep_to_plan(scratch: Scratch, table: State, rules: CompiledRules, weights: Weights) -> None:
    """Raise the scores of the options that the plan allows, until one of them is the best."""
    if not weights.plan[2] <= table.round_number <= weights.plan[3]:
        return
    kind, target = int(weights.plan[0]), int(weights.plan[1])
    step = _digging_step(scratch, table, rules, target) if kind == DIG else 0
    best = best_allowed = BARRED
    for index in range(scratch.n_options):
        option = scratch.options[index]
        if _is_allowed(option, kind, target, step):
            best_allowed = max(best_allowed, option.score)
        else:
            best = max(best, option.score)
    if BARRED < best_allowed < best:
        for index in range(scratch.n_options):
            option = scratch.options[index]
            option.score += _is_allowed(option, kind, target, step) * (best - best_allowed + LEAD)


@compiled
def _is_allowed(option: Option, kind: int, target: int, step: int) -> bool:
    if kind == DIG:
        return option.family != Family.PLACING and option.step == step
    return (option.action_class == target) == (kind == KEEN)


@compiled
def _digging_step(scratch: Scratch, table: State, rules: CompiledRules, card: int) -> int:
    """The Take of the card, or a Recycle while it may lie in its deck; otherwise no step."""
    first_copy, colour = scratch.deck.first_copy, rules.cards[card].colour
    for index in range(scratch.n_options):
        option = scratch.options[index]
        if option.family == Family.TAKING and first_copy[option.card] == card:
            return option.step
    known, player = table.known_below[colour], table.players[table.seat]
    buried = table.whereabouts[card] == UNSEEN and table.deck_size[colour] > known
    for place in range(known):
        buried |= first_copy[table.decks[colour, place]] == card
    # A card that shows after the turn's last action is a gift to the next seat.
    in_time = table.actions_left >= min(2, rules.actions_per_turn)
    digs = buried and in_time and player.n_puzzles < player.slots
    return step_of(Step.RECYCLE, colour, 0) if digs else -1
