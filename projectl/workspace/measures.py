"""The SQL measures that a team has saved. Every report and experiment of the workspace has them."""

import json
from pathlib import Path
from typing import Any

from projectl.analysis.explore.sql_measures import SqlRows, sql_measure
from projectl.analysis.measures.measure import Measure
from projectl.analysis.topics.catalogue import measures_for
from projectl.analysis.topics.topic import Scope
from projectl.model.errors import ProjectLError
from projectl.model.json_files import json_in
from projectl.model.rules import Rules
from projectl.model.storage import check_format, open_to_read
from projectl.workspace.folder import Workspace, check_name

FORMAT = 1
MAX_MEASURES = 20
_FIELDS = ("name", "label", "sql", "matters", "share", "within")
_EVERY_ACTION = Rules.preset("revised", ghost=True, ambassador=True, finesse=True)


def saved_measures(root: Path) -> list[Measure]:
    """Those of the workspace in this folder, if there is one."""
    return [_read(file) for file in sorted((root / "measures").glob("[!.]*.json"))[:MAX_MEASURES]]


def save_measure(workspace: Workspace, measure: Measure) -> None:
    content = json.dumps(stored_form(measure), indent=1)
    shelf = workspace.measures
    with workspace.lock("measures"):
        saved = saved_measures(workspace.root)
        if len(saved) >= MAX_MEASURES:
            raise ProjectLError(f"A workspace keeps up to {MAX_MEASURES} measures. Remove one.")
        if measure.name.casefold() in {one.name.casefold() for one in saved}:
            raise ProjectLError(f"There is already a measure {measure.name}.")
        measures_for(Scope([6], [_EVERY_ACTION]), [measure])  # refuses a built-in name
        shelf.folder.mkdir(exist_ok=True)
        shelf.add(check_name(measure.name), content)


def read_measure(workspace: Workspace, name: str) -> Measure:
    return _read(workspace.measures.find(name))


def remove_measure(workspace: Workspace, name: str) -> Measure:
    measure = read_measure(workspace, name)
    workspace.measures.delete(name)
    return measure


def stored_form(measure: Measure) -> dict[str, Any]:
    if not isinstance(measure.table, SqlRows):
        raise ProjectLError("Only a measure in SQL can be saved, as a workspace runs no Python.")
    fields = {**vars(measure), "sql": measure.table.sql}
    return {"format": FORMAT, **{name: fields[name] for name in _FIELDS}}


def _read(file: Path) -> Measure:
    title = f"The saved measure measures/{file.name}"
    try:
        with open_to_read(file) as opened:
            stored = json_in(opened.read(2**20 + 1), title, "a measure", limit_mb=1)
        check_format(title, stored["format"], FORMAT)
        fields = {name: stored[name] for name in _FIELDS}
    except ProjectLError:
        raise
    except (OSError, KeyError, TypeError):
        raise ProjectLError(f"{title} is damaged. Mend or delete that file.") from None
    try:
        fields["name"] = file.stem  # the bin may give it back as name-2
        return sql_measure(**fields)
    except ProjectLError as error:
        raise ProjectLError(f"{title} is damaged. {error}") from None
