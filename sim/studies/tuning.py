"""The smallest single change that brings the chance of the whole party getting through into a range.

Work is counted, as in the report's other studies, so the answer is the same on every machine.
"""

import re
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from sim.chance.estimate import share
from sim.chance.percent import percent
from sim.errors import BadInput
from sim.model.placement import misplacements
from sim.model.scenario import Scenario
from sim.studies.party import TRIALS, PartyCrossing
from sim.studies.report.budget import WORK_OF_A_SECOND, work_of, work_to_begin
from sim.studies.tweaks import Kind, Tweak, tweaks
from sim.wording import counted

COMMON_SEEDS, FRESH_SEEDS = range(TRIALS), range(TRIALS, 5 * TRIALS)
_FEWEST_TRIALS = 200
_GRACE = 2 * WORK_OF_A_SECOND  # past a limit, to roll that many
_SEARCHING, _ONE_KIND = 0.9, 0.15  # shares of the work
_WORK_OF_A_ROUND = 40  # of one mover in a trial, once it is laid out
_SLOWEST, _TO_COMPILE = 5, 60  # the clock stops it only at so many times its seconds, and so many more
_SAME = 1e-9
_NUMBER = r"\s*([0-9]{1,9}(?:\.[0-9]{1,9})?|\.[0-9]{1,9})\s*(%?)\s*"


class Target(NamedTuple):
    low: float
    high: float

    @classmethod
    def parse(cls, text: str) -> "Target":
        """
        >>> {Target.parse(text) for text in ("60..80", "60%..80%", "60-80%", "0.6..0.8")}
        {Target(low=0.6, high=0.8)}
        """
        if not (match := re.fullmatch(rf"{_NUMBER}(?:\.\.|[-–−]|to){_NUMBER}", text)):
            raise BadInput("give the least and the greatest chance, as in 60..80")
        low, high = float(match[1]), float(match[3])
        in_percent = bool(match[2] or match[4]) or max(low, high) > 1
        bare = [end for end, sign in ((low, match[2]), (high, match[4])) if not sign]
        if any(0 < end < 1 for end in bare) if in_percent else high == 1 and low in (0, 1):
            raise BadInput("this could be percent or fractions; put % after both numbers, as in 60%..80%")
        if low > high or high > 100:
            raise BadInput("chances run from 0 to 100%, and the lower comes first, as in 60..80")
        return cls(low / 100, high / 100) if in_percent else cls(low, high)

    def missed_by(self, chance: float) -> float:
        miss = max(self.low - chance, chance - self.high)
        return miss if miss > _SAME else 0

    def __str__(self) -> str:
        return f"{100 * self.low:g}% to {100 * self.high:g}%"


class Chance(NamedTuple):
    """That all get through. It is exact if there are no `seeds`."""

    value: float
    low: float
    high: float
    seeds: range = range(0)
    optimal: bool = True  # false if a mover's search had to stop

    def __str__(self) -> str:
        if not self.seeds:
            return percent(self.value)
        interval = f"{percent(self.low).rstrip('%')}–{percent(self.high)}"
        return f"{percent(self.value)} (95% interval {interval}, from {counted(len(self.seeds), 'trial')})"

    def as_json(self) -> dict[str, Any]:
        sampled = {"trials": len(self.seeds), "first_seed": self.seeds[0] if self.seeds else None}
        return {"value": self.value, "low": self.low, "high": self.high, **sampled, "optimal": self.optimal}


@dataclass
class Tuning:
    target: Target
    scenario: Scenario = field(repr=False)  # with the change
    who: str  # "the whole party", or the one mover
    before: Chance
    after: Chance
    change: Tweak | None = None  # the smallest that is in range, or else the nearest
    tried: int = 0
    complete: bool = True  # false if a change that might have been the answer was left untried
    timed_out: bool = False  # the clock stopped it, and not the count of its work

    @property
    def in_range(self) -> bool:
        return not self.target.missed_by(self.after.value)

    def sentences(self) -> Iterator[str]:
        now = f"The chance that {self.who} gets through is {self.before}"
        if self.in_range and not self.change:
            yield f"{now}, which is already within {self.target}."
        else:
            yield f"{now}, {'below' if self.before.value < self.target.low else 'above'} the target of {self.target}."
            tried = f"None of the {self.tried:,} single changes tried brings it within that"
            if not self.change:
                yield f"{tried}, or any nearer."
            elif self.in_range:
                found = " found" * (not self.complete)
                yield f"The smallest change{found}: {self.change.words}. That makes it {self.after}."
            else:
                yield f"{tried}. The nearest: {self.change.words}. That makes it {self.after}."

    def caveats(self) -> Iterator[str]:
        if self.in_range and any(map(self.target.missed_by, (self.after.low, self.after.high))):
            yield "The interval reaches past the target, so the true chance may lie just outside it."
        if not (self.before.optimal and self.after.optimal):
            yield "A search had to stop, so a mover may have a better way than the one that these figures follow."
        if not self.complete:
            yield f"Time ran out, so a {'smaller' if self.in_range else 'better'} change may exist; raise --seconds."
        if self.timed_out:
            yield "It took far longer than it should have and was stopped by the clock, so another run may differ."

    def as_json(self) -> dict[str, Any]:
        change = self.change and {"kind": self.change.kind, "size": self.change.size, "words": self.change.words}
        return {
            "target": {"min": self.target.low, "max": self.target.high},
            "before": self.before.as_json(),
            "change": change,
            "after": self.after.as_json(),
            "in_range": self.in_range,
            "tried": self.tried,
            "complete": self.complete,
            "timed_out": self.timed_out,
        }


