"""Take the screenshots of docs/tour.md again, in a workspace that is then thrown away.

    python scripts/screenshots.py [FOLDER]

FOLDER defaults to docs/images. Chromium must be on PATH. If pngquant is too, it shrinks the files.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from projectl import simulate
from projectl.workspace.folder import Workspace
from projectl.workspace.starter import STARTER_GAMES
from tests.serving import chromium, follow, serving, settle

IMAGES = Path(__file__).resolve().parents[1] / "docs" / "images"
CARD, GAME = "W1", 7
WINDOW = {"width": 1366, "height": 768}
PATIENCE_MS = 120_000
CHARTS_DRAWN = """[...document.querySelectorAll('.pl-chart')].every(
  chart => !chart.clientWidth || !chart.firstChild?.style.height || chart.querySelector('.main-svg')
)"""


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()
    settle(tab)


def overview(tab):
    tab.wait_for_selector(".pl-finding")


def cards(tab):
    follow(tab, page="cards")
    tab.wait_for_selector(".pl-tile")


def explore(tab):
    follow(tab, page="explore", card=CARD)
    tab.wait_for_selector(".pl-score")


def replay(tab):
    follow(tab, page="replay", game=GAME)
    press(tab, "Review")
    press(tab, "Review this game")
    tab.locator(".pl-turning:has(.pl-label)").last.click()


def design(tab):
    follow(tab, page="design", card=CARD)
    tab.get_by_label("Points", exact=True).fill("1")
    tab.keyboard.press("Enter")
    tab.get_by_text("1 change from").wait_for()
    press(tab, "Compare")
    tab.wait_for_selector("[data-state=complete]")


def play(tab):
    follow(tab, page="play", game=GAME, step=30)
    press(tab, "Start")
    press(tab, "Hint")
    tab.wait_for_selector(".pl-hint")


def capture(tab, path):
    tab.mouse.move(0, 0)
    tab.get_by_text(re.compile(r"^\d+ jobs?$")).wait_for(state="hidden")
    settle(tab)
    tab.wait_for_function(CHARTS_DRAWN)
    tab.screenshot(path=path)
    if pngquant := shutil.which("pngquant"):
        subprocess.run([pngquant, "--force", "--nofs", "--output", path, path], check=True)
    print(f"{path}: {path.stat().st_size // 1000} kB")


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        workspace = Workspace(Path(scratch))
        simulate(STARTER_GAMES, out=workspace.runs.path("starter"))
        with serving(workspace.root, "--preheat", "0") as server, chromium() as browser:
            tab = browser.new_page(viewport=WINDOW)
            tab.set_default_timeout(PATIENCE_MS)
            tab.goto(server.link)
            for scene in (overview, cards, explore, replay, design, play):
                scene(tab)
                capture(tab, folder / f"{scene.__name__}.png")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else IMAGES)
