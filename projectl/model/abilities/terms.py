"""What sentences can speak of. The kernel knows each by its number."""

from enum import IntEnum


class Moment(IntEnum):
    TAKE = 0
    COMPLETE = 1
    TURN = 2
    SCORING = 3
    # Only Finesse tiles use these.
    PLACE = 4
    MASTER = 5  # a piece is placed by Master or Ambassador
    UPGRADE = 6  # a Gain, an Exchange or a Level Up arrow
    RECYCLE = 7
    INSERT = 8
    TURN_END = 9


class Count(IntEnum):
    """A number about a player. A test that is just true or false counts 1 or 0."""

    ONCE = 0
    CARDS = 1
    WHITE_CARDS = 2
    BLACK_CARDS = 3
    UNFINISHED = 4
    PIECES = 5  # owned, of some shapes
    DIFFERENT = 6  # of some shapes, how many are owned
    PIECES_USED = 7
    POINTS = 8
    BEHIND = 9
    ROUND = 10
    FIRST_SEAT = 11
    LATER_SEAT = 12
    LAST_SEAT = 13
    WHITE = 14
    BLACK = 15
    # Only Finesse tiles use these.
    TWINS = 16  # shapes of which two or more are owned
    PLACED = 17  # the piece just placed has one of some shapes


class Effect(IntEnum):
    POINTS = 0
    ACTIONS = 1
    MASTERS = 2
    SLOTS = 3
    GAIN = 4
    END = 5
    # Only printed rewards and Finesse tiles use these.
    AMBASSADORS = 6
    ARROWS = 7
    CREDITS = 8
