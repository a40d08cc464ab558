"""The networks' inputs, by name.

Each is given with its typical size. The code in `features/` writes natural units, such as points
or pieces; a network divides by the typical size and clips. Saved bots hold their weights under
these names, so a new input starts at zero and breaks no file. Never change what a name means.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from projectl.kernel.geometry import N_BASE_SHAPES, N_SHAPES
from projectl.kernel.state import record


def features(**typical: Any) -> np.dtype:
    """A record of floats. Each is given a typical size, another such record, or a list."""

    def layout(part: Any) -> Any:
        if isinstance(part, list):
            return layout(part[0]), len(part)
        return part if isinstance(part, np.dtype) else np.float32

    fields = {name: layout(part) for name, part in typical.items()}
    return np.dtype(record(**fields), metadata=typical)


# What a card's sentences do: see `features.abilities`.
ABILITY = features(
    ability_worth=2, at_once=2, points=2, actions=2, masters=2, slots=1, piece_levels=3, ends_game=1
)

# What all of the mover's options share.
CONTEXT = features(
    bias=1,
    actions_left=3,
    last_action=1,
    masters_left=1,
    puzzles=4,
    free_slots=2,
    free_cells=12,
    owned_cells=16,
    free_pieces=5,
    owned_pieces=6,
    pieces_to_place=6,
    longest_plan=3,
    placeable_puzzles=2,
    lacking_pieces=3,
    lacking_cells=8,
    overbooked_pieces=4,
    one_piece_short=2,
    pending_points=8,
    triggered=1,
    last_turn=1,
    one_turn_left=1,
    turns_left=8,
    draws_left=3,
    last_draws=1,
    one_black_left=1,
    lead=6,
    rival_cells=16,
    rival_puzzles=4,
    seats_after=0.5,
    unfinished_penalty=1,
    extra_touch_cost=1,
    extra_players=2,
    extra_actions=2,
    extra_masters=1,
    finesse=1,
    credits=3,
    round_number=7,
    solo_white_left=1,
    all_locked=1,
    lock_stock=4,
    two_actions_left=1,
    two_pieces_short=2,
    points_one_short=3,
    points_at_risk=4,
    touch_profit=4,
    spare_cells=6,
    large_pieces=2,
    different_shapes=4,
    endgame_lead=4,
    rival_pending_points=8,
    rival_open_cells=12,
    rival_can_trigger=1,
    two_black_left=1,
    three_black_left=1,
    last_in_round=1,
    black_takes_left=1,
    extra_final_rounds=1,
    touch_reuse=1,
    best_white_rate=1,
    best_black_rate=1,
    best_rival_rate=1,
    quickest_white=2,
    actions_to_spare=4,
    pile_worth=4,
)

PLACING = features(
    regret=10,
    level=2,
    finishes=1,
    leaves_one=1,
    pieces_left=2,
    waiting_pieces=2,
    all_in_supply=1,
    lacking_pieces=2,
    lacking_cells=4,
    points=3,
    reward_level=2,
    special_reward=1,
    pieces_placed=2,
    cells_placed=6,
    twins_in_supply=1,
    wanted_elsewhere=1,
    starves_another=1,
    contested_puzzles=2,
    black=1,
    saving_by_trade=1,
    points_in_time=3,
    points_now=3,
    in_wish=1,
    credits=1,
    points_this_turn=3,
    touch_profit=3,
    frees_wanted=1,
    reward_wanted=1,
    shorter_than_longest=2,
    versatility=1,
    ability=ABILITY,
)

TAKING = features(
    black=1,
    triggers_end=1,
    credits=1,
    blind=1,
    points=3,
    cells=8,
    pieces=2,
    pieces_of_owned=2,
    one_piece=1,
    lacking_pieces=2,
    lacking_cells=4,
    waiting_pieces=2,
    contested_pieces=2,
    can_start=1,
    uncontested_points=3,
    rate=1,
    reward_level=2,
    reward_owned=1,
    reward_wanted=1,
    gives_ambassador=1,
    arrows=1,
    opponent_threat=3,
    locks=2,
    last_lock=1,
    rival_rate=1,
    rival_work=3,
    points_this_turn=3,
    touch_profit=3,
    beyond_longest=2,
    reward_versatility=1,
    reward_rate=1,
    largest_spare_piece=2,
    one_trade_away=1,
    prize=3,
    ability=ABILITY,
)

TRADING = features(
    level=2,
    ghost_piece=1,
    versatility=1,
    owned=1,
    new_shape=1,
    needed=1,
    wished=1,
    short=1,
    saving=1,
    finishes=1,
    points=3,
    wished_by_rows=2,
    credits=1,
    is_reward=1,
    is_gain=1,
    levels_gained=1,
    given_level=2,
    gives_a_one=1,
    given_versatility=1,
    given_owned=2,
    gives_last=1,
    given_spare=1,
    gives_spare=1,
    same_level=1,
    given_used_by_rows=2,
    step_to_wish=1,
    touch_profit=3,
    taken=[1] * N_BASE_SHAPES,
    ability=ABILITY,
)

OTHER = features(
    master=1,
    ambassador=1,
    master_credits=1,
    one_puzzle=1,
    passes=1,
    out_of_actions=1,
    recycle=1,
    black_row=1,
    best_points=3,
    mean_points=3,
    mean_reward=2,
    recycle_credits=1,
    ghost=1,
    split_pieces=2,
    split_use=1,
    split_finishes=1,
    ghost_wanted=1,
    split_new_shapes=2,
    insert=1,
    insert_credits=1,
    keeps_pieces=1,
    opponent_threat=3,
    best_rate=1,
    best_rival_rate=1,
    prize_in_row=3,
    prize_in_deck=3,
    prize_expected=1,
    prize_shows_next=3,
)

OPTION_FEATURES = {"placing": PLACING, "taking": TAKING, "trading": TRADING, "other": OTHER}

# The table as one seat sees it, for the value network.
PUZZLE = features(
    held=1,
    points=3,
    pieces=2,
    open_cells=6,
    waiting_pieces=2,
    lacking_pieces=2,
    lacking_cells=4,
    reward_level=2,
    ready_points=3,
    touch_profit=3,
    can_place=1,
    cells_placed=6,
    one_piece_short=1,
    reward_is_new=1,
)
OFFER = features(points=3, work=3, rate=1, reward_level=2, touch_profit=3)
COLUMN = features(locks=3, best_points=3, points=6)
PUZZLES_DESCRIBED, OFFERS_DESCRIBED = 4, 4

POSITION = features(
    bias=1,
    moving=1,
    actions_left=3,
    masters_left=1,
    turns_until_moving=0.5,
    seats_after=0.5,
    yet_to_move=1,
    triggered=1,
    last_turn=1,
    one_turn_left=1,
    turns_left=4,
    draws_left=3,
    last_draws=1,
    one_black_left=1,
    two_black_left=1,
    white_left=5,
    round_number=7,
    lead=6,
    banked_lead=6,
    unfinished_penalty=1,
    extra_touch_cost=1,
    touch_reuse=1,
    extra_players=2,
    extra_actions=2,
    extra_masters=1,
    extra_slots=2,
    extra_final_rounds=1,
    line_clear=1,
    finesse=1,
    credits=3,
    credits_due=3,
    ambassadors=1,
    completed_lead=3,
    pile_worth=4,
    prize_in_deck=3,
    prize_expected=1,
    actions_to_spare=4,
    owned=[2] * N_SHAPES,
    free_by_level=[2] * 4,
    different_shapes=4,
    owned_cells=16,
    owned_pieces=6,
    free_cells=12,
    spare_cells=8,
    pieces_to_place=6,
    longest_plan=3,
    special_rewards=1,
    puzzles=[PUZZLE] * PUZZLES_DESCRIBED,
    offers=[OFFER] * (2 * OFFERS_DESCRIBED),  # white, then black; best first
    opponent_threat=3,
    lock_stock=4,
    all_locked=1,
    columns=[COLUMN] * 3,
)


def flattened(inputs: Any, name: str = "") -> Iterator[tuple[str, float]]:
    """Each input's full name, such as `puzzles.0.points`, and typical size, in order."""
    if isinstance(inputs, int | float):
        yield name, inputs
    else:
        for key, part in enumerate(inputs) if isinstance(inputs, list) else inputs.metadata.items():
            yield from flattened(part, f"{name}.{key}" if name else str(key))


def room_for(*groups: np.dtype) -> int:
    """The length of a vector that holds any of these, in whole cache lines."""
    return -(-max(len(list(flattened(group))) for group in groups) // 16) * 16


def scales(inputs: np.dtype, length: int) -> Any:
    """What each input is multiplied by."""
    sizes = [1 / size for _, size in flattened(inputs)]
    return np.array(sizes + [0] * (length - len(sizes)), np.float32)
