"""An agent that was trained in the environment, as a bot."""

from collections.abc import Callable

from projectl.agents.actions import choose
from projectl.agents.observations import Observation, observe
from projectl.game.action import Action
from projectl.game.moves import Move
from projectl.game.view import View


def as_bot(policy: Callable[[Observation], int], name: str = "") -> Callable[[View], Move]:
    """A bot for `arena`, `simulate` or `bot`, from a function that maps observations to actions.

    It is shown exactly what `env` would show it.
    """

    def play(view: View) -> Move:
        action = Action(view._table, view.setup)
        while not action.complete:
            choose(action, policy(observe(action, view.seat)))
        return action.move

    play.__name__ = name or getattr(policy, "__name__", type(policy).__name__)
    return play
