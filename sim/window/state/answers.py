"""The searches behind the window. Each belongs to one scenario and mover, so none can be shown for another."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Literal, cast

import sim
from sim.board.square import Square
from sim.briefing.summary import first_try
from sim.draw.party import PartyAnimation
from sim.draw.scene import Scene
from sim.model.route import Route
from sim.model.scenario import Scenario
from sim.search.answers import Field, Plan
from sim.search.menu import Menu
from sim.search.routes import BUDGET
from sim.studies.party import PartyCrossing
from sim.window.rewording import reworded
from sim.window.state.worker import Job, Result, Worker

# Each has a thread of its own, so that a long comparison holds up neither the odds nor the mouse.
Queue = Literal["scene", "odds", "field", "mouse", "proof", "extras"]
_QUICK = BUDGET / 100
_REST = 0.1  # seconds
Workers = dict[Queue, Worker]


class Answers:
    """Asking starts the work, once, and gives its job."""

    def __init__(
        self, workers: Workers, scenario: Scenario, mover: str | None, after: Route, rolls: tuple[int, ...]
    ) -> None:
        """`after` and `rolls` are the steps and the dice of a turn that has begun at the Table."""
        self.after, self.rolls = after, rolls
        self._so_far: dict[str, Any] = {"after": after, "rolls": rolls}
        self.scenario, self.mover = scenario, mover
        self._workers = workers
        self._jobs: dict[Hashable, Job[Any]] = {}
        self._hovered: Square | None = None
        self._for_hovered: set[Hashable] = set()  # keys

    def ask(self, key: Hashable, queue: Queue, work: Callable[[], Result]) -> Job[Result]:
        if key not in self._jobs:
            self._jobs[key] = self._workers[queue].start(work)
        return cast(Job[Result], self._jobs[key])

    def abandon(self) -> None:
        for job in self._jobs.values():
            job.wanted = False

    @property
    def busy(self) -> bool:
        return not all(job.done.is_set() for job in self._jobs.values())

    def scene(self) -> Job[Scene]:
        return self.ask("scene", "scene", partial(Scene.of, self.scenario, self.mover))

    def played(self, key: Hashable, queue: Queue, search: Callable[[], Plan]) -> Job[Plan]:
        """A plan that is played out already, since that takes further searches which no frame can wait for."""

        def work() -> Plan:
            plan = search()
            plan.played_out  # noqa: B018
            return replace(plan, why_not=reworded(plan.why_not)) if plan.why_not else plan

        return self.ask(key, queue, work)

    def plan(self, prefer: Any, queue: Queue = "odds") -> Job[Plan]:
        return self.played(prefer, queue, partial(sim.plan, self.scenario, self.mover, prefer=prefer, **self._so_far))

    def party(self, seed: int) -> Job[PartyAnimation]:
        return self.ask(
            ("party", seed), "odds", lambda: PartyAnimation(self.scenario, self._crossing.roll(seed, keep=True))
        )

    @cached_property
    def _crossing(self) -> PartyCrossing:
        return PartyCrossing(self.scenario)

    def menu(self) -> Job[Menu]:
        return self.ask("menu", "field", partial(sim.turn, self.scenario, self.mover, **self._so_far))

    def quick_field(self) -> Job[Field]:
        """Its routes are legal and its odds exact, but against foes that move they may not be the best."""
        return self.ask("quick field", "field", partial(sim.field, self.scenario, self.mover, _QUICK))

    def field(self) -> Job[Field]:
        return self.ask("field", "field", partial(sim.field, self.scenario, self.mover))

    def odds(self, route: Route) -> Job[Plan]:
        return self.played(route, "odds", partial(sim.odds, self.scenario, route, self.mover, **self._so_far))

    def _hovering(self, key: Hashable, square: Square, queue: Queue, work: Callable[[], Result]) -> Job[Result]:
        """Only the work for the latest square is kept."""
        if square != self._hovered:
            for each in self._for_hovered:
                self._jobs.pop(each).wanted = False
            self._hovered, self._for_hovered = square, set()
        self._for_hovered.add(key)
        return self.ask(key, queue, work)

    def _going_to(self, square: Square) -> Scenario:
        return self.scenario.with_mover(self.mover, goal=square)

    def preview(self, field: Field, square: Square, route: Route) -> Job[Plan]:
        """The checks along a field's route to a square."""

        def work() -> Plan:
            return first_try(sim.odds(self._going_to(square), field.route(square) or route))

        return self._hovering(("preview", route), square, "mouse", work)

    def proof(self, square: Square) -> Job[Plan]:
        """A search for that square alone, which proves a field's route or finds a safer one."""
        # A search cannot be stopped and slows the frames, so none starts for a square that the mouse only passes.
        self._hovering("rest", square, "proof", partial(time.sleep, _REST))
        return self._hovering(
            "proof", square, "proof", lambda: first_try(sim.plan(self._going_to(square), prefer="safest"))
        )
