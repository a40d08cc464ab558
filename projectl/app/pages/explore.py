"""Explore: filter the selected run's games, and open any of them in Replay."""

import ipywidgets as widgets

from projectl.analysis.explore.filters import Filters
from projectl.analysis.studies.study import open_study
from projectl.app.pages import Page
from projectl.app.pages.explore_measures import SavedMeasures
from projectl.app.session import Params, Session
from projectl.text.words import count, listed
from projectl.widgets.explore.explorer import Explorer
from projectl.widgets.explore.sql_box import Uses
from projectl.widgets.kit.dialog import Dialog
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.layout import on_change, toolbar, visible
from projectl.workspace.pins import Pin, add_pin


class ExplorePage(Page):
    """Links: any of `Filters`, and the explorer's `view`, `sort`, `list`, `more` and `sql`."""

    needs_run = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.measures = SavedMeasures(
            session, lambda sql: session.go("explore", view="sql", sql=sql)
        )
        uses: Uses = {"Save as a measure": self.measures.form.offer, "Pin for the team": self._pin}
        self.explorer = Explorer(
            on_game=lambda game, step: session.go("replay", game=game, step=step),
            on_change=self._changed,
            sql_uses={} if session.read_only else uses,
            workspace=session.workspace,
        )
        self._offering = False
        menu = widgets.Dropdown(description="Run of this study", layout={"width": "auto"})
        self.study_runs = on_change(menu, self._choose_run)
        self._study_bar = toolbar(menu)
        self.dialog = Dialog()
        self.children = (self._study_bar, self.explorer, self.measures, self.dialog)

    def show(self, params: Params) -> None:
        self.explorer.show(self.session.run_path, params)
        self._offer_runs()
        self._show_measures()

    def carried(self, params: Params) -> Params:
        asked, known = (
            Filters.from_link(params).card,
            self.session.open_run().cards["card"].to_list(),
        )
        kept = [card for card in asked if card in known]
        if lost := [card for card in asked if card not in known]:
            toast(f"This run has no {listed(lost, 'or')}, so that filter was removed.")
        fate = params.get("fate") if kept else None
        return params.changed({"list": None, "card": ",".join(kept), "fate": fate})

    def hide(self) -> None:
        self.explorer.stop()

    def _changed(self, link: dict[str, str]) -> None:
        self.session.remember(**dict.fromkeys(self.session.params) | link)
        self._show_measures()

    def _show_measures(self) -> None:
        params = self.session.params
        self.measures.show(params.get("view") == "sql", params.get("sql", ""))

    def _pin(self, sql: str, filters: Filters, _: object) -> None:
        def pin(title: str) -> None:
            made = Pin(title=title, sql=sql, filters=filters.to_link(), author=self.session.name)
            add_pin(self.session.workspace, made)
            self.session.go("team")

        self.dialog.ask("What question does this answer?", "Pin", pin, "")

    def _offer_runs(self) -> None:
        workspace = self.session.workspace
        name, _, member = self.session.run_name.partition("/")
        visible(self._study_bar, workspace.is_study(name))
        if not workspace.is_study(name):
            return
        study = open_study(workspace.runs.find(name))
        self._offering = True
        self.study_runs.options = [
            (
                f"{part.name}: {count(study.played(part), 'game')} by {', '.join(part.bots)}",
                name if part.name == study.plan.main else f"{name}/{part.name}",
            )
            for part in study.plan.runs
            if study.played(part) or part.name == member
        ]
        self.study_runs.value = name if member == study.plan.main else self.session.run_name
        self._offering = False

    def _choose_run(self, name: str) -> None:
        if not self._offering:
            self.session.run_name = name
            self.session.go("explore", **self.carried(self.session.params))
