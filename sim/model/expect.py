"""What a designer expects of a scenario."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, Self

from pydantic import Field, model_validator

from sim.errors import BadInput
from sim.model.values import Name, Record

_TOLERANCE = 1e-9
_CHANCES = ("unhurt", "arrived", "fell", "downed", "stuck")


class Bounds(Record):
    """A range. A bare number stands for itself."""

    min: float | None = None
    max: float | None = None

    @model_validator(mode="before")
    @classmethod
    def _from_number(cls, value: Any) -> Any:
        with suppress(TypeError, ValueError, OverflowError):
            return {"min": float(value), "max": float(value)}
        return value

    @model_validator(mode="after")
    def _in_order(self) -> "Bounds":
        if self.min is not None and self.max is not None and self.min > self.max:
            raise BadInput(f"min {self.min:g} is above max {self.max:g}")
        return self

    def miss(self, value: float) -> str | None:
        if self.min is not None and value < self.min - _TOLERANCE:
            return f"{value:.6g}, expected at least {self.min:g}"
        if self.max is not None and value > self.max + _TOLERANCE:
            return f"{value:.6g}, expected at most {self.max:g}"
        return None


class _Figures(Record):
    @model_validator(mode="after")
    def _chances_are_fractions(self) -> Self:
        for name, bounds in self:
            if name in _CHANCES and bounds and not all(0 <= end <= 1 for end in (bounds.min or 0, bounds.max or 0)):
                raise BadInput(f"{name} is a chance from 0 to 1: write 0.4 for 40%")
        return self

    def _missed(self, figures: Mapping[str, float]) -> Iterator[str]:
        for name, bounds in self:
            if isinstance(bounds, Bounds) and (miss := bounds.miss(figures[name]) if name in figures else "unknown"):
                yield f"{name} is {miss}"


class PlayedOutBounds(_Figures):
    """Bounds on the figures of the whole crossing, by the default plan."""

    arrived: Bounds | None = None
    downed: Bounds | None = None
    fell: Bounds | None = None
    stuck: Bounds | None = None
    expected_damage: Bounds | None = None
    expected_rounds: Bounds | None = None

    def misses(self, figures: Mapping[str, float]) -> list[str]:
        """A bound on a chance has to hold however the crossings that were not followed end."""
        unknown = figures.get("unknown", 0)
        most = {name: figure + unknown * (name in _CHANCES) for name, figure in figures.items()}
        note = f" ({unknown:.3g} of the crossings could not be followed)" * (unknown > _TOLERANCE)
        return [f"played_out.{miss}{note}" for miss in list(self._missed(figures)) or self._missed(most)]


class Expect(_Figures):
    """Bounds on the figures of the safest route at the first try, and on those of the whole crossing."""

    mover: Name | None = Field(None, description="every mover if left out")
    reachable: bool | None = None
    unhurt: Bounds | None = None
    arrived: Bounds | None = None
    fell: Bounds | None = None
    downed: Bounds | None = None
    turns: Bounds | None = None
    expected_damage: Bounds | None = None
    played_out: PlayedOutBounds | None = None

    def misses(
        self, mover: str, reachable: bool, figures: Mapping[str, float], played_out: Callable[[], Mapping[str, float]]
    ) -> list[str]:
        """A sentence for each bound that is missed. `played_out` takes a search, so it is called only if needed."""
        if self.mover and self.mover.casefold() != mover.casefold():
            return []
        misses = []
        if self.reachable not in (None, reachable):
            misses.append(f"the goal is {'' if reachable else 'not '}reachable")
        misses += self._missed(figures)
        if self.played_out:
            misses += self.played_out.misses(played_out())
        return [f"{mover}: {miss}" for miss in misses]
