"""The files that set a checkout up."""

import re
import tomllib
from importlib.metadata import packages_distributions
from itertools import chain
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parent.parent


def test_every_dependency_is_pinned_and_no_download_address_is():
    text = (ROOT / "constraints.txt").read_text(encoding="utf-8")
    assert "://" not in text
    pins = re.findall(r"^([\w.-]+)==(\S+)", text, re.MULTILINE)  # some differ by system
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    wanted = [*project["project"]["dependencies"], *project["dependency-groups"]["dev"]]
    for requirement in map(Requirement, wanted):
        versions = [pin for name, pin in pins if name == canonicalize_name(requirement.name)]
        assert list(requirement.specifier.filter(versions)), (
            f"{requirement}: run scripts/run.py lock"
        )


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    listed = chain(project["dependencies"], *project["optional-dependencies"].values())
    declared = {canonicalize_name(Requirement(each).name) for each in listed}
    declared |= {"distributed", "gymnasium"}  # what the extras `cluster` and `agents` stand for
    providers = packages_distributions()
    for path in (ROOT / "projectl").rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        for found in re.findall(
            r"^ *(?:from (\w+)\S* import |import (\w+)\S*( as \w+)?$)", source, re.M
        ):
            module = found[0] or found[1]
            if module in providers and module != "projectl":
                assert declared & set(map(canonicalize_name, providers[module])), (path, module)
