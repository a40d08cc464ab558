"""Write docs/api.md from the public names and their docstrings.

python scripts/api_reference.py            writes it
python scripts/api_reference.py --check    fails if it is out of date, or a docstring is missing
"""

import inspect
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "api.md"
PACKAGES = ("", ".analysis", ".plots", ".widgets", ".bots", ".runs", ".game", ".agents")
MISSING = "(no docstring)"
LONGEST_DEFAULT = 24
OPENING = """# Python reference

Every public name, by package. A program that uses only these keeps working in later releases.
`python scripts/api_reference.py` makes this page from the docstrings, so edit those instead.
"""


def call(name: str, function: Any) -> str:
    """A signature without its types, which `help()` and an editor show better."""
    words = []
    for each in inspect.signature(function).parameters.values():
        if each.name == "self" or each.name.startswith("_"):
            continue
        if each.kind is each.KEYWORD_ONLY and not any(word.startswith("*") for word in words):
            words.append("*")
        word = str(each.replace(annotation=each.empty, default=each.empty))
        if each.default is not each.empty:
            default = repr(each.default)
            plain = len(default) <= LONGEST_DEFAULT and not re.search(r"[<{]", default)
            word += f"={default if plain else '…'}"
        words.append(word)
    return f"{name}({', '.join(words)})"


def own_docstring(thing: Any) -> str:
    text = inspect.cleandoc(
        (vars(thing).get("__doc__") if inspect.isclass(thing) else thing.__doc__) or ""
    )
    made_up = text.startswith(f"{getattr(thing, '__name__', '')}(")  # as dataclasses do
    return "" if made_up else text


def members(kind: type) -> Iterator[str]:
    ours = [base for base in reversed(kind.__mro__) if base.__module__.startswith("projectl")]
    names = dict.fromkeys(name for base in ours for name in vars(base))
    for name in names:
        member = inspect.getattr_static(kind, name)
        if name.startswith(("_", "model_")):
            continue
        if isinstance(member, property | cached_property):
            title = name
        elif inspect.isroutine(member) and callable(member := getattr(kind, name)):
            title = call(name, member)
        else:
            continue
        said = " ".join(own_docstring(member).split())
        yield f"- `.{title}`" + (f": {said}" if said else "")


def entry(name: str, thing: Any) -> Iterator[str]:
    is_error = inspect.isclass(thing) and issubclass(thing, Exception)
    yield f"### {name}"
    if not is_error:
        yield f"`{call(name, thing)}`"
    yield own_docstring(thing) or MISSING
    if inspect.isclass(thing) and (listed := "\n".join(members(thing))):
        yield listed


def page() -> str:
    parts, described = [OPENING.strip()], set()
    for package in (import_module(f"projectl{each}") for each in PACKAGES):
        things = {name: getattr(package, name) for name in sorted(package.__all__, key=str.lower)}
        parts += [f"## {package.__name__}", own_docstring(package)]
        others = []
        for name, thing in things.items():
            if callable(thing) and id(thing) not in described:
                described.add(id(thing))
                parts += entry(name, thing)
            elif not inspect.ismodule(thing):
                others.append(f"`{name}`")
        if others:
            parts.append(f"Also here: {', '.join(others)}.")
    return "\n\n".join(parts) + "\n"


def main(*options: str) -> None:
    text = page()
    if undocumented := re.findall(rf"### (\w+)\n\n(?:`.*`\n\n)?{re.escape(MISSING)}", text):
        sys.exit(f"These public names need a docstring: {', '.join(undocumented)}")
    if "--check" not in options:
        PAGE.write_text(text, encoding="utf-8")
    elif PAGE.read_text(encoding="utf-8") != text:
        sys.exit("docs/api.md is out of date. Run: python scripts/api_reference.py")


if __name__ == "__main__":
    main(*sys.argv[1:])
