"""What one picture of a scenario shows, in layers from the ground up."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from pygame import Rect, Surface, Vector2

from sim.board.board import Board, Mask
from sim.board.square import Square, column_name
from sim.draw import overlays, secrets, trail
from sim.draw.animation import Animation, Snapshot
from sim.draw.overlays import Figure
from sim.draw.palette import MUTED, VIOLET
from sim.draw.sketch import put
from sim.draw.spaces import Spaces
from sim.draw.terrain import draw_ground, draw_walls
from sim.draw.text import label, width_of
from sim.draw.tokens import Token, draw_tokens, letters_of
from sim.draw.view import View
from sim.errors import BadInput
from sim.model.creatures import Foe, Mover
from sim.model.events import FoeMoved, Stepped
from sim.model.route import Turn
from sim.model.scenario import Scenario
from sim.model.state import ASLEEP
from sim.play.encounter import Encounter
from sim.play.surroundings import threatened_squares
from sim.play.timeline import Timeline
from sim.search.answers import Field, Plan

RULER = 26  # pixels for the labels above and beside a map
_RULER_TEXT = 12
_MOST_ROUNDS = 12  # whose threat is shaded
_MIN_CELL_FOR_TURNS = 16  # pixels to a square


@dataclass(frozen=True, eq=False)
class Scene:
    scenario: Scenario
    mover: str | None = None
    threats: Mapping[str, Collection[Square]] = field(default_factory=dict)
    goal: Mask | None = None
    plan: Plan | None = None
    heat: Field | None = None
    figure: Figure = "odds"
    highlight: Collection[Square] = ()
    encounter: Encounter | None = None
    moved: Mapping[str, Square] = field(default_factory=dict)  # where foes stand, if not where they began
    asleep: Collection[str] = ()
    opened: frozenset[int] = frozenset()  # doors, since the start
    shows_hidden: bool = True  # hazards, as a GM sees them
    sprung: frozenset[Square] = frozenset()  # hidden hazards that the players have found
    offered: Sequence[FoeMoved] = ()  # the foes' next moves in a fight
    gone: frozenset[str] = frozenset()  # movers that have left the map

    def __post_init__(self) -> None:
        if not self.shows_hidden:
            object.__setattr__(self, "heat", None)  # its odds count hidden hazards
            object.__setattr__(self, "offered", ())
            object.__setattr__(self, "plan", self.plan and secrets.plan_for_players(self.plan, self.sprung))

    @classmethod
    def of(cls, scenario: Scenario, mover: str | None = None) -> "Scene":
        """The scenario with its threats, and the goal of that mover or the first."""
        if not (scenario.movers or scenario.foes):
            return cls(scenario)
        if not scenario.movers:
            return cls(scenario, threats=threatened_squares(scenario))
        encounter = Encounter(scenario, mover)
        start = soon = encounter.start
        # Before a fight, a foe that sees the mover is taken to be about to act, until a route shows otherwise.
        if scenario.progress is None:
            soon = encounter.foes_round(start, encounter.rules.guard(start.mover.stance), 1)[0]
        asleep = encounter.sleepers(soon)
        threats = threatened_squares(encounter.scenario, encounter.around(start).places)
        return cls(scenario, encounter.mover.name, threats, encounter.goal, encounter=encounter, asleep=asleep)

    def after(self, snapshot: Snapshot) -> "Scene":
        """With the foes, their threats and the goal as they then are. The same object until one of them changes."""
        sleepers = self.encounter.sleepers(self.encounter.start) if self.encounter else ()
        asleep = snapshot.sleep_on.intersection(sleepers).union(self.asleep)
        return _after(self, tuple(snapshot.foes.values()), snapshot.opened, asleep, snapshot.woken & asleep)

    def with_plan(self, plan: Plan | None) -> "Scene":
        """A plan for the way on begins where the steps already made have left everyone."""
        made = plan and plan.so_far
        return (self.after(Animation(self.scenario, made, self.mover).end) if made else self).showing(plan)

    def showing(self, plan: Plan | None) -> "Scene":
        """With that plan drawn on it, and the foes asleep that its first turn does not wake."""
        if not (self.encounter and plan and plan.route and len(plan.route.turns) > 1) or plan.so_far:
            return replace(self, plan=plan)
        return replace(self, plan=plan, asleep=_asleep_after(self.encounter, plan.route.turns[0]).union(self.asleep))

    @cached_property
    def board(self) -> Board:
        """The board as it is drawn."""
        board = _with_doors_open(self.scenario.board, self.opened)
        return board if self.shows_hidden else secrets.as_players_see(board, self.sprung)

    @property
    def spaces(self) -> Spaces:
        """The mover's."""
        side = self.scenario.mover(self.mover).side if self.mover else 1
        return Spaces(side, self.encounter.shapes if self.encounter else None)

    def spaces_of(self, foe: Foe) -> Spaces:
        if not (encounter := self.encounter) or foe.side == 1 or encounter.is_static:
            return Spaces(foe.side)
        walker = encounter.creatures["walker"][encounter.foes.index(foe)]
        return Spaces(foe.side, encounter.walking.sides[walker].reshape(encounter.board.shape))

    @property
    def threat_counts(self) -> NDArray[np.int64]:
        board = self.scenario.board
        return overlays.tally(board, self.threats.values()) * board.enterable

    def token_of(self, foe: Foe, square: Square) -> Token:
        """A foe that has to squeeze there is drawn smaller."""
        posture = ASLEEP if foe.name in self.asleep else "standing"
        token, ground = Token(foe, square.column, square.row, posture), self.scenario.board[square]
        if square != self.scenario.post_of(foe):
            token = self.spaces_of(foe).fitted(token)
        in_water = ground.terrain == "water"
        aloft = foe.flies and (in_water or ground.is_chasm)
        return token._replace(lift=aloft, swims=in_water and not aloft)

    @property
    def others(self) -> list[Token]:
        """All but the mover and those that start on its square."""
        foes = (self.token_of(foe, self.moved.get(foe.name, foe.at)) for foe in self.scenario.foes)
        party = (token for token in self._movers if token.creature.name != self.mover)
        return [*party, *map(Token.of, self.scenario.allies), *foes]

    @property
    def _movers(self) -> list[Token]:
        """Those that share a square are alternatives, and lie in a stack with the chosen one, or the first, on top."""
        stacks: dict[tuple[Square, bool, bool], list[Mover]] = {}
        for mover in sorted(
            self.scenario.movers, key=lambda mover: (mover.name not in self.gone, mover.name != self.mover)
        ):
            leaves_stack = mover.name == self.mover and self.scenario.progress is not None  # all of a party take part
            stacks.setdefault((mover.at, mover.name in self.gone, leaves_stack), []).append(mover)
        tokens = (
            Token.of(stack[0])._replace(stacked=len(stack), posture=str(self.scenario.stance_of(stack[0])))
            for stack in stacks.values()
        )
        return [each._replace(opacity=0.6, named=False) if each.creature.name in self.gone else each for each in tokens]

    @property
    def tokens(self) -> list[Token]:
        """The mover comes last."""
        return self.others + [self._after_steps_made(each) for each in self._movers if each.creature.name == self.mover]

    def _after_steps_made(self, mover: Token) -> Token:
        if not (self.plan and self.plan.so_far):
            return mover
        snapshot = Animation(self.scenario, self.plan.so_far, self.mover).end
        return mover._replace(x=snapshot.square.column, y=snapshot.square.row, posture=snapshot.posture, stacked=1)

    @property
    def _rounds(self) -> list[tuple[tuple[Square, ...], frozenset[int]]]:
        """The foes' squares and the open doors after each of the plan's turns, if any of them changes."""
        if not (self.plan and (self.plan.foe_moves or len({self.opened, *self.plan.doors_after}) > 1)):
            return []
        return list(zip((tuple(each.values()) for each in self.plan.foes_after), self.plan.doors_after, strict=True))

    @cached_property
    def threatened_later(self) -> Mask:
        """Only once foes have moved or doors opened, as the plan goes on."""
        later = np.zeros(self.scenario.board.shape, np.bool_)
        for squares, doors in list(dict.fromkeys(self._rounds))[:_MOST_ROUNDS]:
            later |= _after(self, squares, doors).threat_counts > 0
        later[self.threat_counts > 0] = False
        return later

    @property
    def shown_goal(self) -> Mask | None:
        """A goal that is a foe is where the foe will be by then. For getting away, it is where the route ends."""
        if not (self.mover and (self.plan.scenario if self.plan else self.scenario).mover(self.mover).goal.away):
            return _after(self, *rounds[-1]).goal if (rounds := self._rounds) else self.goal
        ends = [step.square for step in self.plan.steps[-1:]] if self.plan else []
        return overlays.tally(self.board, [ends]) > 0

    def draw_shading(self, surface: Surface, view: View) -> None:
        """With the thin walls on top, so that no shading hides them."""
        if self.heat:
            overlays.draw_field(surface, view, self.heat, self.figure)
            overlays.draw_threat_edge(surface, view, self.threat_counts > 0)
        else:
            overlays.draw_threat(surface, view, self.threat_counts, self.threatened_later, bool(self.board.artwork))
        if self.highlight:
            overlays.draw_zone(surface, view, self.scenario.board, self.highlight, VIOLET, 0.55)
        if (goal := self.shown_goal) is not None:
            overlays.draw_goal(surface, view, goal, flag=not (self.heat or (self.plan and self.plan.steps)))
        draw_walls(surface, view, self.board.walls)

    def draw_route_and_tokens(
        self, surface: Surface, view: View, steps: Sequence[Stepped] = (), mover: Token | None = None
    ) -> None:
        """`steps` are drawn if there is no plan. `mover` replaces the mover's token."""
        draw_walls(surface, view, self.board.doors)
        places = []
        for turn, move in self.plan.foe_moves if self.plan else [(0, move) for move in self.offered]:
            foe = self.scenario.foe(move.foe)
            trail.draw_foes_path(surface, view, move, self.spaces_of(foe))
            token = self.token_of(foe, move.path[-1])
            places.append((turn, token._replace(posture="standing", opacity=0.55, named=False)))
        letters = letters_of(self.scenario)
        draw_tokens(surface, view, [token for _, token in places], letters)
        trail.draw_route(surface, view, self.plan.steps if self.plan else steps, self.spaces)
        tokens = [*self.tokens[:-1], mover] if mover else self.tokens
        if self.mover:
            tokens[-1] = self.spaces.fitted(tokens[-1])
        draw_tokens(surface, view, tokens, letters)
        for turn, token in places if self.plan and view.cell >= _MIN_CELL_FOR_TURNS else ():
            corner = token.centre(view) - Vector2(0.3 * view.cell * token.creature.side * token.scale)
            put(surface, trail.foes_turn(turn, view.cell), center=corner)
        if self.plan:
            surface.fblits((badge.sprite, badge.rect) for badge in trail.badges_of(view, self.plan, self.spaces))

    def draw(self, surface: Surface, view: View) -> None:
        draw_ground(surface, view, self.board)
        self.draw_shading(surface, view)
        self.draw_route_and_tokens(surface, view)


