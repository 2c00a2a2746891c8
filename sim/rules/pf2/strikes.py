"""Foes' Strikes, and what follows a hit."""

from sim.chance.dice import Dice
from sim.model.check import Part
from sim.model.risks import (
    FULL_ATTACK,
    ONE_ATTACK,
    OPPORTUNITY,
    SHOT,
    SHOTS,
    TWO_ATTACKS,
    TWO_SHOTS,
    Attack,
    Critical,
    Risk,
    Stop,
)
from sim.model.rules import Target
from sim.model.state import CLIMBING
from sim.rules.pf2 import degrees, modes
from sim.rules.pf2.checks import ATTACK_PENALTY
from sim.rules.pf2.creatures import ACTIONS, Foe, Mover, Options, Strike
from sim.rules.pf2.ground import Fall

OFF_GUARD, STANDARD_COVER, GREATER_COVER, PER_INCREMENT = -2, 2, 4, -2
HIDDEN = 50  # percent of Strikes that miss
_ACTIONS_LEFT = {FULL_ATTACK: ACTIONS, TWO_ATTACKS: 2, ONE_ATTACK: 1, OPPORTUNITY: 1, SHOT: ACTIONS, TWO_SHOTS: 2}
VERBS = {
    FULL_ATTACK: "Strikes {}, 3 actions",
    TWO_ATTACKS: "Strikes {}, 2 actions",
    ONE_ATTACK: "Strikes {}, 1 action",
    SHOT: "shoots at {}, 3 actions",
    TWO_SHOTS: "shoots at {}, 2 actions",
}


def as_struck(target: Target) -> Target:
    """Without what makes no difference to a Strike. A mover in the air stands on nothing."""
    guard, footing, flanked, cover, _, increments, unseen, _ = target
    if guard.is_airborne:
        guard, footing = guard._replace(pose=modes.READY), None
    return Target(
        guard, footing, flanked and not footing and guard.pose == modes.READY, cover, False, increments, unseen
    )


def attacks(mover: Mover, options: Options, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
    """`target` is `as_struck`."""
    guard, footing = target.guard, target.exposure
    shoots = kind in SHOTS or bool(guard.grip and foe.cannot_reach(guard.grip.climbed))
    flanked = target.flanked and not shoots
    off_guard = bool(footing) or flanked or guard.pose in (modes.PRONE, modes.HELD, CLIMBING)
    cover = (GREATER_COVER if guard.takes_cover else STANDARD_COVER) * target.cover
    shield = mover.shield * guard.shield  # it and cover are both circumstance bonuses, which do not add up
    ac = Part(mover.ac + OFF_GUARD * off_guard + max(cover, shield))
    title = f"{foe.name}'s {'Reactive ' * (kind == OPPORTUNITY)}{'ranged ' * shoots}Strike"
    title += ", off-guard" * off_guard + (", cover" if cover > shield else ", shield raised" * bool(shield))
    drop, riders, found = footing.drop if footing else 0, tuple[Risk, ...](), []
    fall = Fall.of(mover, drop, options.ledge_dc if not footing or footing.climb_dc is None else footing.climb_dc)
    if guard.grip:
        fall = Fall.off_face(mover, guard.grip)
    elif footing and footing.dc:
        save = degrees.check("balance", "Reflex save to stay up", (Part(footing.dc),), mover.reflex_bonus, str(fall))
        riders = (Risk(save, fall, warning="a Reflex save"),)
    strikes, actions = _strikes(foe, kind, shoots)
    counts_actions = actions > 1 and any((each.trip or each.grab) and not each.improved for each, _ in strikes)
    for earlier, (strike, penalty) in enumerate(strikes):
        is_last = earlier + 1 == actions
        bonus = strike.attack - penalty + PER_INCREMENT * target.increments
        check = degrees.check("attack", title, (ac,), bonus, foe=foe.name)._replace(dc_name="AC")
        critical = Critical(degrees.lowest_roll(check, degrees.CRITICAL_SUCCESS), 2, False, doubles_total=True)
        after = riders + (_maneuvers(mover, foe, strike, guard, fall) if strike.improved or not is_last else ())
        extra, misses = strike.extra_damage or Dice(), HIDDEN * target.unseen
        attack = Attack(check, check.cut, strike.damage, 1, critical, misses, extra=extra, riders=after)
        if counts_actions:
            attack = attack._replace(place="last" if is_last else "between" if earlier else "first")
        found.append(attack)
    return tuple(found)


def _strikes(foe: Foe, kind: str, shoots: bool) -> tuple[list[tuple[Strike, int]], int]:
    """Each with its multiple attack penalty; and the actions that the foe has for them and for a Knockdown or Grab."""
    actions, strike = _ACTIONS_LEFT.get(kind, 0), foe.ranged if shoots else foe
    if foe.attacks and kind != OPPORTUNITY and not shoots:
        listed = foe.attacks[: None if kind == FULL_ATTACK else actions]
        return [(each, 0) for each in listed], max(actions, len(listed))
    penalty = ATTACK_PENALTY - (foe.agile and not shoots)
    return [(strike, penalty * earlier) for earlier in range(actions)] if strike else [], actions


def _maneuvers(mover: Mover, foe: Foe, strike: Strike, guard: modes.Guard, fall: Fall) -> tuple[Risk, ...]:
    def against(title: str, save: Part, failure: Fall | Stop) -> Risk:
        check = degrees.check("attack", f"{foe.name}'s {title}", (Part(10), save), foe.grip, foe=foe.name)
        return Risk(check, failure, foe_rolls=True, takes_action=not strike.improved, warning=f"a {title}")

    if mover.size_class > foe.size_class + 1:
        return ()
    found = []
    if strike.trip and guard.pose != modes.PRONE:
        found.append(against("Trip", Part(mover.reflex_bonus, "Reflex"), fall))
    if strike.grab and guard.pose != modes.HELD:
        found.append(against("Grapple", Part(mover.fort, "Fortitude"), Stop(gains=modes.held_at(10 + foe.grip))))
    return tuple(found[:1])
