"""Counting viewers, and taking back the kernels of those who have left or that have died."""

import re
import time
from typing import Any

from voila.tornado.handler import TornadoVoilaHandler

from projectl.app.server.notices import send_notice
from projectl.text.words import count

# A tab that closes says so at once. This covers crashes, sleep and lost connections.
ABSENT_SECONDS = 90
_KERNEL_ID = re.compile(r'"kernelId": "([\w-]+)"')


class Audience:
    def __init__(self, kernels: Any, limit: int) -> None:
        self.limit = limit
        self.arriving = 0
        self._kernels = kernels
        self._last_seen: dict[str, float] = {}
        self._ending: set[str] = set()

    @property
    def full(self) -> bool:
        present = sum(kernel_id in self._kernels for kernel_id in self._last_seen)
        return present + self.arriving >= self.limit

    def admit(self, kernel_id: str) -> None:
        self._last_seen[kernel_id] = time.monotonic()

    async def dismiss(self, kernel_id: str) -> None:
        if kernel_id in self._last_seen:
            await self._end(kernel_id)

    async def reclaim(self) -> None:
        await self._clear_the_dead()
        for kernel_id, seen in list(self._last_seen.items()):
            if kernel_id not in self._kernels:
                self._last_seen.pop(kernel_id, None)
            elif self._kernels.kernel_model(kernel_id)["connections"]:
                self.admit(kernel_id)
            elif time.monotonic() - seen > ABSENT_SECONDS:
                await self.dismiss(kernel_id)

    async def _clear_the_dead(self) -> None:
        """Free their seats, which also tells their tabs, and replace those that were spare."""
        kernels = self._kernels
        for kernel_id in kernels.list_kernel_ids():
            if kernel_id in kernels and not await kernels.get_kernel(kernel_id).is_alive():
                await self._end(kernel_id)
                if hasattr(kernels, "fill_if_needed"):  # only when preheating
                    kernels.fill_if_needed(notebook_name=kernels.notebook_path)

    async def _end(self, kernel_id: str) -> None:
        self._last_seen.pop(kernel_id, None)
        if kernel_id in self._kernels and kernel_id not in self._ending:
            self._ending.add(kernel_id)
            try:
                # It holds nothing unsaved, and a polite shutdown can log a traceback.
                await self._kernels.shutdown_kernel(kernel_id, now=True)
            finally:
                self._ending.discard(kernel_id)


class PageHandler(TornadoVoilaHandler):
    """Gives a viewer the page and a kernel, if there is room."""

    async def get(self, path: str | None = None) -> None:
        audience: Audience = self.settings["audience"]
        await audience.reclaim()
        if audience.full:
            self.set_header("Refresh", "20")
            advice = (
                f"It serves up to {count(audience.limit, 'open tab')} at once. Close one that you "
                "no longer need, or wait: this page tries again by itself."
            )
            send_notice(self, 503, "The dashboard is full", advice)
            return
        audience.arriving += 1
        kernel_id = None
        try:
            async for html in self.get_generator():
                if found := _KERNEL_ID.search(html):
                    kernel_id = found[1]
                self.write(html)
                self.flush()
        finally:
            audience.arriving -= 1
            if kernel_id:
                audience.admit(kernel_id)
