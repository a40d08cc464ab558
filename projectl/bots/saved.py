"""`.bot` files: JSON that holds a built-in bot's name and what it has learnt, and never code."""

import json
from functools import cache
from os import PathLike
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from projectl.bots.networks.learnt import Networks
from projectl.bots.spec import Spec, spec_named
from projectl.model.errors import ProjectLError, plain_problems
from projectl.model.json_files import json_in
from projectl.model.storage import check_format, write_whole

FORMAT = 1
SUFFIX = ".bot"
MAX_FILE_MB = 8  # a bot that knows 1,000 cards takes under 2 MB
SHIPPED = Path(__file__).parent / "networks"


class Saved(NamedTuple):
    spec: Spec
    networks: Networks | None = None
    notes: dict[str, Any] | None = None


class _Plan(BaseModel):
    kind: Literal["keen", "shun", "dig"]
    target: str = Field(max_length=1000)
    first_round: int = Field(ge=1, le=10_000)
    last_round: int = Field(ge=1, le=10_000)


class _Learnt(BaseModel):
    design: str = ""
    games: int = Field(0, ge=0)
    plan: _Plan | None = None
    weights: dict[str, str]
    cards: dict[str, str] = {}


class _File(BaseModel):
    bot: str = Field(max_length=1000)
    notes: dict[str, Any] = {}
    networks: _Learnt | None = None


def write_bot(path: str | PathLike[str], saved: Saved) -> None:
    content = {"format": FORMAT, "bot": saved.spec.name, "notes": saved.notes or {}}
    if saved.networks:
        content["networks"] = saved.networks.to_dict()
    write_whole(path, json.dumps(content, indent=1) + "\n")


def read_bot(path: str | PathLike[str]) -> Saved:
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MAX_FILE_MB * 2**20 + 1)
    except OSError as error:
        raise ProjectLError(f"Cannot read the bot {path}: {error.strerror}.") from None
    except (ValueError, RuntimeError):
        raise ProjectLError(f"Cannot read the bot {str(path)[:80]!r}: it is no path.") from None
    stored = json_in(content, path, "a saved bot", MAX_FILE_MB)
    if not isinstance(stored, dict):
        raise ProjectLError(f"{path} is not a saved bot.")
    check_format(path, stored.get("format"), FORMAT)
    try:
        found = _File.model_validate(stored)
        networks = Networks.from_dict(found.networks.model_dump()) if found.networks else None
        return Saved(spec_named(found.bot), networks, found.notes)
    except ValidationError as error:
        field, cause = plain_problems(error)[0]
        raise ProjectLError(f"{path} is damaged: {field}: {cause}.") from None
    except (ValueError, ProjectLError) as error:
        raise ProjectLError(f"{path} is damaged: {str(error).rstrip('.')}.") from None


def shipped_file(solo: bool) -> Path:
    return SHIPPED / ("solo.bot" if solo else "quick.bot")


@cache
def shipped(solo: bool) -> Networks:
    """The networks that learning starts from."""
    networks = read_bot(shipped_file(solo)).networks
    assert networks
    return networks


@cache
def unlearnt(solo: bool) -> Networks:
    """For bots that have not learnt a design. They never Recycle in the hope of a prize.

    No printed card is worth that, and a plan only shows against play that lacks it.
    """
    stored = shipped(solo).to_dict()
    rows = {name: row for name, row in stored["weights"].items() if "other.prize_" not in name}
    return Networks.from_dict(stored | {"weights": rows})
