"""Files to and from the viewer's computer."""

from collections.abc import Callable

import traitlets

from projectl.model.errors import ProjectLError
from projectl.widgets.kit.base import Component
from projectl.widgets.kit.styles import STATIC

MAX_UPLOAD_MB = 20


class Download(Component):
    """A button whose file is made on demand: `make()` returns its name and content."""

    _esm = STATIC / "download.js"
    label = traitlets.Unicode().tag(sync=True)
    disabled = traitlets.Bool().tag(sync=True)

    def __init__(self, label: str, make: Callable[[], tuple[str, str | bytes]]) -> None:
        super().__init__(label=label)
        self.make = make

    def _on_download(self) -> None:
        try:
            name, content = self.make()
        except Exception:
            self.send({})
            raise
        self.send({"name": name}, [content.encode() if isinstance(content, str) else content])


class Upload(Component):
    """A button that also takes dropped files, and calls `on_file(name, content)` for each.

    The name is the viewer's own text: store it through the workspace, never as a path.
    With `multiple`, `on_done()` follows the last file, and `whole` says if all of them arrived.
    """

    _esm = STATIC / "upload.js"
    label = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    multiple = traitlets.Bool().tag(sync=True)
    disabled = traitlets.Bool().tag(sync=True)
    limit = traitlets.Int(MAX_UPLOAD_MB * 2**20, read_only=True).tag(sync=True)

    def __init__(
        self,
        label: str,
        on_file: Callable[[str, bytes], object],
        *,
        accept: str = "",
        multiple: bool = False,
        on_done: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(label=label, accept=accept, multiple=multiple)
        self.on_file, self._done = on_file, on_done
        self._received = bytearray()
        self.whole = True

    def _on_chunk(self, start: int, buffers: list[memoryview]) -> None:
        # Files come in chunks because Jupyter drops a message over 10 MB without a word.
        del self._received[start:]
        if len(self._received) <= MAX_UPLOAD_MB * 2**20:
            self._received += buffers[0]

    def _on_file(self, name: str, size: int) -> None:
        content, self._received = bytes(self._received), bytearray()
        self.whole &= size == len(content)
        if size > MAX_UPLOAD_MB * 2**20:
            raise ProjectLError(f"{name} is too large: uploads may be up to {MAX_UPLOAD_MB} MB.")
        if size != len(content):
            raise ProjectLError(f"Only part of {name} arrived. Please upload it again.")
        self.on_file(name, content)

    def _on_done(self) -> None:
        try:
            if self._done:
                self._done()
        finally:
            self.whole = True
