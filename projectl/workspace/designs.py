"""The designs that a team has saved in its workspace, and drafts that outlive a reload."""

import re
from contextlib import suppress
from pathlib import Path

from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import PRESETS
from projectl.workspace.folder import Workspace, check_name

KEPT_DRAFTS = 200


class DesignStore:
    """A saved design never changes, so links and children can rely on its name."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._shelf = workspace, workspace.designs

    def names(self) -> list[str]:
        """The presets, and then the saved designs, newest first."""
        return [*PRESETS, *(name for name in self._shelf.names() if name.lower() not in PRESETS)]

    def open(self, name: str) -> Design:
        if name.lower() in PRESETS:
            return Design.preset(name)
        return Design.read(self._shelf.find(name)).replace(name=name)

    def parent_of(self, design: Design) -> Design:
        """Its parent, or if that is gone, the preset nearest to its rules."""
        known = design.parent in self.names()
        return self.open(design.parent if known else design.rules.as_settings()[0])

    def save(self, design: Design) -> Design:
        name = check_name(design.name.strip())
        with self._workspace.lock("design"):
            if name.casefold() in {taken.casefold() for taken in self.names()}:
                free = self._shelf.free_name(f"{name}-2" if name.lower() in PRESETS else name)
                raise ProjectLError(f"There is already a design named {name!r}. Try {free!r}.")
            design = design.replace(name=name)
            design.write(self._shelf.path(name))
        return design

    def delete(self, name: str) -> None:
        if name.lower() in PRESETS:
            raise ProjectLError(f"{name} is a preset, and cannot be deleted.")
        self._shelf.delete(name)

    def keep_draft(self, key: str, design: Design) -> None:
        self._workspace.require_writable()
        path = self._draft_path(key)
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            with suppress(OSError):  # another viewer may be tidying too
                drafts = sorted(path.parent.glob("*.json"), key=lambda old: -old.stat().st_mtime)
                for old in drafts[KEPT_DRAFTS:]:
                    old.unlink()
        design.write(path)

    def open_draft(self, key: str) -> Design:
        if not self._draft_path(key).exists():
            raise ProjectLError(f"This draft is gone: only the last {KEPT_DRAFTS} are kept.")
        return Design.read(self._draft_path(key))

    def _draft_path(self, key: str) -> Path:
        if not re.fullmatch(r"[0-9a-f]{8,32}", key):
            raise ProjectLError(f"In this link, {key[:40]!r} does not name a draft.")
        return self._workspace.private / "drafts" / f"{key}.json"
