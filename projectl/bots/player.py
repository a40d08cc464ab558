"""`Bot`: a built-in bot or a user's function, behind one `choose`."""

import os
import secrets
import sys
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from pathlib import Path

from projectl.bots.driver import choose_steps
from projectl.bots.pool import scratch_for
from projectl.bots.scratch import BOT_CONFIG, ActionClass, BotConfig, Method
from projectl.bots.spec import LEANINGS, Spec, is_built_in, spec_named
from projectl.game.action import Action
from projectl.game.game import Game
from projectl.game.moves import IllegalMove, Move
from projectl.game.view import View
from projectl.kernel.chance import key_of, mix
from projectl.kernel.state import new
from projectl.model.errors import ProjectLError

Function = Callable[[View], Move | str]
PYTHON_BOT_COST = 2000.0


class BotError(ProjectLError):
    """A user's bot raised an exception or made an illegal move. `game` is the game so far."""

    def __init__(self, message: str, game: Game | None = None) -> None:
        super().__init__(message)
        self.game = game


class Bot:
    """Get one from `bot`. Its choice depends only on its seed and on what the mover can see."""

    def __init__(self, name: str, brain: Spec | Function, seed: int) -> None:
        self.name, self.seed = name, seed
        self._brain = brain

    @property
    def compiled(self) -> bool:
        return isinstance(self._brain, Spec)

    @property
    def cost(self) -> float:
        """Roughly how long its games take, relative to those of `quick`."""
        if not isinstance(self._brain, Spec):
            return PYTHON_BOT_COST
        return 4.0 * self._brain.budget if self._brain.method == "search" else 1.0

    def choose(self, game: Game | View) -> Move:
        """A legal move for the seat whose turn it is."""
        view = game if isinstance(game, View) else game.view()
        if view.over:
            raise ProjectLError("The game is over, so there is no move to choose.")
        if isinstance(self._brain, Spec):
            return self._search(view)
        so_far = view._game if game is view else game
        assert isinstance(so_far, Game)
        try:
            move = self._brain(view)
        except (Exception, SystemExit) as error:
            cause = f"raised {type(error).__name__}: {error}"
            raise BotError(f"{self._at(view)} {cause}", so_far) from error
        try:
            return so_far.copy().play(move)
        except IllegalMove as error:
            raise BotError(f"{self._at(view)} made an illegal move. {error}", so_far) from None

    def _search(self, view: View) -> Move:
        action = Action(view._table, view.setup)
        key = mix(key_of(self.seed), len(view.moves))
        with scratch_for(view.setup) as scratch:
            scratch.casual.person = key_of((self.seed, view.seat))
            while not action.complete:
                step_key = mix(key, len(action.steps))
                choose_steps(scratch, action.table, action.compiled_rules, self._config, step_key)
                for step in scratch.steps[: scratch.n_steps].tolist():
                    action.push(step)
        return action.move

    def _at(self, view: View) -> str:
        return f"The bot {self.name}, at seat {view.seat} in round {view.round},"

    @cached_property
    def _config(self) -> BotConfig:
        spec, config = self._brain, new(BOT_CONFIG)
        assert isinstance(spec, Spec)
        config.method, config.budget = Method[spec.method.upper()], spec.budget
        config.error_rate, config["dials"] = spec.error_rate, spec.dials
        config.stalls_when_ahead = spec.style == "staller"
        config.forbidden = sum(1 << _action_class(action) for action in spec.forbidden)
        for action, leaning in LEANINGS.get(spec.style, {}).items():
            config.leaning[_action_class(action)] = leaning
        return config

    def __reduce__(self) -> tuple[object, ...]:
        return Bot, (self.name, self._brain, self.seed)

    def __repr__(self) -> str:
        return f"<Bot {self.name}>"


def bot(name: "str | Function | Bot" = "quick", seed: int | None = None) -> Bot:
    """A bot by name, such as `"quick"`, `"search:64"`, `"rusher/no-master"` or `"module:function"`.

    A function that takes a `View` and returns a move is a bot too.
    """
    if isinstance(name, Bot):
        return name if seed is None else Bot(name.name, name._brain, seed)
    seed = secrets.randbits(63) if seed is None else seed
    if callable(name):
        return Bot(getattr(name, "__name__", type(name).__name__), name, seed)
    if not isinstance(name, str):
        raise ProjectLError(f"A bot is a name such as 'quick', or a function, not {name!r:.60}.")
    if is_built_in(name):
        spec = spec_named(name)
        return Bot(spec.name, spec, seed)
    return Bot(name.strip(), _imported(name.strip()), seed)


def _action_class(action: str) -> ActionClass:
    return ActionClass[action.upper().replace("-", "_")]


def _imported(name: str) -> Function:
    if os.environ.get("PROJECTL_BUILTIN_BOTS_ONLY") == "1":
        raise ProjectLError(f"Only built-in bots may be used here, not {name[:60]!r}.")
    module, _, attribute = name.rpartition(":")
    # A console script, unlike `python`, does not look in the current folder.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        function = getattr(import_module(module.removesuffix(".py")), attribute)
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}"
        raise ProjectLError(f"Cannot load the bot {name[:60]!r}. {cause}") from error
    if not callable(function):
        raise ProjectLError(f"{name[:60]!r} is not a function, so it cannot be a bot.")
    return function
