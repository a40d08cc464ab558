"""Reading and writing the comments on one thing."""

import time

from projectl.app.session import Session
from projectl.text.markup import Markup, concat, tag
from projectl.text.numbers import duration
from projectl.widgets.kit.inputs import ClickArea, Ticker
from projectl.widgets.kit.layout import Stack, button, text_box, toolbar, visible
from projectl.widgets.kit.text import link, markdown_html
from projectl.workspace.comments import Comment


def age_text(moment: float) -> str:
    seconds = time.time() - moment
    if seconds < 90:
        return "just now"
    if seconds < 6 * 3600:
        return f"{duration(seconds)} ago"
    return time.strftime("%d %b %Y, %H:%M", time.localtime(moment))


def comment_html(comment: Comment, action: str = "") -> Markup:
    """One comment, with `action`, our own HTML, at the end of its first line."""
    age = tag("span.pl-muted", age_text(comment.created))
    first_line = tag("div", tag("b", comment.author), " ", age, " ", Markup(action))
    return tag("div.pl-comment", first_line, markdown_html(comment.text))


class CommentThread(Stack):
    """Others' comments appear within seconds. Call `show` to choose the subject."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._target = self._run = self._label = ""
        self._link: dict[str, object] = {}
        self._list = ClickArea(on_click=self._delete)
        self._name = text_box(placeholder="Your name", layout={"width": "140px"})
        self._draft = text_box(placeholder="Comment for your team…", rows=1)
        form = toolbar(self._name, self._draft.add_class("pl-grow"), button("Comment", self._post))
        visible(form, not session.read_only)
        super().__init__(self._list, form, Ticker(3, self.refresh), classes="pl-thread")

    def show(self, target: str, label: str, *, run: str = "", **link: object) -> None:
        """`target` is a key such as `card:W12`, and `label` names it in lists of comments.

        Give `run` when the subject exists only in that run. A comment links back to the
        present view, with `link` laid over its parameters.
        """
        self._target, self._label, self._run, self._link = target, label, run, link
        self.refresh()

    def refresh(self) -> None:
        session = self._session
        visible(self._name, not session.name)
        shown = []
        for comment in session.comments.about(self._target, self._run):
            mine = comment.author == session.name and not session.read_only
            delete = link("Delete", delete=comment.id) if mine else ""
            shown.append(comment_html(comment, delete))
        self._list.html = concat(shown)
        visible(self._list, bool(shown))

    def _post(self) -> None:
        session = self._session
        if not session.name:
            session.introduce(self._name.value)
        where = {**session.link, **{name: str(value) for name, value in self._link.items()}}
        session.comments.add(
            self._target,
            session.name,
            self._draft.value,
            run=self._run,
            label=self._label,
            link=where,
        )
        self._draft.value = ""
        self.refresh()

    def _delete(self, data: dict[str, str]) -> None:
        self._session.comments.delete(int(data["delete"]), self._session.name)
        self.refresh()
