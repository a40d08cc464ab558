"""Game files as a run's tables."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from projectl.formats.game_files.values import is_seat_name
from projectl.formats.play_logs.rows import column_name_for
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.jobs.progress import Progress
from projectl.model.errors import ProjectLError
from projectl.model.rules import switch_text
from projectl.runs.importing.labels import Tables, entrants, with_extras
from projectl.runs.recording.frames import Recording
from projectl.runs.store.manifest import RunError
from projectl.runs.store.schema import COLUMNS, RECORDS, TABLES

MAX_PLAYTESTS = 10_000
_KEYS = ("game", "deal", "players")
# What a game that stopped early cannot tell. Its cards' fates would bias every rate.
_UNTOLD = {
    "games": set(COLUMNS["games"]) - {*_KEYS, "cut_short", "name"},
    "seats": set(COLUMNS["seats"]) - {*_KEYS, "seat", "bot", "entrant", "opening", "first_card"},
    "puzzles": {"how", "fate", "turns_offered", "next_win", "next_margin", "taker_win"},
    "rounds": {"win"},
}


@dataclass
class Playtests:
    games: dict[Path, Game] = field(default_factory=dict)
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def is_game_file(path: Path) -> bool:
    return path.suffix.lower() == ".plg" and not path.name.startswith(".")


def read_playtests(
    paths: Sequence[Path], progress: Progress, stop: threading.Event | None
) -> Playtests:
    files, read = _game_files(paths), Playtests()
    for done, file in enumerate(files):
        progress(done, len(files))
        if stop and stop.is_set():
            raise RunError("The import was stopped, and nothing was written.")
        try:
            annotated = AnnotatedGame.read(file)
        except ProjectLError as error:
            read.problems.append(str(error))
            continue
        game, first = annotated.game(), next(iter(read.games), None)
        if game.position:
            read.left_out.append(f"Left out {file.name}: it starts from a set-up position.")
        elif game.round == 1 and not game.over and not _ending(game):
            read.left_out.append(f"Left out {file.name}: it stops within the first round.")
        elif first and (difference := _difference(game, read.games[first])):
            read.problems.append(
                f"{file} has {difference}, unlike {first.name}. Import them apart."
            )
        else:
            read.games[file] = game
            read.notes += [f"{file.name}: {caveat}" for caveat in annotated.caveats]
            if not game.over:
                when = f"before {game.names[game.seat]} says done" * _ending(game)
                when = when or f"in round {game.round}"
                read.notes.append(
                    f"{file.name} stops {when}: its moves count, but it has no result."
                )
    progress(len(files), len(files))
    if not read.games and not read.problems:
        read.problems += read.left_out
    return read


def _game_files(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not path.is_dir() and not is_game_file(path):
            raise RunError(f"{path} is not a .plg file or a folder. Import a play log by itself.")
        found = list(filter(is_game_file, path.rglob("*"))) if path.is_dir() else [path]
        if not found:
            raise RunError(f"{path} holds no .plg files. For a play log, name the file itself.")
        # As people number them: game 2 comes before game 10.
        files += sorted(
            found, key=lambda f: re.sub(r"\d+", lambda n: n[0].zfill(20), str(f).lower())
        )
    if not 0 < len(files) <= MAX_PLAYTESTS:
        raise RunError(
            f"From 1 to {MAX_PLAYTESTS:,} game files can be imported, not {len(files):,}."
        )
    return list(dict.fromkeys(files))


def _ending(game: Game) -> bool:
    return any(move.kind == "done" for move in game.legal_moves())


def _difference(game: Game, first: Game) -> str:
    changes = game.rules.changes_from(first.rules)
    found = [f"{name}={switch_text(value)}" for name, value in changes.items()]
    return ", ".join(found + ["other cards"] * (game.deck != first.deck))


def tables_of_playtests(files: dict[Path, Game]) -> tuple[list[str], Tables]:
    """The people, and the tables."""
    games = list(files.values())
    people, lineups = entrants(
        ["" if is_seat_name(name, seat) else name for seat, name in enumerate(game.names)]
        for game in games
    )
    parts = []
    for players in sorted({game.players for game in games}):
        numbers = np.flatnonzero([game.players == players for game in games])
        seated = np.array([lineups[number] for number in numbers])
        recording = Recording.of_games([games[number] for number in numbers])
        parts.append(recording.tables(TABLES, numbers, numbers, people, seated))
    tables = {
        name: pl.concat(part[name] for part in parts).sort("game", maintain_order=True)
        for name in TABLES
    }
    notes = [game.notes or AnnotatedGame(game) for game in games]
    tables["games"] = tables["games"].with_columns(
        name=pl.Series([file.stem for file in files]),
        minutes=pl.Series([annotated.minutes for annotated in notes], dtype=pl.Float64),
    )
    if not all(game.over for game in games):
        _forget_results(tables, [number for number, game in enumerate(games) if not game.over])
    headers = [
        {column_name_for(key): text for key, text in annotated.headers.items() if key != "minutes"}
        for annotated in notes
    ]
    tables["games"] = with_extras(tables["games"], headers)
    texts = pl.Series([annotated.to_text() for annotated in notes])
    tables[RECORDS] = tables["games"].select("game", text=texts)
    return people, tables


def _forget_results(tables: Tables, stopped: list[int]) -> None:
    early = pl.col("game").is_in(stopped)
    for name, columns in _UNTOLD.items():
        tables[name] = tables[name].with_columns(pl.when(~early).then(column) for column in columns)
    tables["games"] = tables["games"].with_columns(stopped_early=early)
    tables["pieces"] = tables["pieces"].filter(~early)
