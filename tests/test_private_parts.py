"""Where we lean on what a library does not promise. Run these before raising its upper bound.

- Numba: its dispatcher, libraries and cache, in `kernel/jit/numba_hooks.py`. Without them, each
  start compiles. `tests/kernel/test_jit.py` tries both ways.
- Voilà: its routes and its pool of kernels, in `app/server`, whose tests run a real server.
- ipywidgets: changing a menu's options without choosing one, in `widgets/kit/layout.py`.
- anywidget: its 2 s limit on loading a widget, which the dashboard's template lifts.
"""

import re
import tomllib
from importlib.resources import files
from pathlib import Path

import ipywidgets
from packaging.requirements import Requirement

from projectl.kernel import jit
from projectl.widgets.kit.layout import offer

ROOT = Path(__file__).parent.parent


def test_each_of_these_libraries_has_an_upper_bound():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    bounded = {
        each.name
        for each in map(Requirement, project["dependencies"])
        if not each.marker and any(limit.operator == "<" for limit in each.specifier)
    }
    assert bounded >= {"numba", "llvmlite", "voila", "ipywidgets", "anywidget"}


def test_numba_has_all_our_hooks():
    assert jit.dispatcher_for.__module__.endswith("numba_hooks")


def test_a_menu_keeps_its_choice_while_its_options_change():
    menu, seen = ipywidgets.Dropdown(options=["a", "b"], value="b"), []
    menu.observe(lambda change: seen.append(change.new), "value")
    offer(menu, ["c", "a", "b"])
    assert (menu.value, "c" in seen) == ("b", False)


def test_anywidget_still_has_the_limit_that_the_page_lifts():
    scripts = Path(str(files("anywidget"))).glob("labextension/static/*.js")
    limit = re.compile(r"AbortSignal\.timeout\((2000|2e3)\)")
    assert any(limit.search(path.read_text(encoding="utf-8")) for path in scripts)
