"""A mover under one table's rules: what it may do, and what attacks and falls do to it."""

from sim.model.check import Check, Part
from sim.model.risks import CHARGE, FULL_ATTACK, ONE_ATTACK, SHOT, Attack, Critical, Risk
from sim.model.rules import Target
from sim.model.state import Stance
from sim.rules.d20 import checks, creatures
from sim.rules.d20.creatures import SLOWED, Foe, Mover
from sim.rules.d20.falls import Landing
from sim.rules.d20.house import House

LEAST_DAMAGE = 1
FLANKING = CHARGING = 2  # to a foe's attack
HIGHER_GROUND, PER_INCREMENT = 1, -2
COVER = PRONE_TO_A_SHOT = 4  # to AC
HASTE = 30  # feet


class Acrobat:
    def __init__(self, mover: Mover, house: House, foes: tuple[Foe, ...] = ()) -> None:
        self.mover, self.house, self.foes = mover, house, foes
        untrained = "without ranks" if mover.ranks < house.ranks_to_tumble else ""
        reason = self._burden() or untrained
        self.cannot_tumble = reason and f"{mover.name} cannot tumble {reason}"
        self.jump_bonus = mover.bonus if mover.jump is None and house.jump_is_acrobatics else mover.jump
        self.run_multiple = (3 if "heavy" in (mover.armor, mover.load) else 4) + mover.run_feat
        self.speed = self.hasted(mover.speed)

    def hasted(self, feet: int) -> int:
        """Any of the mover's speeds, with haste counted."""
        return feet + min(feet, HASTE) * self.mover.haste

    def speed_in(self, stance: Stance) -> int:
        return self.speed >> (SLOWED in stance.conditions)

    def _burden(self) -> str:
        mover = self.mover
        if mover.slow_and_steady and self.house.only_slowing_bars_tumbling:
            return ""
        if mover.armor in ("medium", "heavy"):
            return f"in {mover.armor} armor"
        return "" if mover.load == "light" else f"with a {mover.load} load"

    def singles_out(self, foe: Foe) -> bool:
        return False

    def landing(self, feet: int, on_purpose: bool = False) -> Landing:
        house = self.house
        barred = self.cannot_tumble and house.burden_bars_soft_landing
        soft = not barred and (on_purpose or not house.soft_landing_only_on_purpose)
        bonus = self.mover.bonus if soft else None
        return Landing(feet, bonus, house.soft_landings, house.harmless_landing, house.hard_landing_knocks_prone)

    def armor_class(self, target: Target, opportunity: bool, melee: bool) -> int:
        mover, house = self.mover, self.house
        guard: str = target.guard
        keeps_dex = house.ranks_to_keep_dex is not None and mover.ranks >= house.ranks_to_keep_dex
        if (
            (target.exposure.balance and not keeps_dex)
            or guard == "bound"
            or (guard == "running" and not mover.run_feat)
        ):
            ac = mover.ac if mover.flat_footed_ac is None else mover.flat_footed_ac
        else:
            dodge = mover.ranks // house.ranks_per_dodge if house.ranks_per_dodge else 0
            ac = mover.ac + dodge + mover.haste + house.mobility * (mover.mobility and opportunity)
        prone = guard == "prone" or (guard == "bound" and mover.prone)
        ac += house.charging * (guard == "charging") + (house.prone if melee else PRONE_TO_A_SHOT) * prone
        return ac + house.squeezing * bool(target.exposure.squeezed) + COVER * target.cover

    def attacks(self, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
        opportunity = kind not in (FULL_ATTACK, ONE_ATTACK, CHARGE, SHOT)
        weapons: tuple[creatures.Attack, ...] = foe.full_attack if kind == FULL_ATTACK else (foe,)
        if kind == SHOT:
            weapons = (foe.ranged,) if foe.ranged else ()
        ac = self.armor_class(target, opportunity, melee=kind != SHOT)
        name = "attack of opportunity" if opportunity else kind if kind in (SHOT, CHARGE) else "attack"
        title = f"{foe.name}'s {name}" + ", flanking" * target.flanked + ", past cover" * target.cover
        extra, exposure = FLANKING * target.flanked + CHARGING * (kind == CHARGE), target.exposure
        extra += HIGHER_GROUND * target.below + PER_INCREMENT * target.increments
        stay_up = checks.stay_up(self.mover.balance_bonus, exposure) if exposure.balance else None
        return tuple(
            Attack(
                Check("attack", title, (Part(ac),), weapon.attack + extra, foe=foe.name, dc_name="AC"),
                min(max(ac - weapon.attack - extra, 2), 20),  # a 1 always misses, and a 20 always hits
                weapon.damage,
                LEAST_DAMAGE,
                Critical(weapon.crit_range, weapon.crit_multiplier),
                exposure.concealment,
                riders=(Risk(stay_up, self.landing(exposure.drop), warning="a balance check"),) if stay_up else (),
            )
            for weapon in weapons
        )
