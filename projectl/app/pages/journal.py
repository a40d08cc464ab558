"""The Journal page: the family tree of designs, and one version's results and decision.

A link may have `version`, `players`, `bots` and `measure`.
"""

from collections.abc import Callable

import ipywidgets as widgets
from markupsafe import Markup

from projectl.app.pages import Page
from projectl.app.session import Params, Session
from projectl.text.markup import concat, tag
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.inputs import ClickArea, Ticker
from projectl.widgets.kit.layout import (
    Stack,
    button,
    columns,
    offer,
    on_change,
    panel,
    toolbar,
    visible,
)
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.text import Notice, heading, link, muted
from projectl.widgets.kit.typing import DraftBox
from projectl.workspace.designs import DesignStore
from projectl.workspace.journal import markup
from projectl.workspace.journal.journal import (
    KEY_MEASURES,
    Journal,
    Snapshot,
    basis_text,
    measure_labels,
)
from projectl.workspace.journal.records import Record
from projectl.workspace.journal.tree import Entry

MEASURING_SECONDS = 0.4  # for runs that are new to the journal, before the page is drawn
RESULTS_SHOWN = 8
NO_MORE = "key measures"
NO_RESULTS = "Every experiment on this design, and every run of it, will be filed here."
CAPTION = (
    "Each figure is from that design's largest result with these players, so small differences "
    "may be chance. Open a comparison to see how sure one is."
)


class JournalPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        use_styles(STATIC / "journal.css")
        self._drawing = self._all_results = False
        self.tree, self.details, self.results = (ClickArea(on_click=self._act) for _ in range(3))
        self.basis = on_change(widgets.Dropdown(description="Players"), self._choose_basis)
        self.measure = on_change(widgets.Dropdown(description="Show"), self._choose_measure)
        self._problems, self._caption = Notice(), muted(CAPTION)
        self.why = DraftBox(placeholder="Why keep or reject it?", rows=2)
        self.keep = button("Keep", lambda: self._decide(Journal.keep))
        self.reject = button("Reject", lambda: self._decide(Journal.reject), kind="danger")
        self.undecide = button("Undecide", lambda: self._decide(None)).add_class("pl-push")
        deciding = Stack(
            self.why, toolbar(self.keep, self.reject, self.undecide), classes="pl-deciding"
        )
        head = toolbar(heading("Designs tried").add_class("pl-grow"), self.basis, self.measure)
        self._ticker = Ticker(5, self.refresh)
        sides = (
            panel(head, self._problems, self.tree, self._caption),
            panel(self.details, visible(deciding, not session.read_only), self.results),
        )
        self.children = (
            columns(*sides, widths="minmax(0, 1fr) clamp(320px, 30%, 480px)"),
            self._ticker,
        )

    def show(self, params: Params) -> None:
        self._ticker.running, self._all_results = True, False
        self.refresh()

    def refresh(self) -> None:
        self._snapshot = snapshot = Snapshot(self.session.workspace, MEASURING_SECONDS)
        self._ticker.seconds = 5 if snapshot.whole else 0.5
        waiting = ["Some runs are still being measured."] * (not snapshot.whole)
        self._problems.show("\n".join(snapshot.problems[:5] + waiting), "warning")
        self._draw()

    def _draw(self) -> None:
        snapshot, params = self._snapshot, self.session.params
        entry = self._entry = self._chosen()
        self.session.remember(version=entry.version.ref)
        asked = (params.integer("players"), params.get("bots"))
        basis = next((one for one in snapshot.bases if one == asked), snapshot.basis())
        readings = snapshot.readings(basis)
        labels = measure_labels(readings)
        self._more = {label: name for name, label in labels.items() if name not in KEY_MEASURES}
        shown = {
            name: labels[name] for name in (*KEY_MEASURES, params.get("measure")) if name in labels
        }
        self._drawing = True
        try:
            offer(self.basis, list(map(basis_text, sorted(snapshot.bases))))
            offer(self.measure, [NO_MORE, *self._more])
            self.basis.value = basis and basis_text(basis)
            self.measure.value = next((one for one in shown.values() if one in self._more), NO_MORE)
        finally:
            self._drawing = False
        for part in (self.basis, self.measure, self._caption):
            visible(part, bool(basis))
        self.tree.html = markup.table_html(snapshot.entries, readings, shown, entry.version.id)
        self.details.html, self.results.html = _details(entry), self._results(entry)
        self.why.show(f"decision:{entry.version.content}:{entry.version.id}", entry.version.reason)
        visible(self.undecide, bool(entry.version.decision))

    def _chosen(self) -> Entry:
        """By default, the newest."""
        entries, ref = self._snapshot.entries, self.session.params.get("version")
        if not ref:
            return max(entries, key=lambda entry: entry.version.created)
        found = next((entry for entry in entries if entry.version.ref == ref), None)
        return found or self._snapshot.entry(DesignStore(self.session.workspace).version(ref))

    def _results(self, entry: Entry) -> Markup:
        names = {one.version.content: one.version.label for one in self._snapshot.entries}
        shown = entry.results[: None if self._all_results else RESULTS_SHOWN]
        return concat(
            tag("div.pl-heading", "Results"),
            [_result(record, entry.version.content, names) for record in shown]
            or tag("div.pl-muted", NO_RESULTS),
            len(shown) < len(entry.results) and link(f"Show all {len(entry.results):,}", do="all"),
        )

    def _act(self, data: dict[str, str]) -> None:
        session = self.session
        if "row" in data or data.get("do") == "all":
            self._all_results = "row" not in data
            session.remember(version=data.get("row", self._entry.version.ref))
            self._draw()
        elif "design" in data:
            session.go("design", design=data["design"])
        elif "result" in data:
            session.go("design", result=data["result"])
        elif "run" in data:
            session.go("overview", run=session.workspace.runs.resolve(data["run"], data["id"]))

    def _choose_basis(self, text: str | None) -> None:
        for basis in self._snapshot.bases * (not self._drawing):
            if basis_text(basis) == text:
                self.session.remember(players=basis.players, bots=basis.bots)
                self._draw()

    def _choose_measure(self, label: str) -> None:
        if not self._drawing:
            self.session.remember(measure=self._more.get(label))
            self._draw()

    def _decide(self, decide: Callable[[Journal, str, str], None] | None) -> None:
        journal, before = Journal(self.session.workspace, self.session.name), self._entry.version
        if decide:
            decide(journal, before.ref, self.why.value)
            self.why.done(saved=self.why.value.strip())
        else:
            journal.undecide(before.ref)
        self.refresh()

        def undo() -> None:
            again = journal.keep if before.decision == "kept" else journal.reject
            again(before.ref, before.reason)
            self.refresh()

        if before.decision:
            toast(f"Replaced the decision on {before.label}.", undo=undo)


