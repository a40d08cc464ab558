"""`Bot`: a built-in bot or a user's function, behind one `choose`."""

import hashlib
import os
import secrets
import sys
import threading
from collections.abc import Callable
from copy import copy
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from projectl.bots.config import BotConfig
from projectl.bots.driver import choose_steps, extras_if_needed
from projectl.bots.networks.learnt import Networks, weights_for
from projectl.bots.pool import FINGERPRINT, scratch_for
from projectl.bots.saved import SUFFIX, Saved, read_bot, unlearnt, write_bot
from projectl.bots.spec import Spec, config_of, is_built_in, spec_named
from projectl.bots.training.adapting import Training, design_key
from projectl.game.action import Action
from projectl.game.game import Game
from projectl.game.moves import IllegalMove, Move
from projectl.game.view import View
from projectl.jobs.progress import ProgressOption, reporting
from projectl.kernel.chance import key_of, mix
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError
from projectl.model.rules import PRESETS, Rules
from projectl.model.setup import Setup

Function = Callable[[View], Move | str]
PYTHON_BOT_COST = 2000.0


class BotError(ProjectLError):
    """A user's bot raised an exception or made an illegal move. `game` is the game so far."""

    def __init__(self, message: str, game: Game | None = None) -> None:
        super().__init__(message)
        self.game = game


class Bot:
    """Get one from `bot`. Its choice depends only on its seed and on what the mover can see."""

    def __init__(
        self, name: str, brain: Spec | Function, seed: int, networks: Networks | None = None
    ) -> None:
        self.name, self.seed = name, seed
        self.notes: dict[str, Any] = {}  # whatever its file held besides the bot
        self._brain, self._networks, self._learning_seed = brain, networks, seed

    @property
    def compiled(self) -> bool:
        return isinstance(self._brain, Spec)

    @property
    def learns(self) -> bool:
        """Whether it is an `adapted` bot."""
        return isinstance(self._brain, Spec) and self._brain.adapted

    @property
    def needs_a_file(self) -> bool:
        """Whether it holds more than its name says: what it has learnt, or a file's settings."""
        return isinstance(self._brain, Spec) and (
            bool(self._networks) or self.name != self._brain.name
        )

    def has_learnt(self, setup: Setup) -> bool:
        """Whether its networks were fitted to this game. The shipped ones know the printed game."""
        if self._networks:
            return self._networks.design == design_key(setup)
        fitted = isinstance(self._brain, Spec) and self._brain.method in ("quick", "search")
        printed = (Rules.preset(name, solo=setup.rules.solo) for name in PRESETS)
        return fitted and setup.deck == Deck.base() and setup.rules in printed

    @property
    def fingerprint(self) -> str:
        """Two built-in bots with the same one play the same."""
        name = self._brain.name if isinstance(self._brain, Spec) else self.name
        parts = name, FINGERPRINT, self._networks and self._networks.fingerprint
        return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]

    def save(self, path: str | PathLike[str], notes: dict[str, Any] | None = None) -> None:
        """Write a `.bot` file, whose name is accepted wherever a bot's is."""
        if not isinstance(self._brain, Spec):
            raise ProjectLError(f"{self.name} is Python code, which a saved bot never holds.")
        check_bot_file(path)
        write_bot(path, Saved(self._brain, self._networks, self.notes if notes is None else notes))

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
        action, config = Action(view._table, view.setup), self._config
        key, weights = mix(key_of(self.seed), len(view.moves)), self._weights(view.setup)
        with scratch_for(view.setup) as scratch:
            scratch.casual.person = key_of((self.seed, view.seat))
            while not action.complete:
                position = scratch, action.table, action.compiled_rules
                step_key = mix(key, len(action.steps))
                choose_steps(*position, weights, config, step_key, extras_if_needed([config]))
                for step in scratch.steps[: scratch.n_steps].tolist():
                    action.push(step)
        return action.move

    def _networks_for(self, setup: Setup) -> Networks:
        learnt = adapt(self, setup, self._learning_seed, progress=False)._networks
        return learnt or unlearnt(bool(setup.rules.solo))

    def _weights(self, setup: Setup) -> Any:
        return weights_for((self._networks_for(setup),), setup)[0]

    def _at(self, view: View) -> str:
        return f"The bot {self.name}, at seat {view.seat} in round {view.round},"

    @cached_property
    def _config(self) -> BotConfig:
        assert isinstance(self._brain, Spec)
        return config_of(self._brain)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_config"}

    def __repr__(self) -> str:
        return f"<Bot {self.name}>"


