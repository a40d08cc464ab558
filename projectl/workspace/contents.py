"""Rules and decks kept under a hash of their content, for whatever must not depend on a name."""

import json
import zlib
from functools import cache
from hashlib import sha256
from operator import itemgetter
from sqlite3 import Connection
from typing import Any

from projectl.model.designs import Design
from projectl.model.rules import Rules


def content_key(design: Design) -> str:
    """The same for the same rules and cards, whatever the design's name or the cards' order.

    Defaults are left out, so a switch that a later release adds changes no key.
    """
    switches = {
        name: value for name, value in design.rules.to_dict().items() if value != _defaults()[name]
    }
    deck = {
        part: sorted(rows, key=itemgetter("id")) for part, rows in design.deck.to_dict().items()
    }
    return sha256(json.dumps([switches, deck], sort_keys=True).encode()).hexdigest()[:16]


def keep_content(database: Connection, design: Design) -> str:
    key, body = content_key(design), json.dumps(Design(design.rules, design.deck).to_dict())
    database.execute(
        "INSERT OR IGNORE INTO contents VALUES (?, ?)", (key, zlib.compress(body.encode()))
    )
    return key


def kept_content(database: Connection, key: str) -> Design | None:
    row = database.execute("SELECT design FROM contents WHERE key = ?", (key,)).fetchone()
    return row and Design.from_bytes(zlib.decompress(row[0]))


@cache
def _defaults() -> dict[str, Any]:
    return Rules().to_dict()
