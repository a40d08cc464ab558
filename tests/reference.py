"""The rules written a second time, slowly and plainly, to hold the kernel to.

It works on sets of cells and bags of pieces, reads sentences from their text, and shares no code or
table with the kernel.
"""

import copy
import operator
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations_with_replacement, product

DRAWINGS = {
    "1": "#", "2": "##", "3I": "###", "3L": "#./##",
    "4I": "####", "4O": "##/##", "4L": "#../###", "4S": ".##/##.", "4T": "###/.#.",
    "5P": ".##/###", "5U": "#.#/###", "5L": "...#/####",
}  # fmt: skip
SHAPES = list(DRAWINGS)


class Illegal(Exception):
    pass


def require(condition):
    if not condition:
        raise Illegal


def level(shape):
    return int(shape[0])


def cells_of(drawing):
    rows = enumerate(drawing.split("/"))
    return frozenset((y, x) for y, row in rows for x, mark in enumerate(row) if mark == "#")


def named(cells):
    return " ".join(f"{'abcde'[x]}{y + 1}" for y, x in sorted(cells))


@cache
def fits(shape, area):
    """Every set of cells within `area` that the shape can cover."""
    found = set()
    for down, across, swap in product((1, -1), (1, -1), (False, True)):
        cells = [(y * down, x * across)[:: -1 if swap else 1] for y, x in cells_of(DRAWINGS[shape])]
        top, left = cells[0]
        found |= {frozenset((y - top + a, x - left + b) for y, x in cells) for a, b in area}
    return [cells for cells in found if cells <= area]


def tile_exactly(shapes, area):
    if not shapes:
        return not area
    return any(tile_exactly(shapes[1:], area - cells) for cells in fits(shapes[0], area))


@cache
def splits(shape):
    bags = (bag for size in range(2, 6) for bag in combinations_with_replacement(SHAPES[:9], size))
    area = cells_of(DRAWINGS[shape])
    return [bag for bag in bags if sum(map(level, bag)) == 5 and tile_exactly(bag, area)]


def clauses(text):
    """The (moment, tests, outcomes) of a sentence that is written in the usual way."""
    found = re.findall(r"(on take|on complete|each turn|at scoring)(?: if ([^:]+))?: ([^;]+)", text)
    return [
        (moment, tests.split(" and ") if tests else [], outcomes.split(", "))
        for moment, tests, outcomes in found
    ]


def keeps_to(text, pieces):
    """Whether a card with this sentence may hold these (shape, cells)."""
    shapes = [shape for shape, _ in pieces]
    for limit in text.split("; "):
        words = limit.split()
        if limit.startswith("no level") and int(words[2]) in map(level, shapes):
            return False
        if limit.startswith("no ") and words[1] in shapes:
            return False
        if limit.startswith("at most") and len(shapes) > int(words[2]):
            return False
        if limit == "all different" and len(set(shapes)) < len(shapes):
            return False
        if " needs " in limit and any(
            words[0] in named(cells).split() and shape not in words[2:] for shape, cells in pieces
        ):
            return False
    return True


@dataclass
class Player:
    supply: Counter
    slots: int
    puzzles: dict = field(default_factory=dict)  # card -> [(shape, cells)]
    pile: list = field(default_factory=list)
    noted: list = field(default_factory=list)  # white cards that went back into the deck
    earned: int = 0  # from abilities
    earned_at_scoring: int = 0
    touches: int = 0
    paid: int = 0
    credits: int = 0
    inactive_credits: int = 0
    ambassadors: int = 0
    waiting_ambassadors: int = 0
    done: bool = False

    def owned(self):
        return self.supply + Counter(shape for on in self.puzzles.values() for shape, _ in on)


