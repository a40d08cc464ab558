"""A hash of the source behind a result, so that a kept result is dropped when its code changes."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

ROOT = Path(__file__).parents[2]
# Parsing every file would take half a second, in each viewer's process.
_IMPORT = re.compile(r"^ *(?:from ([\w.]+) )?import (\([^)]*\)|.+)", re.MULTILINE)


@cache
def source_hash(*modules: str) -> str:
    """Changes with the named modules, or with any of ours that they import, however indirectly."""
    digest = hashlib.sha256()
    for module in sorted(imported_by(*modules)):
        digest.update(f"{module}\n{_source(module)}".encode())
    return digest.hexdigest()[:16]


def imported_by(*modules: str) -> set[str]:
    """The modules themselves and all that they reach, also by imports inside functions."""
    if unknown := [module for module in modules if _file(module) is None]:
        raise ModuleNotFoundError(f"No source for {', '.join(unknown)}")
    found: set[str] = set()
    waiting = list(modules)
    while waiting:
        if (module := waiting.pop()) not in found and _file(module):
            found.add(module)
            for origin, name in _imports(_source(module), _package_of(module)):
                waiting += [origin, f"{origin}.{name}", *_lazily_exported(origin, name)]
    return found


def _imports(source: str, package: str) -> Iterator[tuple[str, str]]:
    """Each import as a module and a name in it, which is empty for a plain `import module`."""
    for origin, listed in _IMPORT.findall(source):
        for name in re.findall(r"[\w.]+", re.sub(r"#.*|\bas \w+", "", listed)):
            yield (resolve_name(origin, package), name) if origin else (name, "")


def _lazily_exported(package: str, wanted: str) -> Iterator[str]:
    """The modules behind a name in a package's `__init__.pyi`; all of them for an empty name."""
    stub = ROOT.joinpath(*package.split("."), "__init__.pyi")
    if _file(package) and stub.is_file():
        for origin, name in _imports(stub.read_text(encoding="utf-8"), package):
            if wanted in (name, ""):
                yield from (origin, f"{origin}.{name}")
                if origin != package:
                    yield from _lazily_exported(origin, name)


@cache
def _file(module: str) -> Path | None:
    parts = module.split(".")
    if parts[0] != __name__.partition(".")[0] or not all(parts):
        return None
    base = ROOT.joinpath(*parts)
    # Compared by name, because `Game` must not find `game` on a disk that ignores letter case.
    beside = {path.name for path in base.parent.glob("*")} if len(parts) > 1 else {base.name}
    if base.name in beside and (base / "__init__.py").is_file():
        return base / "__init__.py"
    return base.with_suffix(".py") if f"{base.name}.py" in beside else None


def _source(module: str) -> str:
    return Path(str(_file(module))).read_text(encoding="utf-8")


def _package_of(module: str) -> str:
    return module if Path(str(_file(module))).stem == "__init__" else module.rpartition(".")[0]
