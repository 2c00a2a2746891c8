"""A foe's attack on the mover: the AC that it meets, and what a hit brings besides damage."""

from collections.abc import Iterator
from typing import NamedTuple

from sim.chance.dice import Dice
from sim.errors import BadInput
from sim.model.check import Check, Part
from sim.model.creatures import SIZES
from sim.model.hazards import Hazard
from sim.model.risks import BLOCK, CHARGE, FULL_ATTACK, OPPORTUNITY, SHOT, Attack, Critical, Fall, Risk, Stop
from sim.model.rules import Target
from sim.rules.d20 import checks, creatures, hazards
from sim.rules.d20.acrobat import Acrobat
from sim.rules.d20.bonds import ENTANGLED
from sim.rules.d20.creatures import Foe
from sim.rules.d20.guards import Guard, Hold
from sim.rules.d20.underfoot import Exposure

STANDING_UP, STAND_STILL = "standing up", "Stand Still"  # kinds of attack of opportunity, besides the plain one
LEAST_DAMAGE = 1
FLANKING = CHARGING = 2  # to a foe's attack
HIGHER_GROUND, PER_INCREMENT, INTO_MELEE = 1, -2, -4
TOTAL_CONCEALMENT = 50  # percent
COVER = PRONE_TO_A_SHOT = TOTAL_DEFENSE = 4  # to AC
TRAINED_DEFENSE = 6
PER_SIZE = 4  # to either side of a trip in 3.5
GRAB = 4  # to CMB
_NAMES = {kind: kind for kind in (SHOT, CHARGE, STAND_STILL)}
_NAMES |= dict.fromkeys((OPPORTUNITY, STANDING_UP), "attack of opportunity")
_NO_DICE = Dice()


def attacks_of(acrobat: Acrobat, foe: Foe, kind: str, target: Target, flies: bool = False) -> tuple[Attack, ...]:
    if kind == STAND_STILL and target.afar and acrobat.house.combat_maneuvers:
        kind = OPPORTUNITY
    if kind == STANDING_UP:
        target = target._replace(guard=target.guard._replace(prone=True))
    if target.flanked and (foe.ranged and foe.ranged.precise if kind == SHOT else acrobat.mover.improved_uncanny_dodge):
        target = target._replace(flanked=False)
    blow = Blow(acrobat, foe, kind, target, flies)
    if kind == STAND_STILL:
        return (blow.stand_still(),)
    if kind == SHOT:
        return (blow.attack(foe.ranged),) if foe.ranged else ()
    return tuple(map(blow.attack, foe.full_attack if kind == FULL_ATTACK else (foe,)))