OneBot = str | PathLike[str] | Function | Bot


def bot(name: OneBot = "quick", seed: int | None = None) -> Bot:
    """A bot by name, such as `"quick"`, `"search:64/adapted"`, `"mine.bot"` or `"module:function"`.

    A function that takes a `View` and returns a move is a bot too. An `adapted` bot learns each
    design when it first meets it, as `seed` (or 0) decides.
    """
    if isinstance(name, Bot):
        if seed is None:
            return name
        made = copy(name)
        made.seed = seed
        return made
    made = _named(name, seed or 0)
    made.seed = secrets.randbits(63) if seed is None else seed
    return made


def adapt(
    name: OneBot,
    setup: Setup,
    seed: int = 0,
    workers: int | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Bot:
    """The bot after learning this setup, or as it is if it does not learn or has already.

    Each `seed` is an independent training. Once `stop` is set, this raises `LearningStopped`.
    """
    player = bot(name)
    if (training := _training(player, setup, seed)) is None:
        return player
    learnt = copy(player)
    with reporting(progress, "games of learning") as report:
        learnt._networks = training.networks(workers, report, stop)
    return learnt


def learning_games(name: OneBot, setup: Setup, seed: int = 0) -> int:
    """The games that `adapt` would play first: none if the cache has the bot."""
    training = _training(bot(name), setup, seed)
    return training.games_to_play() if training else 0


def check_bot_file(path: str | PathLike[str]) -> None:
    if Path(path).suffix.lower() != SUFFIX:
        raise ProjectLError(f"A saved bot's name ends in {SUFFIX}, and {path} does not.")


def _training(player: Bot, setup: Setup, seed: int) -> Training | None:
    if not (isinstance(player._brain, Spec) and player.learns) or player._networks:
        return None
    return Training.of(player._brain, setup, int(seed))


def _named(name: object, seed: int) -> Bot:
    if callable(name):
        return Bot(getattr(name, "__name__", type(name).__name__), name, seed)
    if not isinstance(name, str | PathLike):
        raise ProjectLError(f"A bot is a name such as 'quick', or a function, not {name!r:.60}.")
    text = str(name).strip()
    if text.lower().endswith(SUFFIX) or isinstance(name, PathLike):
        spec, networks, notes = read_bot(name if isinstance(name, PathLike) else _file(text))
        saved = Bot(Path(text).name, spec, seed, networks)
        saved.notes = notes or {}
        return saved
    if is_built_in(text):
        spec = spec_named(text)
        return Bot(spec.name, spec, seed)
    return Bot(text, _imported(text), seed)


def _for_viewers() -> bool:
    """Whether names come from a dashboard's viewers, who may not run code or roam the disk."""
    return os.environ.get("PROJECTL_BUILTIN_BOTS_ONLY") == "1"


def _file(name: str) -> Path:
    if not _for_viewers():
        return Path(name)
    folder = Path(os.environ.get("PROJECTL_WORKSPACE", "."), "bots")
    for file in folder.glob(f"*{SUFFIX}"):
        if file.name.lower() == name.lower() and not file.is_symlink():
            return file
    raise ProjectLError(f"The workspace's folder `bots` has no saved bot {name[:60]!r}.")


def _imported(name: str) -> Function:
    if _for_viewers():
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
