"""Turning a checked `Setup` into the kernel's `CompiledRules` record."""

from functools import lru_cache

from projectl.kernel.chance import key_of
from projectl.kernel.phrases import phrasebook_of
from projectl.kernel.solo import GRID
from projectl.kernel.state import (
    COMPILED_RULES,
    HOUSE,
    NO_REWARD,
    NONE,
    UNKNOWN,
    CompiledRules,
    new,
)
from projectl.model.cards import COLOURS, REWARDS
from projectl.model.rules import SOLO_LOCKS
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES

# Every other switch is copied to the record's field of the same name, which must exist.
NOT_COPIED = {
    *("solo", "start_pieces", "seat_bonus", "pieces_per_shape", "black_cards", "house_rules"),
    # A set-up has already applied these.
    *("ghost", "ambassador", "phoenix", "finesse_pack", "expansions", "by_players"),
    "open_piles",  # only a view hides a pile
}


@lru_cache(maxsize=64)
def compile_rules(setup: Setup) -> CompiledRules:
    """The record is shared between games, so never write to it."""
    compiled_rules = new(COMPILED_RULES)
    _copy_rules(compiled_rules, setup)
    _copy_cards(compiled_rules, setup)
    book = phrasebook_of(setup)
    compiled_rules.phrases[: len(book.phrases)] = [phrase.row() for phrase in book.phrases]
    for _, _, moments in (book.house, *book.cards):
        compiled_rules.moments |= moments
    compiled_rules.n_tiles = len(setup.tiles)
    for number, (tile, ability) in enumerate(zip(setup.tiles, book.tiles, strict=True)):
        compiled_rules.tiles[number] = (key_of(tile.id), "ABC".index(tile.group), ability)
    return compiled_rules


def _copy_cards(compiled_rules: CompiledRules, setup: Setup) -> None:
    cards, book = compiled_rules.cards, phrasebook_of(setup)
    some_left_out = {colour: setup.count(colour) < setup.available(colour) for colour in COLOURS}
    for number, (card, ability) in enumerate(zip(setup.cards, book.cards, strict=True)):
        # The first copy keeps the plain id's place in the shuffle when copies are added.
        key, sentence = key_of(card.id.removesuffix(".1")), card.sentence
        face = (card.mask, card.points, COLOURS.index(card.deck), REWARDS.index(card.reward))
        certain = card.every_game and some_left_out[card.deck]
        cards[number] = (key, *face, ability, bool(sentence.limits), certain)
        if sentence.limits:
            limits = (sentence.barred, sentence.most_pieces, sentence.all_different)
            compiled_rules.limits[number] = limits
    for number, ability in ((UNKNOWN, (0, 0, 0)), (HOUSE, book.house)):
        cards[number] = (0, 0, 0, NONE, NO_REWARD, ability, False, False)
    compiled_rules.n_cards, compiled_rules.has_certain = len(setup.cards), cards["certain"].any()


def _copy_rules(compiled_rules: CompiledRules, setup: Setup) -> None:
    rules = setup.rules
    for name, value in rules:
        if name in NOT_COPIED:
            continue
        if name not in (COMPILED_RULES.names or ()):
            raise NotImplementedError(f"COMPILED_RULES lacks {name}, so it would be ignored.")
        compiled_rules[name] = NONE if value is None else value
    compiled_rules.players, compiled_rules.start_slots = setup.players, rules.puzzle_slots
    compiled_rules.puzzle_slots = setup.most_slots
    compiled_rules.n_rows = 4 if rules.line_clear else 2
    if rules.solo:
        compiled_rules.solo, compiled_rules.solo_locks = True, SOLO_LOCKS[rules.solo]
        compiled_rules.n_rows = compiled_rules.row_size = GRID
        compiled_rules.recycle, compiled_rules.endgame_black_limit = False, NONE
    compiled_rules.dealt[:] = [setup.count(colour) for colour in COLOURS]
    compiled_rules.stock[:] = [rules.stock_of(shape) for shape in SHAPES]
    for seat, hand in enumerate(rules.hands(setup.players)):
        compiled_rules.start_pieces[seat] = [hand.count(shape) for shape in SHAPES]
        compiled_rules.half_point_bonus[seat] = round(2 * rules.bonus_of(seat))
