"""The cache of compiled code, tried on a small package of its own."""

import importlib
import subprocess
import sys

import numba
import numpy as np
import pytest

from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.jit import cache, fingerprint, is_cached
from projectl.kernel.start import shuffle
from projectl.kernel.state import STATE, new
from projectl.model.setup import set_up

pytestmark = pytest.mark.skipif(numba.config.DISABLE_JIT, reason="nothing is compiled")

FILES = {
    "numbers": "import numpy as np\nBASE = 1\nTABLE = np.array([10, 20])\nUNUSED = 0\n",
    "inner": """
from enum import IntEnum
from projectl.kernel.jit import compiled
from toy import numbers
from toy.numbers import TABLE

class Kind(IntEnum):
    BIG = 100

@compiled
def down(n):
    return numbers.BASE + TABLE[1] + Kind.BIG.value if n == 0 else 1000 + down(n - 1)
""",
    "outer": """
from projectl.kernel.jit import compiled
from toy.inner import down

@compiled
def total(n):
    return down(n) + down(0)
""",
}


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Imports the package afresh, from a new folder and with one edit, as a new process would."""
    monkeypatch.setattr(cache, "folder", lambda: tmp_path / "cache")
    monkeypatch.setattr(fingerprint, "PACKAGE", "toy")

    def forget():
        for name in [name for name in sys.modules if name.partition(".")[0] == "toy"]:
            del sys.modules[name]

    def load(old="", new=""):
        forget()
        package = tmp_path / f"checkout {len(list(tmp_path.iterdir()))}" / "toy"
        package.mkdir(parents=True)
        for name, text in {"__init__": "", **FILES}.items():
            (package / f"{name}.py").write_text(text.replace(old, new))
        monkeypatch.syspath_prepend(package.parent)
        return importlib.import_module("toy.outer")

    yield load
    forget()


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("BASE = 1", "BASE = 2", 1244),
        ("20]", "30]", 1262),
        ("BIG = 100", "BIG = 200", 1442),
        ("1000 +", "2000 +", 2242),
    ],
)
def test_a_change_to_anything_that_was_compiled_in_is_noticed(toy, old, new, expected):
    assert toy().total(1) == 1242
    changed = toy(old, new).total
    assert not is_cached(changed)
    assert changed(1) == expected


def test_other_changes_and_another_folder_compile_nothing(toy):
    assert not is_cached(toy().total)
    toy().total(1)
    for edit in [("UNUSED = 0", "UNUSED = 1"), ("@compiled", "# A comment.\n@compiled")]:
        total = toy(*edit).total
        assert is_cached(total)
        assert total(1) == 1242
        assert not total.stats.cache_misses


def test_a_changed_caller_reuses_what_it_calls(toy):
    toy().total(1)
    outer = toy("+ down(0)", "- down(0)")
    assert outer.total(1) == 1000
    assert outer.down._part.stats.cache_hits and not outer.down._part.stats.cache_misses


def test_a_function_is_compiled_once_for_all_widths_of_integer(toy):
    outer = toy()
    assert outer.total(np.int8(1)) == 1242
    assert len(outer.down._part.signatures) == 1


def test_plain_numba_code_can_call_a_compiled_function(toy):
    down = toy().down
    assert numba.njit(lambda: down(2))() == down(2) == 2121


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: data[:-9] + bytes(9)]
)
def test_a_damaged_cache_repairs_itself(toy, damage):
    toy().total(1)
    for path in cache.folder().iterdir():
        path.write_bytes(damage(path.read_bytes()))
    for compiles in (True, False):
        total = toy().total
        assert total(1) == 1242
        assert bool(total.stats.cache_misses) == compiles


def test_a_cache_that_cannot_be_written_is_done_without(toy):
    cache.folder().write_text("a file in the folder's place")
    assert toy().total(1) == 1242
    assert not cache.is_writable()


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="for the run with NUMBA_BOUNDSCHECK=1")
def test_bounds_checks_reach_the_functions_that_others_call(toy):
    with pytest.raises(IndexError):
        toy("TABLE[1]", "TABLE[n + 2]").total(0)


def test_without_a_private_hook_numba_is_used_as_it_comes():
    script = (
        "from numba.core import compiler; del compiler.CompileResult._rebuild\n"
        "from projectl.kernel.chance import mix; print(mix(1, 2))"
    )
    from projectl.kernel.chance import mix

    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.split() == [str(mix(1, 2))]
    assert "compiles at every start" in done.stderr


def test_plain_numba_code_can_share_functions_with_the_engine():
    def deal(table, rules):
        shuffle(table, rules, 7, 0)

    rules, ours, theirs = compile_rules(set_up(2)), new(STATE), new(STATE)
    deal(ours, rules)
    numba.njit(deal)(theirs, rules)
    assert theirs.decks.tolist() == ours.decks.tolist()
