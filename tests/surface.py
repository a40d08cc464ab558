"""The public surface as JSON values. A release records its own:

python tests/surface.py > tests/samples/surface-N.json
"""

import dataclasses
import inspect
import json
from importlib import import_module

PACKAGES = ("", ".game", ".bots", ".runs", ".analysis", ".plots", ".widgets")
# Import paths that a manual or a notebook has taught.
TAUGHT = {
    "projectl.analysis.arena": ("arena", "solo", "Contest"),
    "projectl.app.shell": ("open_dashboard",),
    "projectl.game.svg": ("card_svg", "deck_svg", "game_svg", "piece_svg", "table_svg"),
    "projectl.game.view": ("View",),
    "projectl.model.shapes": ("BASE_SHAPES", "LEVELS"),
    "projectl.model.tilings": ("tilings_of",),
    "projectl.plots.theme": ("TEMPLATE",),
    "projectl.widgets.chart": ("Chart",),
}


def parameters(function):
    """Such as `games`, `seed=`, `*out=` (keyword only) and `**changes`."""
    marks = {"KEYWORD_ONLY": "*", "VAR_POSITIONAL": "...", "VAR_KEYWORD": "**"}
    return [
        marks.get(each.kind.name, "") + name + "=" * (each.default is not each.empty)
        for name, each in inspect.signature(function).parameters.items()
    ]


def members(kind):
    found = {name: [] for name in getattr(kind, "model_fields", ())}
    if dataclasses.is_dataclass(kind):
        found |= {field.name: [] for field in dataclasses.fields(kind)}
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("projectl"):
            for name in vars(base):
                member = getattr(kind, name, None)
                found[name] = parameters(member) if callable(member) and name[0] != "_" else []
    return {name: each for name, each in found.items() if not name.startswith(("_", "model_"))}


def python_surface():
    modules = {f"projectl{each}": import_module(f"projectl{each}").__all__ for each in PACKAGES}
    for module, names in (modules | TAUGHT).items():
        for name in names:
            thing = getattr(import_module(module), name)
            is_class = inspect.isclass(thing)
            has_signature = inspect.isroutine(inspect.unwrap(thing)) or (
                is_class and not issubclass(thing, Exception)
            )
            yield f"{module}.{name}", parameters(thing) if has_signature else []
            for member, taken in members(thing).items() if is_class else ():
                yield f"{module}.{name}.{member}", taken


def command_surface(words, command):
    for name, inner in getattr(command, "commands", {}).items():
        yield from command_surface(f"{words} {name}", inner)
    yield (
        words,
        [
            ("*" if flag.startswith("-") else "") + flag + "=" * (not option.required)
            for option in command.params
            for flag in (*option.opts, *option.secondary_opts)
        ],
    )


def surface():
    commands, pages = import_module("projectl.cli.main"), import_module("projectl.app.pages")
    found = dict(python_surface())
    for name in commands.COMMANDS:
        found |= command_surface(f"projectl {name}", commands._load(name))
    return found | {f"?page={page}": [] for page in pages.TITLES}


if __name__ == "__main__":
    rows = (f"{json.dumps(name)}: {json.dumps(taken)}" for name, taken in sorted(surface().items()))
    print("{\n" + ",\n".join(rows) + "\n}")
