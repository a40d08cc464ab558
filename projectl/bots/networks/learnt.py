"""`Networks`: a set of weights as a value, and as data in which every row has a name."""

import base64
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any, Self

import numpy as np

from projectl.bots.feature_names import CONTEXT, OPTION_FEATURES, POSITION, flattened
from projectl.bots.game_plans import GamePlan
from projectl.bots.scratch import N_ROLES, WEIGHTS, WIDTH, Weights, aligned
from projectl.model.setup import Setup

FLOAT = np.dtype("<f4")
FIRST_VALUE, FIRST_CARD, PLAN = (
    WEIGHTS.fields[name][1] // 4  # type: ignore[index]
    for name in ("seat_layer", "cards", "plan")
)
CARD_TERMS = N_ROLES * WIDTH
LARGEST_WEIGHT = 1000.0  # far above any that learning gives; no sum of such can overflow


def flat(weights: Weights) -> Any:
    """An array of WEIGHTS, as a row of floats for each."""
    return weights.view(np.float32).reshape(len(weights), -1)


def floats_for(setup: Setup) -> int:
    return FIRST_CARD + len(setup.cards) * CARD_TERMS


@dataclass(frozen=True, eq=False)
class Networks:
    """The weights of both networks, and each card's own terms by its id."""

    shared: Any
    cards: dict[str, Any] = field(default_factory=dict)
    design: str = ""  # the `design_key` of what they have learnt
    games: int = 0  # that it took
    plan: GamePlan | None = None

    @classmethod
    def of(cls, weights: Weights, setup: Setup | None) -> Self:
        floats, cards = flat(weights)[0], dict[str, Any]()
        for number, card in enumerate(setup.cards if setup else ()):
            cards.setdefault(card.design_id, weights["cards"][0, number].ravel().copy())
        return cls(floats[:FIRST_CARD].copy(), cards)

    def fill(self, floats: Any, setup: Setup) -> None:
        """Write them into zeroed WEIGHTS, given as floats."""
        floats[:FIRST_CARD] = self.shared
        terms = floats[FIRST_CARD:PLAN].reshape(-1, CARD_TERMS)
        for number, card in enumerate(setup.cards if self.cards else ()):
            terms[number] = self.cards.get(card.design_id, 0)
        floats[PLAN : PLAN + 4] = self.plan.row(setup) if self.plan else 0

    def with_value_of(self, other: "Networks") -> Self:
        """This policy network, and the other's value network."""
        shared = np.concatenate([self.shared[:FIRST_VALUE], other.shared[FIRST_VALUE:]])
        split, nothing = CARD_TERMS - 2 * WIDTH, np.zeros(CARD_TERMS, np.float32)
        cards = {
            card: np.concatenate([terms[:split], other.cards.get(card, nothing)[split:]])
            for card, terms in self.cards.items()
        }
        return replace(self, shared=shared, cards=cards)

    @cached_property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(self.shared.astype(FLOAT).tobytes())
        for card, terms in sorted(self.cards.items()):
            digest.update(card.encode() + terms.astype(FLOAT).tobytes())
        digest.update(repr(self.plan or "").encode())
        return digest.hexdigest()[:12]

    def to_dict(self) -> dict[str, Any]:
        weights = aligned(WEIGHTS)
        flat(weights)[0, :FIRST_CARD] = self.shared
        return {
            "design": self.design,
            "games": self.games,
            "plan": self.plan and self.plan._asdict(),
            "weights": {name: _encoded(row) for name, row in named_rows(weights[0]) if row.any()},
            "cards": {card: _encoded(terms) for card, terms in self.cards.items()},
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Self:
        """A row that is left out is zero. Raises ValueError for one that cannot be right."""
        weights = aligned(WEIGHTS)
        rows = dict(named_rows(weights[0]))
        for name, text in stored["weights"].items():
            if name not in rows:
                raise ValueError(f"this release has no input called {name[:60]!r}")
            rows[name][...] = _decoded(name, text, rows[name].size).reshape(rows[name].shape)
        cards = {card: _decoded(card, text, CARD_TERMS) for card, text in stored["cards"].items()}
        plan = stored["plan"] and GamePlan(**stored["plan"])
        shared = flat(weights)[0, :FIRST_CARD].copy()
        return cls(shared, cards, stored["design"], stored["games"], plan)


@lru_cache(maxsize=16)
def weights_for(networks: tuple[Networks, ...], setup: Setup) -> Weights:
    """An array of WEIGHTS for compiled code. It is shared, so never write to it."""
    weights = aligned(WEIGHTS, len(networks))
    for floats, each in zip(flat(weights), networks, strict=True):
        each.fill(floats, setup)
    return weights


def named_rows(weights: Weights) -> Iterator[tuple[str, Any]]:
    """Each part of a WEIGHTS record but the cards. A first layer has a row for each input."""
    first_layers = [
        ("context", CONTEXT, weights.context),
        ("position", POSITION, weights.seat_layer),
    ]
    for number, (family, features) in enumerate(OPTION_FEATURES.items()):
        first_layers.append((family, features, weights.families[number]["features"]))
    for group, features, layer in first_layers:
        for row, (name, _) in enumerate(flattened(features, group)):
            yield name, layer[row]
    for name in ("gates", "heads", "table_layer", "table_bias", "outputs"):
        yield name, weights[name]


def _encoded(numbers: Any) -> str:
    return base64.b64encode(numbers.astype(FLOAT).tobytes()).decode()


def _decoded(name: str, text: str, count: int) -> Any:
    try:
        numbers = np.frombuffer(base64.b64decode(text, validate=True), FLOAT)
    except ValueError:
        numbers = np.empty(0, FLOAT)
    if len(numbers) != count or not (np.abs(numbers) <= LARGEST_WEIGHT).all():
        raise ValueError(f"{name[:60]!r} should be {count} ordinary numbers in base64")
    return numbers.astype(np.float32)
