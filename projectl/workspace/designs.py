"""The designs that a team has saved in its workspace."""

from contextlib import suppress
from time import time

from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import PRESETS
from projectl.workspace import versions
from projectl.workspace.bin import Bin, Binned
from projectl.workspace.contents import content_key, keep_content, kept_content
from projectl.workspace.database import connect
from projectl.workspace.folder import Workspace, check_name
from projectl.workspace.versions import MAX_REMARK, Version

RUN = "run: "  # names the design that a run was played with
AS_IT_WAS = " (as it was)"


class DesignStore:
    """A name means a design's current version, and a ref such as `wide:v1` one version for good."""

    def __init__(self, workspace: Workspace, author: str = "") -> None:
        self._workspace, self._shelf, self._author = workspace, workspace.designs, author

    def names(self) -> list[str]:
        """The presets, and then the saved designs, newest first."""
        return [*PRESETS, *(name for name in self._shelf.names() if name.lower() not in PRESETS)]

    def open(self, ref: str) -> Design:
        """By a name, or by anything that `ref` has returned."""
        if ref.lower() in PRESETS:
            return Design.preset(ref)
        if "|" in ref:
            return self._open_by_content(*ref.rsplit("|", 1))
        if ref.startswith(RUN):
            run = self._workspace.open_run(self._workspace.runs.resolve(ref.removeprefix(RUN)))
            return Design(run.rules, run.deck, ref)
        if ":" not in ref:
            return self._read(ref)
        if (version := self.version(ref)).standing == "current":
            return self.open(version.name)
        with connect(self._workspace.database) as database:
            return versions.design_of(database, version)

    def ref(self, design: Design) -> str:
        """What opens these very rules and cards, whatever is renamed, revised or deleted."""
        if design.name in PRESETS and content_key(design) == content_key(
            Design.preset(design.name)
        ):
            return design.name
        if version := self.version_of(design):
            return version.ref
        if self._workspace.read_only:
            return design.name
        with connect(self._workspace.database, write=True) as database:
            return f"{design.name}|{keep_content(database, design)}"

    def version(self, ref: str) -> Version:
        self.take_stock()
        with connect(self._workspace.database) as database:
            found = versions.version_named(database, ref.lower() if ref.lower() in PRESETS else ref)
        if not found and ":" not in ref:
            self._read(ref)  # which says that it is missing or damaged
        if not found:
            raise ProjectLError(f"There is no version {ref[:130]!r} in this workspace's journal.")
        return found

    def version_of(self, design: Design) -> Version | None:
        """The version that has this design's name, rules and cards."""
        if design.name and not design.name.startswith(RUN):
            for _ in range(2):
                with connect(self._workspace.database) as database:
                    if found := versions.version_with(database, design.name, content_key(design)):
                        return found
                self.take_stock()
        return None

    def by_content(self) -> dict[str, Version]:
        """For each content key, the version that stands for it: a current one if there is any."""
        with connect(self._workspace.database) as database:
            found = versions.select_versions(database)
        found.sort(key=lambda one: (one.standing == "current", one.name in PRESETS))
        return {key: one for one in found for key in (one.content, *one.by_count.split())}

    def parent_of(self, design: Design) -> Design:
        """Its parent, or if that is gone, the preset nearest to its rules."""
        version = self.version_of(design)
        if version and version.parent:
            with connect(self._workspace.database) as database:
                [parent] = versions.select_versions(database, "id = ?", version.parent)
            return self.open(parent.ref)
        with suppress(ProjectLError):
            return self.open(design.parent or design.name * design.name.startswith(RUN))
        return self.open(design.rules.as_settings()[0])

    def save(self, design: Design, *, revise: bool = False) -> Design:
        """With `revise`, it is the next version of the design that has its name."""
        name = check_name(design.name.strip())
        if len(design.note) > MAX_REMARK:
            raise ProjectLError(f"A design's intent may be up to {MAX_REMARK:,} characters long.")
        with self._workspace.lock("design"), self._shelf.editing(name) as path:
            self.take_stock()
            if revise:
                self._require_saved(name, "revised")
            elif name.casefold() in {taken.casefold() for taken in self.names()}:
                free = self._shelf.free_name(f"{name}-2" if name.lower() in PRESETS else name)
                raise ProjectLError(f"There is already a design named {name!r}. Try {free!r}.")
            origin = design.parent
            parent = (
                self._read(name).parent if revise and origin.partition(":")[0] == name else origin
            )
            design = design.replace(name=name, parent=parent)
            with connect(self._workspace.database, write=True) as database:
                before = versions.version_named(database, name)
                made_from = versions.version_named(database, origin) or before
                design.write(path)
                if not before or before.content != content_key(design):
                    signed = design.replace(author=design.author or self._author)
                    version = versions.enter(database, signed, time(), versions.stamp_of(path))
                    versions.give_parent(database, version, design, made_from, {})
        return design

    def delete(self, name: str) -> Binned:
        self._require_saved(name, "deleted")
        self.take_stock()  # so that links to it, and its children, still find it
        binned = Bin(self._workspace, self._author).put(self._shelf, name)
        self.take_stock()
        return binned

    def take_stock(self) -> list[str]:
        """Bring the versions in line with the files. Returns what is wrong with any of those."""
        with connect(self._workspace.database) as database:
            current = "SELECT name, stamp FROM versions WHERE standing = 'current'"
            stamps = dict(map(tuple, database.execute(current)))
        saved, changed, problems = self.names()[len(PRESETS) :], {}, []
        for name in reversed(saved):
            path = self._shelf.folder / f"{name}.json"
            try:
                if (stamp := versions.stamp_of(path)) != stamps.get(name):
                    changed[path] = self._read(name), stamp
            except ProjectLError as error:
                problems.append(str(error))
            except OSError:
                continue  # deleted just now
        gone = stamps.keys() - {*PRESETS, *saved}
        if changed or gone or not stamps:
            with connect(self._workspace.database, write=True) as database:
                # Somebody may have saved since, and has then made their own entry.
                files = {
                    path: design
                    for path, (design, stamp) in changed.items()
                    if path.exists() and versions.stamp_of(path) == stamp
                }
                missing = [name for name in gone if not self._shelf.path(name).exists()]
                versions.follow_files(database, files, missing)
        return problems

    def _read(self, name: str) -> Design:
        path = self._shelf.find(name)
        try:
            return Design.read(path).replace(name=name)
        except ProjectLError as error:  # a viewer need not know the server's folders
            raise ProjectLError(str(error).replace(str(path), path.name)) from None

    def _open_by_content(self, name: str, key: str) -> Design:
        with connect(self._workspace.database) as database:
            design = kept_content(database, key)
        if design is None:
            raise ProjectLError(f"The design {name[:130]!r} of this link is not in this workspace.")
        with suppress(ProjectLError):
            if content_key(self.open(name)) == key:
                return design.replace(name=name)
        gone = name.startswith(RUN) and not name.endswith(AS_IT_WAS)
        return design.replace(name=name + AS_IT_WAS * gone)

    def _require_saved(self, name: str, done: str) -> None:
        if name.lower() in PRESETS:
            raise ProjectLError(f"{name} is a preset, and cannot be {done}.")
        self._shelf.find(name)
