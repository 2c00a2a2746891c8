"""What a turn can be: the actions that open it without moving, and how many they leave."""

from itertools import product, takewhile

from sim.model.movement import SQUARE
from sim.model.risks import Risk, Stop
from sim.model.route import PARTWAY_HINT
from sim.model.rules import HIGHEST_STEP, Refused, Setting, TurnKind, Words
from sim.model.state import CLIMBING, Stance
from sim.rules.pf2 import checks, degrees, modes
from sim.rules.pf2.actions import Actions
from sim.rules.pf2.modes import CLIMB, CRAWL, HELD, SQUEEZE, STRIDE, Grip, Guard, Mode, number_in

RAISE_SHIELD, ESCAPE, STAND, TAKE_COVER = IN_PLACE = "raise-shield", "escape", "stand", "take-cover"
MINUTE = 10  # rounds


class Turns:
    def __init__(self, actions: Actions, setting: Setting) -> None:
        self.actions, self.mover, self.setting = actions, actions.mover, setting
        levels = {ground.elevation for ground in setting.grounds if ground.can_enter}
        self.rises = {high - low for high, low in product(levels, levels) if high - low > HIGHEST_STEP}
        self._has_hazards = any(ground.is_hazard for ground in setting.grounds)

    def guard(self, stance: Stance) -> Guard:
        poses = {
            modes.PRONE: stance.posture == "prone",
            HELD: HELD in stance.conditions,
            CLIMBING: CLIMBING in stance.conditions and not self.mover.climb_speed,
            modes.FLYING: self.mover.fly_speed,
        }
        pose = next(filter(poses.get, poses), modes.READY)
        return Guard(pose, modes.SHIELD_RAISED in stance.conditions, grip=Grip.of(stance))

    def left(self, stance: Stance) -> int:
        """Of this turn's actions."""
        if stance.squares_left is None:
            return self.mover.actions
        return stance.squares_left // (self.actions.worth or 1) + number_in(stance, modes.UNSPENT)

    def openers(self, stance: Stance) -> list[Words]:
        foes, options, is_prone = self.setting.foes, self.actions.options, stance.posture == "prone"
        choices = (
            ("", RAISE_SHIELD) if self.mover.shield and foes else ("",),
            (ESCAPE, "") if HELD in stance.conditions else ("",),
            (STAND, "") if is_prone and options.crawl else (STAND * is_prone,),
            ("", TAKE_COVER) if options.cover and foes else ("",),
        )
        slow = [(SQUEEZE,)] * any(ground.tight for ground in self.setting.grounds)
        return [tuple(filter(None, words)) for words in product(*choices)] + slow

    def kinds(self, words: Words, stance: Stance, attacks_next: bool) -> list[TurnKind]:
        opening = tuple(takewhile(IN_PLACE.__contains__, words))
        first, *more = words[len(opening) :] or (STRIDE,)
        if more:
            raise Refused(f"{first} needs a square")
        if not words and attacks_next and HELD in stance.conditions and self.left(stance):  # it can Strike as it is
            return [TurnKind("", Mode(1, self.guard(stance)), most_steps=0, needs_step=False, stance=stance.settled)]
        self._require_allowed(opening, stance, first if words != opening else "")
        if (actions := self.left(stance) - len(opening) - attacks_next) < 0:
            raise Refused("no action is left" + " for the attack" * attacks_next)
        slowed, grip = modes.SLOWED in stance.conditions, Grip.of(stance)
        after = Stance("standing" if STAND in opening else stance.posture, stance.conditions & {modes.SLOWED})
        shield = RAISE_SHIELD in opening or modes.SHIELD_RAISED in stance.conditions
        guard = Guard(self.guard(after.gaining(CLIMBING) if grip else after).pose, shield, TAKE_COVER in opening, grip)
        mode = Mode(attacks_next + guard.takes_cover, guard, slowed, grip=grip)
        if first == SQUEEZE:
            if opening or attacks_next or stance.is_mid_turn:
                raise Refused("a squeeze takes a whole minute, with no other action")
            mode, hint = mode._replace(action=SQUEEZE, opens=True), "a squeeze has only that step"
            return [TurnKind(SQUEEZE, mode, most_steps=1, stance=after, rounds=MINUTE, waiting_guard=guard, hint=hint)]
        stays_down = after.posture == "prone" and not opening
        typed = TurnKind(
            "",
            mode._replace(action=first, opens=True),
            actions * self.actions.squares(mode, first, unrolled=first != CLIMB) * SQUARE,
            needs_step=words != opening or bool(grip) or stays_down or not (opening or attacks_next),
            stance=after,
            opening=(self._escape(mode, stance, STAND in opening),) if ESCAPE in opening else (),
            passing=modes.MOVING if STAND in opening else None,
            searched=False,
            reserve=actions * self.actions.worth * SQUARE,
            hint=PARTWAY_HINT * (first == CLIMB),
        )
        # The search has each step name its action, the first too.
        searched = [typed._replace(mode=mode, budget=typed.reserve, searched=True)] * (words == opening)
        if typed.needs_step or not self._has_hazards:
            return [typed, *searched]
        # Some hazards catch only a mover that walks, so standing still is a kind of its own.
        return [searched[0]._replace(most_steps=0), *(each._replace(needs_step=True) for each in (typed, *searched))]

    def _require_allowed(self, opening: Words, stance: Stance, first: str) -> None:
        name, is_prone, is_held = self.mover.name, stance.posture == "prone", HELD in stance.conditions
        crawls = first == CRAWL or (not first and self.actions.options.crawl)
        causes = {
            f"{name} is not prone": STAND in opening and not is_prone,
            f"{name} is prone; open with stand": is_prone and STAND not in opening and not crawls,
            f"{name} is held; open with escape": is_held and ESCAPE not in opening,
            f"nothing holds {name}": ESCAPE in opening and not is_held,
            f"{name} has no shield": RAISE_SHIELD in opening and not self.mover.shield,
            "take-cover needs cover = true under [pf2]": TAKE_COVER in opening and not self.actions.options.cover,
            f"{' '.join(opening)} has the same action twice": len({*opening}) < len(opening),
        }
        if cause := next(filter(causes.get, causes), ""):
            raise Refused(cause)

    def _escape(self, mode: Mode, stance: Stance, stands: bool) -> Risk:
        tried = number_in(stance, modes.ESCAPES)
        check = checks.escape(self.mover.escape_bonus, number_in(stance, modes.ESCAPE_DC), tried)
        again = mode.going_on(f"{modes.ESCAPES}{tried + 1}", unspent=stands)._replace(stance=stance.settled)
        return Risk(check, again, Stop(stance=stance.settled), degrees.lowest_roll(check, degrees.FAILURE))
