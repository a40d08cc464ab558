"""How long the journal takes to open with 500 designs: `python -m scripts.benchmarks.journal`."""

import random
import tempfile
import time
from pathlib import Path

from projectl import Design, simulate
from projectl.analysis import compare
from projectl.app.pages.journal import JournalPage
from projectl.app.session import Params, Session
from projectl.jobs.filing import Filing
from projectl.workspace.folder import Workspace
from projectl.workspace.journal.filing import file_result
from tests.serving import chromium, follow, leave, serving, settle

DESIGNS = 500


def write_designs(workspace: Workspace) -> list[tuple[Design, Design]]:
    """As files alone, as in a workspace that has had no journal. Returns each with its parent."""
    chance, designs, pairs = random.Random(0), [Design.preset()], []
    for number in range(DESIGNS):
        parent = chance.choice(designs[-20:])
        card = chance.choice(parent.deck.cards)
        designs.append(parent.changed({card.id: card.points + 1}, f"idea-{number}"))
        designs[-1].write(workspace.designs.path(designs[-1].name))
        pairs.append((parent, designs[-1]))
    return pairs


def file_comparisons(workspace: Workspace, pairs: list[tuple[Design, Design]]) -> None:
    """One played comparison stands in for all, as only their size matters here."""
    played = compare(*pairs[0], games=200, bots="quick", progress=False)
    for pair in pairs:
        played.designs[:] = pair
        file_result(Filing(workspace.root), "compare", {}, played)


def time_page(label: str, workspace: Workspace) -> None:
    began, cpu = time.perf_counter(), time.process_time()
    JournalPage(Session(workspace)).show(Params())
    print(
        f"{label}: {time.perf_counter() - began:.2f} s ({time.process_time() - cpu:.2f} s of CPU)"
    )


def time_browser(workspace: Workspace) -> None:
    with serving(workspace.root) as server, chromium() as browser:
        tab = browser.new_page()
        tab.goto(f"{server.url}?page=runs")
        settle(tab)
        began = time.perf_counter()
        follow(tab, page="journal")
        tab.locator(".pl-journal tbody tr").nth(DESIGNS).wait_for()
        print(f"In Chromium, from the click to the table: {time.perf_counter() - began:.2f} s")
        leave(tab)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        pairs = write_designs(workspace)
        time_page("The very first opening, which reads every file", workspace)
        file_comparisons(workspace, pairs)
        simulate(200, out=workspace.runs.path("starter"), progress=False)
        time_page("With a comparison filed under each design, and a new run", workspace)
        time_browser(workspace)
