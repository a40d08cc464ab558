"""The pages. A page is `<name>.py` here with a class `<Name>Page`, and a line in `TITLES`."""

from importlib import import_module
from typing import ClassVar

from projectl.app.session import Params, Session
from projectl.widgets.kit.layout import Stack

TITLES = {
    "overview": "Overview",
    "cards": "Cards",
    "explore": "Explore",
    "replay": "Replay",
    "play": "Play",
    "design": "Design",
    "journal": "Journal",
    "runs": "Runs",
    "team": "Team",
}


class Page(Stack):
    """Built on a viewer's first visit and then kept. Build controls here; load data in `show`."""

    # When true, the shell offers to simulate a run instead of showing the page without one.
    needs_run: ClassVar[bool] = False
    # Parameters that keep their values between all the pages that name them here.
    shared: ClassVar[tuple[str, ...]] = ()

    def __init__(self, session: Session) -> None:
        super().__init__(classes="pl-page")
        self.session = session

    def show(self, params: Params) -> None:
        """Called on every arrival, and when another run is selected. Errors become a message."""
        raise NotImplementedError

    def carried(self, params: Params) -> Params:
        """The parameters that still apply, now that another run has been selected."""
        return Params()

    def hide(self) -> None:
        """Called on leaving."""


def page_class(name: str) -> type[Page]:
    return getattr(import_module(f"{__name__}.{name}"), f"{name.title()}Page")
