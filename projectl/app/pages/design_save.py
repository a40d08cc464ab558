"""The Design page's form for saving a design, or revising one, with what it is meant to do."""

from collections.abc import Callable

from projectl.app.session import Session
from projectl.model.designs import Design
from projectl.model.rules import PRESETS
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.kit.feedback import guarded, toast
from projectl.widgets.kit.layout import Stack, button, field, text_box, toolbar, visible
from projectl.widgets.kit.text import Notice
from projectl.widgets.kit.typing import DraftBox
from projectl.workspace.designs import DesignStore


class SaveForm(Stack):
    """Hidden until `ask` is called."""

    def __init__(self, session: Session, editor: DesignEditor) -> None:
        self._session, self._editor = session, editor
        self._then: Callable[[], object] = lambda: None
        self._revisable = self._suggested = ""
        self.problem = Notice()
        save = guarded(self._save, self.problem.error)
        self.name = field("Name", text_box(on_enter=lambda _: save(False)))
        self.intent = field("What it is meant to do", DraftBox(on_enter=lambda _: save(False)))
        self.save = button("Save", lambda: save(False), kind="primary")
        self.revise = button("", lambda: save(True), tooltip="The journal keeps earlier versions")
        cancel = button("Cancel", lambda: visible(self, False))
        line = toolbar(self.name, self.intent.add_class("pl-grow"), self.save, self.revise, cancel)
        super().__init__(line, self.problem, classes="pl-panel")
        visible(self, False)

    def ask(self, then: Callable[[], object] = lambda: None) -> None:
        self._then = then
        changes = self._editor.design.changes_from(self._editor.baseline)
        subject = changes[0].split()[0].rstrip(":") + " change" if changes else "my design"
        if self.name.value in ("", self._suggested):
            self.name.value = self._suggested = self._session.workspace.designs.free_name(subject)
        self.problem.clear()
        visible(self, True)
        self.follow_design()

    def follow_design(self) -> None:
        if self.layout.display == "none":
            return
        design, origin = self._editor.design, self._origin()
        name = origin.partition(":")[0]
        saved = name not in PRESETS and name in DesignStore(self._session.workspace).names()
        self._revisable, self.revise.description = name * saved, f"Revise {name}"
        visible(self.revise, saved)
        self.intent.show(f"intent:{origin}", design.note if design.name else "")

    def _origin(self) -> str:
        """The version that the design was made from, even if a teammate has revised that since."""
        design, baseline = self._editor.design, self._editor.baseline
        if design.name:
            return design.name
        return baseline.name if baseline.name.startswith(f"{design.parent}:") else design.parent

    def _save(self, revise: bool) -> None:
        session, edited = self._session, self._editor.design
        name = self._revisable if revise else self.name.value.strip()
        texts = (name, self._origin(), self.intent.value.strip(), session.name)
        store = DesignStore(session.workspace, session.name)
        saved = store.save(Design(edited.rules, edited.deck, *texts), revise=revise)
        self.intent.done()
        self.name.value = ""
        visible(self, False)
        self._editor.start_on(saved, store.open(store.ref(self._editor.baseline)))
        toast(f"Saved {name}.", "success")
        self._then()
