"""The Runs page's lists of runs, jobs and comments, as HTML for a `ClickArea`."""

from collections.abc import Iterable

from markupsafe import Markup

from projectl.app.parts.comment_thread import age_text, comment_html
from projectl.jobs.job import Job
from projectl.text.markup import concat, tag
from projectl.text.words import count
from projectl.widgets.kit.text import link
from projectl.workspace.bin import Binned
from projectl.workspace.comments import Comment
from projectl.workspace.run_summary import RunSummary
from projectl.workspace.versions import Version

KIND_LABELS = {"study": "Study", "playtests": "Playtests", "scores": "Score sheet"}
STATE_TONES = {"done": "success", "failed": "error", "cancelled": "warning"}


def run_row(
    run: RunSummary,
    writer: Job | None,
    author: str,
    design: Version | None,
    extends: int,
    *,
    editable: bool,
) -> Markup:
    """`extends` is how many games it had planned before it was last extended, or 0."""
    named = (
        design and design.name and [_link(design.label, "open_design", design=design.ref), " · "]
    )
    badges = [
        _badge(KIND_LABELS.get(run.kind, ""), "info"),
        _badge("unofficial" * run.unofficial, "warning"),
        _badge("Unfinished" * (not run.finished and not writer), "warning"),
    ]
    stored = [] if writer else [_games_text(run), _size_text(run.bytes)]
    facts = " · ".join(filter(None, [*stored, _made(author, run.created)]))
    return _row(
        [tag("b", _link(run.name, "open") if run.games else run.name), badges, _aside(facts)],
        [
            tag("div.pl-muted", named, run.about),
            _problem(run.problem),
            writer and _progress(writer),
        ],
        [
            bool(run.games) and not writer and _button("Compare", "compare"),
            run.kind in ("scores", "playtests") and _button("Calibrate", "calibrate"),
            editable and _run_buttons(run, writer, extends),
        ],
        data_run=run.name,
    )


def member_rows(study: RunSummary, *, unfolded: bool) -> Markup:
    toggle = _link("Hide its runs" if unfolded else "Show its runs", "unfold")
    rows = [
        tag(
            "div.pl-member",
            _link(run.name.partition("/")[2], "open"),
            map(_muted, (run.problem or run.about, _games_text(run))),
            data_run=run.name,
        )
        for run in study.members * unfolded
    ]
    return concat(study.members and tag("div.pl-members", toggle, rows, data_run=study.name))


def job_row(job: Job, *, editable: bool, may_retry: bool) -> Markup:
    title = tag("b", _link(job.title, "open_job") if job.link else job.title)
    state = not job.active and _badge(job.state, STATE_TONES[job.state])
    buttons = {
        "queued": _button("Stop", "stop"),
        "running": _button("Stop", "stop"),
        "failed": may_retry and _button("Try again", "retry"),
        "cancelled": may_retry and _button("Resume", "retry"),
    }
    return _row(
        [title, state, _aside(_made(job.author, job.created))],
        _progress(job) if job.active else _problem(job.error),
        editable and buttons.get(job.state),
        data_job=job.id,
    )


def comment_row(comment: Comment) -> Markup:
    subject = _aside("on ", _link(comment.label, "open_comment"))
    return tag("div", comment_html(comment, subject), data_comment=comment.id)


def bin_row(item: Binned, *, editable: bool) -> Markup:
    buttons = [_button("Restore", "restore"), _button("Delete for good", "purge", "pl-danger")]
    return _row(
        [tag("b", item.name), _badge(item.kind, "info"), _aside(_made(item.author, item.deleted))],
        _muted(item.note),
        editable and buttons,
        data_item=item.id,
    )


def listing(rows: Iterable[Markup], empty: str) -> Markup:
    return concat(rows) or tag("div.pl-table-empty", empty)


def _run_buttons(run: RunSummary, writer: Job | None, extends: int) -> Markup:
    if writer:
        stop = writer.state != "stopping" and _button("Stop", "stop")
        return tag("span", stop, data_job=writer.id)
    return concat(
        run.can_play_on and not run.finished and _button("Resume", "resume", "pl-primary"),
        run.can_play_on and run.kind != "study" and _button("Extend", "extend"),
        0 < extends < run.planned and _button("Take back Extend", "take_back", games=extends),
        _button("Rename", "rename"),
        _button("Delete", "delete", "pl-danger"),
    )


def _made(author: str, created: float) -> str:
    return ", ".join(filter(None, [author, age_text(created) if created else ""]))


def _games_text(run: RunSummary) -> str:
    if not run.planned:
        return ""
    return f"{run.games:,} of " * (not run.finished) + count(run.planned, "game")


def _size_text(size: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return f"{size / scale:.{int(size < 10 * scale)}f} {unit}"
    return ""


def _row(title: object, details: object, buttons: object, **data: object) -> Markup:
    about = tag("div", tag("div.pl-row-title", title), details)
    return tag("div.pl-row", about, tag("div.pl-row-buttons", buttons), **data)


def _progress(job: Job) -> Markup:
    bar = tag("progress", value=job.done, max=max(job.total, 1))
    return tag("div.pl-row-progress", bar, _muted(job.status))


def _link(text: str, action: str, **data: object) -> Markup:
    return link(text, do=action, **data)


def _button(label: str, action: str, classes: str = "", games: int | None = None) -> Markup:
    return tag("button.pl-button", label, class_=classes, data_do=action, data_games=games)


def _badge(text: str, tone: str) -> str:
    return text and tag(f"span.pl-badge.pl-{tone}", text)


def _aside(*content: object) -> Markup:
    return tag("span.pl-muted", *content)


def _muted(text: str) -> Markup:
    return tag("div.pl-muted", text)


def _problem(text: str) -> str:
    return text and tag("div.pl-notice.pl-error", text)
