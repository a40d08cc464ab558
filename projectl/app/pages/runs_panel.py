"""A panel of the Runs page that answers a question about runs, which its link spells out."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import ipywidgets as widgets

from projectl.analysis.explore.index import GameIndex
from projectl.app.session import Params, Session
from projectl.model.errors import ProjectLError
from projectl.runs import Run
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, field, on_change, toolbar, visible
from projectl.widgets.kit.text import heading, muted

Json = dict[str, Any]


class RunPanel(Stack):
    """Each of its `menus` is a parameter of the link, and a choice goes to another link.

    A menu `NAME` holds a run, and `NAME_only` a choice among that run's games. The link also has
    `NAME_id`, so that it never leads to another run that has taken the name.
    """

    def __init__(
        self,
        session: Session,
        title: str,
        menus: Mapping[str, str],
        result: Iterable[widgets.Widget],
    ) -> None:
        self.session, self._offering = session, False
        self.menus = {
            name: on_change(field(label, widgets.Dropdown()), partial(self._choose, name))
            for name, label in menus.items()
        }
        self._link_names = [*menus, *(f"{name}_id" for name in menus)]
        self.task, self.advice, self.result = JobView(session.jobs), muted(), Stack(*result)
        close = button("Close", lambda: self._go(dict.fromkeys(self._link_names))).add_class(
            "pl-push"
        )
        self._choices = toolbar(*self.menus.values())
        parts = (self._choices, self.advice, self.task, self.result)
        super().__init__(toolbar(heading(title), close), *parts, classes="pl-panel pl-run-panel")

    def ask(self, params: Params) -> None:
        """Fill in the menus with `offer`, and `follow` the job that answers."""
        raise NotImplementedError

    def draw(self, result: Json) -> None:
        raise NotImplementedError

    def show(self, params: Params) -> None:
        self.task.forget()
        self.advice.text = ""
        visible(self.result, False)
        visible(self._choices, True)
        try:
            self.ask(params)
        except ProjectLError as error:  # such as a deleted run, which must not take the page along
            visible(self._choices, False)
            self.task.finish(str(error))

    def offer(self, name: str, options: Mapping[str, str], chosen: str) -> None:
        menu, self._offering = self.menus[name], True
        try:
            menu.options = list(options.items())
            menu.value = chosen if chosen in options.values() else None
        finally:
            self._offering = False
        visible(menu, len(options) > 1 or f"{name}_only" in self.menus)

    def follow(self, kind: str, title: str, /, **arguments: Any) -> None:
        def show_answer(result: Json) -> None:
            self.draw(result)
            visible(self.result, True)

        self.session.remember(**self._chosen)
        link = {"page": "runs", **self._chosen}
        self.task.follow(self.session.jobs.answer(kind, title, link=link, **arguments), show_answer)

    @property
    def _chosen(self) -> dict[str, str]:
        chosen = {name: menu.value or "" for name, menu in self.menus.items()}
        runs = (name for name in chosen if f"{name}_only" in chosen and chosen[name])
        id_of = self.session.workspace.runs.id_of
        return chosen | {f"{name}_id": id_of(chosen[name]) for name in runs}

    def _choose(self, name: str, _: object) -> None:
        if not self._offering:
            self._go({**self._chosen, f"{name}_only": None})

    def _go(self, changes: Json) -> None:
        self.session.go("runs", **self.session.params.changed(changes))


def side_of(session: Session, params: Params, menu: str) -> tuple[Json, Run]:
    """A menu's run, and how a job is told of it. With `games`, an answer never outlives them."""
    name = session.workspace.runs.resolve(params[menu], params.get(f"{menu}_id", ""))
    run = session.workspace.open_run(name)
    column, _, value = params.get(f"{menu}_only", "").partition("=")
    return {"run": name, "only": {column: value} if column else {}, "games": run.signature}, run


def games_offered(run: Run, side: Json) -> tuple[dict[str, str], str]:
    """The options of a `NAME_only` menu, and the chosen one."""
    chosen = [f"{column}={value}" for column, value in side["only"].items()]
    logged = {text.replace("=", " ", 1): text for text in [*GameIndex(run).logged_choices, *chosen]}
    return {"all": "", **logged}, "".join(chosen)