class Reference:
    def __init__(self, players, rules, cards, white, black, tiles=()):
        self.rules, self.tiles = rules, list(tiles)
        self.cards = {card.id: card for card in cards}
        self.reshuffles = []  # the test supplies the order of each new white deck
        self.reserve = Counter({shape: rules.stock_of(shape) for shape in SHAPES})
        self.players = [Player(Counter(hand), rules.puzzle_slots) for hand in rules.hands(players)]
        for player in self.players:
            self.reserve.subtract(player.supply)
        self.phase, self.round, self.seat = "play", 1, 0
        self.triggered_in, self.cut_short = None, False
        self.bank, self.first_seat = 35, 0
        self.agenda = []  # (seat, moment, card, pieces used, tests, outcomes) still to be played
        self.offer, self.resume = [], None  # a choice that is a move, and what follows the agenda
        self.wishes = None  # the choices that the move under way names
        self.markers, self.side, self.arrived = [0, {5: 2, 6: 3}.get(players)], 0, set()
        if rules.solo:
            self.decks, self.rows = {"solo": [*white, *black]}, {("solo", 0): [None] * 9}
            self.locks, self.taken = [1, 2, 1], []
            self.stock = {"normal": 6, "hard": 3, "unbeatable": 0}[rules.solo]
        else:
            self.decks = {"white": list(white), "black": list(black)}
            sides = range(2 if rules.line_clear else 1)
            self.rows = {key: [None] * rules.row_size for key in product(self.decks, sides)}
        self.fill_gaps()
        self.start_turn()

    @property
    def me(self):
        return self.players[self.seat]

    def open_cells(self, card):
        return cells_of(self.cards[card].shape).difference(*(c for _, c in self.me.puzzles[card]))

    def points(self, cards):
        return sum(self.cards[card].points for card in cards)

    def in_stock(self, *levels):
        return [shape for shape in SHAPES if level(shape) in levels and self.reserve[shape] > 0]

    def gains(self):
        if not self.rules.gain_substitute:
            return self.in_stock(1)
        return self.in_stock(1) or self.in_stock(2) or self.in_stock(3) or self.in_stock(4)

    def exchanges(self, given, ceiling=4):
        rules, own = self.rules, level(given)
        levels = [own, own + 1, *range(own - rules.exchange_down, own)]
        for skipped in range(1, 5 if rules.exchange_skip == 2 else rules.exchange_skip + 1):
            if not self.in_stock(*range(own + 1, own + skipped + 1)):
                levels.append(own + skipped + 1)
        shapes = [shape for shape in self.in_stock(*levels) if shape != given]
        shapes += [given] * rules.exchange_same_shape
        return [shape for shape in shapes if level(shape) <= ceiling]

    def substitutes(self, reward):
        higher = next(filter(None, map(self.in_stock, range(level(reward) + 1, 5))), [])
        offer = self.in_stock(level(reward)) or self.in_stock(*range(level(reward))) + higher
        return offer if self.rules.reward_substitute else []

    def may_take(self, card):
        limit = None if self.rules.solo else self.rules.endgame_black_limit
        limited = self.triggered_in and limit is not None and self.cards[card].deck == "black"
        return len(self.me.puzzles) < self.me.slots and not (
            limited and self.late_black_takes >= limit
        )

    def placements(self):
        return [
            f"{card} {shape} {named(cells)}"
            for card in self.me.puzzles
            for shape in +self.me.supply
            for cells in fits(shape, self.open_cells(card))
            if keeps_to(self.cards[card].ability, [*self.me.puzzles[card], (shape, cells)])
        ]

    def actions(self):
        rules, me = self.rules, self.me
        for (_, side), row in self.rows.items():
            cards = list(filter(None, row))
            if side == self.side:
                yield from (f"take {card}" for card in cards if self.may_take(card))
            if rules.recycle and not rules.solo and cards and side == self.side == 0:
                yield f"recycle {' '.join(cards)}"
        for deck in self.decks.values():
            if rules.blind_take and deck and self.side == 0 and self.may_take(deck[0]):
                yield f"draw {self.cards[deck[0]].deck}"
        yield from (f"gain {shape}" for shape in self.gains())
        for given in +me.supply:
            yield from (f"exchange {given} {taken}" for taken in self.exchanges(given))
            for bag in splits(given) if level(given) == 5 else ():
                if Counter(bag) <= self.reserve:
                    yield f"ghost {given} {' '.join(bag)}"
        kinds = ["place"] + ["master"] * (self.masters < rules.masters_per_turn)
        kinds += ["ambassador"] * (me.ambassadors > 0)
        yield from map(" ".join, product(kinds, self.placements()))

    def legal(self):
        """The text of every legal move, with one piece at most and no choice of reward."""
        if self.phase == "over":
            return set()
        if self.offer:
            return {f"gain {shape}" for shape in self.offer}
        if self.phase == "touches":
            return {"done", *(f"touch {placement}" for placement in self.placements())}
        moves = set(self.actions()) if self.actions_left else set()
        if self.rules.may_pass or not moves:
            moves.add("pass")
        return moves | ({"insert"} if self.me.credits >= 2 else set())

    def after(self, move):
        """The game after a move, or None if the move is illegal."""
        shared = [self.rules, self.cards, self.tiles]
        twin = copy.deepcopy(self, {id(thing): thing for thing in shared})
        try:
            twin.play(move)
        except Illegal:
            return None
        return twin

    def play(self, move):
        kind, legal = move.kind, self.legal()
        words = [kind, *move.cards, *filter(None, [move.colour]), *move.shapes]
        if kind == "recycle":
            require(sorted(words) in [sorted(text.split()) for text in legal])
        elif kind in ("place", "touch", "master", "ambassador"):
            require(any(text.startswith(kind) for text in legal) and move.placements)
        else:
            require(" ".join(words) in legal)
        if self.offer:
            self.trade([], move.shapes)
            self.offer = []
            self.carry_on(self.resume)
        elif kind in ("pass", "insert", "touch", "done"):
            getattr(self, f"do_{kind}")(move)
        else:
            self.actions_left, self.acted = self.actions_left - 1, self.acted + 1
            getattr(self, f"do_{kind}")(move)
            self.carry_on("end_action")

    def end_action(self):
        self.actions_left = max(0, self.actions_left)
        if self.rules.endless_white and not self.decks["white"]:
            self.reshuffle()
        if self.acted == 40 or (not self.actions_left and self.me.credits < 2):
            self.end_turn()

    def do_take(self, move):
        card = move.cards[0]
        self.start_puzzle(card)
        row = next(row for row in self.rows.values() if card in row)
        if self.rules.solo and self.locks[row.index(card) % 3]:
            self.locks[row.index(card) % 3] -= 1
            self.stock += 1
        row[row.index(card)] = None
        self.fill_gaps()
        self.fire_with_choices("on take", card, 0, list(move.choices))

    def do_draw(self, move):
        deck = "solo" if self.rules.solo else move.colour
        self.start_puzzle(self.decks[deck][0])
        self.queue(self.seat, "on take", self.draw(deck))

    def do_recycle(self, move):
        deck = self.cards[move.cards[0]].deck
        self.decks[deck] += move.cards
        self.rows[deck, 0] = [None] * self.rules.row_size
        self.fill_gaps([(deck, 0)])
        self.earn("recycle")

    def do_gain(self, move):
        self.trade([], move.shapes)
        self.earn("upgrade")

    def do_exchange(self, move):
        self.trade(move.shapes[:1], move.shapes[1:])
        self.earn("upgrade")

    def do_place(self, move):
        self.lay(move.placements)
        for piece in move.placements:
            self.earn("place", piece.shape)
            if move.kind in ("master", "ambassador"):
                self.earn("master")
        for piece in move.placements:
            if self.open_cells(piece.card):
                require(not piece.substitute and not piece.level_ups)
            else:
                used, wishes = len(self.me.puzzles[piece.card]), list(piece.choices)
                self.complete(piece.card)
                self.earn("complete")
                self.reward(piece, wishes)
                self.fire_with_choices("on complete", piece.card, used, wishes)

    def do_master(self, move):
        self.masters += 1
        self.do_place(move)

    def do_ambassador(self, move):
        self.me.ambassadors -= 1
        self.do_place(move)

    def do_ghost(self, move):
        require(Counter(piece.shape for piece in move.placements) <= Counter(move.shapes[1:]))
        self.trade(move.shapes[:1], move.shapes[1:])
        self.do_place(move)

    def do_insert(self, move):
        self.me.credits -= 2
        self.bank += 2
        self.actions_left += 1
        self.earn("insert")

    def do_pass(self, move):
        self.end_turn()

    def do_touch(self, move):
        (piece,), me = move.placements, self.me
        require(not piece.substitute and not piece.level_ups)
        self.lay([piece])
        me.touches += 1
        if self.rules.touch_cost and me.credits:
            me.credits -= 1
            self.bank += 1
        else:
            me.paid += self.rules.touch_cost
        if self.rules.touch_reuse and not self.open_cells(piece.card):
            self.complete(piece.card)

    def do_done(self, move):
        for card in [card for card in self.me.puzzles if not self.open_cells(card)]:
            self.complete(card)
        self.me.done = True
        if self.seat == len(self.players) - 1:
            for seat in range(len(self.players)):
                self.queue(seat, "at scoring")
            self.carry_on("end_game")
        else:
            self.seat += 1

    def end_game(self):
        self.phase, self.seat = "over", len(self.players) - 1

    def queue(self, seat, moment, card=None, used=0):
        cards = [card] if card else self.players[seat].pile
        for text in [*(self.cards[one].ability for one in cards), self.rules.house_rules]:
            for when, tests, outcomes in clauses(text):
                if when == moment:
                    self.agenda.append((seat, moment, card, used, tests, outcomes))

    def fire_with_choices(self, moment, card, used, wishes):
        self.queue(self.seat, moment, card, used)
        self.wishes = wishes
        self.carry_on(None)
        require(not self.wishes)
        self.wishes = None

    def carry_on(self, resume):
        """Play the agenda, and then `resume`, unless a choice has to wait for the next move."""
        self.resume = resume
        while self.agenda and not self.offer:
            self.seat, moment, card, used, tests, outcomes = self.agenda.pop(0)
            if outcomes and all(self.holds(test, card, used) for test in tests):
                self.agenda.insert(0, (self.seat, moment, card, used, [], outcomes[1:]))
                self.bring_about(outcomes[0], moment, card, used)
        if resume and not self.offer:
            getattr(self, resume)()

    def count(self, what, card, used):
        me, owned = self.me, self.me.owned()
        points = [self.points(one.pile + one.noted) + one.earned for one in self.players]
        best = max([*points, self.points(self.taken)] if self.rules.solo else points)
        colours = [self.cards[one].deck for one in me.pile]
        counts = {
            "card": len(me.pile),
            "white card": colours.count("white"),
            "black card": colours.count("black"),
            "unfinished card": len(me.puzzles),
            "piece": owned.total(),
            "different shape": len(owned),
            "piece used": used,
            "point": points[self.seat],
            "point behind": best - points[self.seat],
            "round": self.round,
            "first seat": self.seat == 0,
            "later seat": self.seat != 0,
            "last seat": self.seat == len(self.players) - 1,
            "white": bool(card) and self.cards[card].deck == "white",
            "black": bool(card) and self.cards[card].deck == "black",
            **{shape: owned[shape] for shape in SHAPES},
        }
        for size in range(1, 6):
            counts[f"level {size} piece"] = sum(owned[s] for s in SHAPES if level(s) == size)
        return counts[what.replace("points", "point")]

    def holds(self, test, card, used):
        what, sign, number = re.fullmatch(r"(.+?)(?: ([<>]?=) (-?\d+))?", test).groups()
        compare = {"=": operator.eq, "<=": operator.le}.get(sign, operator.ge)
        return compare(self.count(what, card, used), int(number or 1))

    def bring_about(self, outcome, moment, card, used):
        words, me = outcome.split(), self.me
        if words[0] == "gain":
            self.gain_one_of(words[1::2])
            return
        amount = 1 if words[0] == "end" else int(words[0])
        if " per " in outcome:
            amount = max(-999, min(amount * self.count(" ".join(words[3:]), card, used), 999))
        what = words[1].removesuffix("s")
        if moment == "at scoring":
            me.earned_at_scoring += amount * (what == "point")
        elif what == "point":
            me.earned += amount
        elif what == "action":
            self.actions_left += amount
        elif what == "master":
            self.masters -= amount
        elif what == "slot":
            me.slots = max(1, min(me.slots + amount, 8))
        else:
            self.triggered_in = self.triggered_in or self.round

    def gain_one_of(self, shapes):
        offer = [shape for shape in shapes if self.reserve[shape] > 0]
        if self.wishes is not None and len(shapes) > 1:
            self.choose(offer, self.wishes)
        elif len(offer) > 1:
            self.offer = offer
        else:
            self.trade([], offer)

    def choose(self, offer, wishes):
        """A move has to name its choice only if there are two shapes or more."""
        if wishes and wishes[0] in offer:
            self.trade([], [wishes.pop(0)])
        else:
            require(len(offer) < 2)
            self.trade([], offer)

    def draw(self, deck):
        card = self.decks[deck].pop(0)
        if deck != "white" and not self.decks[deck]:
            self.triggered_in = self.triggered_in or self.round
        return card

    def fill_gaps(self, rows=None):
        for deck, side in rows or self.rows:
            for place, card in enumerate(self.rows[deck, side]):
                if card is None and self.decks[deck]:
                    self.rows[deck, side][place] = self.draw(deck)

    def start_puzzle(self, card):
        self.late_black_takes += bool(self.triggered_in) and self.cards[card].deck == "black"
        self.me.puzzles[card] = []
        self.earn("take")

    def trade(self, given, taken):
        self.me.supply.subtract(given)
        self.reserve.update(given)
        self.reserve.subtract(taken)
        self.me.supply.update(taken)

    def lay(self, pieces):
        require(len({piece.card for piece in pieces}) == len(pieces))
        for piece in pieces:
            cells = {(int(row) - 1, "abcde".index(column)) for column, row in piece.cells}
            require(piece.card in self.me.puzzles and self.me.supply[piece.shape] > 0)
            require(cells in fits(piece.shape, self.open_cells(piece.card)))
            self.me.supply[piece.shape] -= 1
            self.me.puzzles[piece.card].append((piece.shape, cells))
            require(keeps_to(self.cards[piece.card].ability, self.me.puzzles[piece.card]))

    def complete(self, card):
        self.me.supply.update(shape for shape, _ in self.me.puzzles.pop(card))
        self.me.pile.append(card)

    def reward(self, piece, wishes):
        reward = self.cards[piece.card].reward
        missing = reward in SHAPES and not self.reserve[reward]
        offer = self.substitutes(reward) if missing else []
        arrows = {"up1": 1, "up2": 2}.get(reward, 0)
        require(len(piece.level_ups) <= arrows)
        if offer:
            self.choose(offer, wishes)
        elif reward in SHAPES and not missing:
            self.trade([], [reward])
        self.me.waiting_ambassadors += reward == "ambassador"
        for _ in range(arrows):
            self.earn("upgrade")
        for given, taken in piece.level_ups:
            require(self.me.supply[given] > 0 and taken in self.exchanges(given, ceiling=5))
            self.trade([given], [taken])

    def reshuffle(self):
        gathered = []
        for player in self.players:
            white = [card for card in player.pile if self.cards[card].deck == "white"]
            player.pile = [card for card in player.pile if card not in white]
            player.noted += white
            gathered += white
        if gathered:
            self.decks["white"] = list(self.reshuffles.pop(0) if self.reshuffles else gathered)
            assert sorted(self.decks["white"]) == sorted(gathered)
            self.fill_gaps([row for row in self.rows if row[0] == "white"])

    def earn(self, kind, shape=None, times=1):
        if not self.rules.finesse or self.round < 3:
            return
        tile = self.tiles[self.round - 1]
        if tile.kind != kind or (shape and shape not in tile.shapes):
            return
        for _ in range(times * tile.pays):
            held = [player.credits + player.inactive_credits for player in self.players]
            for player, count in zip(self.players, held, strict=True):
                if sum(held) == 35 and count == max(held):
                    self.bank += 1
                    if player.inactive_credits:
                        player.inactive_credits -= 1
                    else:
                        player.credits -= 1
            self.bank -= 1
            self.me.inactive_credits += 1

    def start_turn(self):
        self.actions_left = self.rules.actions_per_turn
        self.acted = self.masters = self.late_black_takes = 0
        self.queue(self.seat, "each turn")
        self.carry_on("begin_acting")

    def begin_acting(self):
        self.actions_left = max(1, self.actions_left)

    def end_turn(self):
        me, owned = self.me, self.me.owned()
        for shape, count in owned.items():
            self.earn("own", shape, count)
            self.earn("own_different", shape)
        listed = self.tiles[self.round - 1].shapes if self.tiles else ()
        self.earn("own_none", times=not any(shape in owned for shape in listed))
        self.earn("puzzles", times=len(me.puzzles))
        self.earn("no_puzzles", times=not me.puzzles)
        self.earn("all_levels", times={1, 2, 3, 4} <= set(map(level, owned)))
        self.earn("no_twins", times=all(count == 1 for count in owned.values()))
        me.credits += me.inactive_credits
        me.ambassadors += me.waiting_ambassadors
        me.inactive_credits = me.waiting_ambassadors = 0
        if self.rules.solo:
            self.opponent_turn()
        self.pass_the_turn()

    def pass_the_turn(self):
        rules, count = self.rules, len(self.players)
        if rules.line_clear:
            self.side = 1 - self.side
            if self.side == 0:
                self.markers = [(seat + 1) % count for seat in self.markers]
                if self.triggered_in and 0 in self.markers:
                    self.arrived.add(self.markers.index(0))
            self.seat = self.markers[self.side]
            round_over = self.side == self.seat == 0
            ended = len(self.arrived) == 2
        else:
            self.seat = (self.seat + 1) % count
            round_over = self.seat == self.first_seat
            if round_over and rules.rotate_first_player:
                self.seat = self.first_seat = (self.first_seat + 1) % count
            ended = round_over and self.triggered_in == self.round - rules.final_rounds
        ended = ended or (round_over and rules.finesse and self.round == 10)
        self.cut_short = not ended and round_over and self.round == rules.round_limit
        if ended or self.cut_short:
            self.phase, self.seat, self.actions_left = "touches", 0, 0
        else:
            self.round += round_over
            self.start_turn()

    def opponent_turn(self):
        grid = self.rows["solo", 0]
        if all(self.locks):
            self.locks = [locks - 1 for locks in self.locks]
            return
        free = [card for place, card in enumerate(grid) if card and not self.locks[place % 3]]
        if not free:
            return
        taken = [max(free, key=lambda card: self.cards[card].points)]
        column = grid.index(taken[0]) % 3
        others = [card for card in grid[column::3] if card and card not in taken]
        if self.rules.finesse and others:
            taken.append(min(others, key=lambda card: self.cards[card].points))
        self.taken += taken
        grid[:] = [None if card in taken else card for card in grid]
        moved = self.stock + sum(locks > 0 for locks in self.locks)
        self.locks = [max(0, locks - 1) for locks in self.locks]
        self.locks[column], self.stock = moved, 0
        self.fill_gaps()

    def score(self, seat):
        player = self.players[seat]
        score = self.points(player.pile + player.noted) - player.paid
        score += player.earned + player.earned_at_scoring
        if player.done:
            score += self.rules.bonus_of(seat)
            owed = sum(max(0, self.cards[card].points) for card in player.puzzles)
            score -= owed * self.rules.unfinished_penalty
        return score

    def winners(self):
        if self.phase != "over":
            return []
        if self.rules.solo:
            return [0] if self.score(0) > self.points(self.taken) else []
        standings = [
            (self.score(seat), p.credits, len(p.pile + p.noted), p.supply.total())
            for seat, p in enumerate(self.players)
        ]
        standings = [standing[: 4 if self.rules.tie_break else 1] for standing in standings]
        return [seat for seat, standing in enumerate(standings) if standing == max(standings)]
