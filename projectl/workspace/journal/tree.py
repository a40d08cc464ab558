"""The versions as a family tree, each with what is filed under it."""

from collections import defaultdict
from dataclasses import dataclass

from projectl.workspace.journal.records import Record
from projectl.workspace.versions import Version


@dataclass(frozen=True)
class Entry:
    version: Version
    parent: Version | None
    depth: int
    results: list[Record]


def family_tree(versions: list[Version], records: list[Record]) -> list[Entry]:
    """Each parent before its children, oldest first.

    What is no longer saved is left out, unless it has a result, a decision or a child to show.
    """
    results, children = defaultdict(list), defaultdict(list)
    for record in records:
        results[record.content].append(record)
    for record in records:  # after a design's own results, those in which it only took part
        if record.other not in ("", record.content):
            results[record.other].append(record)
    for version in versions:
        if runs := [run for key in version.by_count.split() for run in results.get(key, ())]:
            results[version.content] = list(
                {one.id: one for one in results[version.content] + runs}.values()
            )
    by_id = {version.id: version for version in versions}
    shown: set[int | None] = {None}
    for version in versions:
        if version.standing == "current" or version.decision or version.content in results:
            ancestor: int | None = version.id
            while ancestor and ancestor not in shown:
                shown.add(ancestor)
                ancestor = by_id[ancestor].parent
    for version in sorted(versions, key=lambda one: (one.created, one.id), reverse=True):
        if version.id in shown:
            children[version.parent].append(version)
    entries, waiting = [], [(root, 0) for root in children[None]]
    while waiting:
        version, depth = waiting.pop()
        entries.append(
            Entry(version, by_id.get(version.parent or 0), depth, results[version.content])
        )
        waiting += [(child, depth + 1) for child in children[version.id]]
    return entries
