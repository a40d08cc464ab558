"""Finding the notebooks and the dashboard, in a wheel or in a checkout."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).parents[2]


def bundled(folder: Literal["notebooks", "dashboards"]) -> Path:
    installed = _PACKAGE / "_bundled" / folder
    return installed if installed.is_dir() else _PACKAGE.parent / folder