def tune(scenario: Scenario, target: Target, seconds: float, mover: str | None = None) -> Tuning:
    """For the whole party, or for that mover alone. `seconds` are counted as work."""
    search = _Search(scenario, target, seconds, mover)
    return replace(search.run(), timed_out=search.work.timed_out)


class _Work:
    """What has been spent. The clock is a last guard, against work that the count misses."""

    def __init__(self, seconds: float) -> None:
        self.most, self.spent, self.timed_out = seconds * WORK_OF_A_SECOND, 0.0, False
        self._stop_at = time.process_time() + _SLOWEST * seconds + _TO_COMPILE

    def is_past(self, limit: float) -> bool:
        self.timed_out |= self.spent <= limit and time.process_time() > self._stop_at
        return self.spent > limit or self.timed_out


class _Odds:
    """A scenario's chance: exact for one mover, unless there was no time to follow all of its crossings."""

    def __init__(self, scenario: Scenario, mover: str | None, work: _Work) -> None:
        self.crossing, self.work = PartyCrossing(scenario.alone(mover) if mover else scenario), work
        self.plans = list(self.crossing.plans.values())
        work.spent += sum(work_to_begin(scenario) + work_of(each) for each in self.crossing.planners.values())

    def _roll(self, seed: int) -> bool:
        """Whether all get through."""
        before = self.crossing.work
        fates = self.crossing.roll(seed).fates.values()
        self.work.spent += self.crossing.work - before + _WORK_OF_A_ROUND * sum(fate.rounds + 1 for fate in fates)
        return all(fate.end == "arrived" for fate in fates)

    def chance(self, seeds: range, limit: float, target: Target | None = None) -> Chance:
        """Trials stop early at that limit on work, or once the chance is plainly outside the `target`."""
        optimal, plan = all(each.optimal for each in self.plans), self.plans[0]
        if len(self.plans) == 1 and not plan.reachable:
            return Chance(0.0, 0.0, 0.0, optimal=optimal)
        before, played = self.crossing.work, plan.played_out if len(self.plans) == 1 else None
        self.work.spent += self.crossing.work - before
        if played and played.unknown < _SAME:
            return Chance(played.arrived, played.arrived, played.arrived, optimal=optimal)
        through = 0
        for trials, seed in enumerate(seeds, 1):
            through += self._roll(seed)
            value, low, high = (each or 0.0 for each in share(through, trials))
            # By the interval's whole width, since it is looked at again and again.
            is_out = target and trials >= _FEWEST_TRIALS and target.missed_by(value) > high - low
            if is_out or self.work.is_past(limit + _GRACE * (trials < _FEWEST_TRIALS)):
                break
        return Chance(value, low, high, seeds[:trials], optimal)


class _Search:
    def __init__(self, scenario: Scenario, target: Target, seconds: float, mover: str | None) -> None:
        self.scenario, self.target, self.work, self.mover = scenario, target, _Work(seconds), mover
        self.end, self.limit = self.work.most, _SEARCHING * self.work.most
        self.odds = _Odds(scenario, mover, self.work)
        before = self.odds.chance(COMMON_SEEDS, self.end / 2)
        who = self.odds.plans[0].mover if len(self.odds.plans) == 1 else "the whole party"
        self.found = Tuning(target, scenario, who, before, before)

    def run(self) -> Tuning:
        found = self.found
        if found.in_range:
            return found
        self._try_all(tweaks(self.scenario, self.odds.plans, harder=found.before.value > self.target.high))
        if found.change and found.after.seeds and found.after.seeds[0] in COMMON_SEEDS:
            # The nearest of many samples is flattered by its dice.
            found.after = _Odds(found.scenario, self.mover, self.work).chance(FRESH_SEEDS, self.end)
        return found

    def _try_all(self, candidates: Iterable[Tweak]) -> None:
        """A kind that has had its share of the work waits, so that a foe's many squares do not crowd out the rest."""
        found, spent, waiting = self.found, defaultdict[Kind, float](float), []
        for tweak in candidates:
            if not tweak.is_likely or spent[tweak.kind] > _ONE_KIND * self.work.most:
                waiting.append(tweak)
                continue
            began = self.work.spent
            self._try(tweak)
            spent[tweak.kind] += self.work.spent - began
            if found.in_range or not found.complete:
                break
        promising = found.change.kind if found.change and not found.in_range else None
        for tweak in sorted(waiting, key=lambda each: (not each.is_likely, each.kind != promising)):
            if not (found.change and found.in_range and found.change.size <= tweak.size):
                self._try(tweak)

    def _try(self, tweak: Tweak) -> None:
        found, miss = self.found, self.target.missed_by
        if self.work.is_past(self.limit):
            found.complete = False
            return
        if any(misplacements(scenario := tweak.made())):
            return
        found.tried += 1
        odds = _Odds(scenario, self.mover, self.work)
        chance = odds.chance(COMMON_SEEDS, self.limit, self.target)
        if chance.seeds and not miss(chance.value):
            chance = odds.chance(FRESH_SEEDS, self.end)
        # A gain has to be more than the luck of the dice, and to shut the way altogether is no answer.
        gain = miss(found.after.value) - miss(chance.value)
        is_clear = not chance.low - _SAME <= found.before.value <= chance.high + _SAME
        if not miss(chance.value) or (gain > _SAME and is_clear and chance.value > _SAME):
            found.change, found.scenario, found.after = tweak, scenario, chance
