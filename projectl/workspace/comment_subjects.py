"""Which card a comment is about, and where a comment leads once its run has changed."""

import hashlib
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

from projectl.model.cards import Card
from projectl.model.errors import ProjectLError
from projectl.workspace.comments import Comment, CommentStore
from projectl.workspace.folder import Workspace


def card_target(card: Card) -> str:
    """The same in every run in which the card has this name and face."""
    face = (card.deck, card.points, card.reward, card.shape, card.ability)
    return f"card:{card.design_id}:{hashlib.sha256(repr(face).encode()).hexdigest()[:10]}"


def card_targets(workspace: Workspace, run: str) -> dict[str, str]:
    """The target of each card of a run or study."""
    return _card_targets(workspace.root, run, workspace.runs.id_of(run))


@lru_cache(maxsize=256)
def _card_targets(root: Path, run: str, run_id: str) -> dict[str, str]:
    cards = Workspace(root).open_run(run).setup.cards
    return {card.design_id: card_target(card) for card in cards}


def place_old_card_comments(workspace: Workspace) -> None:
    """The first release knew a card by its name alone. Its face is in the comment's run.

    A comment whose run is gone keeps its target, such as `card:W12`.
    """
    store = CommentStore(workspace)

    @cache
    def cards_of(run: str) -> dict[str, str]:
        with suppress(ProjectLError):
            return card_targets(workspace, workspace.runs.resolve(run))
        return {}

    old = [target for target in store.counts("card:") if target.count(":") == 1]
    placed = {
        comment.id: exact
        for target in old
        for comment in store.about(target)
        if (exact := cards_of(comment.link.get("run", "")).get(target.removeprefix("card:")))
    }
    if placed:
        store.set_targets(placed)


def link_to(workspace: Workspace, comment: Comment) -> dict[str, str] | None:
    """The view that shows a comment, or None while no run has its subject."""
    link = {**comment.link, "comment": str(comment.id)}
    with suppress(ProjectLError):
        if "run" in link:
            workspace.runs.resolve(link["run"], link.get("run_id", ""))
        return link
    link = {name: text for name, text in link.items() if name not in ("run", "run_id")}
    if not comment.target.startswith("card:"):
        return None if comment.run or "game" in link else link
    for run in workspace.run_names():
        with suppress(ProjectLError):
            cards = card_targets(workspace, run)
            if comment.target in cards.values() or comment.target.removeprefix("card:") in cards:
                return {**link, "run": run}
    return None
