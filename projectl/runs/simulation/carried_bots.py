"""The bots that a run keeps in its folder: those that a name alone would not bring back."""

from pathlib import Path

from projectl.bots.player import Bot, bot
from projectl.model.errors import ProjectLError
from projectl.runs.store.manifest import Manifest, RunError

FOLDER = "bots"


def store_bots(folder: Path, bots: tuple[Bot, ...]) -> None:
    for player in {one.fingerprint: one for one in bots if one.needs_a_file}.values():
        try:
            (folder / FOLDER).mkdir(exist_ok=True)
        except OSError as error:
            raise RunError(f"Cannot write {folder / FOLDER}: {error.strerror}.") from None
        player.save(_path(folder, player.fingerprint))


def stored_bots(folder: Path, manifest: Manifest) -> list[Bot | str]:
    """For each seat, the bot from the folder, or else its name."""
    found: list[Bot | str] = list(manifest.bots)
    for seat, (name, carried) in enumerate(zip(manifest.bots, manifest.bot_ids, strict=False)):
        if carried:
            try:
                found[seat] = player = bot(_path(folder, carried))
                player.name = name
            except ProjectLError:
                if name.lower().endswith(".bot"):
                    raise  # only an adapted bot can be learnt again
    return found


def _path(folder: Path, fingerprint: str) -> Path:
    return folder / FOLDER / f"{fingerprint}.bot"
