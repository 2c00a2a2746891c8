"""Flight: over any ground, and up out of the reach of foes that cannot follow."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cache
from math import ceil, inf
from typing import NamedTuple

from sim.board.ground import FLOOR
from sim.model.rules import HIGHEST_STEP, Entry, Refused, TurnKind, Way, Words
from sim.model.state import Stance
from sim.rules.d20 import climbing, steps
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.modes import Aloft, Grip, Mode
from sim.rules.d20.underfoot import Leaving, Underfoot, underfoot

WORD = "fly"
MARKS = ("up", "down")
RISING = 2  # it rises at half speed
_UP = " ft up"  # a posture that ends so starts with the height


class Overhead(NamedTuple):
    """A way of meeting foes, from the heights at which a step starts and ends."""

    passing: Hashable
    leaves: int
    enters: int


def height_in(stance: Stance) -> int:
    return int(stance.posture.removesuffix(_UP)) if stance.posture.endswith(_UP) else 0


class Flier:
    """`levels` are the heights worth being at: the ground, and the lowest and the highest clearance of any foe."""

    def __init__(self, acrobat: Acrobat, grounds: list[Underfoot]) -> None:
        mover = acrobat.mover
        self.acrobat = Acrobat(mover.model_copy(update={"speed": mover.fly_speed}), acrobat.house, acrobat.foes)
        clearances = [foe.clearance for foe in acrobat.foes if not foe.fly_speed] or [0]
        self.levels = sorted({0, min(clearances), max(clearances)})
        self._clear_of_all = inf if any(foe.fly_speed for foe in acrobat.foes) else self.levels[-1]
        self._flown = cache(self._fly)  # the air is alike over all ground
        self._air = [underfoot([FLOOR], acrobat.house, squeezed) for squeezed in (False, True)]
        self.rises = [rise for rise in climbing.rises_between(grounds) if rise > 0]
        elevations = [ground.elevation for ground in grounds] or [0]
        self.highest = self.levels[-1] + 5 * ceil((max(elevations) - min(elevations)) / 5)

    def _level(self, height: int) -> int:
        return max(level for level in self.levels if level <= height)

    def turns(self, kinds: Iterable[TurnKind], height: int, lands: bool) -> Iterator[TurnKind]:
        """Each of a walker's turns in the air, once for each height at which it may end."""
        for kind in kinds:
            if kind.name in ("smallest move", "squeeze", "crawl") or kind.stance.posture != "standing":
                continue
            mode = kind.mode._replace(gait="fly", guard=Aloft(kind.mode.guard, height), height=height)
            for level in (0,) if lands else self.levels:
                stance = kind.stance._replace(posture=f"{level}{_UP}") if level else kind.stance
                yield kind._replace(mode=mode._replace(ends_at=level), stance=stance)

    def long_turns(self, plain: TurnKind, moves: int) -> Iterator[TurnKind]:
        """One step up a cliff that is too high for one turn."""
        mode, feet = plain.mode, moves * plain.mode.speed
        for rise in self.rises:
            if (rounds := ceil((RISING * (rise - mode.height) + 5) / feet)) > 1:
                yield TurnKind(
                    climbing.WORD,
                    mode._replace(action=climbing.WORD, grip=Grip(rise, 0), sheltered=True, tumbles=False),
                    most_steps=1,
                    stance=plain.stance,
                    rounds=rounds,
                    waiting_guard=mode.guard._replace(height=self._level(mode.height + feet // RISING)),
                )

    def marks_for(self, mode: Mode, entry: Entry) -> list[Words]:
        choices: list[Words] = [(), *((mark,) for mark in MARKS if self._height_after(mode, entry, (mark,))[2])]
        if self._level(mode.height) < self._clear_of_all:
            return steps.with_tumbling(self.acrobat, mode, choices)
        # No foe reaches this height, so only a step that ends lower can meet one.
        lower = [marks for marks in choices if self._height_after(mode, entry, marks)[0] < self._clear_of_all]
        return list(dict.fromkeys(choices + steps.with_tumbling(self.acrobat, mode, lower)))

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        ground: Underfoot = entry.ground
        height, vertical, mark = self._height_after(mode, entry, marks)
        if ground.tight:
            raise Refused("{there} is too tight to fly through")
        if height and (entry.door or (ground.ceiling or 1 << 30) < height + 5 * self.acrobat.mover.side):
            raise Refused(f"there is no room to fly {height} ft up at {{there}}; write {{there}}:down")
        if vertical and mode.action in ("5-foot step", "step through a door"):
            raise Refused(f"a {mode.action} gains and loses no height")
        if mode.grip and (mark or mode.grip.rise != entry.rise):
            raise Refused("{there} is not the top of the cliff that is being flown up")
        squeezed = bool(ground.exposure.squeezed and self.acrobat.mover.side > 1)
        tumbles = tuple(each for each in marks if each in steps.TUMBLES)
        return self._flown(mode, squeezed, entry.door, tumbles, height, vertical, mark)

    def _fly(
        self, mode: Mode, squeezed: bool, door: bool, tumbles: Words, height: int, vertical: int, mark: str
    ) -> Way:
        assert isinstance(mode.guard, Aloft)
        way = steps.take_step(self.acrobat, mode, Entry(Leaving(), self._air[squeezed], 0, door), tumbles)
        level = self._level(height)
        return way._replace(
            mode=way.mode._replace(height=height, guard=mode.guard._replace(height=level)),
            marks=(*way.marks, *[mark] * bool(mark)),
            gaits=("fly", *way.gaits),
            passing=Overhead(way.passing, mode.guard.height, level) if level or mode.guard.height else way.passing,
            extra=vertical,
        )

    def _height_after(self, mode: Mode, entry: Entry, marks: Words) -> tuple[int, int, str]:
        """It holds its course where the ground falls away. Also gives the cost in squares, and the mark that counts."""
        rise = 5 * ceil(entry.rise / 5) if abs(entry.rise) > HIGHEST_STEP else 0
        held = min(mode.height - rise, self.highest)
        height, mark = max(held, 0), ""
        if "up" in marks and height < self.levels[-1]:
            height, mark = min(level for level in self.levels if level > height), "up"
        elif "down" in marks and height:
            height, mark = 0, "down"
        return height, (RISING * (height - held) if height > held else held - height) // 5, mark

    def require_level(self, mode: Mode) -> None:
        if self._level(mode.height) != mode.ends_at:
            raise Refused("the turn has to end on the ground; add :down to a step")
