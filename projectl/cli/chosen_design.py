"""The options that choose a design, declared once for every command that plays one."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any

from projectl.cli import design_options as options
from projectl.cli.common import DeckOption, SetOption
from projectl.model.designs import Design


def _chosen(
    *,
    design: options.DesignOption = "classic",
    rules: options.PresetOption = None,
    settings: SetOption = None,
    deck: DeckOption = None,
    card: options.CardOption = None,
    workspace: options.WorkspaceOption = options.WORKSPACE,
) -> Design:
    return options.altered(options.design_named(design, workspace), rules, settings, deck, card)


def takes_design(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command those options, and passes it `design`. It may ask for `workspace` too."""
    own, added = signature(command).parameters, signature(_chosen).parameters

    @wraps(command)
    def run(**given: Any) -> None:
        given["design"] = _chosen(**{name: given[name] for name in added})
        command(**{name: given[name] for name in own})

    offered = [*(each for name, each in own.items() if name not in added), *added.values()]
    vars(run)["__signature__"] = signature(command).replace(parameters=offered)
    run.__annotations__ = {each.name: each.annotation for each in offered}
    return run
