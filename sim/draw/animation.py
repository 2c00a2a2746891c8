"""The timeline of an attempt: when each event is shown, and where everyone stands before and after it."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import NamedTuple

from sim.board.board import Board
from sim.board.square import Square
from sim.model.events import (
    Attacked,
    Checked,
    Damaged,
    DoorOpened,
    Ended,
    Event,
    FoeMoved,
    FoesWoke,
    Gait,
    PostureChanged,
    Rolled,
    Stepped,
    TurnBegan,
)
from sim.model.scenario import Scenario
from sim.play.sprung import sprung_by, steps_before_hazards

_PACES: dict[Gait, float] = {"climb": 0.9, "run": 0.14, "swim": 0.55, "fly": 0.2}  # seconds for a step


@dataclass(frozen=True)
class Fell:
    """The fall itself, which is seen before its landing is rolled."""

    square: Square

    def __str__(self) -> str:
        return f"falls at {self.square}"


@dataclass(frozen=True)
class Stuck:
    """The end of a crossing in which a setback has left no way on."""

    square: Square
    for_time: bool  # it has a limit on turns

    def __str__(self) -> str:
        return f"stuck at {self.square}, with no way on{' in time' * self.for_time}"


@dataclass(frozen=True)
class PartyEnded:
    """The end of a party's crossing."""

    through: int
    movers: int
    detail: str

    def __str__(self) -> str:
        if self.through == self.movers:
            return "everyone is through"
        return f"{self.through} of {self.movers} got through" if self.through else "nobody got through"


Shown = Event | Fell | Stuck | PartyEnded


@dataclass(frozen=True)
class Snapshot:
    """Where things stand between two events."""

    square: Square
    posture: str
    foes: Mapping[str, Square]
    woken: frozenset[str] = frozenset()  # the foes that are known to be awake
    sleep_on: frozenset[str] = frozenset()  # those that the first turn of several does not wake
    opened: frozenset[int] = frozenset()  # doors
    gaits: tuple[Gait, ...] = ()  # of the latest step
    turn: int = 0
    damage: int = 0
    fallen: bool = False
    cut_short: bool = False  # a failure has stopped the mover, and it has not set off again
    steps: int = 0  # how many of the animation's steps have been made
    facing: Square | None = None  # the square that the latest check was for
    sprung: frozenset[Square] = frozenset()  # hidden hazards


class Clip(NamedTuple):
    """The part of an animation that shows one event."""

    event: Shown
    before: Snapshot
    after: Snapshot
    start: float
    motion: float  # seconds in which things move...
    hold: float  # ...and then in which they stand still to be read
    part: int = 0  # which of several turns and attacks it belongs to

    @property
    def end(self) -> float:
        return self.start + self.motion + self.hold


class Moment(NamedTuple):
    clip: Clip
    progress: float  # through the clip's motion, from 0 to 1

    @property
    def snapshot(self) -> Snapshot:
        return self.clip.after if self.progress == 1 else self.clip.before


class Clips:
    """Events that are shown one after another."""

    def __init__(self) -> None:
        self.clips: list[Clip] = []

    @property
    def duration(self) -> float:
        return self.clips[-1].end if self.clips else 0

    def index_at(self, seconds: float) -> int:
        return max(0, bisect_right(self.clips, seconds, key=lambda clip: clip.start) - 1)

    def at(self, seconds: float) -> Moment:
        clip = self.clips[self.index_at(seconds)]
        return Moment(clip, min(1, max(0, seconds - clip.start) / clip.motion) if clip.motion else 1)

    def frames(self, per_second: float) -> list[tuple[Moment, float]]:
        """The moments to draw, each with the seconds for which it is shown."""
        frames = []
        for clip in self.clips:
            count = max(1, math.ceil(clip.motion * per_second))
            for number in range(1, count + 1):
                frames.append((Moment(clip, number / count), clip.motion / count + clip.hold * (number == count)))
        return frames


class Animation(Clips):
    """The events of one attempt, or of a whole crossing with its setbacks."""

    def __init__(self, scenario: Scenario, events: Sequence[Event], mover: str | None = None, turn: int = 0) -> None:
        super().__init__()
        self.scenario, self.mover = scenario, scenario.mover(mover)
        events = steps_before_hazards(events, self.mover, scenario.board)
        self.steps = [event for event in events if isinstance(event, Stepped)]
        snapshot = Snapshot(
            self.mover.at,
            str(scenario.stance_of(self.mover)),
            {foe.name: foe.at for foe in scenario.foes},
            sleep_on=_not_woken_at_first(scenario, events),
            turn=turn,
            cut_short=scenario.stance_of(self.mover).is_mid_turn,
            damage=scenario.damage_to(self.mover),
        )
        shown = _as_shown(events) or [Ended("arrived", self.mover.at, 0)]
        for number, event in enumerate(shown, 1):
            before, snapshot = snapshot, _after(snapshot, event)
            if sprung := _sprung(event, snapshot.square.space(self.mover.side), scenario.board):
                snapshot = replace(snapshot, sprung=snapshot.sprung | sprung)
            self.clips.append(Clip(event, before, snapshot, self.duration, *_timing(event, number == len(shown))))

    @property
    def end(self) -> Snapshot:
        return self.clips[-1].after


