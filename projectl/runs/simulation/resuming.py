"""Carrying a stored run on, which is allowed only if it would give the same games."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from projectl.bots import bot
from projectl.model.rules import switch_text
from projectl.runs.simulation.carried_bots import stored_bots
from projectl.runs.simulation.plan import Plan, bots_from
from projectl.runs.store.manifest import Manifest, RunError

NUMBERS = ("seed", "bot_seed", "first_deal", "repeats", "rotate")


def plan_to_resume(folder: Path, stored: Manifest, given: dict[str, Any], has_work: bool) -> Plan:
    """The run's plan. `given` holds what the caller named, which must agree with it."""
    if stored.source != "simulated":
        raise RunError(f"{folder} holds imported games, which cannot be resumed or extended.")
    if stored.python_bots and "bots" not in given:
        # Otherwise a run from somebody else could name any code to import.
        raise RunError(
            f"{folder} was played by your own bots. Name them again to carry on: "
            f"{','.join(stored.bots)}."
        )
    kept = {name: getattr(stored, name) for name in ("bots", "rules", "deck", *NUMBERS)}
    # Read as on a first run, so that a difference is reported as one.
    if len(bots_from(given.get("bots", "quick"))) == 1:
        kept["players"] = stored.players[0]
    carried = kept["bots"] = stored_bots(folder, stored)
    if len(set(stored.bots)) == 1 >= len(set(stored.bot_ids)):
        kept["bots"] = carried[0]
    plan = Plan.of(**{**kept, **given})
    if differences := _differences(stored, plan.manifest(0)):
        raise RunError(
            f"{folder} was started with {'; '.join(differences)}. "
            "Leave these out to carry on as it began, or choose another folder."
        )
    if has_work and plan.fingerprint != stored.bots_fingerprint:
        raise RunError(
            f"{folder} was played by another release's bots, so more games would not be of the "
            f"same kind. Its {stored.games:,} games still open. Start a new run for more, or "
            "finish this one with the release that began it."
        )
    # An adapted bot that is named again is the one that the run carries.
    pairs = zip(plan.bots, carried, strict=True)
    seated = (bot(kept) if one.learns and not one.needs_a_file else one for one, kept in pairs)
    return replace(plan, bots=tuple(seated))


def _differences(old: Manifest, new: Manifest) -> list[str]:
    pairs = {
        **{
            name: (getattr(old, name), getattr(new, name)) for name in ("players", "bots", *NUMBERS)
        },
        **{name: (value, getattr(new.rules, name)) for name, value in old.rules},
    }
    found = [
        f"{name} {switch_text(was)}, not {switch_text(now)}"
        for name, (was, now) in pairs.items()
        if was != now
    ]
    return found + ["another deck"] * (old.deck != new.deck)
