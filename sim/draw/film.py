"""An attempt laid out in time: what is on stage at any moment, as a pure function of the events."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sim.board.square import Square
from sim.model.events import (
    Attacked,
    Checked,
    Damaged,
    Ended,
    Event,
    FoeMoved,
    PostureChanged,
    Rolled,
    Stepped,
    TurnBegan,
)
from sim.model.scenario import Scenario


@dataclass(frozen=True)
class Fell:
    """The fall itself, which is seen before its landing is rolled."""

    square: Square

    def __str__(self) -> str:
        return f"falls at {self.square}"


@dataclass(frozen=True)
class Stage:
    """Where things stand between two events."""

    square: Square
    posture: str
    foes: Mapping[str, Square]
    turn: int = 0
    damage: int = 0
    fallen: bool = False
    steps: int = 0  # how many of the film's steps have been made
    facing: Square | None = None  # the square that the latest check was for


class Shot(NamedTuple):
    event: Event | Fell
    before: Stage
    after: Stage
    start: float
    motion: float  # seconds in which things move...
    hold: float  # ...and then in which they stand still to be read

    @property
    def end(self) -> float:
        return self.start + self.motion + self.hold


class Moment(NamedTuple):
    shot: Shot
    progress: float  # through the shot's motion, from 0 to 1


class Film:
    """The events of one attempt, or of several routes one after another."""

    def __init__(self, scenario: Scenario, events: Sequence[Event], mover: str | None = None) -> None:
        self.scenario, self.mover = scenario, scenario.mover(mover)
        self.steps = [event for event in events if isinstance(event, Stepped)]
        self.shots: list[Shot] = []
        stage = Stage(self.mover.at, self.mover.posture, {foe.name: foe.at for foe in scenario.foes})
        self.duration = 0.0
        for event in _with_falls(events) or [Ended("arrived", self.mover.at, 0)]:
            self.shots.append(Shot(event, stage, stage := _after(stage, event), self.duration, *_timing(event)))
            self.duration = self.shots[-1].end

    def index_at(self, seconds: float) -> int:
        return max(0, bisect_right(self.shots, seconds, key=lambda shot: shot.start) - 1)

    def at(self, seconds: float) -> Moment:
        shot = self.shots[self.index_at(seconds)]
        return Moment(shot, min(1, max(0, seconds - shot.start) / shot.motion) if shot.motion else 1)

    def stills(self, per_second: float) -> list[tuple[Moment, float]]:
        """Moments that tell the whole film, each with the seconds for which it stays."""
        stills = []
        for shot in self.shots:
            frames = max(1, math.ceil(shot.motion * per_second))
            for frame in range(1, frames + 1):
                stills.append((Moment(shot, frame / frames), shot.motion / frames + shot.hold * (frame == frames)))
        return stills


def _with_falls(events: Sequence[Event]) -> list[Event | Fell]:
    """Put each fall straight after the check that caused it."""
    told: list[Event | Fell] = []
    slip = 0
    for event in events:
        if isinstance(event, Ended) and event.outcome == "fell":
            told.insert(slip, Fell(event.square))
        told.append(event)
        if isinstance(event, Stepped | TurnBegan | Ended) or (isinstance(event, Checked) and not event.passed):
            slip = len(told)
    return told


def _after(stage: Stage, event: Event | Fell) -> Stage:
    match event:
        case TurnBegan():
            return replace(stage, turn=event.turn, fallen=False)
        case Stepped():
            return replace(stage, square=event.square, steps=stage.steps + 1, fallen=False)
        case Checked():
            return replace(stage, facing=event.check.square)
        case PostureChanged():
            return replace(stage, posture=event.posture)
        case Damaged():
            return replace(stage, damage=event.total)
        case FoeMoved():
            return replace(stage, foes={**stage.foes, event.foe: event.path[-1]})
        case Fell():
            return replace(stage, square=event.square, fallen=True)
        case Ended():
            return replace(stage, square=event.square, posture="downed" if event.outcome == "downed" else stage.posture)
    return stage


def _timing(event: Event | Fell) -> tuple[float, float]:
    match event:
        case Stepped():
            return (0.14 if "run" in event.gaits else 0.4 if event.gaits else 0.22), 0.001  # enough to stop on
        case Checked() if event.held:
            return 0, 0.5 if event.passed else 1.2
        case Checked() | Rolled():
            return 0.45, 1.2
        case Attacked():
            return 0.75, 1.1
        case Damaged():
            return 0.4, 0.8
        case FoeMoved():
            return min(1.2, 0.12 * len(event.path)), 0.1
        case Fell():
            return 0.8, 0.4
        case Ended():
            return 0.4, 2
    return 0, 0.55
