"""The bar across the top of the dashboard, whose script also keeps the address bar in step."""

from collections.abc import Callable
from pathlib import Path

import traitlets

from projectl.app.pages import TITLES
from projectl.app.session import Session
from projectl.widgets.kit.base import Component

STATIC = Path(__file__).parent / "static"


class TopBar(Component):
    """Page tabs, the run picker, running jobs, Copy link and the viewer's name."""

    _esm = STATIC / "top_bar.js"
    pages = traitlets.List(list(TITLES.items())).tag(sync=True)
    team_has_pages = traitlets.Bool().tag(sync=True)
    read_only = traitlets.Bool().tag(sync=True)
    runs = traitlets.List(traitlets.Unicode()).tag(sync=True)
    activity = traitlets.Unicode().tag(sync=True)
    viewer = traitlets.Unicode().tag(sync=True)
    # The link, and a count of visits: a new visit adds to the browser's history.
    place = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        session: Session,
        on_tab: Callable[[str], object],
        on_run: Callable[[str], object],
        on_poll: Callable[[], object],
    ) -> None:
        super().__init__(read_only=session.read_only)
        self._session, self._tab, self._run, self._poll = session, on_tab, on_run, on_poll
        self._visit = 0

    def update(self, *, new_visit: bool = False) -> None:
        self._visit += new_visit
        with self.hold_sync():
            self.place = {"link": dict(self._session.address), "visit": self._visit}
            self.viewer = self._session.name

    def _on_open(self, link: dict[str, str]) -> None:
        self._session.follow(link)

    def _on_tab(self, page: str) -> None:
        self._tab(page)

    def _on_run(self, run: str) -> None:
        self._run(run)

    def _on_name(self, name: str) -> None:
        self._session.introduce(name)

    def _on_poll(self) -> None:
        self._poll()

    def _on_ping(self, number: int) -> None:
        self.send({"pong": number})