def _details(entry: Entry) -> Markup:
    version = entry.version
    made = [
        f"from {entry.parent.label}" if entry.parent else "",
        version.author and f"by {version.author}",
        markup.date_text(version.created),
    ]
    verdict = version.decision.title() + f" by {version.decided_by}" * bool(version.decided_by)
    return tag(
        "div.pl-version",
        tag(
            "div", tag("span.pl-heading", version.label), link("Open in Design", design=version.ref)
        ),
        tag("div.pl-muted", " · ".join(filter(None, made)) or "A preset"),
        version.intent and tag("p", version.intent),
        version.changes
        and tag("ul", (tag("li", change) for change in version.changes), tabindex=0),
        version.decision
        and tag(
            f"div.pl-notice.pl-{markup.TONES[version.decision]}",
            ": ".join(filter(None, [verdict, version.reason])),
        ),
    )


def _result(record: Record, content: str, names: dict[str, str]) -> Markup:
    title = record.title
    if record.content != content and record.kind in ("compare", "tune"):
        title += f" of {names.get(record.content, 'a draft')}"
    if record.kind == "compare":
        title += f" with {names.get(record.other, 'a draft')}"
    if "run" in record.question:
        opener = link(title, run=record.question["run"], id=record.id.removeprefix("run-"))
    elif record.kind in ("run", "study"):
        opener = tag("b", f"{title} (outside the workspace)")
    else:
        opener = link(title, result=record.id)
    facts = [
        markup.date_text(record.created),
        record.author,
        "stopped early" * (not record.complete),
    ]
    return tag(
        "div.pl-filed",
        tag("div", opener, " ", tag("span.pl-muted", " · ".join(filter(None, facts)))),
        tag("div.pl-muted", record.summary),
    )