def _not_woken_at_first(scenario: Scenario, events: Sequence[Event]) -> frozenset[str]:
    turns = [number for number, event in enumerate(events) if isinstance(event, TurnBegan)]
    if len(turns) < 2:
        return frozenset()
    first_round = reduce(_after, events[: turns[1]], Snapshot(Square(0, 0), "", {}))
    return frozenset(foe.name for foe in scenario.foes) - first_round.woken


def _sprung(event: Shown, space: list[Square], board: Board) -> set[Square]:
    if isinstance(event, Fell):  # which is seen before the end that it leads to
        event = Ended("fell", event.square, 0)
    return set() if isinstance(event, Stuck | PartyEnded) else sprung_by(event, space, board)


def _as_shown(events: Sequence[Event]) -> list[Shown]:
    """Put each fall straight after the check that caused it, and tell being stuck from the setback before it."""
    ordered: list[Shown] = []
    slip = 0
    for event in events:
        if isinstance(event, Ended) and event.outcome == "fell":
            ordered.insert(slip, Fell(event.square))
        ordered.append(event)
        if isinstance(event, Stepped | TurnBegan | Ended) or (isinstance(event, Checked) and not event.went_well):
            slip = len(ordered)
    match [event for event in events if isinstance(event, Ended | TurnBegan)][-2:]:
        case [Ended(), Ended("stalled" | "blocked" as outcome, square)] if isinstance(
            events[-1], Ended
        ):  # with no turn between the two
            ordered[-1] = Stuck(square, outcome == "stalled")
    return ordered


def _after(snapshot: Snapshot, event: Shown) -> Snapshot:
    match event:
        case TurnBegan():
            return replace(snapshot, turn=event.turn, fallen=False, cut_short=False)
        case Stepped():
            return replace(snapshot, square=event.square, steps=snapshot.steps + 1, fallen=False, gaits=event.gaits)
        case DoorOpened():
            return replace(
                snapshot, opened=snapshot.opened | {event.door}, woken=snapshot.woken | {event.by or ""} - {""}
            )
        case Checked():
            return replace(snapshot, facing=event.check.square, woken=snapshot.woken | {event.check.foe or ""} - {""})
        case Attacked():
            return replace(snapshot, woken=snapshot.woken | {event.foe})
        case FoesWoke():
            return replace(snapshot, woken=snapshot.woken.union(event.foes))
        case PostureChanged():
            return replace(snapshot, posture=event.posture, fallen=False)
        case Damaged():
            return replace(snapshot, damage=snapshot.damage + event.amount)
        case FoeMoved():
            return replace(
                snapshot, foes={**snapshot.foes, event.foe: event.path[-1]}, woken=snapshot.woken | {event.foe}
            )
        case Fell():
            return replace(snapshot, square=event.square, fallen=True, gaits=())
        case Ended():
            posture = "downed" if event.outcome == "downed" else snapshot.posture
            return replace(snapshot, square=event.square, posture=posture, cut_short=True)
    return snapshot


def _timing(event: Shown, is_last: bool) -> tuple[float, float]:
    match event:
        case Stepped():
            seconds = next((_PACES[gait] for gait in _PACES if gait in event.gaits), 0.4 if event.gaits else 0.22)
            return seconds, 0.001  # enough to stop on
        case DoorOpened():
            return 0.45, 0.3
        case Checked() if event.held:
            return 0, 0.5 if event.passed else 1.2
        case Checked() | Rolled():
            return 0.45, 1.2
        case Attacked():
            return 0.75, 1.1
        case Damaged():
            return 0.4, 0.8
        case FoeMoved():
            return min(1.3, 0.2 + (0.05 if event.charges else 0.14) * len(event.path)), 0.35
        case FoesWoke() | PostureChanged():
            return 0.35, 0.5
        case TurnBegan(words=("wait",)):
            return 0, 1.1
        case Fell():
            return 0.8, 0.4
        case Ended() | Stuck():
            return 0.4, 2 if is_last else 0.8
    return 0, 0.55
