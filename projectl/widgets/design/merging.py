"""Making, in a design that has moved on, a change that was found for an earlier one."""

from typing import Any

from projectl.model.designs import Design
from projectl.model.errors import ProjectLError

_CLAUSES = {"house_rules": "; ", "by_players": " | "}  # switches that hold a list, and its joint


def carry_over(before: Design, after: Design, onto: Design) -> Design:
    """`onto` with whatever switches and cards' fields differ from `before` to `after`."""
    switches = after.rules.changes_from(before.rules)
    for name in switches.keys() & _CLAUSES.keys():
        switches[name] = _clauses(
            _CLAUSES[name], *(getattr(one.rules, name) for one in (before, after, onto))
        )
    deck = onto.deck
    for card in after.cards_changed_from(before):
        if card.id not in deck:
            raise ProjectLError(f"This change is to {card.id}, which the design no longer has.")
        was = dict(before.deck[card.id])
        fields: dict[str, Any] = {name: value for name, value in card if value != was[name]}
        deck = deck.edit(card.id, **fields)
    return onto.replace(rules=onto.rules.replace(**switches), deck=deck)


def _clauses(joint: str, *texts: str) -> str:
    before, after, onto = (
        [one.strip() for one in text.split(joint.strip()) if one.strip()] for text in texts
    )
    kept = [clause for clause in onto if clause in after or clause not in before]
    return joint.join(dict.fromkeys([*kept, *(one for one in after if one not in before)]))
