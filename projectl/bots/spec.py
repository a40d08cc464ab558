"""Bot names such as `search:64/no-master/error=0.1`, and the configs that they stand for."""

import re
from dataclasses import dataclass, replace

from projectl.bots.casual.dials import USUAL, Dials, casual_name, level_named, turned
from projectl.bots.config import BOT_CONFIG, ActionClass, BotConfig, Method
from projectl.kernel.state import new
from projectl.model.errors import ProjectLError, suggestion

DEFAULT_BUDGET = 256
MAX_BUDGET = 100_000
MAX_LEARNING = 10_000_000

# What each one adds to the score of an option, in log-odds.
LEANINGS: dict[str, dict[str, float]] = {
    "engine": {"gain": 12.0, "exchange": 12.5, "white": 2.5, "black": -5.0},
    "rusher": {"black": 16.0, "white": -4.0},
    "master": {"master": 6.0, "ambassador": 6.0, "place": -18.0},
    "farmer": {"white": 9.0, "black": -11.5},
    "sprinter": {"black": 100.0},
    "staller": {},
}
STYLES = ("engine", "rusher", "master", "farmer")
METHODS = ("random", "quick", "search", "casual")
NAMES = (*METHODS, "adapted", *LEANINGS)
ACTIONS = (
    *("master", "exchange", "gain", "draw", "recycle", "touch", "black", "white"),
    *("ghost", "ambassador", "insert", "level-up"),
)


@dataclass(frozen=True)
class Spec:
    method: str
    budget: int = DEFAULT_BUDGET
    style: str = ""
    forbidden: frozenset[str] = frozenset()
    error_rate: float = 0.0
    dials: Dials = USUAL
    adapted: bool = False
    games: int | None = None  # of learning, if not the usual number
    blind: bool = False

    @property
    def name(self) -> str:
        parts = [self.method if self.budget == DEFAULT_BUDGET else f"search:{self.budget}"]
        if self.method == "casual":
            parts = [casual_name(self.dials)]
        if self.style:
            parts = [self.style] if self.method == "quick" else [*parts, self.style]
        if self.adapted:
            parts = [part for part in parts if part != "quick"] + ["adapted"]
        parts += [f"games={self.games}"] * bool(self.games) + ["blind"] * self.blind
        parts += [f"no-{action}" for action in ACTIONS if action in self.forbidden]
        return "/".join(parts + ([f"error={self.error_rate:g}"] if self.error_rate else []))


def config_of(spec: Spec) -> BotConfig:
    config = new(BOT_CONFIG)
    config.method, config.budget = Method[spec.method.upper()], spec.budget
    config.error_rate, config.blind = spec.error_rate, spec.blind
    config["dials"] = spec.dials
    config.stalls_when_ahead = spec.style == "staller"
    config.forbidden = sum(1 << _action_class(action) for action in spec.forbidden)
    for action, leaning in LEANINGS.get(spec.style, {}).items():
        config.leaning[_action_class(action)] = leaning
    return config


def _action_class(action: str) -> ActionClass:
    return ActionClass[action.upper().replace("-", "_")]


def learning_budget(text: str, source: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= MAX_LEARNING:
        raise ProjectLError(
            f"{source} takes a number of games to learn from, 1 to {MAX_LEARNING}, "
            f"not {text[:20]!r}."
        )
    return int(text)


def is_built_in(name: str) -> bool:
    """Anything else with a colon is `module:function`."""
    head, colon, _ = name.strip().lower().partition("/")[0].partition(":")
    return not colon or head.strip() in NAMES


def spec_named(name: str) -> Spec:
    head, *modifiers = re.sub(r"\s", "", name.lower()).replace("_", "-").split("/")
    spec = _base(head)
    for modifier in modifiers:
        spec = _modified(spec, modifier)
    if spec.games and not spec.adapted:
        raise ProjectLError("Only a bot that learns takes games=, as in adapted/games=2000.")
    return spec


def _base(head: str) -> Spec:
    method, colon, budget = head.partition(":")
    if method not in NAMES:
        hint = (
            suggestion(method, NAMES)
            or f" Bots: {', '.join(NAMES)}, a .bot file, or module:function."
        )
        raise ProjectLError(f"There is no bot {head[:40]!r}.{hint}")
    if not colon and method == "adapted":
        return Spec("quick", adapted=True)
    if not colon:
        return Spec(method) if method in METHODS else Spec("quick", style=method)
    if method == "casual":
        return Spec(method, dials=level_named(budget))
    if method != "search":
        raise ProjectLError(f"Only search takes a budget, as in search:64; {method} does not.")
    if not re.fullmatch(r"[0-9]{1,9}", budget) or not 1 <= int(budget) <= MAX_BUDGET:
        raise ProjectLError(
            f"The budget of search is a number of playouts from 1 to {MAX_BUDGET}, "
            f"not {budget[:20]!r}."
        )
    return Spec("search", int(budget))


def _modified(spec: Spec, modifier: str) -> Spec:
    if modifier.startswith("no-") and modifier[3:] in ACTIONS:
        return replace(spec, forbidden=spec.forbidden | {modifier[3:]})
    if spec.method == "casual":
        return replace(spec, dials=turned(spec.dials, modifier))
    if modifier.startswith(("error=", "games=")) or modifier in (*LEANINGS, "adapted", "blind"):
        if spec.method == "random":
            raise ProjectLError(f"The random bot cannot be given {modifier[:40]}.")
        if modifier in ("adapted", "blind"):
            return replace(spec, **{modifier: True})  # type: ignore[arg-type]
        if modifier.startswith("games="):
            return replace(spec, games=learning_budget(modifier[6:], "games="))
        if modifier in LEANINGS:
            return replace(spec, style=modifier)
        if not re.fullmatch(r"error=(0?\.[0-9]{1,4}|0|1(\.0*)?)", modifier):
            raise ProjectLError(
                f"An error rate is from 0 to 1, as in error=0.1, not {modifier[:40]}."
            )
        return replace(spec, error_rate=float(modifier[6:]))
    known = [*(f"no-{action}" for action in ACTIONS), *LEANINGS]
    known += ["adapted", "games=2000", "blind", "error=0.1"]
    hint = suggestion(modifier, known) or f" After a / comes one of: {', '.join(known)}."
    raise ProjectLError(f"A bot has no option {modifier[:40]!r}.{hint}")
