"""People's games as a run: typed playtests give every table, a score sheet only the results."""

import re
import threading
from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from projectl.formats.game_files.values import is_seat_name
from projectl.formats.play_logs.score_sheets import ScoredGame, read_scores
from projectl.formats.spreadsheets.reading import itemised
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.jobs.progress import Progress, ProgressOption, reporting
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError
from projectl.model.rules import Rules, switch_text
from projectl.model.setup import Setup, set_up
from projectl.runs.recording.frames import Recording, as_parquet
from projectl.runs.store.folder import Writer, locked
from projectl.runs.store.manifest import Manifest, RunError, Shard
from projectl.runs.store.run import Run
from projectl.runs.store.schema import RECORDS, TABLES, schema_of

MAX_PLAYTESTS = 10_000
PROBLEMS_LISTED = 20
UNNAMED = "person"

File = str | PathLike[str]
Tables = dict[str, pl.DataFrame]


def import_run(
    source: File | Iterable[File],
    out: File | None = None,
    *,
    rules: Rules | None = None,
    deck: Deck | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Run:
    """Make a run, in `out` or in memory, of `.plg` files, folders of them, or one score sheet.

    Game files carry their own rules and cards; `rules` and `deck` say what a sheet's games used.
    `run.notes` lists what was left out or assumed. If anything cannot be read, nothing is written.
    """
    named = [source] if isinstance(source, str | PathLike) else source
    paths = [Path(path).expanduser() for path in named]
    if len(paths) == 1 and not paths[0].is_dir() and not _is_game_file(paths[0]):
        manifest, tables = _from_scores(*read_scores(paths[0], paths[0].name), rules, deck)
    elif rules is not None or deck is not None:
        raise RunError("Game files carry their own rules and cards, so none can be given for them.")
    else:
        with reporting(progress) as report:
            manifest, tables = _from_playtests(*_read_playtests(_game_files(paths), report, stop))
    numbers = range(manifest.planned)
    if out is None:
        manifest.add(Shard(first=0, games=len(numbers)))
        return Run(manifest, tables)
    folder = Path(out).expanduser()
    with locked(folder, existing=False), Writer(folder, manifest, tuple(tables)) as writer:
        writer.add(numbers, as_parquet(tables))
    return Run(manifest, folder.absolute())


def _is_game_file(path: Path) -> bool:
    return path.suffix.lower() == ".plg" and not path.name.startswith(".")


def _game_files(paths: Sequence[Path]) -> list[Path]:
    files = []
    for path in paths:
        if not path.is_dir() and not _is_game_file(path):
            raise RunError(
                f"{path} is not a .plg file or a folder. Import a score sheet by itself."
            )
        found = list(filter(_is_game_file, path.rglob("*"))) if path.is_dir() else [path]
        if not found:
            raise RunError(f"{path} holds no .plg files. For a score sheet, name the file itself.")
        # As people number them: game 2 comes before game 10.
        files += sorted(
            found, key=lambda f: re.sub(r"\d+", lambda n: n[0].zfill(20), str(f).lower())
        )
    if len(files) > MAX_PLAYTESTS:
        raise RunError(f"At most {MAX_PLAYTESTS:,} game files can be imported, not {len(files):,}.")
    return list(dict.fromkeys(files))


def _read_playtests(
    files: Sequence[Path], progress: Progress, stop: threading.Event | None
) -> tuple[dict[Path, Game], list[str]]:
    """The finished games, and a note on each of the others."""
    games: dict[Path, Game] = {}
    notes, problems = [], []
    for done, file in enumerate(files):
        progress(done, len(files))
        if stop and stop.is_set():
            raise RunError("The import was stopped, and nothing was written.")
        try:
            game = AnnotatedGame.read(file).game()
        except ProjectLError as error:
            problems.append(str(error))
            continue
        if game.position:
            notes.append(f"Left out {file.name}: it starts from a set-up position.")
        elif not game.over:
            notes.append(f"Left out {file.name}: {_why_unfinished(game)}.")
        elif games and (difference := _difference(game, next(iter(games.values())))):
            first = next(iter(games)).name
            problems.append(f"{file} has {difference}, unlike {first}. Import them apart.")
        else:
            games[file] = game
    progress(len(files), len(files))
    if problems or not games:
        heading = "Nothing was imported" + (":" if problems else ", as no game is finished:")
        raise RunError(itemised(heading, problems or notes, PROBLEMS_LISTED))
    return games, notes


def _why_unfinished(game: Game) -> str:
    if any(move.kind == "done" for move in game.legal_moves()):
        return f"it ends before {game.names[game.seat]} says done"
    return f"it is unfinished, in round {game.round}"


def _difference(game: Game, first: Game) -> str:
    changes = game.rules.changes_from(first.rules)
    found = [f"{name}={switch_text(value)}" for name, value in changes.items()]
    return ", ".join(found + ["other cards"] * (game.deck != first.deck))


def _from_playtests(files: dict[Path, Game], notes: list[str]) -> tuple[Manifest, Tables]:
    games = list(files.values())
    people, lineups = _entrants(
        ["" if is_seat_name(name, seat) else name for seat, name in enumerate(game.names)]
        for game in games
    )
    counts = sorted({game.players for game in games})
    parts = []
    for players in counts:
        numbers = np.flatnonzero([game.players == players for game in games])
        seated = np.array([lineups[number] for number in numbers])
        recording = Recording.of_games([games[number] for number in numbers])
        parts.append(recording.tables(TABLES, numbers, numbers, people, seated))
    tables = {
        name: pl.concat(part[name] for part in parts).sort("game", maintain_order=True)
        for name in TABLES
    }
    tables["games"] = tables["games"].with_columns(
        name=pl.Series([file.stem for file in files]),
        minutes=pl.Series([AnnotatedGame(game).minutes for game in games], dtype=pl.Float64),
    )
    texts = pl.Series([game.to_text() for game in games])
    tables[RECORDS] = tables["games"].select("game", text=texts)
    fields = {"source": "playtests", "players": counts, "bots": people, "notes": notes}
    return Manifest.of(games[0].setup, len(games), **fields), tables


def _from_scores(
    games: list[ScoredGame], notes: list[str], rules: Rules | None, deck: Deck | None
) -> tuple[Manifest, Tables]:
    counts = sorted({len(game.scores) for game in games})
    setups = [set_up(players, rules, deck) for players in counts]
    people, lineups = _entrants(game.people for game in games)
    rows: dict[str, list[dict[str, Any]]] = {name: [] for name in TABLES}
    for number, (game, lineup) in enumerate(zip(games, lineups, strict=True)):
        key = {"game": number, "deal": number, "players": len(lineup)}
        seats: list[dict[str, Any]] = [
            {**key, "bot": people[entrant], "entrant": entrant, **_result(game.scores, seat)}
            for seat, entrant in enumerate(lineup)
        ]
        best = max(seats, key=lambda seat: seat["score"])
        winner = {"winner": best["seat"], "winner_bot": best["bot"]} if best["win"] == 1 else {}
        result = {
            "top_score": best["score"],
            "margin": best["margin"],
            "tied": not winner,
            **winner,
        }
        rounds = None if game.rounds is None else int(game.rounds)
        about = {"name": game.name or None, "minutes": game.minutes, "rounds": rounds}
        rows["games"].append({**key, **result, **about, "cut_short": False})
        rows["seats"] += seats
    if ties := sum(game["tied"] for game in rows["games"]):
        notes.append(f"Equal top scores count as a shared win, in {ties:,} of the games.")
    fields = {"source": "scores", "players": counts, "bots": people, "notes": notes}
    tables = {name: _frame(name, rows[name], setups[0]) for name in TABLES}
    return Manifest.of(setups[0], len(games), **fields), tables


def _result(scores: list[float], seat: int) -> dict[str, float]:
    own, others = scores[seat], scores[:seat] + scores[seat + 1 :]
    rank = 1 + sum(other > own for other in others)
    win = (rank == 1) / scores.count(own)
    return {"seat": seat, "score": own, "rank": rank, "win": win, "margin": own - max(others)}


def _frame(name: str, rows: list[dict[str, Any]], setup: Setup) -> pl.DataFrame:
    return pl.DataFrame(rows, schema=schema_of(name, setup.cards))


def _entrants(games: Iterable[Sequence[str]]) -> tuple[list[str], list[list[int]]]:
    """Everybody's name as first spelled, and each game's seats as places in that list."""
    places: dict[str, int] = {}
    people: list[str] = []
    lineups = []
    for names in games:
        spelled = [re.sub(r"[\s\x00-\x1f]+", " ", name).strip() or UNNAMED for name in names]
        for name in spelled:
            if name.casefold() not in places:
                places[name.casefold()] = len(people)
                people.append(name)
        lineups.append([places[name.casefold()] for name in spelled])
    return people, lineups
