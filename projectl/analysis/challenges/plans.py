"""Reading a match: what its first bot does differently, and the games that show it."""

from dataclasses import replace

import polars as pl

from projectl.analysis.advising.habits import HABITS, MOST_GAMES, Habit, contrast, per_seat
from projectl.analysis.challenges.result import HABIT_COLUMNS, Example, Match
from projectl.analysis.stats.intervals import mean_by
from projectl.model.cards import COLOURS
from projectl.runs.store.run import Run
from projectl.text.numbers import number

_SEAT = ["game", "seat"]
_SIDES = ("challenger", "incumbent")
# An exploit may lie in any action, however little it matters in the printed game.
_ACTIONS = {
    "gain": "gains a piece",
    "exchange": "exchanges a piece",
    "master": "uses Master",
    "ghost": "uses the Ghost action",
    "ambassador": "uses an Ambassador",
    "insert": "inserts a piece",
}
_PLANS = {
    **{name: habit for name, habit in HABITS.items() if name != "recycles"},
    **{
        f"recycles_{colour}": Habit(f"recycles {colour} {{}} times a game", f"recycles_{colour}")
        for colour in COLOURS
    },
    **{f"{kind}s": Habit(f"{how} {{}} times a game", f"{kind}s") for kind, how in _ACTIONS.items()},
    **{
        f"{colour}_finished": Habit(f"finishes {{}} {colour} cards a game", f"{colour}_finished")
        for colour in COLOURS
    },
}
# With a hundred habits of single cards, some always differ a little.
LEAST_SHARE, LEAST_ROUNDS = 0.1, 1.0


def read_match(run: Run) -> Match:
    """For a run with its seats rotated, in which the first bot plays against the second."""
    ours = pl.col("entrant") == 0
    wins = mean_by(run.seats.filter(ours), "win", share=True).row(0, named=True)
    cards = run.cards["card"].cast(pl.String).to_list()
    kinds = _PLANS | {name: one for card in cards for name, one in _card_habits(card).items()}
    # By entrant, since the two may have one name.
    side = pl.when(ours).then(pl.lit(_SIDES[0])).otherwise(pl.lit(_SIDES[1]))
    seats = _per_seat(run, cards).with_columns(bot=side)
    match = Match(
        against=run.bots[-1],
        players=len(run.bots),
        games=len(run),
        win=wins["mean"],
        low=wins["low"],
        high=wins["high"],
        habits=_habits(seats, kinds),
    )
    return replace(match, examples=_examples(run, match, seats.filter(ours, win=1), kinds))


def _card_habits(card: str) -> dict[str, Habit]:
    return {
        f"gets_{card}": Habit(f"gets {card} in {{}} of games", f"gets_{card}", style=".0%"),
        f"round_of_{card}": Habit(f"takes {card} in round {{}}", f"round_{card}", f"gets_{card}"),
    }


def _habits(seats: pl.DataFrame, kinds: dict[str, Habit]) -> pl.DataFrame:
    rows = []
    for row in contrast(seats.lazy(), *_SIDES, kinds).to_dicts():
        habit, of_card = kinds[row["name"]], row["name"] not in _PLANS
        least = LEAST_SHARE if habit.bottom == "games" else LEAST_ROUNDS
        if of_card and not (row["clear"] and abs(row["diff"]) >= least):
            continue
        ours, theirs = (number(row[side], habit.style) for side in ("one", "other"))
        row |= {"challenger": row["one"], "incumbent": row["other"]}
        row["sentence"] = f"It {habit.words.format(ours)} instead of {theirs}."
        rows.append({name: row[name] for name in HABIT_COLUMNS})
    # Steady is not enough: going from never to often says more than from 48% to 52%.
    gap = pl.col("diff").abs()
    telling = gap / (pl.col("high") - pl.col("low")) * (gap / pl.max_horizontal(_SIDES)).sqrt()
    table = pl.DataFrame(rows, HABIT_COLUMNS)
    return table.sort("clear", telling, descending=True, maintain_order=True)


def _per_seat(run: Run, cards: list[str]) -> pl.DataFrame:
    """The sums of every habit. `step_NAME` is when the seat first did what column NAME counts."""
    puzzles, actions = (run.table(name, range(MOST_GAMES)) for name in ("puzzles", "actions"))
    done = actions.select(*_SEAT, "type", step=pl.col("step") + 1)
    renewed = puzzles.filter(how="recycle").select("game", "step", "colour").unique()
    colour, kind, step = pl.col("colour"), pl.col("type"), pl.col("step")
    counted = {f"recycles_{one}": (kind == "recycle") & (colour == one) for one in COLOURS}
    timed = counted | {f"{one}s": kind == one for one in (*_ACTIONS, "draw")}
    timed |= {"touches": kind == "touch", "passes": kind == "pass"}
    by_action = (
        done.join(renewed, on=["game", "step"], how="left")
        .group_by(_SEAT)
        .agg(
            **{name: which.sum() for name, which in counted.items()},
            **{f"step_{name}": pl.when(which).then(step).min() for name, which in timed.items()},
        )
    )
    by_card = (
        puzzles.drop_nulls("taker")
        .group_by("game", pl.col("card").cast(pl.String), seat="taker")
        .agg(round=pl.col("taken_round").min(), step_gets=pl.col("taken_step").min())
        .with_columns(gets=1, step_round="step_gets")
        .collect()
        .pivot("card", index=_SEAT, values=["gets", "round", "step_gets", "step_round"])
    )
    seats = per_seat(run).join(by_action, on=_SEAT, how="left").collect()
    seats = seats.join(by_card, on=_SEAT, how="left")
    sums = [f"{what}_{card}" for card in cards for what in ("gets", "round")]
    present = set(seats.columns)
    filled = {name: pl.col(name).fill_null(0) if name in present else 0 for name in sums}
    return seats.with_columns(**filled).sort(_SEAT)


def _examples(run: Run, match: Match, won: pl.DataFrame, kinds: dict[str, Habit]) -> list[Example]:
    """For each habit that is told, the first won game that shows it and the most of the others."""
    shows = {}
    for row in match.habits.filter(pl.col("name").is_in(list(match.told))).to_dicts():
        habit = kinds[row["name"]]
        value = pl.when(pl.col(habit.bottom) > 0).then(pl.col(habit.top) / pl.col(habit.bottom))
        halfway = (row["challenger"] + row["incumbent"]) / 2
        shows[row["name"]] = ((value - halfway) * row["diff"] > 0).fill_null(False)
    examples: list[Example] = []
    for name, shown in shows.items():
        fresh = ~pl.col("game").is_in([one.number for one in examples])
        best = won.filter(shown, fresh).sort(
            pl.sum_horizontal(*shows.values()), descending=True, maintain_order=True
        )
        for row in best.head(1).to_dicts():
            step, record = row.get(f"step_{kinds[name].top}") or 0, run.game(row["game"]).to_text()
            examples.append(Example(name, row["game"], row["seat"], step, record))
    return examples
