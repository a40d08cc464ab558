"""An agent's actions: the kernel's steps, numbered alike for every design.

Trained agents depend on these numbers, so new kinds go at the end.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from projectl.game.action import Action
from projectl.kernel.geometry import CELLS_OF, N_PLACEMENTS, N_SHAPES, SHAPE_OF, SPLITS
from projectl.kernel.legal import MAX_STEPS, legal_steps
from projectl.kernel.state import MAX_POSITIONS, MAX_ROW, MAX_SLOTS
from projectl.kernel.steps import Step, parts_of
from projectl.model.cards import COLOURS
from projectl.model.errors import ProjectLError
from projectl.model.shapes import SHAPES, cell_names

# How many values each kind's first and second argument can take.
_RANGES = {
    Step.TAKE: (MAX_POSITIONS, 1),
    Step.DRAW: (len(COLOURS), 1),
    Step.GAIN: (N_SHAPES, 1),
    Step.EXCHANGE: (N_SHAPES, N_SHAPES),
    Step.PLACE: (MAX_SLOTS, N_PLACEMENTS),
    Step.MASTER: (1, 1),
    Step.RECYCLE: (len(COLOURS), 1),
    Step.PASS: (1, 1),
    Step.GHOST: (1, len(SPLITS)),
    Step.AMBASSADOR: (1, 1),
    Step.INSERT: (1, 1),
}
# These are never legal together with their twin, and share its numbers: an agent that has
# learnt to place a piece has then learnt to touch with it too.
_TWINS = {
    Step.RETURN: Step.TAKE,
    Step.REWARD: Step.GAIN,
    Step.LEVEL_UP: Step.EXCHANGE,
    Step.ADD: Step.PLACE,
    Step.TOUCH: Step.PLACE,
    Step.FINISH: Step.PASS,
    Step.DONE: Step.PASS,
}
ACTIONS = [
    (kind, *arguments)
    for kind, sizes in _RANGES.items()
    for arguments in product(*map(range, sizes))
]
_NUMBERS = {action: number for number, action in enumerate(ACTIONS)}


def legal_actions(action: Action) -> dict[int, int]:
    """The kernel's step for each number that may be chosen now."""
    steps = np.empty(MAX_STEPS, np.int32)
    legal = {}
    for step in steps[: legal_steps(action.table, action.compiled_rules, steps)].tolist():
        kind, first, second = parts_of(step)
        legal[_NUMBERS[_TWINS.get(Step(kind), Step(kind)), first, second]] = step
    return legal


def action_mask(action: Action | None) -> NDArray[np.int8]:
    mask = np.zeros(len(ACTIONS), np.int8)
    if action is not None:
        mask[list(legal_actions(action))] = 1
    return mask


def choose(action: Action, number: int) -> None:
    """Add one choice to the move in the making, or refuse it and change nothing."""
    step = legal_actions(action).get(_checked(number))
    if step is None:
        raise ProjectLError(
            f"Action {number} ({action_text(number)}) is not legal now. "
            "Choose one whose entry in action_mask is 1."
        )
    action.push(step)


def action_text(number: int) -> str:
    """What an action's number means, such as `exchange 2 3L`."""
    kind, first, second = ACTIONS[_checked(number)]
    about: list[str]
    match kind:
        case Step.TAKE:
            return f"take card {first % MAX_ROW} of row {first // MAX_ROW}"
        case Step.DRAW | Step.RECYCLE:
            about = [COLOURS[first]]
        case Step.GAIN:
            about = [SHAPES[first]]
        case Step.EXCHANGE:
            about = [SHAPES[first], SHAPES[second]]
        case Step.PLACE:
            cells = cell_names(int(CELLS_OF[second]))
            about = [SHAPES[int(SHAPE_OF[second])], *cells, f"in slot {first}"]
        case Step.GHOST:
            about = [SHAPES[shape] for shape in (SPLITS[second][0], *SPLITS[second][1])]
        case _:
            about = []
    return " ".join([Step(kind).name.lower(), *about])


def _checked(number: int) -> int:
    if not hasattr(number, "__index__") or not 0 <= number < len(ACTIONS):
        raise ProjectLError(
            f"An action is a whole number from 0 to {len(ACTIONS) - 1}, not {number!r:.40}."
        )
    return int(number)
