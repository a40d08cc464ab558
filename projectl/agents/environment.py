"""Any design as a PettingZoo environment, in which agents take turns."""

import secrets
from typing import Any, ClassVar

import numpy as np

from projectl.agents.actions import ACTIONS, choose
from projectl.agents.observations import Observation, observe
from projectl.draw.svg import game_svg
from projectl.game.action import Action
from projectl.game.game import Game
from projectl.model.designs import Design, check_design
from projectl.model.errors import ProjectLError

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils import OrderEnforcingWrapper
except ImportError as error:
    raise ImportError(
        'The environment needs PettingZoo. In the checkout, run: pip install ".[agents]"'
    ) from error

LARGEST_VALUE = 1e6


def env(
    design: Design | None = None, players: int | None = None, render_mode: str | None = None
) -> AECEnv:
    """A PettingZoo environment for a design, with observations and action masks.

    An agent's reward comes at the end, and is its share of the win less an even share.
    `render_mode` is `"ansi"` for the game file so far, or `"svg"` for a picture of the table.
    """
    return OrderEnforcingWrapper(Environment(design or Design(), players, render_mode))


class Environment(AECEnv):
    metadata: ClassVar[dict[str, Any]] = {
        "name": "projectl_v0",
        "render_modes": ["ansi", "svg"],
        "is_parallelizable": False,
    }

    def __init__(self, design: Design, players: int | None, render_mode: str | None) -> None:
        super().__init__()
        check_design(design)
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ProjectLError(f"render_mode is 'ansi', 'svg' or None, not {render_mode!r:.40}.")
        self.design, self.render_mode = design, render_mode
        self._seed, self._deal = secrets.randbits(63), -1
        self._start(Game(players, design.rules, design.deck, self._seed))
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        size = observe(self._action, 0)["observation"].shape
        self.action_spaces = {name: spaces.Discrete(len(ACTIONS)) for name in self.possible_agents}
        self.observation_spaces = {
            name: spaces.Dict(
                observation=spaces.Box(-LARGEST_VALUE, LARGEST_VALUE, size, np.float32),
                action_mask=spaces.Box(0, 1, (len(ACTIONS),), np.int8),
            )
            for name in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """With a seed, the first deal of a run with that seed; without one, the next deal."""
        self._seed, self._deal = (self._seed, self._deal + 1) if seed is None else (int(seed), 0)
        rules, deck = self.design.rules, self.design.deck
        self._start(Game(self.game.players, rules, deck, self._seed, deal=self._deal))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, float]] = {name: {} for name in self.agents}

    def observe(self, agent: str) -> Observation:
        return observe(self._action, self.possible_agents.index(agent))

    def step(self, action: int) -> None:
        if self.game.over:
            self._was_dead_step(action)
            return
        choose(self._action, action)
        if self._action.complete:
            self.game.play(self._action.move)
            self._start(self.game)
            if self.game.over:
                self._score()

    def render(self) -> str | None:
        if self.render_mode == "svg":
            return game_svg(self.game)
        return self.game.view()._game.to_text() if self.render_mode else None

    def close(self) -> None:
        """Nothing is held open."""

    def _start(self, game: Game) -> None:
        """Moves are put together on the mover's view, so no observation can hold a secret."""
        self.game = game
        self._action = Action(game.view()._table, game.setup)
        self.agent_selection = f"player_{game.seat % game.players}"

    def _score(self) -> None:
        winners, even = self.game.winners, 1 / max(self.game.players, 2)
        ended = self.truncations if self._action.table.cut_short else self.terminations
        for seat, name in enumerate(self.agents):
            self.rewards[name] = (1 / len(winners) if seat in winners else 0) - even
            self.infos[name] = {"score": self.game.scores[seat]}
            ended[name] = True
        self._accumulate_rewards()
