"""Work done ahead in spare processes, so that a viewer or a job does not wait for it.

`python -m projectl.app.warmup` compiles the whole engine, unless that has been done.
"""

import gc
from contextlib import suppress

from projectl.bots.batch import is_ready
from projectl.game.game import Game
from projectl.jobs.kinds import KINDS
from projectl.kernel.jit import cache


def compile_engine() -> None:
    """In the order in which a new viewer needs it."""
    if cache.is_writable():
        game = _simulate()
        _step_through_a_game()
        _watch(game)
        _learn(game)
        _search(game.at(12))
        _set_up_and_import(game)
        cache.forget_unused()


def warm_worker() -> None:
    for kind in KINDS.values():
        # A fault here comes back, and is reported, when the job itself runs.
        with suppress(Exception):
            kind.load()
    if is_ready():
        _step_through_a_game()


def warm_kernel() -> None:
    # At a first start somebody is already waiting, and compiling here would cost time and memory.
    if not is_ready():
        return
    from projectl.app.pages import TITLES, page_class
    from projectl.plots.theme import new_figure

    new_figure().add_bar().add_scatter().to_json()
    for page in TITLES:
        with suppress(Exception):
            page_class(page)
    _step_through_a_game()
    gc.freeze()  # spares each later collection a walk through the libraries


def _step_through_a_game() -> None:
    game = Game(seed=0)
    for _ in range(12):
        game.play(game.legal_moves()[0])
    game.view().sample(0).snapshot()


def _simulate() -> Game:
    from projectl import simulate
    from projectl.analysis import card_table

    run = simulate(games=2, progress=False)
    card_table(run)  # it takes every kind of sum that a report does
    return run.game(0)


def _watch(game: Game) -> None:
    from projectl.bots import bot, win_chances

    for step in range(len(game.moves)):  # the finishing touches are judged in another way
        win_chances(game.at(step))
    bot("quick").choose(game.at(12))


def _learn(game: Game) -> None:
    from projectl.bots import train_challenger

    # An `adapted` bot runs the same code, unless it is found in the cache.
    train_challenger(game.setup, "quick", games=2, workers=1, progress=False)


def _search(game: Game) -> None:
    from projectl.bots import bot, judge

    bot("search:1").choose(game)
    judge.try_lines(game, [judge.best_lines(game, playouts=1)[0].moves], playouts=1, seed=0)
    judge.play_on(game, ["casual"], games=1, seed=0)


def _set_up_and_import(game: Game) -> None:
    from projectl.game.position import Position, SeatPosition
    from projectl.runs.recording.frames import Recording

    seat = SeatPosition(puzzles={"W12": ("2 b3 c3",)}, done=("W1",))
    Game(position=Position(seats=(seat,), round=2))
    Recording.of_games([game])


if __name__ == "__main__":
    compile_engine()
