"""How long a step takes in Replay, from the key press until the new table is painted.

python scripts/benchmarks/step.py [--steps 60]
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from projectl import Game, bot
from projectl.widgets import Replay
from projectl.workspace.folder import Workspace
from tests.serving import chromium, follow, serving, settle
from tests.tables import variant_game

WARM_UP = 5
# A message posted from a frame's callback arrives just after that frame has been painted.
STOPWATCH = """() => {
  const plot = document.querySelector(".pl-board .js-plotly-plot");
  let pressed;
  window.startStep = () => {
    pressed = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    return new Promise((resolve) => plot.once("plotly_afterplot", () => {
      const channel = new MessageChannel();
      channel.port1.onmessage = () => resolve(performance.now() - pressed);
      requestAnimationFrame(() => channel.port2.postMessage(0));
    }));
  };
}"""


def two_players():
    game, player = Game(2, seed=1), bot("quick", seed=1)
    while not game.over:
        game.play(player.choose(game))
    return game


def python_milliseconds(game, first, steps):
    viewer = Replay(game, first)
    began = time.process_time()
    for _ in range(steps):
        viewer.stepper.do("next action")
    return 1000 * (time.process_time() - began) / steps


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=60)
    most = parser.parse_args().steps
    games = {
        "two players": two_players(),
        "solo": variant_game("solo"),
        "six players with expansions": variant_game("everything"),
    }
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(folder)
        options = ("--preheat", "0", "--no-starter")
        with serving(workspace.root, *options) as server, chromium() as browser:
            tab = browser.new_page(viewport={"width": 1366, "height": 768})
            tab.set_default_timeout(120_000)
            tab.goto(f"{server.url}?page=replay")
            settle(tab)
            for name, game in games.items():
                steps = min(most + WARM_UP, len(game.history))
                first = (len(game.history) - steps) // 2
                follow(
                    tab, page="replay", saved=workspace.games.add(name, game.to_text()), step=first
                )
                tab.wait_for_selector(".pl-board .main-svg")
                tab.evaluate(STOPWATCH)
                times = []
                for _ in range(steps):
                    time.sleep(0.15)  # a person's pace
                    times.append(tab.evaluate("startStep()"))
                times = times[WARM_UP:]
                print(
                    f"{name}: median {statistics.median(times):.0f} ms, "
                    f"nine in ten under {statistics.quantiles(times, n=10)[-1]:.0f} ms, "
                    f"over {len(times)} steps; "
                    f"{python_milliseconds(game, first, steps):.0f} ms of that in Python"
                )


if __name__ == "__main__":
    main()
