"""A label's first memory: for a new turn, or for one that is under way."""

from sim.chance.die import Roll
from sim.model.movement import units_of_feet
from sim.model.ruleset import Memory
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.meetings import Held
from sim.rules.d20.move import D20Move
from sim.rules.d20.search import memory as bits
from sim.rules.d20.search.memory import pack
from sim.rules.d20.turns import TurnKind


def first_word(acrobat: Acrobat, kind: TurnKind, words: tuple[str, ...]) -> int:
    tumbles = kind.tumbles and not acrobat.cannot_tumble
    needs_halving = acrobat.house.tumbling_halves == "move" and kind.is_nimble and not kind.halved
    return pack(
        (bits.GUARD, kind.guard),
        (bits.STEPS_LEFT, kind.most_steps or 0),
        (bits.SHELTERED, kind.sheltered),
        (bits.SLOW_TUMBLES, tumbles and not needs_halving),
        (bits.FAST_TUMBLES, tumbles),
        (bits.HALVED, kind.halved),
        (bits.ONLY_PLAIN, kind.only_plain),
        (bits.OPENS_DOOR, kind.opens_door),
        (bits.SQUEEZES, kind.squeezes),
        (bits.NIMBLE, kind.is_nimble),
        (bits.AVOIDS_FOES, "squeeze:take-20" in words),
    )


def recall(move: D20Move, memory: Memory) -> list[int]:
    kind, house = move.kind, move.house
    balance: Roll | None = memory.get(("balance", move.balance_roll))
    head = pack(
        (bits.STEPS_LEFT, kind.most_steps - len(move.entered) if kind.most_steps else 0),
        (bits.SHELTERED, kind.sheltered and not move.entered),
        (bits.OPENS_DOOR, move.may_open_door),
        (bits.SQUEEZES, False),  # its one step has been made
        (bits.BALANCE_PASSED, balance.low - 1 if balance else 0),
        (bits.BALANCE_KNOWN, balance is not None and balance.low == balance.high),
        (bits.HEADING, max(move.leaps.heading, 0)),
        (bits.RUN_UP, min(move.leaps.run_up, house.run_up_squares)),
        (bits.ORIGIN, move.arena.board.number(move.origin) * kind.is_straight),
        word=first_word(move.arena.acrobat, kind, move.words),
    )
    balancing = move.spent_balancing - move.balance_roll * units_of_feet(move.mover.speed)
    met = {*move.meetings.rolled, *move.meetings.walked_past, *(slot for slot in memory if isinstance(slot, int))}
    return [
        head,
        pack((bits.BALANCING, balancing)),
        *(_foe(move, number, memory.get(number) or Held()) for number in sorted(met)),
    ]


def _foe(move: D20Move, number: int, held: Held) -> int:
    if held.failed:
        return bits.done_with(number)
    rolled = number in move.meetings.rolled
    return pack(
        (bits.PASSED, held.roll.low - 1 if held.roll else 0),
        (bits.KNOWN, held.roll is not None and held.roll.low == held.roll.high),
        (bits.EARLIER, move.meetings.earlier_foes(number) * rolled),
        (bits.ROLLED, rolled),
        (bits.WALKED, number in move.meetings.walked_past),
        (bits.ATTACKED, held.has_attacked),
        word=bits.unmet(number),
    )
