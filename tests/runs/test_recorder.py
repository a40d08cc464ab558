"""The compiled recorder against the same facts worked out slowly from a game's snapshots."""

import random
from collections import Counter
from functools import cache
from itertools import groupby, pairwise

import numpy as np
import pytest

from projectl.model.shapes import LEVELS
from projectl.runs import tiling_pieces
from projectl.runs.recording.frames import Recording
from projectl.runs.store.schema import ACTION_COUNTS, TABLES, schema_of
from tests.random_games import COMBINATIONS, REPEATS, play_randomly, random_game

CASES = [(), (), (), ("solo",), ("endless_white",), ("line_clear",), *COMBINATIONS[7::11]] * REPEATS


class Story:
    """A random game, its recorded rows, and the table after each number of moves."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.game = game = play_randomly(rng, random_game(rng, CASES[seed]))
        self.seats = range(game.players)
        # Recorded twice over, so that anything left from an earlier game would show.
        numbers, lineups = np.arange(2), np.array([self.seats] * 2)
        self.frames = Recording.of_games([game, game]).tables(
            TABLES, numbers, numbers, "abcdef", lineups
        )
        self.rows = {name: frame.filter(game=1).to_dicts() for name, frame in self.frames.items()}
        replay = game.at(0)
        self.at = [replay.snapshot()]
        for move in game.moves:
            replay.play(move)
            self.at.append(replay.snapshot())
        self.acted = [
            played for played in game.history if played.move.kind not in ("touch", "done")
        ]
        self.round_ends = {played.round: step for step, played in enumerate(self.acted, 1)}

    def owned(self, step, seat):
        state = self.at[step].seats[seat]
        placed = Counter(piece.shape for puzzle in state.puzzles for piece in puzzle.pieces)
        return Counter(state.supply) + placed

    def score(self, step, seat):
        return self.at[step].seats[seat].score

    def lead(self, step, seat, figure=None):
        opponent = self.at[step].opponent
        alone = opponent.score if opponent and figure is None else 0
        figure = figure or self.score
        others = [figure(step, other) for other in self.seats if other != seat]
        return figure(step, seat) - max(others, default=alone)

    def pieces(self, step, seat):
        return self.owned(step, seat).total()

    def cells(self, step, seat):
        return sum(LEVELS[shape] for shape in self.owned(step, seat).elements())

    def pending(self, step, seat):
        return sum(puzzle.card.points for puzzle in self.at[step].seats[seat].puzzles)

    def win(self, seat):
        return 1 / len(self.game.winners) if seat in self.game.winners else 0

    def events(self, *kinds):
        return [
            (step, played, event)
            for step, played in enumerate(self.game.history, 1)
            for event in played.events
            if event.kind in kinds
        ]


story_of = cache(Story)


@pytest.fixture(params=range(len(CASES)), ids=lambda seed: "+".join(CASES[seed]) or "base")
def story(request):
    return story_of(request.param)


def assert_has(row, **expected):
    assert {name: row[name] for name in expected} == pytest.approx(expected)


def test_tables_have_the_stated_types(story):
    for name, frame in story.frames.items():
        assert frame.schema == schema_of(name, story.game.setup.cards)


def test_actions_follow_the_history(story):
    for step, (row, played) in enumerate(
        zip(story.rows["actions"], story.game.history, strict=True)
    ):
        move = played.move
        cards = [event.card for event in played.events if event.kind in ("taken", "placed")]
        given = move.shapes[:1] if move.kind in ("exchange", "ghost") else ()
        assert row["codes"] == list(played.steps)
        assert_has(
            row,
            step=step,
            round=played.round,
            seat=played.seat,
            type=move.kind,
            card=cards[0].partition(".")[0] if cards else None,
            shape=next(iter([*given, *(piece.shape for piece in move.placements)]), None),
            new_shape=move.shapes[-1] if move.kind in ("gain", "exchange") else None,
            pieces=len(move.placements),
        )


def test_rounds_hold_the_standings(story):
    moments = [(*ending, seat) for ending in story.round_ends.items() for seat in story.seats]
    for row, (number, step, seat) in zip(story.rows["rounds"], moments, strict=True):
        assert_has(
            row,
            round=number,
            seat=seat,
            score=story.score(step, seat),
            lead=story.lead(step, seat),
            pieces=story.pieces(step, seat),
            piece_lead=story.lead(step, seat, story.pieces),
            win=story.win(seat),
        )


def test_seats_hold_results_and_counts(story):
    for seat, row in zip(story.seats, story.rows["seats"], strict=True):
        state = story.at[-1].seats[seat]
        own = [played for played in story.game.history if played.seat == seat]
        kinds = Counter(played.steps[0] & 31 for played in own)
        taken = [event.card for _, played, event in story.events("taken") if played.seat == seat]
        done = Counter(
            story.game.setup.card(event.card).deck
            for _, played, event in story.events("completed")
            if played.seat == seat
        )
        opening = [
            " ".join([move.kind, *(story.game.setup.card(event.card).deck for event in took)])
            for played in own
            if played.turn == own[0].turn
            for move, took in [(played.move, [e for e in played.events if e.kind == "taken"])]
        ]
        assert sorted(row["opening"].split(", ")) == sorted(opening)
        assert (row["rank"] == 1) == (seat in story.game.winners)
        assert_has(
            row,
            bot="abcdef"[seat],
            score=state.score,
            win=story.win(seat),
            margin=story.lead(-1, seat),
            first_card=taken[0].partition(".")[0] if taken else None,
            taken=len(taken),
            white_finished=done["white"],
            black_finished=done["black"],
            unfinished=len(state.puzzles),
            pieces=story.pieces(-1, seat),
            **{name: kinds[kind] for name, kind in ACTION_COUNTS.items()},
        )


def test_games_tell_the_story(story):
    (row,), game = story.rows["games"], story.game
    winner = game.winners[0] if len(game.winners) == 1 else None
    leaders = []
    for step in story.round_ends.values():
        leaders += [seat for seat in story.seats if story.lead(step, seat) > 0]
        leaders += ["opponent"] * bool(game.rules.solo and story.lead(step, 0) < 0)
    leaders += [winner] if winner is not None else [] if game.winners else ["opponent"]
    trigger = [(p.round, p.seat, step) for step, p, _ in story.events("triggered")] or [(None,) * 3]
    assert (row["trigger_round"], row["trigger_seat"], row["trigger_step"]) == trigger[0]
    assert_has(
        row,
        rounds=game.round,
        actions=len(game.moves),
        cut_short=story.at[-1].cut_short,
        winner=winner,
        winner_bot=None if winner is None else "abcdef"[winner],
        tied=len(game.winners) > 1,
        top_score=max(game.scores),
        margin=abs(max(story.lead(-1, seat) for seat in story.seats)),
        lead_changes=sum(old != new for old, new in pairwise(leaders)),
    )
    if winner is None:
        assert_has(row, comeback=None, decided_round=None)
        return
    leads = {number: story.lead(step, winner) for number, step in story.round_ends.items()}
    worst = min(leads, key=leads.get)
    decided = 1 + max((number for number in leads if leads[number] <= 0), default=0)
    assert_has(
        row,
        comeback=max(-leads[worst], 0),
        comeback_step=story.round_ends[worst] if leads[worst] < 0 else None,
        decided_round=decided,
        decided_step=story.round_ends.get(decided, len(game.moves)),
    )


def full_id(row):
    return row["card"] + (f".{row['copy']}" if row["copy"] else "")


def test_each_reveal_has_a_row_with_the_state_of_the_seat_due_next(story):
    opening = [spot.card.id for row in story.at[0].rows for spot in row.spots if spot.card]
    reveals = [(0, card, "opening") for card in opening] + [
        (step, event.card, how)
        for step, played, event in story.events("revealed")
        for blind in [any(e.kind == "taken" and e.card == event.card for e in played.events)]
        for how in ["blind" if blind else "recycle" if played.move.kind == "recycle" else "refill"]
    ]
    rows = story.rows["puzzles"]
    assert [(row["step"], full_id(row), row["how"]) for row in rows] == reveals
    for index, row in enumerate(rows):
        card, step, seat = story.game.setup.card(full_id(row)), row["step"], row["next_seat"]
        assert_has(
            row,
            colour=card.deck,
            first=card.id not in map(full_id, rows[:index]),
            order=sum(earlier["colour"] == card.deck for earlier in rows[:index]),
        )
        now = story.at[step]
        if row["how"] == "blind":
            assert seat == story.game.history[step - 1].seat
        elif not story.game.rules.solo:
            assert seat == (now.seat if now.phase == "play" else None)
        if seat is None:
            assert_has(row, lead=None, next_win=None, can_take=None)
            continue
        if row["how"] != "blind":
            legal = map(str, story.game.at(step).legal_moves())
            assert_has(row, can_take=f"take {card.id}" in legal, actions_left=now.actions_left)
        assert_has(
            row,
            lead=story.lead(step, seat),
            pending_lead=story.lead(step, seat, story.pending)
            - card.points * (row["how"] == "blind"),
            piece_lead=story.lead(step, seat, story.pieces),
            cell_lead=story.lead(step, seat, story.cells),
            next_win=story.win(seat),
            next_margin=story.lead(-1, seat),
        )


def test_each_reveal_is_followed_to_its_fate(story):
    later = story.events("revealed", "taken", "placed", "completed", "recycled", "opponent_took")
    for card, rows in groupby(sorted(story.rows["puzzles"], key=full_id), full_id):
        rows = list(rows)
        lives = [[]] if rows[0]["how"] == "opening" else []
        for happening in later:
            if happening[2].card == card:
                if happening[2].kind == "revealed":
                    lives.append([])
                else:
                    lives[-1].append(happening)
        for row, life in zip(rows, lives, strict=True):
            check_life(story, card, row, life)


def check_life(story, card, row, life):
    leaves = life[0][0] if life else len(story.acted)
    turns = {
        played.turn
        for step, played in list(enumerate(story.acted))[row["step"] : leaves]
        for offer in story.at[step].rows
        if offer.side == story.at[step].side and card in [s.card and s.card.id for s in offer.spots]
    }
    fates = {"recycled": "recycled", "opponent_took": "opponent", "completed": "finished"}
    fate = fates.get(life[-1][2].kind, "unfinished") if life else "left"
    assert_has(row, turns_offered=len(turns), fate=fate)
    if fate not in ("finished", "unfinished"):
        assert_has(row, taker=None, actions=None, tiling=None)
        return
    placed = [(played.move, event) for _, played, event in life if event.kind == "placed"]
    assert_has(
        row,
        taker=life[0][1].seat,
        taker_win=story.win(life[0][1].seat),
        taken_step=life[0][0],
        taken_round=life[0][1].round,
        pieces=len(placed),
        touches=sum(move.kind == "touch" for move, _ in placed),
        actions=1 + sum(1 / len(move.placements) for move, _ in placed if move.kind != "touch"),
    )
    if fate == "unfinished":
        assert_has(row, finished_step=None, tiling=None)
        return
    assert_has(row, finished_step=life[-1][0], finished_round=life[-1][1].round)
    layout = tiling_pieces(story.game.setup.card(card).mask, row["tiling"])
    assert sorted(layout) == sorted((event.shape, event.mask) for _, event in placed)


def test_pieces_are_counted_by_shape(story):
    owned, idle, empty = Counter(), Counter(), Counter()
    for _, turn in groupby(enumerate(story.acted), lambda item: item[1].turn):
        steps, actions = zip(*turn, strict=True)
        used = Counter()
        for move in (played.move for played in actions):
            used.update(move.shapes[:1] if move.kind in ("exchange", "ghost") else ())
            used.update(piece.shape for piece in move.placements if move.kind != "ghost")
        owned += story.owned(steps[0], actions[0].seat)
        idle += Counter(story.at[steps[0]].seats[actions[0].seat].supply) - used
        empty.update(shape for shape, left in story.at[steps[-1] + 1].reserve.items() if not left)
    events = Counter((e.kind, e.shape) for *_, e in story.events("placed", "rewarded", "shortage"))
    assert [row["shape"] for row in story.rows["pieces"]] == list(story.at[0].reserve)
    for row in story.rows["pieces"]:
        shape = row["shape"]
        assert_has(
            row,
            placed=events["placed", shape],
            rewarded=events["rewarded", shape],
            shortages=events["shortage", shape],
            owned_turns=owned[shape],
            idle_turns=idle[shape],
            empty_turns=empty[shape],
            fewest=min(now.reserve[shape] for now in story.at),
        )
