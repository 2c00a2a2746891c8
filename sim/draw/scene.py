"""What one picture of a scenario shows, in layers from the ground up."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from pygame import Rect, Surface

from sim.board.board import Mask
from sim.board.square import Square, column_name
from sim.draw import overlays, trail
from sim.draw.animation import Animation
from sim.draw.overlays import Figure
from sim.draw.palette import MUTED, VIOLET
from sim.draw.sketch import put
from sim.draw.terrain import draw_board
from sim.draw.text import label, width_of
from sim.draw.tokens import Token, draw_tokens
from sim.draw.view import View
from sim.model.events import Stepped
from sim.model.scenario import Scenario
from sim.play.encounter import Encounter, threatened_squares
from sim.search.answers import Field, Plan

RULER = 26  # pixels for the labels above and beside a map
_RULER_TEXT = 12


@dataclass(frozen=True, eq=False)
class Scene:
    scenario: Scenario
    mover: str | None = None  # the other movers are drawn faint
    threats: Mapping[str, Collection[Square]] = field(default_factory=dict)
    goal: Mask | None = None
    plan: Plan | None = None
    heat: Field | None = None
    figure: Figure = "odds"
    highlight: Collection[Square] = ()

    @classmethod
    def of(cls, scenario: Scenario, mover: str | None = None) -> "Scene":
        """The scenario with its threats, and the goal of that mover or the first."""
        if not (scenario.movers or scenario.foes):
            return cls(scenario)
        if not scenario.movers:
            return cls(scenario, threats=threatened_squares(scenario))
        return cls(scenario, scenario.mover(mover).name, threatened_squares(scenario), Encounter(scenario, mover).goal)

    @property
    def side(self) -> int:
        return self.scenario.mover(self.mover).side if self.mover else 1

    @property
    def threat_counts(self) -> NDArray[np.int64]:
        board = self.scenario.board
        return overlays.tally(board, self.threats.values()) * board.enterable

    @property
    def tokens(self) -> list[Token]:
        """The mover comes last."""
        scenario = self.scenario
        movers = sorted(scenario.movers, key=lambda mover: mover.name == self.mover)
        others = [Token.of(each) for each in (*scenario.allies, *scenario.foes)]
        shown = {mover.at: mover for mover in movers}.values()  # movers are alternatives, so may share a square
        faint = [Token.of(mover)._replace(opacity=0.45) for mover in shown if mover.name != self.mover]
        return (
            faint + others + [self._after_steps_made(Token.of(mover)) for mover in movers if mover.name == self.mover]
        )

    def _after_steps_made(self, mover: Token) -> Token:
        """A plan for the way on begins where the steps already made have left the mover."""
        if not (self.plan and self.plan.so_far):
            return mover
        snapshot = Animation(self.scenario, self.plan.so_far, self.mover).clips[-1].after
        return mover._replace(x=snapshot.square.column, y=snapshot.square.row, posture=snapshot.posture)

    def draw_shading(self, surface: Surface, view: View) -> None:
        if self.heat:
            overlays.draw_field(surface, view, self.heat, self.figure)
            overlays.draw_threat_edge(surface, view, self.threat_counts > 0)
        else:
            overlays.draw_threat(surface, view, self.threat_counts)
        if self.highlight:
            overlays.draw_zone(surface, view, self.scenario.board, self.highlight, VIOLET, 0.55)
        if self.goal is not None:
            overlays.draw_goal(surface, view, self.goal, flag=not (self.heat or (self.plan and self.plan.steps)))

    def draw_route_and_tokens(
        self, surface: Surface, view: View, steps: Sequence[Stepped] = (), mover: Token | None = None
    ) -> None:
        """`steps` are drawn if there is no plan. `mover` replaces the mover's token."""
        trail.draw_route(surface, view, self.plan.steps if self.plan else steps, self.side)
        draw_tokens(surface, view, [*self.tokens[:-1], mover] if mover else self.tokens)
        if self.plan:
            surface.fblits((badge.sprite, badge.rect) for badge in trail.badges_of(view, self.plan))

    def draw(self, surface: Surface, view: View) -> None:
        draw_board(surface, view, self.scenario.board)
        self.draw_shading(surface, view)
        self.draw_route_and_tokens(surface, view)


def draw_rulers(surface: Surface, view: View, shape: tuple[int, int], seen: Rect) -> None:
    """Name the columns above `seen`, the part of the map in sight, and the rows beside it: as many as fit."""
    rows, columns = shape

    def stride(room: float) -> int:
        return next((each for each in (1, 2, 5, 10, 20) if each * view.cell >= room), 50)

    for column in range(0, columns, stride(width_of("M" * len(column_name(columns - 1)), _RULER_TEXT) + 3)):
        if seen.left <= (x := view.point(column + 0.5, 0).x) <= seen.right:
            put(surface, label(column_name(column), _RULER_TEXT, MUTED), midbottom=(x, seen.top - 4))
    every = stride(_RULER_TEXT + 2)
    for row in range(every - 1, rows, every):
        if seen.top <= (y := view.point(0, row + 0.5).y) <= seen.bottom:
            put(surface, label(str(row + 1), _RULER_TEXT, MUTED), midright=(seen.left - 5, y))