@lru_cache(maxsize=8)
def _with_doors_open(board: Board, opened: frozenset[int]) -> Board:
    if not opened:
        return board
    return replace(
        board, doors=tuple(replace(door, open=door.open or n in opened) for n, door in enumerate(board.doors))
    )


@lru_cache(maxsize=8)
def _after(
    scene: Scene,
    squares: tuple[Square, ...],
    opened: frozenset[int],
    asleep: frozenset[str] = frozenset(),
    woken: frozenset[str] = frozenset(),
) -> Scene:
    if not (encounter := scene.encounter):
        return scene
    names, start = [foe.name for foe in encounter.foes], encounter.start
    state = start._replace(foes=tuple(foe._replace(square=at) for foe, at in zip(start.foes, squares, strict=True)))
    state = state._replace(open_doors=state.open_doors | opened)
    for name in woken:
        state = encounter.woken(state, names.index(name))
    around = encounter.around(state)
    return replace(
        scene,
        threats=threatened_squares(
            replace(encounter.scenario, board=_with_doors_open(scene.scenario.board, opened)), around.places
        ),
        opened=opened,
        goal=None if scene.goal is None else around.goal.reshape(encounter.board.shape),
        moved=dict(zip(names, squares, strict=True)),
        asleep=asleep.intersection(encounter.sleepers(state)),
    )


