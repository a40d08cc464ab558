"""Play: a game against bots or hot-seat, or the record of a real playtest."""

from functools import cached_property

from projectl.app.pages import Page
from projectl.app.pages.play_room import Room
from projectl.app.parts.comment_thread import age_text
from projectl.app.session import Params, Session
from projectl.game.game import Game
from projectl.model.errors import ProjectLError
from projectl.text.markup import tag
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack, columns, panel
from projectl.widgets.kit.text import Notice
from projectl.widgets.play.form import MODES
from projectl.widgets.play.play import Lobby
from projectl.widgets.replay.viewer import node_at
from projectl.workspace.designs import DesignStore
from projectl.workspace.library import OpenGame
from projectl.workspace.sitting import Sitting
from projectl.workspace.unfinished_games import Keeper, MovedOn

LISTED = 30
NONE_YET = "None. A game is kept after every move, and joins the library when it ends."


class PlayPage(Page):
    """Links: `unfinished=NAME` or `finished=NAME` (a saved game to take up again); `game=N` or
    `saved=NAME`, with `step=K`, to play on from there; `design=NAME` and `mode=record` to fill
    in the form.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._designs, self._shelf = DesignStore(session.workspace), session.workspace.unfinished
        self.keeper = Keeper(session.workspace)
        self.lobby = Lobby(self._start, self._designs.open)
        self.listing, self.notice = ClickArea(on_click=self._pick), Notice()
        under_way = panel(self.listing, title="Games under way")
        both = columns(self.lobby.form, under_way, widths="minmax(0, 3fr) minmax(0, 2fr)")
        self.lobby.home = Stack(self.notice, both, classes="pl-lobby")

    @cached_property
    def room(self) -> Room:
        return Room(self.session, self._keep)

    def show(self, params: Params) -> None:
        self.notice.clear()
        try:
            if "unfinished" in params or "finished" in params:
                names = (params.get("unfinished", ""), params.get("finished", ""))
                self.keeper = Keeper(self.session.workspace, *names)
                self._sit_down(self.keeper.open())
                return
            self._fill_in(params)
        except ProjectLError as error:
            self.notice.error(str(error))
        self._list()
        self.lobby.go_home()
        self.children = (self.lobby,)

    def _fill_in(self, params: Params) -> None:
        form = self.lobby.form
        form.offer_designs(self._designs.names())
        form.play_on_from(game := self._position(params))
        if "design" in params:
            form.design.value = self._designs.open(params["design"]).name
        if params.get("mode") in MODES:
            form.mode.value = params["mode"]
        name, _ = form.seats[game.seat if game else 0]
        name.value = name.value or self.session.name

    def _position(self, params: Params) -> Game | None:
        workspace = self.session.workspace
        if "saved" in params:
            opened = OpenGame.saved(workspace, params["saved"])
        elif "game" in params:
            number, name = params.integer("game"), self.session.run_name
            opened = OpenGame.of_run(workspace, self.session.open_run().game(number), name, number)
        else:
            return None
        game = opened.annotated.game(node_at(opened.annotated, params.get("step", "end")))
        if game.over:
            raise ProjectLError(
                "That game is over. In Replay, step back to a move to play on from."
            )
        return game

    def _start(self, sitting: Sitting) -> None:
        self.keeper = Keeper(self.session.workspace)
        self._keep(sitting)
        self._sit_down(sitting)

    def _sit_down(self, sitting: Sitting) -> None:
        self.room.table.show(sitting)
        self.room.show(sitting, self.keeper.saved)
        self.children = (self.room,)

    def _keep(self, sitting: Sitting, in_library: bool = False) -> None:
        keeper = self.keeper
        if not self.session.read_only:
            try:
                keeper.keep(sitting, in_library)
            except MovedOn:
                self.session.go("play", **self._link())
                raise
            self.session.remember(**{**dict.fromkeys(self.session.params), **self._link()})
        self.room.show(sitting, keeper.saved)

    def _link(self) -> dict[str, str]:
        keeper = self.keeper
        return {"unfinished": keeper.name} if keeper.name else {"finished": keeper.saved}

    def _list(self) -> None:
        rows = []
        for name in self._shelf.names()[:LISTED]:
            age = age_text(self._shelf.path(name).stat().st_mtime)
            discard = not self.session.read_only and tag("a", "Discard", data_discard=1, tabindex=0)
            cells = tag("td", tag("a", name, tabindex=0)), tag("td.pl-muted", age)
            rows.append(
                tag("tr", cells, tag("td.pl-number", discard), data_row=True, data_name=name)
            )
        table = tag("div.pl-table", tag("table", rows))
        self.listing.html = table if rows else tag("div.pl-muted", NONE_YET)

    def _pick(self, data: dict[str, str]) -> None:
        if "discard" not in data:
            self.session.go("play", unfinished=data["name"])
            return
        binned = self.session.bin.put(self._shelf, data["name"])
        self._list()

        def restore() -> None:
            self.session.bin.restore(binned.id)
            self._list()

        toast(f"{data['name']} is in the bin.", undo=restore)
