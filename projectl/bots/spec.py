"""Bot names such as `search:64/no-master/error=0.1`, and the configs that they stand for."""

import re
from dataclasses import dataclass, replace

from projectl.bots.casual.dials import USUAL, Dials, casual_name, level_named, turned
from projectl.model.errors import ProjectLError, suggestion

DEFAULT_BUDGET = 256
MAX_BUDGET = 100_000

# What each one adds to the score of an option, in log-odds.
LEANINGS: dict[str, dict[str, float]] = {
    "engine": {"gain": 8.0, "exchange": 7.0, "white": 2.0, "black": -4.0},
    "rusher": {"black": 9.0, "white": -2.0},
    "master": {"master": 4.0, "ambassador": 4.0, "place": -8.0},
    "farmer": {"white": 5.0, "black": -7.5},
    "sprinter": {"black": 100.0},
    "staller": {},
}
STYLES = ("engine", "rusher", "master", "farmer")
METHODS = ("random", "quick", "search", "casual")
NAMES = (*METHODS, *LEANINGS)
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

    @property
    def name(self) -> str:
        parts = [self.method if self.budget == DEFAULT_BUDGET else f"search:{self.budget}"]
        if self.method == "casual":
            parts = [casual_name(self.dials)]
        if self.style:
            parts = [self.style] if self.method == "quick" else [*parts, self.style]
        parts += [f"no-{action}" for action in ACTIONS if action in self.forbidden]
        return "/".join(parts + ([f"error={self.error_rate:g}"] if self.error_rate else []))


def is_built_in(name: str) -> bool:
    """Anything else with a colon is `module:function`."""
    head, colon, _ = name.strip().lower().partition("/")[0].partition(":")
    return not colon or head.strip() in NAMES


def spec_named(name: str) -> Spec:
    head, *modifiers = re.sub(r"\s", "", name.lower()).replace("_", "-").split("/")
    spec = _base(head)
    for modifier in modifiers:
        spec = _modified(spec, modifier)
    return spec


def _base(head: str) -> Spec:
    method, colon, budget = head.partition(":")
    if method not in NAMES:
        hint = suggestion(method, NAMES) or f" Bots: {', '.join(NAMES)}, or module:function."
        raise ProjectLError(f"There is no bot {head[:40]!r}.{hint}")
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
    if modifier.startswith("error=") or modifier in LEANINGS:
        if spec.method == "random":
            raise ProjectLError(f"The random bot cannot be given {modifier[:40]}.")
        if modifier in LEANINGS:
            return replace(spec, style=modifier)
        if not re.fullmatch(r"error=(0?\.[0-9]{1,4}|0|1(\.0*)?)", modifier):
            raise ProjectLError(
                f"An error rate is from 0 to 1, as in error=0.1, not {modifier[:40]}."
            )
        return replace(spec, error_rate=float(modifier[6:]))
    known = [*(f"no-{action}" for action in ACTIONS), *LEANINGS, "error=0.1"]
    hint = suggestion(modifier, known) or f" After a / comes one of: {', '.join(known)}."
    raise ProjectLError(f"A bot has no option {modifier[:40]!r}.{hint}")
