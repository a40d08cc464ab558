"""Cards: the gallery of the selected run's cards, and a sheet for each with the team's comments."""

from functools import cached_property

import ipywidgets as widgets

from projectl.analysis.reports.report import Report
from projectl.app.pages import Page
from projectl.app.pages.overview_parts import THRESHOLD_PARAMETERS, thresholds_from, thresholds_note
from projectl.app.parts.comment_thread import CommentThread
from projectl.app.parts.report_loader import ReportLoader
from projectl.app.session import Params, Session
from projectl.text.words import count
from projectl.widgets.cards.gallery import CardGallery, gallery_order
from projectl.widgets.cards.sheet import CardSheet
from projectl.widgets.kit.layout import Stack, button, panel, toolbar
from projectl.widgets.kit.text import Notice, Text, muted
from projectl.workspace.comment_subjects import card_targets, place_old_card_comments


class CardsPage(Page):
    """Links: `card=W12` for a sheet; the gallery's `MENUS`; and the Overview's thresholds."""

    needs_run = True
    shared = THRESHOLD_PARAMETERS

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.loader, self.notice = ReportLoader(session), Notice()
        self._title, self._about = Text("", "pl-title"), muted()
        self._heading = Stack(self._title, self._about, classes="pl-masthead")
        self._body = Stack()
        self.children = (self.loader, self._body)
        place_old_card_comments(session.workspace)

    @cached_property
    def gallery(self) -> CardGallery:
        return CardGallery(on_card=self._open, on_change=lambda link: self.session.remember(**link))

    @cached_property
    def sheet(self) -> CardSheet:
        sheet = CardSheet(
            on_game=lambda game, step: self.session.go("replay", game=game, step=step)
        )
        sheet.left.children += (panel(self.thread, title="Comments"),)
        return sheet

    @cached_property
    def thread(self) -> CommentThread:
        return CommentThread(self.session)

    @cached_property
    def _sheet_bar(self) -> widgets.Widget:
        go = self.session.go
        return toolbar(
            button("All cards", lambda: self._open(None)),
            button("‹", lambda: self._turn_by(-1), tooltip="Previous card", repeats=True),
            button("›", lambda: self._turn_by(1), tooltip="Next card", repeats=True),
            self._about,
            button("See its games", self._explore).add_class("pl-push"),
            button("Edit in Design", lambda: go("design", card=self.sheet.card), kind="primary"),
        )

    def show(self, params: Params) -> None:
        self._thresholds = thresholds_from(params)
        if not self.loader.load(self._show_report):
            self._body.children = ()

    def carried(self, params: Params) -> Params:
        known = params.get("card") in card_targets(self.session.workspace, self.session.run_name)
        return params.changed({"comment": None} if known else {"comment": None, "card": None})

    def hide(self) -> None:
        self.loader.forget()

    def _show_report(self, report: Report) -> None:
        self._report, session = report, self.session
        self._about.text = str(report.about)
        notes = [*report.about.caveats, *thresholds_note(self._thresholds)]
        self.notice.show(" ".join(notes), "warning" if report.about.caveats else "info")
        targets = card_targets(session.workspace, session.run_name)
        if card := session.params.get("card"):
            self.sheet.show(session.open_run(), report, card, self._thresholds)
            card = self.sheet.card
            self.thread.show(targets[card], f"Card {card}", vague=f"card:{card}")
            self._body.children = (self._sheet_bar, self.notice, self.sheet)
            return
        counts = session.comments.counts("card:")
        comments = {
            card: counts.get(target, 0) + counts.get(f"card:{card}", 0)
            for card, target in targets.items()
        }
        self.gallery.show(report, self._thresholds, session.params, comments)
        flags = report.cards(self._thresholds)["flagged"]
        self._title.text = f"{count(len(flags), 'card')}, {flags.sum() or 'none'} flagged"
        self._body.children = (self._heading, self.notice, self.gallery)

    def _open(self, card: str | None) -> None:
        self.session.go("cards", **self.session.params.changed({"card": card, "comment": None}))

    def _turn_by(self, places: int) -> None:
        link = self.session.params
        names = gallery_order(self._report, self._thresholds, link)
        if self.sheet.card not in names:
            names = gallery_order(self._report, self._thresholds, link.changed({"deck": None}))
        self._open(names[(names.index(self.sheet.card) + places) % len(names)])

    def _explore(self) -> None:
        taken = self._report.tables["cards"].filter(card=self.sheet.card)["taken"].item()
        self.session.go("explore", card=self.sheet.card, fate=None if taken else "seen")
