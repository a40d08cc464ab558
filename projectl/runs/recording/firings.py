"""The rows of `abilities`: what each ability and house rule gave, and which turns never ended."""

from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, CompiledRules, Event, State
from projectl.model.abilities.terms import Effect, Moment
from projectl.runs.recording.rows import GameLog, Row, Rows


@compiled
def follow_abilities(
    table: State, rules: CompiledRules, log: GameLog, game: Row, firings: Rows
) -> None:
    """Note the events of an action, or of the lay-out. Rows past the end are only counted."""
    for index in range(table.n_events):
        event = table.events[index]
        if event.kind == Event.FIRED:
            if log.n_abilities < len(firings):
                _write_firing(table, rules, log, event, firings[log.n_abilities])
            log.n_abilities += 1
        elif event.kind == Event.TRIGGERED and event.detail != NONE:
            game["trigger_round"] = table.last_round - rules.final_rounds
            game["trigger_seat"], game["trigger_step"] = event.seat, log.step + 1
        elif event.kind == Event.STOPPED:
            for earlier in range(min(log.n_abilities, len(firings)) - 1, -1, -1):
                if firings[earlier]["game"] != log.game or firings[earlier]["turn"] != log.turn:
                    break
                firings[earlier]["endless"] = True


@compiled
def _write_firing(table: State, rules: CompiledRules, log: GameLog, event: Row, row: Row) -> None:
    phrase = rules.phrases[event.detail]
    starts_turn = phrase.moment == Moment.TURN  # which the action before it brings about
    row["game"], row["step"], row["seat"] = log.game, log.step + 1, event.seat
    row["round"] = table.round_number if starts_turn else log.round_number
    row["turn"] = table.turns_played if starts_turn else log.turn
    row["card"], row["phrase"], row["endless"] = event.card, event.detail, False
    row["moment"], row["effect"] = phrase.moment, phrase.effect
    row["amount"], row["shape"] = event.amount, NONE
    if phrase.effect == Effect.GAIN:
        row["amount"], row["shape"] = event.amount != NONE, event.amount


@compiled
def close_abilities(log: GameLog, firings: Rows, first: int, seats: Rows) -> None:
    for index in range(first, min(log.n_abilities, len(firings))):
        firings[index]["win"] = seats[firings[index]["seat"]]["win"]
