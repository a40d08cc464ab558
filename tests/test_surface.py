"""A program written against a release keeps working."""

import json
from importlib import import_module
from pathlib import Path

import pytest

from tests.surface import PACKAGES, surface

RELEASES = sorted((Path(__file__).parent / "samples").glob("surface-*.json"))


def breaks(released, now):
    """The parameters that would make a call which once worked fail, or mean something else."""
    lost = []
    for place, old in enumerate(released):
        name = old.strip("*=")
        if old.startswith("*") and not old.startswith("**"):
            kept = [new for new in now if new.strip("*=") == name]
        else:
            kept = [new for new in now[place:] if new.rstrip("=") == old.rstrip("=")]
            kept = kept if old.startswith("**") or kept == now[place : place + 1] else []
        if not kept or (old.endswith("=") and not kept[0].endswith("=")):
            lost.append(old)
    known = {old.strip("*=") for old in released}
    needed = [new for new in now if not new.endswith("=") and not new.startswith(("**", "..."))]
    return lost + [new for new in needed if new.strip("*") not in known]


@pytest.mark.parametrize(
    ("now", "broken"),
    [
        (["a", "b=", "d=", "*c=", "*e="], []),
        (["a=", "b=", "c="], []),
        (["b=", "a", "*c="], ["a", "b="]),
        (["a", "b", "*c="], ["b="]),
        (["a", "*b=", "*d"], ["b=", "*c=", "*d"]),
    ],
)
def test_what_counts_as_a_break(now, broken):
    assert breaks(["a", "b=", "*c="], now) == broken


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.stem)
def test_every_released_name_argument_flag_and_page_is_still_there(release):
    released, now = json.loads(release.read_text(encoding="utf-8")), surface()
    assert not [name for name in released if name not in now]
    assert not {name: lost for name, old in released.items() if (lost := breaks(old, now[name]))}


@pytest.mark.parametrize("package", PACKAGES)
def test_tab_completion_shows_the_public_names(package):
    module = import_module(f"projectl{package}")
    assert module.__all__
    assert set(module.__all__) == set(dir(module))
