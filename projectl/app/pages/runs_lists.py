"""The Runs page's lists of runs, jobs and comments, as HTML for a `ClickArea`."""

from collections.abc import Iterable
from html import escape

from projectl.app.parts.comment_thread import age_text, comment_html
from projectl.app.parts.job_view import job_status
from projectl.workspace.comments import Comment
from projectl.workspace.job_queue import Job
from projectl.workspace.run_summary import RunSummary

KIND_LABELS = {"study": "Study", "playtests": "Playtests", "scores": "Score sheet"}
STATE_TONES = {"done": "success", "failed": "error", "cancelled": "warning"}


def run_row(run: RunSummary, writer: Job | None, author: str, *, editable: bool) -> str:
    badges = _badge(KIND_LABELS.get(run.kind, ""), "info")
    badges += _badge("unofficial" * run.unofficial, "warning")
    badges += _badge("Unfinished" * (not run.finished and not writer), "warning")
    name = _link(run.name, "open") if run.games else escape(run.name)
    made = f"{f'{author}, ' if author else ''}{age_text(run.created)}" if run.created else ""
    stored = [] if writer else [_games_text(run), _size_text(run.bytes)]
    facts = " · ".join(filter(None, [*stored, made]))
    return _row(
        f'data-run="{escape(run.name)}"',
        f"<b>{name}</b>{badges}<span class='pl-muted'>{escape(facts)}</span>",
        _muted(run.about) + _problem(run.problem) + (_progress(writer) if writer else ""),
        _run_buttons(run, writer) if editable else "",
    )


def member_rows(study: RunSummary, *, unfolded: bool) -> str:
    if not study.members:
        return ""
    toggle = _link("Hide its runs" if unfolded else "Show its runs", "unfold")
    rows = "".join(
        f'<div class="pl-member" data-run="{escape(run.name)}">'
        f"{_link(run.name.partition('/')[2], 'open')}"
        f"{_muted(run.problem or run.about)}{_muted(_games_text(run))}</div>"
        for run in study.members * unfolded
    )
    return f'<div class="pl-members" data-run="{escape(study.name)}">{toggle}{rows}</div>'


def job_row(job: Job, *, editable: bool) -> str:
    title = _link(job.title, "open_job") if job.link else escape(job.title)
    who = f"{f'{job.author}, ' if job.author else ''}{age_text(job.created)}"
    state = "" if job.active else _badge(job.state, STATE_TONES[job.state])
    buttons = ""
    if editable and job.state in ("queued", "running"):
        buttons = _button("Stop", "stop")
    elif editable and job.state in ("failed", "cancelled"):
        buttons = _button("Try again" if job.state == "failed" else "Resume", "retry")
    return _row(
        f'data-job="{job.id}"',
        f"<b>{title}</b>{state}<span class='pl-muted'>{escape(who)}</span>",
        _progress(job) if job.active else _problem(job.error),
        buttons,
    )


def comment_row(comment: Comment) -> str:
    subject = f'<span class="pl-muted">on {_link(comment.label, "open_comment")}</span>'
    return f'<div data-comment="{comment.id}">{comment_html(comment, subject)}</div>'


def listing(rows: Iterable[str], empty: str) -> str:
    return "".join(rows) or f'<div class="pl-table-empty">{escape(empty)}</div>'


def _run_buttons(run: RunSummary, writer: Job | None) -> str:
    if writer:
        stop = _button("Stop", "stop") * (writer.state != "stopping")
        return f'<span data-job="{writer.id}">{stop}</span>'
    buttons = [
        _button("Resume", "resume", "pl-primary") * (run.can_play_on and not run.finished),
        _button("Extend", "extend") * (run.can_play_on and run.kind != "study"),
        _button("Rename", "rename"),
        _button("Delete", "delete", "pl-danger"),
    ]
    return "".join(buttons)


def _games_text(run: RunSummary) -> str:
    if not run.planned:
        return ""
    of = "" if run.finished else f" of {run.planned:,}"
    return f"{run.games:,}{of} game{'s' * (run.planned != 1)}"


def _size_text(size: int) -> str:
    for unit, scale in (("GB", 10**9), ("MB", 10**6), ("kB", 10**3)):
        if size >= scale:
            return f"{size / scale:.{int(size < 10 * scale)}f} {unit}"
    return ""


def _row(data: str, title: str, details: str, buttons: str) -> str:
    return (
        f'<div class="pl-row" {data}><div><div class="pl-row-title">{title}</div>{details}</div>'
        f'<div class="pl-row-buttons">{buttons}</div></div>'
    )


def _progress(job: Job) -> str:
    bar = f'<progress value="{job.done}" max="{max(job.total, 1)}"></progress>'
    return f'<div class="pl-row-progress">{bar}{_muted(job_status(job))}</div>'


def _link(text: str, action: str) -> str:
    return f'<a class="pl-link" data-do="{action}" tabindex="0">{escape(text)}</a>'


def _button(label: str, action: str, classes: str = "") -> str:
    return f'<button class="pl-button {classes}" data-do="{action}">{label}</button>'


def _badge(text: str, tone: str) -> str:
    return text and f'<span class="pl-badge pl-{tone}">{escape(text)}</span>'


def _muted(text: str) -> str:
    return f'<div class="pl-muted">{escape(text)}</div>'


def _problem(text: str) -> str:
    return text and f'<div class="pl-notice pl-error">{escape(text)}</div>'
