"""How a learner moves: mostly by its policy's chances, and now and then on a whim.

A policy seldom tries what it rates low, and never tries it several times running. A whim does: for
a few rounds one seat is keen on a kind of action or a card, or shuns it.
"""

from enum import IntEnum

from projectl.bots.arithmetic import exp, log
from projectl.bots.features.placing import compose
from projectl.bots.quick import SHUNNED
from projectl.bots.rng import happens, jitter, roll
from projectl.bots.scratch import Family, Option, Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.bags import ONE, lowest_bit, without_piece
from projectl.bots.training.trajectories import Trajectories
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, UNKNOWN, State

NEGLIGIBLE = -12.0  # log-odds
MOST_MASTERS = 1000
LATEST_START, LONGEST_WHIM = 8, 4  # rounds
DABBLING, KEENNESS = 0.25, 0.6  # how often such a whim is acted on
WHIM_NOISE = 2.0


class Whim(IntEnum):
    DABBLE = 0  # in any kind of action
    KEEN_ON_ACTION = 1
    SHUN_ACTION = 2
    KEEN_ON_CARD = 3
    SHUN_CARD = 4


N_WHIMS = len(Whim)


@compiled
def draw_option(scratch: Scratch, notes: Trajectories) -> int:
    """Draw from the softmax of the scores, each way to compose a Master counting as an option."""
    options, chances, master = scratch.options, notes.chances, scratch.master
    highest = -1e9
    for index in range(scratch.n_options):
        extra = compose(scratch, scratch.free, 1) if index == master else 0.0
        highest = max(highest, options[index].score + extra)
    total = mean = 0.0
    for index in range(scratch.n_options):
        chances[index, 0] = chances[index, 1] = 0
    if master != NONE:
        total, mean = _draw_master(scratch, notes, options[master].score - highest)
    for index in range(scratch.n_options):
        if index != master:
            chances[index, 0] = exp(options[index].score - highest)
            total += chances[index, 0]
            mean += chances[index, 0] * (options[index].score - highest)
    notes.log_total, notes.entropy = highest + log(total), log(total) - mean / total
    chosen, left = 0, (roll(scratch, 1 << 30) + 0.5) / (1 << 30)
    for index in range(scratch.n_options):
        chances[index, 0] /= total
        chances[index, 1] /= total
        chosen = index if left > 0 else chosen
        left -= chances[index, 0]
    return chosen


@compiled
def _draw_master(scratch: Scratch, notes: Trajectories, base: float) -> tuple[float, float]:
    """Leave one Master in `scratch.picked`. Returns the odds of all, and their weighted scores."""
    options, cursor = scratch.options, scratch.cursor
    total, mean, depth, tries = 0.0, 0.0, 0, 0
    cursor[0], scratch.bags[0], scratch.sums[0] = -1, scratch.free, base
    while depth >= 0:
        cursor[depth] += 1
        if cursor[depth] == scratch.n_placings:
            depth -= 1
            continue
        option = options[cursor[depth]]
        if not scratch.bags[depth] & ONE[option.piece]:
            continue
        if depth and option.slot == options[cursor[depth - 1]].slot:
            continue
        # Among very many, only the Masters whose every piece is an asset are counted.
        if depth and option.score_in_master < (NEGLIGIBLE if tries < MOST_MASTERS else 0):
            continue
        depth, tries = depth + 1, tries + 1
        cursor[depth] = cursor[depth - 1]
        scratch.bags[depth] = without_piece(scratch.bags[depth - 1], option.piece)
        scratch.sums[depth] = scratch.sums[depth - 1] + option.score_in_master
        if scratch.sums[depth] > NEGLIGIBLE:
            odds = exp(scratch.sums[depth])
            total, mean = total + odds, mean + odds * scratch.sums[depth]
            for level in range(depth):
                notes.chances[cursor[level], 1] += odds
            if happens(scratch, odds / total):
                scratch.n_picked = depth
                for level in range(depth):
                    scratch.picked[level] = cursor[level]
    notes.chances[scratch.master, 0] = total
    return total, mean


@compiled
def take_a_whim(scratch: Scratch, notes: Trajectories, seat: int) -> None:
    whim = notes.whim
    whim.kind, whim.seat, whim.target = roll(scratch, N_WHIMS), seat, NONE
    whim.first_round = 1 + min(roll(scratch, LATEST_START), roll(scratch, 2 * LATEST_START))
    whim.last_round = whim.first_round + roll(scratch, LONGEST_WHIM)


@compiled
def follow_whim(scratch: Scratch, notes: Trajectories, table: State, drawn: int) -> int:
    """The option that the game's whim asks for in place of the one drawn, or that one."""
    whim = notes.whim
    if table.seat != whim.seat or not whim.first_round <= table.round_number <= whim.last_round:
        return drawn
    by_card = whim.kind >= Whim.KEEN_ON_CARD
    shuns = whim.kind == Whim.SHUN_ACTION or whim.kind == Whim.SHUN_CARD
    if whim.target == NONE or whim.kind == Whim.DABBLE:
        # Nobody needs telling to shun what they would not have done.
        example = drawn if shuns else _any_option(scratch, by_card)
        whim.target = _subject(scratch.options[example], by_card)
    if whim.target == NONE or shuns != (_subject(scratch.options[drawn], by_card) == whim.target):
        return drawn
    if not (shuns or happens(scratch, DABBLING if whim.kind == Whim.DABBLE else KEENNESS)):
        return drawn
    chosen, highest = drawn, SHUNNED / 2
    for index in range(scratch.n_options):
        if shuns != (_subject(scratch.options[index], by_card) == whim.target):
            score = scratch.options[index].score + WHIM_NOISE * jitter(scratch)
            if index == scratch.master:
                score += compose(scratch, scratch.free, 1)
            if score > highest:
                chosen, highest = index, score
    return chosen


@compiled
def _subject(option: Option, by_card: bool) -> int:
    if by_card:
        return option.card if option.family == Family.TAKING and option.card != UNKNOWN else NONE
    return option.action_class


@compiled
def _any_option(scratch: Scratch, by_card: bool) -> int:
    """Each kind of action is as likely as another, however many options it has."""
    if by_card:
        return roll(scratch, scratch.n_options)
    present = 0
    for index in range(scratch.n_options):
        present |= 1 << scratch.options[index].action_class
    for _ in range(roll(scratch, count_bits(present))):
        present &= present - 1
    index = 0
    while scratch.options[index].action_class != lowest_bit(present):
        index += 1
    return index
