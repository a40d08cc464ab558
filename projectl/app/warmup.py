"""Work done ahead in spare processes, so that a viewer or a job does not wait for it.

`python -m projectl.app.warmup` compiles the whole engine, unless that has been done.
"""

import gc
from contextlib import suppress
from pathlib import Path

from projectl.jobs.kinds import KINDS


def compile_engine() -> None:
    """In the order in which a new viewer needs it."""
    if _marks() and not _is_compiled():
        _step_through_a_game()
        _simulate_and_judge()
        for mark in _marks():
            mark.touch()


def warm_worker() -> None:
    for kind in KINDS.values():
        # A fault here comes back, and is reported, when the job itself runs.
        with suppress(Exception):
            kind.load()
    if _is_compiled():
        _step_through_a_game()


def warm_kernel() -> None:
    from projectl.app.pages import TITLES, page_class
    from projectl.plots.theme import new_figure

    new_figure().add_bar().add_scatter().to_json()
    for page in TITLES:
        with suppress(Exception):
            page_class(page)
    if _is_compiled():  # compiling here would cost every viewer its time and memory
        _step_through_a_game()
    gc.freeze()  # spares each later collection a walk through the libraries


def _marks() -> list[Path]:
    """Files that say that all is compiled. There are none where nothing can be cached."""
    from projectl.kernel.jit import cache_folder

    return [folder / "complete" for folder in map(cache_folder, ("bots", "runs")) if folder]


def _is_compiled() -> bool:
    return bool(_marks()) and all(mark.exists() for mark in _marks())


def _step_through_a_game() -> None:
    from projectl import Game

    game = Game(seed=0)
    for _ in range(12):
        game.play(game.legal_moves()[0])
    game.view().sample(0).snapshot()


def _simulate_and_judge() -> None:
    from projectl import bot, simulate
    from projectl.bots import judge

    game = simulate(games=2, progress=False).game(0).at(12)
    bot("search:1").choose(game)
    judge.win_chances(game)
    judge.win_chances(game, playouts=1)
    judge.try_lines(game, [judge.best_lines(game, playouts=1)[0].moves], playouts=1, seed=0)
    judge.play_on(game, ["quick"] * game.players, games=1, seed=0)


if __name__ == "__main__":
    compile_engine()