@lru_cache(16)
def _asleep_after(encounter: Encounter, first: Turn) -> frozenset[str]:
    timeline = Timeline(encounter)
    try:
        timeline.add([first], ends_route=False)
    except BadInput:  # the plan is of an edit that the scene has yet to catch up with
        return frozenset()
    return frozenset(encounter.sleepers(timeline.state))


def draw_rulers(surface: Surface, view: View, shape: tuple[int, int], seen: Rect, scale: float = 1) -> None:
    """Name the columns above `seen`, the part of the map in sight, and the rows beside it: as many as fit."""
    (rows, columns), size = shape, round(_RULER_TEXT * scale)

    def stride(room: float) -> int:
        return next((each for each in (1, 2, 5, 10, 20) if each * view.cell >= room), 50)

    for column in range(0, columns, stride(width_of("M" * len(column_name(columns - 1)), size) + 3)):
        if seen.left <= (x := view.point(column + 0.5, 0).x) <= seen.right:
            put(surface, label(column_name(column), size, MUTED), midbottom=(x, seen.top - 4))
    every = stride(size + 2)
    for row in range(every - 1, rows, every):
        if seen.top <= (y := view.point(0, row + 0.5).y) <= seen.bottom:
            put(surface, label(str(row + 1), size, MUTED), midright=(seen.left - 5, y))
