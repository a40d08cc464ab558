"""How a dashboard is served, and what follows from that."""

import ipaddress
import os
import re
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path

from projectl.model.errors import ProjectLError
from projectl.workspace.folder import Workspace

MIN_TOKEN_LENGTH = 8


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True)
class Options:
    workspace: Path
    host: str = "localhost"
    port: int | None = None
    prefix: str = "/"
    token: str | None = None
    read_only: bool = False
    max_viewers: int = 20
    preheat: int = 2

    def __post_init__(self) -> None:
        parts = [part for part in self.prefix.split("/") if part]
        if not all(re.fullmatch(r"[A-Za-z0-9_-]+", part) for part in parts):
            raise ProjectLError(
                f"--prefix takes a path of letters, digits, - and _, such as /projectl, "
                f"not {self.prefix[:60]!r}."
            )
        object.__setattr__(self, "prefix", "/".join(["", *parts, ""]))
        if self.token is not None and len(self.token) < MIN_TOKEN_LENGTH:
            raise ProjectLError(f"A token needs at least {MIN_TOKEN_LENGTH} characters.")

    @property
    def shared(self) -> bool:
        """Whether others can reach it. A prefix means that a proxy stands in front."""
        return not is_loopback(self.host) or self.prefix != "/"

    def secret(self, workspace: Workspace) -> str:
        """The token that viewers need, if any. A made-up one is kept, so that links last."""
        if self.token or not self.shared:
            return self.token or ""
        kept = workspace.private / "token"
        token = kept.read_text(encoding="utf-8").strip() if kept.exists() else ""
        if len(token) < MIN_TOKEN_LENGTH:
            token = secrets.token_urlsafe(24)
            with os.fdopen(
                os.open(kept, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w"
            ) as file:
                file.write(token)
        return token

    def address(self, port: int) -> str:
        host = socket.gethostname() if self.host in ("", "0.0.0.0", "::") else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{port}{self.prefix}"
