"""A mover that can do more than walk: its further kinds of turn, and who can reach it off the ground."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from sim.board.ground import Ground
from sim.model.risks import CHARGE, FULL_ATTACK, ONE_ATTACK, SHOT, Attack
from sim.model.rules import Meeting, Refused, Setting, Target, TurnKind, Words
from sim.model.state import Stance
from sim.rules.d20 import climbing, flying, swimming, turns
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.attacks import attacks_of
from sim.rules.d20.creatures import Foe
from sim.rules.d20.guards import BOUND, Guard, guard_in
from sim.rules.d20.modes import Aloft, Grip
from sim.rules.d20.underfoot import Underfoot, underfoot

WORDS = (climbing.WORD, swimming.WORD, flying.WORD)
_AMPLE = 100  # a bonus


class Gaits:
    def __init__(self, acrobat: Acrobat, setting: Setting) -> None:
        self.acrobat, self.setting, mover = acrobat, setting, acrobat.mover
        self.flier = flying.Flier(acrobat, self._grounds) if mover.fly_speed else None
        self._has_water = any(ground.terrain == "water" for ground in setting.grounds)
        self.words = (swimming.WORD,) * bool(mover.swim_speed and self._has_water) + (flying.WORD,) * bool(self.flier)
        self._may_jump = acrobat.jump_bonus is not None and any(map(self._is_worth_jumping, setting.grounds))

    @cached_property
    def _grounds(self) -> list[Underfoot]:
        return [underfoot([ground], self.acrobat.house, squeezed=False) for ground in self.setting.grounds]

    @cached_property
    def _has_ledges(self) -> bool:
        return len({ground.elevation for ground in self.setting.grounds}) > 1

    @cached_property
    def grips(self) -> list[Grip]:
        return climbing.grips_between(self.acrobat, self._grounds) if self._has_ledges else []

    @property
    def leaves_ground(self) -> bool:
        return bool(self.grips or (self.flier and self.flier.levels[-1]))

    @property
    def lacks(self) -> dict[str, Any]:
        acrobat = self.acrobat
        useful = {
            "climb": self._has_ledges and not climbing.climbs(acrobat),
            "swim": self._has_water and not swimming.swims(acrobat),
            "jump": acrobat.jump_bonus is None and any(map(self._is_worth_jumping, self.setting.grounds)),
        }
        return dict.fromkeys(filter(useful.get, useful), _AMPLE)

    def _is_worth_jumping(self, ground: Ground) -> bool:
        """Ground that only slows is left out, to keep the search short; but a bog may stand for a stream."""
        slows = ground.terrain in ("shallow bog", "deep bog")
        harms = ground.is_chasm or ground.is_wet or (ground.is_hazard and not ground.hidden)
        return ground.terrain != "web" and (harms or (slows and self.acrobat.mover.jump is not None))

    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> Underfoot:
        ground = underfoot(grounds, self.acrobat.house, squeezed)
        if ground.current and not swimming.swims(self.acrobat):
            closed = f"is water, and {self.acrobat.mover.name} has no swim bonus"
            ground = replace(ground, closed=closed, can_stop=False)
        if ground.brink.slippery and not self.grips:  # so that fewer steps are told apart
            ground = replace(ground, brink=ground.brink._replace(slippery=False))
        if self._may_jump and any(map(self._is_worth_jumping, grounds)):
            ground = replace(ground, worth_jumping=True)
        if self.flier and not ground.can_stop:
            ground = replace(ground, can_stop=True, leaving=ground.leaving._replace(hovers=not ground.liquid))
        return ground

    def openers(self, stance: Stance, walking: Callable[[Stance], Iterable[Words]]) -> list[Words]:
        """`walking` gives those of a walker."""
        plain = list(walking(_on_its_feet(stance)))
        found = plain + [(*words, gait) for gait in self.words for words in plain]
        found += [(climbing.WORD,)] * bool(self.grips or climbing.grip_in(stance))
        return found + [(flying.WORD, climbing.WORD)] * bool(self.flier and self.flier.rises)

    def turn(self, words: Words, stance: Stance, attacks_next: bool) -> list[TurnKind]:
        held = BOUND in stance.conditions
        grip, height = None if held else climbing.grip_in(stance), 0 if held else flying.height_in(stance)
        rest, stance = tuple(word for word in words if word not in WORDS), _on_its_feet(stance)
        if height and flying.WORD not in words:
            raise Refused(f"{self.acrobat.mover.name} is {height} ft up; open the turn with fly")
        if grip and words != (climbing.WORD,):
            raise Refused(f"{self.acrobat.mover.name} is hanging on; open the turn with climb alone")
        if grip and not grip.rise:
            return self._pulling_up(grip, stance, attacks_next)
        if climbing.WORD in words and (rest or attacks_next or swimming.WORD in words or stance.posture == "prone"):
            raise Refused("a turn that opens with climb is all climbing, so it leaves no action for anything else")
        if flying.WORD in words:
            kinds = self._flying(words, rest, stance, height, attacks_next)
        elif swimming.WORD in words:
            kinds = self._swimming(rest, stance, attacks_next)
        else:
            kinds = self._walking(self.acrobat, rest, stance, attacks_next)
        return self._climbing(kinds, grip, flying.WORD in words) if climbing.WORD in words else kinds

    def _walking(self, acrobat: Acrobat, words: Words, stance: Stance, attacks_next: bool) -> list[TurnKind]:
        kinds = []
        for kind in turns.turn_kinds(acrobat, self.setting.pace, words, stance, attacks_next):
            speed, may_jump = acrobat.speed_in(kind.stance), self._may_jump and kind.mode.is_straight
            is_plain = speed == kind.mode.speed and not may_jump
            kinds.append(kind if is_plain else kind._replace(mode=kind.mode._replace(speed=speed, may_jump=may_jump)))
        return kinds

    def _swimming(self, words: Words, stance: Stance, attacks_next: bool) -> list[TurnKind]:
        mover = self.acrobat.mover
        if not mover.swim_speed:
            raise Refused(f"{mover.name} has no swim speed, so its swimming is part of an ordinary turn")
        swimmer = Acrobat(mover.model_copy(update={"speed": mover.swim_speed}), self.acrobat.house)
        kinds = self._walking(swimmer, words, stance, attacks_next)
        return [kind._replace(mode=kind.mode._replace(gait="swim")) for kind in kinds]

    def _flying(self, words: Words, rest: Words, stance: Stance, height: int, attacks_next: bool) -> list[TurnKind]:
        if not self.flier:
            raise Refused(f"{self.acrobat.mover.name} has no fly speed")
        kinds = self._walking(self.flier.acrobat, rest, stance, attacks_next)
        if swimming.WORD in words or not (flown := list(self.flier.turns(kinds, height, lands=attacks_next))):
            raise Refused("such a turn cannot be flown")
        return flown

    def _climbing(self, kinds: list[TurnKind], grip: Grip | None, flies: bool) -> list[TurnKind]:
        plain, moves = kinds[0], 1 if self.setting.pace == "move" else 2
        plain = plain._replace(mode=plain.mode._replace(action=climbing.WORD))
        if flies and self.flier:
            found = list(self.flier.long_turns(plain, moves))
        else:
            found = list(climbing.long_turns(self.acrobat, plain, moves, [grip] if grip else self.grips))
        if not found:
            raise Refused(f"there is no ledge that takes {self.acrobat.mover.name} whole turns to climb")
        return found

    def _pulling_up(self, grip: Grip, stance: Stance, attacks_next: bool) -> list[TurnKind]:
        """It takes a move action, as standing up does."""
        kinds = self._walking(self.acrobat, ("stand",), stance._replace(posture="prone"), attacks_next)
        return [kind._replace(opening=climbing.pulling_up(self.acrobat, grip), passing=None) for kind in kinds]

    def guard(self, stance: Stance) -> Guard | Aloft:
        guard = guard_in(stance)
        if BOUND in stance.conditions or stance.posture == "prone":
            return guard
        if grip := climbing.grip_in(stance):
            return climbing.guard_on(self.acrobat, grip)
        return Aloft(guard, flying.height_in(stance)) if self.flier else guard

    def attacks(self, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
        """On a mover that is `Aloft`."""
        guard, height, grip = target.guard
        exposure = target.exposure._replace(balance=(), hazard="")
        exposure = exposure._replace(concealment=0) if height else exposure
        target = target._replace(guard=guard, exposure=exposure, afar=target.afar or height > 5 * foe.side)
        if kind == SHOT and height >= 10 and not any(each.flies for each in self.acrobat.foes):
            target = target._replace(flanked=False)  # it is above the melee
        if kind != SHOT and foe.cannot_reach(height):
            if kind not in (FULL_ATTACK, ONE_ATTACK, CHARGE):
                return ()
            kind, target = SHOT, Target(guard, exposure)
        attacks = attacks_of(self.acrobat, foe, kind, target, flies=not grip)
        riders = climbing.when_hurt(self.acrobat, grip) if grip else ()
        return tuple(attack._replace(riders=(*attack.riders, *riders)) for attack in attacks)


def from_overhead(meeting: Meeting, overhead: flying.Overhead) -> Meeting | None:
    """As it would be on the ground; None if the foe can do nothing about the step."""
    foe, (passing, leaves, enters) = meeting.foe, overhead
    if meeting.relation in ("through", "within") and (foe.fly_speed or enters < 5 * foe.side):
        return meeting._replace(passing=passing)
    return None if foe.cannot_reach(leaves) else meeting._replace(passing=passing, relation="past")


def _on_its_feet(stance: Stance) -> Stance:
    return climbing.off_the_wall(stance._replace(posture="standing") if flying.height_in(stance) else stance)
