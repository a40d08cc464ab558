"""Reading and writing the comments on one thing."""

import time
from collections.abc import Callable
from contextlib import suppress

from projectl.app.session import Params, Session
from projectl.model.errors import ProjectLError
from projectl.text.markup import Markup, concat, tag
from projectl.text.numbers import duration
from projectl.widgets.kit.feedback import toast
from projectl.widgets.kit.inputs import ClickArea, Ticker
from projectl.widgets.kit.layout import Stack, button, text_box, toolbar, visible
from projectl.widgets.kit.text import link, markdown_html
from projectl.widgets.kit.typing import DraftBox
from projectl.workspace.comments import Comment

FIRST_SHOWN = 20
MORE_SHOWN = 100
MOST_OPENED = 1_000  # to reach the comment that a link names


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
    """Others' comments appear within seconds. Call `show` to choose the subject.

    `on_change` is called when a comment has come or gone.
    """

    def __init__(self, session: Session, on_change: Callable[[], object] | None = None) -> None:
        self._session, self._changed = session, on_change
        self._targets: tuple[str, ...] = ()
        self._run = self._run_id = self._label = ""
        self._link: dict[str, object] = {}
        self._most = FIRST_SHOWN
        self._drawn: object = None
        self._ids: object = None
        self._list = ClickArea(on_click=self._clicked)
        self._name = text_box(placeholder="Your name", layout={"width": "140px"})
        self._draft = DraftBox(
            placeholder="Comment for your team…", rows=1, on_enter=lambda _: self._post()
        )
        post = button("Comment", self._post, tooltip="Ctrl+Enter")
        form = visible(
            toolbar(self._name, self._draft.add_class("pl-grow"), post), not session.read_only
        )
        super().__init__(self._list, form, Ticker(3, self.refresh), classes="pl-thread")

    def show(
        self, target: str, label: str, *, run: str = "", vague: str = "", **link: object
    ) -> None:
        """`target` is a key such as `finding:seats:2`, and `label` names it in lists of comments.

        Give `run` when the subject exists only in that run. Comments on the `vague` target may be
        about this subject or another. A comment links back to the present view, with `link` laid
        over its parameters.
        """
        session = self._session
        self._targets = (target, vague) if vague else (target,)
        self._label, self._run, self._link = label, run, link
        self._run_id = run and session.workspace.runs.id_of(run)
        subject = f"comment:{self._run_id}/{run.partition('/')[2]}:{target}"
        if subject != self._draft.subject:
            self._most, self._ids, self._drawn = FIRST_SHOWN, None, None
        self._draft.show(subject)
        if (wanted := session.params.get("comment", "")[:18]).isdecimal():
            from_there, _ = session.comments.ids(self._targets, run, since=int(wanted))
            self._most = max(self._most, min(from_there, MOST_OPENED))
        self.refresh()

    def refresh(self) -> None:
        """While nothing changes, this reads one row and draws nothing but the ages."""
        session = self._session
        visible(self._name, not session.name)
        with suppress(ProjectLError):
            self._follow_run()
        ids, before = session.comments.ids(self._targets, self._run), self._ids
        self._ids, state = ids, (ids, self._most, session.name, time.time() // 60)
        if state != self._drawn:
            self._drawn = state
            shown = session.comments.about(self._targets, self._run, self._most)
            earlier = ids[0] - len(shown)
            more = earlier > 0 and link(f"Show earlier comments ({earlier:,})", earlier=1)
            self._list.html = concat(more, map(self._html, shown))
            visible(self._list, bool(shown))
        if self._changed and before not in (None, ids):
            self._changed()

    def _follow_run(self) -> None:
        self._run = self._run and self._session.workspace.runs.resolve(self._run, self._run_id)

    def _html(self, comment: Comment) -> Markup:
        session = self._session
        mine = comment.author == session.name and not session.read_only
        vague = comment.target != self._targets[0]
        note = vague and tag("span.pl-badge", "its run is gone; the card may have differed")
        linked = session.params.get("comment") == str(comment.id)
        body = comment_html(comment, concat(note, mine and link("Delete", delete=comment.id)))
        return tag("div", body, class_="pl-linked-comment" * linked)

    def _post(self) -> None:
        session = self._session
        if not session.name:
            session.introduce(self._name.value)
        self._follow_run()
        where = Params(session.address).changed({**self._link, "comment": None})
        session.comments.add(
            self._targets[0],
            session.name,
            self._draft.value,
            run=self._run,
            label=self._label,
            link=where,
        )
        self._draft.done()
        self.refresh()

    def _clicked(self, data: dict[str, str]) -> None:
        session = self._session
        if "earlier" in data:
            self._most += MORE_SHOWN
        elif (
            comment := session.comments.get(int(data["delete"]))
        ) and comment.author == session.name:
            binned = session.bin.put_comment(comment.id)

            def undo() -> None:
                session.bin.restore(binned.id)
                self.refresh()

            toast("The comment is in the bin.", undo=undo)
        self.refresh()
