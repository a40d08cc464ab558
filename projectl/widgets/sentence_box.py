"""Writing an ability or house rules, with help at every key."""

from collections.abc import Callable, Iterator

import ipywidgets as widgets

from projectl.model.abilities.hints import completions, fault_in, nearest_sentence
from projectl.model.abilities.meaning import meaning_of
from projectl.model.abilities.parsing import MAX_LENGTH, parse
from projectl.model.abilities.phrases import CARD_EXAMPLES, HOUSE_EXAMPLES
from projectl.model.abilities.scanner import SentenceError
from projectl.text.markup import Markup, concat, tag
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.layout import Stack, field, on_change, toolbar
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.text import link
from projectl.widgets.kit.typing import DraftBox

SHOWN_AROUND_FAULT = 40


class SentenceBox(Stack):
    """Text goes to `on_write` as soon as it is a sentence. Until then it is kept as a draft."""

    def __init__(self, on_write: Callable[[str], object], house: bool = False) -> None:
        use_styles(STATIC / "sentences.css")
        self._write, self._house = on_write, house
        self._saved, self._note, self._typing = "", "", False
        examples = HOUSE_EXAMPLES if house else CARD_EXAMPLES
        self.box = DraftBox(
            on_type=self._typed, on_focus=self._focused, placeholder=next(iter(examples))
        )
        options = [("Add an example…", ""), *((title, text) for text, title in examples.items())]
        self.examples = widgets.Dropdown(options=options, tooltip="Examples")
        on_change(field("Examples", self.examples), self._add_example)
        self.help = ClickArea(on_click=self._clicked)
        field("House rules" if house else "Ability", self.box).add_class("pl-sentence-text")
        super().__init__(toolbar(self.box, self.examples), self.help, classes="pl-sentence")

    def show(self, subject: str, saved: str, note: str = "") -> None:
        """`subject` keeps drafts apart. A `note` is text on the card that is not its ability."""
        shown = self.box.shown["saved"]
        # A text that says the same stays as it was typed, or the cursor would jump.
        same = subject == self.box.subject and self._says(shown) == self._says(saved)
        self._saved, self._note, self._typing = saved, note, self._typing and same
        self.box.show(subject, shown if same else saved)
        self._draw()

    def _says(self, text: str) -> object:
        return text if fault_in(text, self._house) else parse(text, self._house)

    def _typed(self, subject: str, text: str) -> None:
        if subject != self.box.subject:
            return
        self._typing = True
        if not fault_in(text, self._house):
            self._keep(text)
        self._draw()

    def _keep(self, text: str) -> None:
        self.box.done(saved=text)
        if self._says(text) != self._says(self._saved):
            self._write(text)

    def _focused(self) -> None:
        self._typing = True
        self._draw()

    def _add_example(self, example: str) -> None:
        if example:
            self.examples.value = ""
            kept = "" if fault_in(self.box.value, self._house) else self.box.value.strip(" ;.")
            self.box.type("; ".join(filter(None, [kept, example])))

    def _clicked(self, data: dict[str, str]) -> None:
        if "text" in data:
            self.box.type(data["text"])
        elif data.get("do") == "keep":
            self._keep(self.box.value)
        elif data.get("do") == "discard":
            self.box.done(saved=self._saved)
        self._draw()

    def _draw(self) -> None:
        text = self.box.value
        fault, onward = fault_in(text, self._house), completions(text, self._house)
        parts: list[object] = []
        if fault and not (onward and self._typing):
            parts.append(tag("div.pl-sentence-fault", self._fault_html(text, fault)))
        elif fault:
            parts.append(tag("p.pl-muted", "Not finished, so not played yet."))
        else:
            parts += [tag("p", line) for line in meaning_of(parse(text, self._house), self._house)]
        if self._note and not text:
            parts.append(tag("p", link("Use its note as the ability", text=self._note)))
        if self._typing and onward:
            chips = (tag("button", words, data_text=whole) for words, whole in onward.items())
            parts.append(tag("div.pl-sentence-next", tag("span.pl-muted", "Next:"), chips))
        self.help.html = concat(parts)

    def _fault_html(self, text: str, fault: SentenceError) -> Iterator[Markup]:
        start, end = fault.start, min(fault.end, fault.start + SHOWN_AROUND_FAULT)
        before = text[max(0, start - SHOWN_AROUND_FAULT) : start]
        after = text[end : end + SHOWN_AROUND_FAULT]
        yield tag("p", tag("code", before, tag("mark", text[start:end] or "…"), after), " ", fault)
        nearest = nearest_sentence(text[:MAX_LENGTH], self._house)
        offers = [concat("Use ", link(nearest, text=nearest))]
        if text != self._saved:
            offers += [link("Print it without playing it", do="keep")] * (not self._house)
            offers.append(link("Discard it", do="discard"))
        state = "Printed, but not simulated. " if text == self._saved else "Not in the design yet. "
        yield tag("p", tag("b", state), Markup(" · ").join(offers))