class Blow(NamedTuple):
    """One foe against the mover as it is at that moment, whatever the weapon."""

    acrobat: Acrobat
    foe: Foe
    kind: str
    target: Target
    flies: bool = False  # the mover does

    @property
    def catches_moving(self) -> bool:
        return self.kind in (OPPORTUNITY, STAND_STILL)

    @property
    def balance(self) -> tuple[Part, ...]:
        """The DC to stay up, if the mover is balancing. In Pathfinder it does so on grease only while it moves."""
        exposure: Exposure = self.target.exposure
        if exposure.balance or exposure.hazard != "grease":
            return exposure.balance
        is_still = self.acrobat.house.pathfinder_spells and not self.catches_moving
        return () if is_still or self.target.guard.prone else (Part(hazards.GREASE_DC, "grease"),)

    @property
    def loses_dex(self) -> bool:
        mover, house, guard = self.acrobat.mover, self.acrobat.house, self.target.guard
        is_steady = house.ranks_to_keep_dex is not None and mover.ranks >= house.ranks_to_keep_dex
        return (
            (bool(self.balance) and not (is_steady or mover.uncanny_dodge or mover.improved_uncanny_dodge))
            or (guard.moving == "running" and not mover.run_feat)
            or guard.moving == "climbing"
            or guard.bond == "tied"
            or (guard.bond == "grappled" and not house.combat_maneuvers and guard.grappler != self.foe.name)
            or self.target.exposure.tight
        )

    @property
    def is_entangled(self) -> bool:
        """Pathfinder's grapple takes as much Dexterity."""
        house, bond = self.acrobat.house, self.target.guard.bond
        in_web = self.target.exposure.hazard == "web" and not house.pathfinder_spells
        return in_web or bond == "entangled" or (bond == "grappled" and house.combat_maneuvers)

    @property
    def to_defense(self) -> int:
        """What the moment adds to AC, touch AC and CMD alike."""
        acrobat, mover, house = self.acrobat, self.acrobat.mover, self.acrobat.house
        guard: Guard = self.target.guard
        lost = ENTANGLED * self.is_entangled
        if self.loses_dex:
            change = 0 if mover.flat_footed_ac is None else mover.flat_footed_ac - mover.ac
            change += min(mover.dexterity + lost, 0) - min(mover.dexterity, 0)  # a penalty is not lost with the bonus
        else:
            change = lost + acrobat.dodge_bonus + acrobat.dodges(self.foe)
            change += house.mobility * (mover.mobility and self.catches_moving)
            if guard.moving == "defending":
                change += TRAINED_DEFENSE if mover.ranks >= house.ranks_to_defend_better else TOTAL_DEFENSE
        change += house.charging * (guard.moving == "charging") + house.squeezing * bool(self.target.exposure.squeezed)
        return change + (PRONE_TO_A_SHOT if self.kind == SHOT else house.prone) * guard.prone

    @property
    def to_hit(self) -> int:
        target = self.target
        if self.kind == SHOT:
            return INTO_MELEE * target.flanked + PER_INCREMENT * target.increments
        return FLANKING * target.flanked + CHARGING * (self.kind == CHARGE) + HIGHER_GROUND * target.below

    def attack(self, weapon: creatures.Attack) -> Attack:
        mover, target = self.acrobat.mover, self.target
        title = f"{self.foe.name}'s {_NAMES.get(self.kind, 'attack')}"
        title += (", into melee" if self.kind == SHOT else ", flanking") * target.flanked
        title += ", past cover" * target.cover + ", from higher ground" * target.below
        title += f", at {PER_INCREMENT * target.increments} for range" if target.increments else ""
        ac = (mover.ac_to_touch if weapon.touch else mover.ac) + self.to_defense + COVER * target.cover
        against = "touch AC" if weapon.touch else "AC"
        check = Check("attack", title, (Part(ac),), weapon.attack + self.to_hit, foe=self.foe.name, dc_name=against)
        return Attack(
            check,
            min(max(ac - check.bonus, 2), 20),  # a 1 misses and a 20 hits
            weapon.damage,
            LEAST_DAMAGE,
            Critical(weapon.crit_range, weapon.crit_multiplier),
            max(TOTAL_CONCEALMENT * target.unseen, target.exposure.concealment, mover.concealment),
            extra=weapon.extra_damage or _NO_DICE,
            riders=() if self.kind == STAND_STILL else tuple(self._riders(weapon)),
        )

    def stand_still(self) -> Attack:
        """In place of the attack of opportunity: a maneuver in Pathfinder, and in 3.5 a hit and a Reflex save."""
        foe, attack = self.foe, self.attack(self.foe)._replace(only_stops=True, critical=None)
        if self.acrobat.house.combat_maneuvers:
            check = self._maneuver(STAND_STILL, self._its("cmb", foe.cmb, "has Stand Still"))
            halt = Risk(failure=BLOCK, warning="it stops there")
            return attack._replace(check=check, cut=check.cut, riders=(halt,))
        reflex = self.acrobat.mover.reflex_bonus + ENTANGLED * self.is_entangled
        save = Check("save", "Reflex save against Stand Still", (Part(10),), reflex, "blocked", foe.name, naturals=True)
        warning = f"a Reflex save at DC 10 + {foe.damage}, or it stops there"
        return attack._replace(riders=(Risk(save, BLOCK, opposed=foe.damage, warning=warning),))

    def _riders(self, weapon: creatures.Attack) -> Iterator[Risk]:
        if not (self.balance or weapon.trip or weapon.grab or weapon.dc is not None):
            return
        mover, foe, guard = self.acrobat.mover, self.foe, self.target.guard
        fall = self.acrobat.landing(self.target.exposure.drop)
        if self.balance:
            stay_up = checks.stay_up(mover.balance_bonus, self.target.exposure._replace(balance=self.balance))
            yield Risk(stay_up, fall, warning="a balance check")
        cannot_be_tripped = guard.prone or (self.flies and self.acrobat.house.combat_maneuvers)
        if weapon.trip and not cannot_be_tripped and mover.size_class <= foe.size_class + 1:
            yield self._trip(foe.trip_bonus if weapon.trip_bonus is None else weapon.trip_bonus, fall)
        largest = foe.size_class - (not self.acrobat.house.combat_maneuvers)
        largest = SIZES.index(foe.grabs_up_to) if foe.grabs_up_to else largest
        if weapon.grab and guard.bond != "grappled" and mover.size_class <= largest:
            yield self._grab(foe.grapple if weapon.grapple is None else weapon.grapple)
        # A mover that is not moving loses nothing by being stopped.
        if weapon.dc is not None and (weapon.effect != "stop" or self.catches_moving):
            hazard = Hazard(weapon.save or "fort", weapon.dc, effect=weapon.effect, name="hit", drop=fall.feet)
            risk = hazards.risk_of(self.acrobat, hazard)
            assert risk.check
            check = risk.check._replace(
                foe=foe.name, bonus=risk.check.bonus + ENTANGLED * (self.is_entangled and weapon.save == "reflex")
            )
            save = check.title.removesuffix(" against the hit")
            yield risk._replace(check=check, warning=f"a DC {weapon.dc} {save}, or {check.failure}")

    def _trip(self, bonus: int | None, fall: Fall) -> Risk:
        mover = self.acrobat.mover
        if self.acrobat.house.combat_maneuvers:
            cmb = self._its("cmb", self.foe.cmb if bonus is None else bonus, "trips")
            check = self._maneuver("trip", cmb, mover.stability)
            return Risk(check, fall, foe_rolls=True, warning=f"a trip ({cmb + self.to_hit:+} against CMD {check.dc})")
        bonus = self._its("its check modifier, as in trip = 1", bonus, "trips")
        dexterity = mover.dexterity + ENTANGLED * self.is_entangled
        own = max(dexterity, dexterity if mover.str_modifier is None else mover.str_modifier)
        own += PER_SIZE * (mover.size_class - SIZES.index("medium")) + mover.stability
        check = Check("maneuver", f"resist {self.foe.name}'s trip", (), own, "fall prone", self.foe.name)
        return checks.contest(check, bonus, fall)._replace(warning=f"a trip ({bonus:+} against {own:+})")

    def _grab(self, bonus: int | None) -> Risk:
        foe = self.foe
        if self.acrobat.house.combat_maneuvers:
            check = self._maneuver("grab", self._its("cmb", foe.cmb, "grabs") + GRAB if bonus is None else bonus)
            held = Stop("blocked", gains=Hold("grapple", self._its("cmd", foe.cmd, "grabs")).conditions)
            return Risk(check, held, foe_rolls=True, warning=f"a grab ({check.bonus:+} against CMD {check.dc})")
        bonus, own = self._its("grapple", bonus, "grabs"), self._movers("grapple", self.acrobat.mover.grapple, "grab")
        check = Check("maneuver", f"resist {foe.name}'s grab", (), own, "held", foe.name)
        held = Stop("blocked", gains=Hold("grapple", bonus, foe.name).conditions)
        return checks.contest(check, bonus, held)._replace(warning=f"a grab ({bonus:+} against {own:+})")

    def _maneuver(self, name: str, cmb: int, stability: int = 0) -> Check:
        cmd = self._movers("cmd", self.acrobat.mover.cmd, name) + self.to_defense + stability
        title, bonus = f"{self.foe.name}'s {name}", cmb + self.to_hit
        return Check("maneuver", title, (Part(cmd),), bonus, foe=self.foe.name, dc_name="CMD", naturals=True)

    def _its(self, key: str, number: int | None, because: str) -> int:
        if number is None:
            raise BadInput(f"{self.foe.name} {because}, so it needs {key}")
        return number

    def _movers(self, key: str, number: int | None, maneuver: str) -> int:
        if number is None:
            raise BadInput(f"{self.acrobat.mover.name} needs {key}, to resist {self.foe.name}'s {maneuver}")
        return number
