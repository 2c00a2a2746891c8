"""What the words that open a turn do."""

from collections.abc import Iterator
from math import ceil

from sim.model.movement import SQUARE
from sim.model.risks import Risk, Stop
from sim.model.rules import HIGHEST_STEP, Refused, Setting, TurnKind, Words
from sim.model.state import Stance
from sim.rules.fifth import checks, modes
from sim.rules.fifth.creatures import Mover, Options
from sim.rules.fifth.modes import GRAPPLE, SLOWED, Hold, Mode
from sim.rules.fifth.steps import climbing_cost

STAND, PRONE = "stand", "prone"
DASH, DISENGAGE, DODGE, ESCAPE = ACTIONS = ("dash", "disengage", "dodge", "escape")
WIND, PATIENCE = "step-of-the-wind", "patient-defense"
FOR_FOCUS = {WIND: (DASH, DISENGAGE), PATIENCE: (DISENGAGE, DODGE)}  # bonus actions, and what each does
CLIMB, SWIM, FLY = SPEEDS = ("climb", "swim", "fly")
WORDS = (STAND, *ACTIONS, *FOR_FOCUS, *SPEEDS, PRONE)
NAMES = {STAND: "stand up", PRONE: "drop prone", ESCAPE: "escape", WIND: "Step of the Wind"}
NAMES |= dict.fromkeys(SPEEDS, "")  # the steps say so


