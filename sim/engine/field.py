"""The best odds to every square."""

from dataclasses import replace

import numpy as np

from sim.engine.ladder import SAFEST, without_certain_harm
from sim.engine.search import Search, turn_limit
from sim.model.answers import Field
from sim.model.creatures import Goal
from sim.model.scenario import Scenario


def search_everywhere(scenario: Scenario, name: str | None = None) -> Search:
    # Every square is a plain goal here, whatever the mover's own is.
    mover = scenario.mover(name)
    mover = mover.model_copy(update={"goal": Goal.model_construct(squares=(mover.at,))})
    encounter = replace(scenario, movers=(mover,)).encounter()
    search = Search(encounter, encounter.tactics(SAFEST))
    for _ in search.turns(encounter.start, turn_limit(scenario)):
        pass
    return search


def field(scenario: Scenario, mover: str | None = None) -> Field:
    search = search_everywhere(scenario, mover)
    board = scenario.board
    unhurt = without_certain_harm(search.arrivals["odds"]).reshape(board.shape)
    bound = search.bound(unhurt) * search.stops.reshape(board.shape)
    return Field(
        scenario,
        scenario.mover(mover).name,
        unhurt,
        search.arrivals["turn"].astype(np.int64).reshape(board.shape),
        bound if (bound > unhurt).any() else None,
        lambda square: search.route(board.number(square)),
    )
