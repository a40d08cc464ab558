"""Use an installed projectl as a designer would, from a folder outside the checkout.

python scripts/check_install.py PYTHON     where PYTHON is that of the installation
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from projectl.app.pages import TITLES
from projectl.app.server.bundled import bundled
from tests.serving import chromium, follow, serving, settle

GAMES = 2_000


def check_commands(python, workspace):
    def projectl(*arguments):
        command = [python, "-m", "projectl", *arguments]
        return subprocess.run(command, cwd=workspace, check=True, stdout=subprocess.PIPE).stdout

    projectl("simulate", "--games", str(GAMES), "--bots", "quick", "--out", "runs/a")
    seats = json.loads(projectl("report", "runs/a", "--json"))["seats"]
    assert len(seats) == 2 and abs(sum(seat["win"] for seat in seats) - 1) < 0.01, seats
    (workspace / "game.plg").write_bytes(projectl("export", "runs/a", "--game", "0"))
    assert json.loads(projectl("replay", "game.plg", "--json"))["over"]


def check_dashboard(python, workspace):
    with serving(workspace, "--preheat", "0", python=python) as server, chromium() as browser:
        tab = browser.new_page()
        tab.set_default_timeout(120_000)
        tab.goto(server.url)
        settle(tab)
        for page in TITLES:
            follow(tab, page=page)
            assert tab.locator(".pl-body > .pl-page").count() == 1, tab.inner_text(".pl-body")
        follow(tab, page="replay", game=0, step=10)
        tab.wait_for_selector(".pl-board svg")
    log = server.log.read_text(encoding="utf-8")
    assert "Traceback" not in log, log


def check_lab(python, workspace):
    with serving(workspace, command="lab", python=python) as server:
        address = f"{server.url.partition('/lab/')[0]}/api/contents/notebooks?token={server.token}"
        with build_opener(ProxyHandler({})).open(address) as response:
            served = {entry["name"] for entry in json.load(response)["content"]}
    assert served == {path.name for path in bundled("notebooks").glob("*.ipynb")}, served


def main(python):
    with tempfile.TemporaryDirectory() as workspace:
        for check in (check_commands, check_dashboard, check_lab):
            check(python, Path(workspace))
            print(f"{check.__name__}: ok", flush=True)


if __name__ == "__main__":
    main(str(Path(sys.argv[1]).absolute()))
