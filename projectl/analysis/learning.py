"""Which bots give a verdict, and what to say when they do not know the design."""

from collections.abc import Iterable, Sequence

from projectl.model.deck import Deck
from projectl.model.rules import PRESETS, VARIANTS, Rules
from projectl.text.words import listed

USUAL_BOT = "adapted"
FIRST_BOT = "quick"  # gives a provisional answer while the usual one learns
CASUAL_BOT = "casual"
PROVISIONAL = "Provisional, as these bots have not learnt the design: "
LEARNS_FIRST = f"The bot {USUAL_BOT} learns it first."
MAX_TRAININGS = 50
# Any bot can be edged out by one that practised against it alone; that is no flaw of the design.
DOMINANT = 0.05
_RELEASED_WEIGHTS = ("quick", "search", "engine", "rusher", "master", "farmer")


def learns(name: str) -> bool:
    return USUAL_BOT in name.split("/") and not is_saved(name)


def is_saved(name: str) -> bool:
    return name.lower().endswith(".bot")


def takes_options(name: str) -> bool:
    """Whether a style, a ban or learning can be added to it."""
    method = name.partition("/")[0].partition(":")[0]
    return method in (USUAL_BOT, *_RELEASED_WEIGHTS) and not is_saved(name)


def as_practised(name: str, like: str) -> str:
    """`name`, made to learn the design if the bot `like` does and it can."""
    if not (learns(like) and _plays_as_released(name)):
        return name
    return "/".join([name, USUAL_BOT, *(part for part in like.split("/") if "games=" in part)])


def is_printed(rules: Rules, deck: Deck) -> bool:
    variants = {name: getattr(rules, name) for name in VARIANTS}
    return deck == Deck.base() and rules in (Rules.preset(name, **variants) for name in PRESETS)


def unlearnt_warning(bots: Iterable[str], rules: Rules, deck: Deck, title: str) -> str:
    """Empty, unless bots that were fitted to the printed game played a changed one."""
    names = [name for name in dict.fromkeys(bots) if _plays_as_released(name)]
    return "" if is_printed(rules, deck) else old_habits(names, title)


def old_habits(names: Sequence[str], title: str) -> str:
    """Empty without `names`."""
    return bool(names) * (
        f"The bots ({listed(names)}) have not learnt {title}, so a figure may show their old "
        f"habits and not the design. {LEARNS_FIRST}"
    )


def _plays_as_released(name: str) -> bool:
    return takes_options(name) and not learns(name)
