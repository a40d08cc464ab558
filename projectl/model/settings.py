"""The names of the things in a design that can be set one at a time, as sweeps and Tune do.

A setting is a switch (`row_size`), a part of one (`seat_bonus.1`, `expansions.tides`, or the second
number in `house_rules.2`), or a field of a card (`W9.points`, or a number in `W9.ability.1`).
Player counts may follow a switch: `seat_bonus.1@2`.
"""

from typing import Any, NamedTuple

from projectl.model.abilities.hints import fault_in
from projectl.model.abilities.sentences import Sentence
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError, suggestion
from projectl.model.expansions import own_expansions
from projectl.model.player_counts import MAX_PLAYERS, split_counts, with_counts
from projectl.model.rules import Rules, switch_text
from projectl.text.words import count, listed

CARD_FIELDS = ("points", "reward", "shape", "copies", "deck", "expansion", "ability", "every_game")


class Setting(NamedTuple):
    card: str  # empty for a switch
    field: str  # the switch, or the card's field
    part: str = ""
    counts: tuple[int, ...] = ()

    def __str__(self) -> str:
        return with_counts(".".join(filter(None, self[:3])), self.counts)


def setting_named(text: str, deck: Deck) -> Setting:
    name, counts = split_counts(text)
    subject, _, part = (words.strip() for words in name.partition("."))
    switch = subject.lower().replace("-", "_").replace(" ", "_")
    if part and switch in ("seat_bonus", "house_rules", "expansions"):
        return Setting("", switch, _checked_part(switch, part.lower(), deck), counts)
    if not part and subject not in deck:
        if switch in own_expansions(deck) and switch not in Rules.model_fields:
            return Setting("", "expansions", switch, counts)
        return Setting("", Rules._known_name(subject), "", counts)
    field, _, place = (part.lower() or "points").partition(".")
    if field not in CARD_FIELDS or (place and field != "ability"):
        hint = suggestion(field, CARD_FIELDS) or f" It has {', '.join(CARD_FIELDS)}."
        raise ProjectLError(f"A card has no {part[:40]!r}.{hint}")
    if counts:
        raise ProjectLError(
            "Only switches can differ by player count. To vary a card, make two cards in two "
            "sets, and choose between them as in expansions@2=duel."
        )
    return Setting(deck[subject].id, field, place)


def value_of(setting: Setting, rules: Rules, deck: Deck) -> Any:
    """With several player counts, the value at the first of them."""
    rules = rules.for_players(setting.counts[0]) if setting.counts else rules
    holder = deck[setting.card] if setting.card else rules
    if not setting.part:
        return getattr(holder, setting.field)
    if setting.field == "seat_bonus":
        return rules.bonus_of(int(setting.part))
    if setting.field == "expansions":
        return rules.expansions == "all" or setting.part in rules.expansions
    return list(holder.sentence.numbered())[_place(setting, holder.sentence)].number


def deck_with(setting: Setting, value: Any, deck: Deck) -> Deck:
    if setting.part:
        value = _renumbered(setting, value, deck[setting.card].sentence)
    elif setting.field == "ability" and switch_text(value).strip().lower() == "none":
        value = ""
    return deck.edit(setting.card, **{setting.field: value})


def rules_with_part(setting: Setting, value: Any, rules: Rules, deck: Deck) -> Rules:
    for players in setting.counts or (0,):
        whole = _whole(setting, value, rules.for_players(players) if players else rules, deck)
        if setting.field == "seat_bonus":
            whole += [0] * (players - len(whole))
        rules = rules.replace(**{with_counts(setting.field, filter(None, [players])): whole})
    return rules


def _whole(setting: Setting, value: Any, rules: Rules, deck: Deck) -> Any:
    """The value of a switch once a part of it has been changed."""
    if setting.field == "house_rules":
        return _renumbered(setting, value, rules.sentence)
    if setting.field == "seat_bonus":
        seats = range(max(len(rules.seat_bonus), int(setting.part) + 1))
        return [value if seat == int(setting.part) else rules.bonus_of(seat) for seat in seats]
    word = switch_text(value).strip().lower()
    if word not in ("on", "off"):
        raise ProjectLError(f"{setting} cannot be {word[:40]}: it takes on or off.")
    every = set(own_expansions(deck))
    sets = every if rules.expansions == "all" else set(rules.expansions)
    sets = sets | {setting.part} if word == "on" else sets - {setting.part}
    return "all" if sets == every else sorted(sets)


def _checked_part(switch: str, part: str, deck: Deck) -> str:
    if switch == "seat_bonus" and part not in map(str, range(MAX_PLAYERS)):
        raise ProjectLError(f"In seat_bonus.{part[:20]}, seats run from 0 to {MAX_PLAYERS - 1}.")
    if switch == "expansions":
        part = "_".join(part.replace("-", " ").split())
        if part not in own_expansions(deck):
            sets = listed(own_expansions(deck)) or "none"
            raise ProjectLError(f"The deck has no set {part[:40]!r}. Its own sets: {sets}.")
    return part


def _place(setting: Setting, sentence: Sentence) -> int:
    numbers = len(list(sentence.numbered()))
    if setting.part not in map(str, range(1, numbers + 1)):
        has = f"“{sentence}” has {count(numbers, 'number')}, counted from 1"
        cause = has if sentence else "no sentence is played there"
        raise ProjectLError(f"There is no {str(setting)[:60]}: {cause}.")
    return int(setting.part) - 1


def _renumbered(setting: Setting, value: Any, sentence: Sentence) -> str:
    written = switch_text(value).strip().replace("−", "-")
    refusal = f"{setting} cannot be {written[:40]}"
    try:
        number = int(written[:20])
    except ValueError:
        raise ProjectLError(f"{refusal}: it takes a whole number.") from None
    text = str(sentence.with_number(_place(setting, sentence), number))
    if fault := fault_in(text):
        raise ProjectLError(f"{refusal}. {fault}")
    return text
