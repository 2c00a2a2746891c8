"""What a route has in store, as it is read out to the player."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sim.engine.rolled import MissingRoll, TypedTable
from sim.engine.script import Cue
from sim.model.answers import Exposure
from sim.model.check import Check
from sim.model.events import Checked


def ordeals(cues: Sequence[Cue], memory: Mapping[Hashable, Any]) -> tuple[Check | Exposure, ...]:
    """The rolls to make and the certain risks, less what the dice in `memory` have settled already.

    A roll that is held comes where it is first made, as the hardest check that it meets.
    """
    found: dict[Hashable, Check | Exposure] = {}
    known = dict(memory)
    for place, cue in enumerate(cues):
        beat = cue.beat
        if cue.slot in known and (settled := _settled(cue, known)) is not None:
            if settled:
                found[place] = Exposure(cue.turn, cue.square, settled, beat.foe)
            continue
        if beat.warning:
            found[place, "risk"] = Exposure(cue.turn, cue.standing, beat.warning, beat.foe)
        if beat.check:
            check = replace(beat.check, turn=cue.turn, square=cue.square)
            rival = found.get(key := (cue.slot or place, check.kind))
            if not isinstance(rival, Check):
                found[key] = check
            elif check.dc < rival.dc if check.roll_under else check.dc > rival.dc:
                found[key] = replace(check, rolled_at=rival.rolled_at or rival.square)
    return tuple(found.values())


def _settled(cue: Cue, known: dict[Hashable, Any]) -> str | None:
    """Play the beat with no new dice. None if it calls for one; otherwise what goes wrong, if anything does."""
    table = TypedTable(None, ())
    table.memory = known
    try:
        stop = table.play([cue])
    except MissingRoll:
        stop = None
        del known[cue.slot]
    failed = [event for event in table.events if isinstance(event, Checked) and not event.passed]
    if cue.beat.check and (failed or stop):
        return f"{failed[0] if failed else f'{cue.beat.check.title}: the roll has failed'}: {cue.beat.check.failure}"
    return "" if cue.slot in known else None
