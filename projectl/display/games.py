"""Displays of runs, studies, arenas and reviews."""

from projectl.analysis.advising.advice import Advice
from projectl.analysis.arena import Contest
from projectl.analysis.reviewing.summary import GameReview
from projectl.analysis.studies.study import Study
from projectl.display.designs import against_printed
from projectl.display.parts import aside, bullets, facts, sentences, table, title, warnings
from projectl.game.tree import LABELS
from projectl.model.caveats import UNOFFICIAL
from projectl.runs import Run
from projectl.runs.store.schema import TABLES
from projectl.text.markup import Markup, concat, tag
from projectl.text.numbers import estimate, number
from projectl.text.words import count, listed


def run(run: Run) -> Markup:
    """It reads no table, so that showing a million games is as quick as showing ten."""
    simulated = run.source == "simulated"
    so_far = f", of {run.planned:,} planned" * (not run.finished)
    about = {
        "Played by": listed(dict.fromkeys(run.bots)) if simulated else "people",
        "Players": listed(map(str, run.players)),
        "Seed": str(run.seed) * simulated,
        "Kept in": run.path.name if run.path else "memory",
        "Extra columns": ", ".join(run.extras),
    }
    return concat(
        title(f"A run of {count(len(run), 'game')}{so_far}"),
        facts(about),
        against_printed(run.design),
        warnings([*[UNOFFICIAL] * run.unofficial, *run.setup.caveats]),
        bullets(run.notes),
        aside(f"Its tables: {', '.join(TABLES)}. To see what is out of line, use report(run)."),
    )


def study(study: Study) -> Markup:
    roles: dict[str, list[tuple[int, int]]] = {}
    for part in study.plan.runs:
        roles.setdefault(part.role, []).append((study.played(part), part.games))
    rows = [
        (role, len(runs), *(f"{sum(games):,}" for games in zip(*runs, strict=True)))
        for role, runs in roles.items()
    ]
    return concat(
        title(f"A study of {count(study.plan.games, 'game')} in {study.path.name}"),
        table(("Part", "Runs", "Games played", "Games planned"), rows),
        aside("To see what it found, use report(study)."),
    )


def contest(contest: Contest) -> Markup:
    rows = [
        (
            row["bot"],
            f"{row['games']:,}",
            estimate(row["win"], row["low"], row["high"]),
            number(row["score"], ".1f"),
            estimate(row["elo"], row["elo_low"], row["elo_high"], "+.0f"),
        )
        for row in contest.standings.to_dicts()
    ]
    test = contest.sprt
    return concat(
        title(f"An arena of {count(contest.games, 'game')} with {contest.players} players"),
        table(("Bot", "Games", "Wins", "Mean score", "Elo"), rows),
        sentences(f"The early stop's verdict on {rows[0][0]}: {test.verdict}." if test else ""),
        warnings([UNOFFICIAL] * contest.unofficial),
        aside(
            f"An even share of wins is {1 / contest.players:.0%}. Brackets hold 95% intervals."
            + f" Cut short: {count(contest.cut_short, 'game')}." * bool(contest.cut_short)
        ),
    )


def review(review: GameReview) -> Markup:
    players = [
        (
            row["name"],
            number(row["accuracy"], ".0%"),
            number(row["luck"], "+.0%"),
            *(row[label] for label in LABELS),
        )
        for row in review.players.to_dicts()
    ]
    moves = {row["step"]: row for row in review.moves.to_dicts()}
    swings = [
        (
            f"{point.step + 1}.",
            review.annotated.names[point.seat],
            tag("code", moves[point.step]["move"]),
            concat(tag("b", point.cause), point.cause != "luck" and _reason(moves[point.step])),
            number(point.change, "+.0%"),
        )
        for point in review.turning_points
    ]
    return concat(
        title(f"A review of {count(len(moves), 'move')}{', unfinished' * (not review.complete)}"),
        table(("Player", "Accuracy", "Luck", *map(str.capitalize, LABELS)), players),
        table(("Turning point", "Player", "Move", "Why", "Change"), swings, words=4),
        aside("Luck and changes are in points of the mover's chance to win."),
    )


def advice(advice: Advice) -> Markup:
    basis = aside(advice.opening_basis, advice.habit_basis)
    return concat(bullets(advice.sentences), warnings(advice.caveats), basis)


def _reason(move: dict[str, object]) -> str:
    return f": {move['sentence']}" if move["sentence"] else ""