class Turns:
    def __init__(self, mover: Mover, setting: Setting) -> None:
        self.mover, self.setting = mover, setting
        self.options: Options = setting.options
        speeds = mover.other_speeds.items()
        self.gaits: tuple[Words, ...] = ((), *((word,) for word, feet in speeds if word == FLY or feet != mover.speed))
        self._start_matters = bool(mover.fly_speed) or any(each.slippery == "severe" for each in setting.grounds)
        levels = {each.elevation for each in setting.grounds}
        self._ledges = {high - low for high in levels for low in levels if high - low > HIGHEST_STEP}

    def openers(self, stance: Stance) -> Iterator[Words]:
        mover, foes = self.mover, [foe for foe in self.setting.foes if foe.threatens]
        saves = any(each.slippery != "none" or each.is_hazard for each in self.setting.grounds)
        actions: list[Words] = [(), (DASH,), (DISENGAGE,), (DODGE,)]
        actions += [(DASH, DASH), (DASH, DISENGAGE), (DASH, DODGE), (DISENGAGE, DODGE)] * mover.has_bonus_action
        idle = {DISENGAGE: not foes, DODGE: not (foes or saves)}
        actions = [words for words in actions if not any(map(idle.get, words))]
        if mover.focus:
            actions += [(WIND,), (DASH, WIND), (DODGE, WIND), (PATIENCE,), (DASH, PATIENCE)]
        if modes.holds_in(stance):
            actions = [(), *((ESCAPE, *words) for words in actions)]
        # Lying down is some use only against an attack from afar.
        drops = self.options.drop_prone and any(foe.ranged or foe.reach_band[1] > 1 for foe in foes)
        for start in ((STAND,), ()) if stance.posture == "prone" else ((),):
            for end in ((), (PRONE,)) if drops else ((),):
                yield from ((*start, *gait, *words, *end) for gait in self.gaits for words in actions)
        if self._ledges and (CLIMB,) not in self.gaits:
            yield (CLIMB,)

    def kinds(self, words: Words, stance: Stance, attacks_next: bool) -> list[TurnKind]:
        if twice := [word for word in words if word not in (DASH, DISENGAGE, DODGE) and words.count(word) > 1]:
            raise Refused(f"{twice[0]} is written twice")
        if attacks_next and not words and modes.holds_in(stance) and not stance.is_mid_turn:  # it can attack as it is
            return [TurnKind("", Mode(held=modes.guard_in(stance)), most_steps=0, needs_step=False, stance=stance)]
        long_climbs = self._long_climbs(stance) if words == (CLIMB,) and not attacks_next else []
        if long_climbs and not self.mover.climb_speed:
            return long_climbs
        return [self._kind(words, stance, attacks_next), *long_climbs]

    def _kind(self, words: Words, stance: Stance, attacks_next: bool) -> TurnKind:
        mover, holds, stands, drops = self.mover, modes.holds_in(stance), STAND in words, PRONE in words
        prone = stance.posture == "prone" and not stands
        if stands and stance.posture != "prone":
            raise Refused(f"{mover.name} is not prone")
        if drops and (prone or FLY in words or not self.options.drop_prone):
            raise Refused("dropping prone needs [5e] drop_prone = true, and a mover that is on its feet")
        if bool(holds) != (ESCAPE in words):
            raise Refused(f"{mover.name} is held; open with escape" if holds else f"{mover.name} is not held")
        mode, feet = self._begun(words, stance, attacks_next)
        if prone and mode.speed + mode.flies:
            if stance.squares_left is None:
                raise Refused("a prone mover can only crawl, or stand")
            mode = mode._replace(flies=False)
        if stands and (feet := feet - _speed_in(stance, mover.speed) // 2) < 0:
            raise Refused("too little movement is left to stand")
        after = stance.settled._replace(posture="prone" if prone or drops else "standing")
        after = modes.spending_focus(after) if FOR_FOCUS.keys() & words else after
        stays = stands or drops or attacks_next or bool(holds) or (mode.dodges and self.options.dodge_in_place)
        kind = TurnKind("", mode._replace(prone=prone, drops=drops), feet // 5 * SQUARE, None, not stays, after)
        kind = kind._replace(on_the_way="standing" * drops)
        return self._escaping(kind, words, stance, holds) if holds else kind

    def _begun(self, words: Words, stance: Stance, attacks_next: bool) -> tuple[Mode, int]:
        """The first mode, and the feet of movement."""
        kept, speeds = modes.kept_in(stance), [word for word in words if word in SPEEDS]
        if stance.squares_left is not None:
            if {*words} - {STAND, PRONE} or (attacks_next and not kept.get("keeps_action")):
                raise Refused("a turn that was cut short goes on only with its movement")
            return Mode()._replace(**kept), 5 * stance.squares_left  # type: ignore[arg-type]
        if len(speeds) > 1:
            raise Refused(f"a turn opens with one of {CLIMB}, {SWIM} and {FLY} at most")
        speed = self.mover.other_speeds.get(speeds[0]) if speeds else self.mover.speed
        if speed is None:
            raise Refused(f"{self.mover.name} has no {speeds[0]}_speed; leave the word out")
        free = self._unused_actions(words, stance, attacks_next)
        done = [each for word in words for each in FOR_FOCUS.get(word, (word,))]
        mode = Mode(
            dodges=DODGE in done,
            disengages=DISENGAGE in done,
            keeps_action=attacks_next,
            tumbles=free * self.options.tumble,
            speed=speed * (speed != self.mover.speed),
            flies=FLY in words,
            leaps=WIND in words,
            is_first=self._start_matters and stance.posture != "prone" and not kept,
            rolled=bool(kept.get("rolled")),
        )
        return mode, _speed_in(stance, speed) * (1 + done.count(DASH))

    def _unused_actions(self, words: Words, stance: Stance, attacks_next: bool) -> int:
        """Of the action and the bonus action."""
        mover, taken = self.mover, [word for word in words if word in ACTIONS]
        focused = [word for word in words if word in FOR_FOCUS]
        if focused and modes.focus_spent(stance) >= (mover.focus or 0):
            raise Refused(f"{focused[0]} takes a Focus Point, and {mover.name} has none left; give focus")
        bonus = bool(focused) or (mover.has_bonus_action and not {DASH, DISENGAGE}.isdisjoint(taken))
        if len(focused) > 1 or len(taken) + len(focused) > (not attacks_next) + bonus:
            held_back = "the attack takes the action" if attacks_next else "a turn has one action"
            raise Refused(f"{held_back}, and only cunning_action or focus gives one bonus action")
        return 2 - attacks_next - len(taken) - len(focused)

    def _escaping(self, kind: TurnKind, words: Words, stance: Stance, holds: list[Hold]) -> TurnKind:
        hold, bonus = holds[0], self.mover.athletics_bonus
        bonus = max(bonus, self.mover.acrobatics) if hold.bond == GRAPPLE else bonus
        attempt = Risk(checks.escape(bonus, hold.dc, hold.bond), Stop(stance=stance.settled))
        kind = kind._replace(opening=(attempt,), stance=modes.freed(kind.stance, hold))
        if not holds[1:]:
            return kind
        if words != (ESCAPE,):
            raise Refused(f"{self.mover.name} is held twice over, so this turn can only escape")
        return kind._replace(mode=kind.mode._replace(held=modes.guard_in(kind.stance)), most_steps=0)

    def _long_climbs(self, stance: Stance) -> list[TurnKind]:
        """One step over a ledge, with Dash for as many turns as it takes."""
        mover = self.mover
        if stance.posture == "prone" or stance.is_mid_turn or modes.holds_in(stance):
            return []
        mode = Mode(speed=mover.climb_speed or 0, scales=True)
        squares = max(_speed_in(stance, mover.climb_speed or mover.speed) * (2 + mover.has_bonus_action) // 5, 1)
        costs = {climbing_cost(mover, mode, feet) + step for feet in self._ledges for step in (1, 2)}
        hint = "a climb of several turns has only the step over the ledge"
        guard = mode.guard._replace(climbed=5 * (squares // climbing_cost(mover, mode, 5)))
        kind = TurnKind(CLIMB, mode, most_steps=1, stance=stance, waiting_guard=guard, hint=hint)
        lengths = sorted({ceil(cost / squares) for cost in costs} - {1})
        return [kind._replace(budget=rounds * squares * SQUARE, rounds=rounds) for rounds in lengths]


def _speed_in(stance: Stance, speed: int) -> int:
    return speed // 2 if SLOWED in stance.conditions else speed
