"""The Design page: the lab, with the team's saved designs and its experiments run as jobs.

A link has `design` (a name or a ref) or `draft`, and may add `against`, `card`, and
either `job` or, from the journal, `result`.
"""

from projectl.app.pages import Page
from projectl.app.pages.design_jobs import SharedJobView, linked_experiment
from projectl.app.pages.design_menus import DesignMenus, without
from projectl.app.pages.design_save import SaveForm
from projectl.app.session import Params, Session
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import PRESETS
from projectl.widgets.design.experiment import in_brief
from projectl.widgets.design.lab import DesignLab
from projectl.widgets.kit.dialog import Dialog
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.inputs import Ticker
from projectl.widgets.kit.layout import button, toolbar, visible
from projectl.widgets.kit.text import muted
from projectl.workspace.contents import content_key
from projectl.workspace.designs import RUN, DesignStore
from projectl.workspace.drafts import Draft, DraftStore
from projectl.workspace.measures import saved_measures
from projectl.workspace.versions import Version, played_by


class DesignPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._fresh = True
        self._draft = ""  # the key of the draft on show
        self._made_here: set[str] = set()
        self._version: Version | None = None
        self.lab = DesignLab(
            runner=lambda: SharedJobView(session),
            on_change=self._changed,
            measures=lambda: saved_measures(session.workspace.root),
        )
        self._menus = DesignMenus(self._choose, self._choose_baseline)
        self.menu, self.against = self._menus.design, self._menus.against
        self._about, self.dialog = muted(), Dialog()
        self.saving = SaveForm(session, self.lab.editor)
        self.save_button = button("Save…", self.saving.ask, tooltip="Share it with the team")
        self._delete = button("Delete", self._ask_delete, kind="danger")
        simulate = button(
            "Simulate a run", self._simulate, tooltip="For Overview, Cards and Explore"
        )
        writers = [self.save_button, self._delete, simulate] * (not session.read_only)
        bar = toolbar(self.menu, self.against, self._about.add_class("pl-grow"), *writers)
        self.children = [bar, self.saving, self.lab, self.dialog, Ticker(5, self._follow_team)]

    @property
    def _store(self) -> DesignStore:
        return DesignStore(self.session.workspace, self.session.name)

    @property
    def _drafts(self) -> DraftStore:
        return DraftStore(self.session.workspace, self.session.name)

    def show(self, params: Params) -> None:
        editor = self.lab.editor
        self.lab.close_deal()
        self.lab.follow_measures()
        linked = linked_experiment(self.session, params)
        design = baseline = None
        if "draft" in params:
            design = self._drafts.open(params["draft"])
        elif "design" in params:
            design = self._store.open(params["design"])
        elif linked:
            design = self._as_sent(linked.order["design"])
            if isinstance(linked.order.get("against"), dict):
                baseline = self._as_sent(linked.order["against"])
        elif self._fresh or ("card" in params and editor.design.name):
            design = baseline = self._design_of_selected_run()
        if design:
            self._open(design, self._baseline(params.get("against", "")) or baseline)
        self._fresh = False
        if linked:
            panel = self.lab.panel(linked.kind)
            panel.restore(linked.order)
            if linked.job:
                panel.runner.follow(linked.job, panel.show, panel.show)
            elif linked.result:
                panel.runner.forget()
                panel.show(linked.result)
        if card := params.get("card"):
            editor.tabs.selected_index = 0
            if card in editor.design.deck:
                editor.cards.select(card)
            else:
                toast(f"This design's deck has no card {card[:40]}.", "warning")
        self._follow_team()
        self._changed()

    def _open(self, design: Design, baseline: Design | None = None) -> None:
        """The draft that is left stays in the menu, or with Undo where drafts cannot be kept."""
        editor, self._draft = self.lab.editor, ""
        if design.name.startswith("unsaved:"):
            design = design.replace(name="", note="", author="")
        keep_history = design == editor.design or (self.session.read_only and not self._fresh)
        opening = editor.load if keep_history else editor.start_on
        opening(design, baseline or self._store.parent_of(design))

    def _baseline(self, ref: str) -> Design | None:
        try:
            return self._store.open(ref) if ref else None
        except ProjectLError as error:
            toast(f"{error} The design is set against its parent instead.", "warning")
            return None

    def _as_sent(self, stored: object) -> Design:
        """Under the name that those rules and cards have now, if any."""
        design = Design.from_dict(stored)
        self._store.take_stock()
        if version := self._store.version_of(design) or self._store.by_content().get(
            content_key(design)
        ):
            return self._store.open(version.ref)
        return design if design.name.startswith(RUN) else design.replace(name="")

    def _design_of_selected_run(self) -> Design:
        try:
            run = self.session.open_run()
        except ProjectLError:
            return Design.preset()
        design = Design(run.rules, run.deck, RUN + self.session.run_name)
        self._store.take_stock()
        version = played_by(self._store.by_content(), content_key(design), run.players)
        return self._store.open(version.ref) if version and version.name else design

    def _changed(self) -> None:
        design, baseline = self.lab.design, self.lab.editor.baseline
        bare = without(design, baseline.name)
        if bare and content_key(bare) != content_key(baseline):
            self.lab.editor.load(design, bare)  # so that the set stays the only difference
            return
        against, left, self._draft = self._store.ref(baseline), self._draft, ""
        self._made_here.discard(left)
        if not design.name and not self.session.read_only:
            self._draft = self._drafts.keep(design, against, in_brief(design, baseline), left)
            self._made_here.add(self._draft)
        elif left:
            self._drafts.unlist(left)
        ref = design.name and self._store.ref(design)
        self.session.remember(design=ref, draft=self._draft, against=against, card=None)
        self._version = self._store.version_of(design)
        self.saving.follow_design()
        self._draw()

    def _follow_team(self) -> None:
        """What a teammate revises or deletes stays on show, under the name that it then has."""
        editor, store = self.lab.editor, self._store
        store.take_stock()
        shown = [editor.design, editor.baseline]
        now = [store.open(found.ref) if (found := store.version_of(one)) else one for one in shown]
        if [one.name for one in now] != [one.name for one in shown]:
            editor.design = now[0]
            editor.load(*now)
        self._version = store.version_of(editor.design)
        self._draw()

    def _draw(self) -> None:
        design, baseline, names = self.lab.design, self.lab.editor.baseline, self._store.names()
        self._menus.show(design, baseline, names, self._drafts.listed(self._made_here), self._draft)
        self._about.text = _about(design, baseline, self._version)
        visible(self._delete, design.name in names and design.name not in PRESETS)

    def _choose(self, chosen: str | Draft) -> None:
        if isinstance(chosen, Draft):
            self._open(self._drafts.open(chosen.key), self._baseline(chosen.against))
        else:
            baseline = self.lab.editor.baseline
            keep = chosen in PRESETS and baseline.name in PRESETS
            self._open(self._store.open(chosen), baseline if keep else None)

    def _choose_baseline(self, name: str) -> None:
        design = self.lab.design
        self.lab.editor.load(design, without(design, name) or self._store.open(name))

    def _ask_delete(self) -> None:
        design = self.lab.design

        def delete(_: str) -> None:
            version = self._store.version_of(design)
            if not version or version.standing != "current":
                raise ProjectLError(f"Somebody has just revised or deleted {design.name}.")
            binned = self._store.delete(design.name)
            self._open(design.replace(name="", author=""))
            toast(f"Moved {design.name} to the bin.", undo=lambda: restore(binned.id))

        def restore(item: int) -> None:
            restored = self._store.open(self.session.bin.restore(item))
            if content_key(self.lab.design) == content_key(restored):
                self.lab.editor.start_on(restored)

        question = f"Move {design.name} to the bin, for everyone? You keep it as a draft."
        self.dialog.ask(question, "Delete", delete)

    def _simulate(self) -> None:
        """A run is made from a saved design, so that the team can tell what it is."""
        if self._version and self._version.name:
            self.session.go("runs", design=self._version.ref)
        else:
            self.saving.ask(then=self._simulate)


def _about(design: Design, baseline: Design, version: Version | None) -> str:
    origin = [
        f"from {design.parent}" * (design.parent not in ("", baseline.name)),
        f"by {design.author}" * bool(design.author),
    ]
    standing = {"earlier": "an earlier version", "deleted": "deleted"}
    facts = [standing.get(version.standing, ""), version.decision] if version else []
    return " · ".join(filter(None, [" ".join(origin).strip(), *facts, design.note[:200]]))
