"""A foe's attacks on the mover, and what a hit brings besides damage."""

from collections.abc import Iterator, Sequence

from sim.chance.dice import Dice
from sim.model.check import Check, Part
from sim.model.risks import FULL_ATTACK, ONE_ATTACK, OPPORTUNITY, SHOT, Attack, Critical, Risk, Stop
from sim.model.rules import Target
from sim.rules.fifth import checks
from sim.rules.fifth.creatures import Foe, Mover, Options, Weapon
from sim.rules.fifth.modes import GRAPPLE, Guard, Hold

HALF_COVER = 2  # to AC
_NAMES = {OPPORTUNITY: "opportunity attack", SHOT: "shot"}


def attacks_of(mover: Mover, options: Options, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
    guard: Guard = target.guard
    if kind != SHOT and (target.cover or target.unseen) and not options.cover:
        return ()
    if kind in (FULL_ATTACK, ONE_ATTACK) and foe.cannot_reach(guard.climbed):
        kind = SHOT
    prone, afar = guard.prone or (guard.drops and kind != OPPORTUNITY), target.afar or kind == SHOT
    advantage = (prone and not afar) or guard.restrained or target.exposure.is_squeezing
    disadvantage = guard.dodges or (prone and afar) or target.increments > 0 or target.unseen
    covered = target.cover and options.cover
    title = f"{foe.name}'s {_NAMES.get(kind, 'attack')}"
    title += ", past cover" * covered + ", at long range" * (target.increments > 0)
    found = []
    for weapon in _weapons(foe, kind):
        check = checks.attack(title, weapon.attack, mover.ac + HALF_COVER * covered, foe.name)
        check = checks.rolled_with(check, advantage, disadvantage)
        damage = weapon.damage + weapon.extra_damage if weapon.extra_damage else weapon.damage
        found.append(
            Attack(
                check,
                check.cut,
                Dice(damage.sides),
                critical=Critical(20, 2, confirms=False),
                extra=Dice(bonus=damage.bonus),
                riders=tuple(_riders(mover, foe, weapon, target, prone)),
            )
        )
    return tuple(found)


def _weapons(foe: Foe, kind: str) -> Sequence[Weapon]:
    if kind in (FULL_ATTACK, ONE_ATTACK):
        return foe.attacks or (foe,)
    return (foe,) if kind == OPPORTUNITY else (foe.ranged,) if kind == SHOT and foe.ranged else ()


def _riders(mover: Mover, foe: Foe, weapon: Weapon, target: Target, prone: bool) -> Iterator[Risk]:
    if mover.size_class > foe.size_class + 1:
        return
    if weapon.trip and not prone:
        fall = checks.Fall(target.exposure.drop)
        if weapon.dc is None:
            yield Risk(failure=fall, warning=f"a fall of {fall.feet} ft" if fall.feet else "being knocked prone")
        else:
            title = f"Strength save against {foe.name}'s hit"
            save = Check("save", title, (Part(weapon.dc),), mover.str_save_bonus, str(fall), foe.name)
            yield Risk(save, fall, warning=f"a DC {weapon.dc} Strength save, or {fall}")
    if weapon.grab and weapon.dc is not None and not target.guard.grappled:
        held = Stop("blocked", gains=Hold(GRAPPLE, weapon.dc).conditions)
        yield Risk(failure=held, warning=f"being grappled (escape DC {weapon.dc})")
