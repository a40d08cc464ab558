import subprocess
import sys

import pytest

from projectl.analysis.reports import cache
from projectl.model import sources

FILES = {
    "__init__.py": "",
    "__init__.pyi": "from .lazy import Thing as Thing\nfrom .unused import other as other\n",
    "top.py": "from projectl.near import (\n    a,  # why\n)\nfrom projectl import Thing, plain\n",
    "near.py": "import os\n\n\ndef a():\n    import projectl.far as far\n",
    **dict.fromkeys(["far.py", "lazy.py", "plain.py", "unused.py"], ""),
}


@pytest.fixture
def hash_after(tmp_path, monkeypatch):
    def forget():
        sources._file.cache_clear()
        sources.source_hash.cache_clear()

    def hash_after(edited):
        package = tmp_path / f"edited {edited}" / "projectl"
        package.mkdir(parents=True)
        for name, text in FILES.items():
            (package / name).write_text(text + "x = 1\n" * (name == edited))
        monkeypatch.setattr(sources, "ROOT", package.parent)
        forget()
        return sources.source_hash("projectl.top")

    yield hash_after
    forget()


def test_the_hash_follows_imports_of_every_form_and_nothing_else(hash_after):
    before = hash_after(None)
    changing = {name for name in FILES if name.endswith(".py") and hash_after(name) != before}
    assert changing == {"__init__.py", "top.py", "near.py", "far.py", "lazy.py", "plain.py"}


def test_every_module_that_python_loads_is_found():
    module = "projectl.runs.simulation.entry"
    script = (
        f"import sys, {module}\n"
        "print(*(name for name, it in sys.modules.items() if not hasattr(it, '__path__')))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {name for name in loaded if name.startswith("projectl.")} <= sources.imported_by(module)


@pytest.mark.parametrize(
    ("module", "counts"),
    [("analysis.selection", True), ("runs.store.schema", True), ("cli.main", False)],
)
def test_a_kept_report_is_dropped_when_code_behind_it_changes(monkeypatch, module, counts):
    monkeypatch.setattr(cache, "source_hash", sources.source_hash.__wrapped__)
    before, source = cache._method(), sources._source
    edited = f"projectl.{module}"
    monkeypatch.setattr(sources, "_source", lambda name: source(name) + "\n" * (name == edited))
    assert (cache._method() != before) == counts


def test_a_misspelt_module_is_refused():
    with pytest.raises(ModuleNotFoundError):
        sources.source_hash("projectl.nothing")
