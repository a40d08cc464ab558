"""An import in two steps: see how the files were understood, then write the run."""

import threading
from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from pathlib import Path

from projectl.formats.play_logs.reading import Column, Corrections, PlayLog, read_log
from projectl.formats.spreadsheets.tables import itemised
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.deck import Deck
from projectl.model.designs import Design, parts_of
from projectl.model.rules import Rules
from projectl.model.setup import set_up
from projectl.runs.importing.playtests import (
    Playtests,
    is_game_file,
    read_playtests,
    tables_of_playtests,
)
from projectl.runs.importing.scores import tables_of_plays
from projectl.runs.recording.frames import as_parquet
from projectl.runs.store.folder import Writer, locked
from projectl.runs.store.manifest import Manifest, RunError, Shard
from projectl.runs.store.run import Run
from projectl.text.words import count

LINES_SHOWN = 20
GAMES_SHOWN = 5

File = str | PathLike[str]


class ImportPreview:
    """How some files were understood. Nothing is written until `save`, which `problems` forbid.

    `columns` has each column's letter, heading, role and an example; `left_out` and `notes` are
    sentences; `examples` tell the first few games.
    """

    def __init__(self, read: PlayLog | Playtests) -> None:
        self._read = read
        self.left_out, self.notes = read.left_out, read.notes
        self.columns: list[Column] = []
        self.tabs: list[str] = []
        self.order: str | None = None
        if isinstance(read, PlayLog):
            self.games, self.problems = len(read.plays), read.table.problems
            self.columns, self.tabs, self.order = read.columns, read.tabs, read.order
            self.examples = [str(play) for play in read.plays[:GAMES_SHOWN]]
        else:
            self.games, self.problems = len(read.games), read.problems
            self.examples = [
                f"{file.name}: {', '.join(game.names)}, {count(len(game.history), 'move')}"
                for file, game in list(read.games.items())[:GAMES_SHOWN]
            ]

    def check(self) -> None:
        """Raise an error that lists the problems, if there are any."""
        if isinstance(self._read, PlayLog):
            self._read.table.check(RunError)
        elif self.problems:
            raise RunError(itemised("Nothing was imported:", self.problems, LINES_SHOWN))

    def save(
        self,
        out: File | None = None,
        *,
        design: Design | None = None,
        rules: Rules | None = None,
        deck: Deck | None = None,
    ) -> Run:
        """Make the run, in `out` or in memory. `rules` and `deck` say what a log's games used."""
        rules, deck = parts_of(design, rules, deck, out)
        self.check()
        read = self._read
        if isinstance(read, PlayLog):
            counts = sorted({len(play.players) for play in read.plays})
            setup, *_ = [set_up(players, rules, deck) for players in counts]
            source, (people, tables) = "scores", tables_of_plays(read.plays, setup)
        elif rules is not None or deck is not None:
            raise RunError(
                "Game files carry their own rules and cards, so none can be given for them."
            )
        else:
            counts = sorted({game.players for game in read.games.values()})
            setup = next(iter(read.games.values())).setup
            source, (people, tables) = "playtests", tables_of_playtests(read.games)
        notes = [*self.left_out, *self.notes]
        manifest = Manifest.of(
            setup, self.games, source=source, players=counts, bots=people, notes=notes
        )
        if out is None:
            manifest.add(Shard(first=0, games=self.games))
            return Run(manifest, tables)
        folder = Path(out).expanduser()
        with locked(folder, existing=False), Writer(folder, manifest, tuple(tables)) as writer:
            writer.add(range(self.games), as_parquet(tables))
        return Run(manifest, folder.absolute())

    def summary(self) -> str:
        """The columns, the first games and the notes, as plain text."""
        columns = [
            f"{letter:<3}{' '.join(heading.split())[:30]:<32}{role:<15}{example}"
            for letter, heading, role, example in self.columns
        ]
        parts = {
            f"{'Column':<37}{'Read as':<15}Example": columns,
            f"{count(self.games, 'game')}, beginning:": self.examples,
            "Please check:": [*self.left_out, *self.notes],
        }
        return "\n\n".join(
            itemised(title, lines, max(LINES_SHOWN, len(columns)))
            for title, lines in parts.items()
            if lines
        )

    def __repr__(self) -> str:
        problems = itemised("Problems:", self.problems, LINES_SHOWN) * bool(self.problems)
        return f"{self.summary()}\n\n{problems}".strip()


def preview_import(
    source: File | Iterable[File],
    *,
    columns: Mapping[str, str] | None = None,
    order: str | None = None,
    skip: Collection[int] = (),
    keep: Collection[int] = (),
    tab: str | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> ImportPreview:
    """Read `.plg` files, folders of them, or one play log, and write nothing.

    To correct how a log was understood: `columns` gives roles by heading or letter, such as
    `{"total": "score"}`; `order` says whether players are `"listed"` in turn order or that is
    `"unknown"`; `skip` and `keep` are row numbers; `tab` is a workbook's tab.
    """
    named = [source] if isinstance(source, str | PathLike) else source
    paths = [Path(path).expanduser() for path in named]
    if len(paths) == 1 and not paths[0].is_dir() and not is_game_file(paths[0]):
        corrections = Corrections(columns or {}, order, skip, keep, tab)
        return ImportPreview(read_log(paths[0], str(paths[0]), corrections))
    if columns or order or skip or keep or tab:
        raise RunError("Columns, rows, tabs and order can be corrected only for a play log.")
    with reporting(progress) as report:
        return ImportPreview(read_playtests(paths, report, stop))


def import_run(
    source: File | Iterable[File],
    out: File | None = None,
    *,
    design: Design | None = None,
    rules: Rules | None = None,
    deck: Deck | None = None,
    columns: Mapping[str, str] | None = None,
    order: str | None = None,
    skip: Collection[int] = (),
    keep: Collection[int] = (),
    tab: str | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Run:
    """`preview_import` and `save` in one step. `run.notes` lists what was left out or assumed.

    If anything cannot be read, nothing is written.
    """
    preview = preview_import(
        source,
        columns=columns,
        order=order,
        skip=skip,
        keep=keep,
        tab=tab,
        progress=progress,
        stop=stop,
    )
    return preview.save(out, design=design, rules=rules, deck=deck)
