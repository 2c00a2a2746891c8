"""Lengthening a route that a player is drawing."""

from dataclasses import replace

from sim.board.square import Square
from sim.engine.harmless import Harmless
from sim.engine.ladder import Climber
from sim.engine.start import Start
from sim.errors import BadInput
from sim.model.route import Route, Turn
from sim.model.scenario import Scenario


def extend(scenario: Scenario, route: Route, square: Square, mover: str | None = None) -> Route | None:
    """`route`, followed by the safest way on to `square`; None if there is none.

    The rolls so far are taken to have gone the likeliest harmless way. The route keeps within the scenario's turns
    if it can. The square is a plain goal, whatever the mover's own is.
    """
    encounter = scenario.with_mover(mover, goal=square).encounter()
    start = Start(encounter, encounter.start)
    if route.turns:
        earlier = start.so_far()
        earlier.add(route.turns[:-1], ends_route=False)
        start = _begun(Start(encounter, earlier.stance, earlier.turns), route.turns[-1])
    ladder = Climber(encounter).climb(start)
    if not ladder.rungs:
        return None
    way_on = ((scenario.turns and ladder.within(scenario.turns)) or ladder.rungs[-1]).route
    if start.begun is None:
        return way_on
    joined = Turn(start.begun.words, start.begun.steps + way_on.turns[0].steps)
    return Route((*route.turns[:-1], joined, *way_on.turns[1:]))


def _begun(start: Start, turn: Turn) -> Start:
    errors = []
    for reading in start.readings(turn):
        try:
            cues = reading.so_far().cues
        except BadInput as error:
            errors.append(error)
            continue
        memory = {slot: max(belief, key=belief.__getitem__) for slot, belief in Harmless(cues, {}).beliefs.items()}
        return replace(reading, memory=memory)
    raise errors[0]
