"""A mover under one table's rules: what it may do, and what falls do to it."""

from functools import cached_property

from sim.board.straight import grid_distance
from sim.model.state import Stance
from sim.rules.d20.creatures import Foe, Mover
from sim.rules.d20.falls import Landing
from sim.rules.d20.guards import BOUND, SLOWED
from sim.rules.d20.house import House

HASTE = 30  # feet


class Acrobat:
    def __init__(self, mover: Mover, house: House, foes: tuple[Foe, ...] = ()) -> None:
        self.mover, self.house, self.foes = mover, house, foes
        untrained = "without ranks" if mover.ranks < house.ranks_to_tumble else ""
        reason = self._burden() or untrained
        self.cannot_tumble = reason and f"{mover.name} cannot tumble {reason}"
        self.jump_bonus = mover.bonus if mover.jump is None and house.jump_is_acrobatics else mover.jump
        self.run_multiple = (3 if "heavy" in (mover.armor, mover.load) else 4) + mover.run_feat
        self.dodge_bonus = mover.haste + (mover.ranks // house.ranks_per_dodge if house.ranks_per_dodge else 0)
        self.speed = self.hasted(mover.speed)

    def hasted(self, feet: int) -> int:
        """Any of the mover's speeds, with haste counted."""
        return feet + min(feet, HASTE) * self.mover.haste

    def speed_in(self, stance: Stance) -> int:
        """A wounded foot halves it, and so does a net."""
        return self.speed >> len(stance.conditions & {SLOWED, BOUND})

    def _burden(self) -> str:
        mover = self.mover
        if mover.slow_and_steady and self.house.only_slowing_bars_tumbling:
            return ""
        if mover.armor in ("medium", "heavy"):
            return f"in {mover.armor} armor"
        return "" if mover.load == "light" else f"with a {mover.load} load"

    def singles_out(self, foe: Foe) -> bool:
        """In 3.5 a grappled mover keeps its Dexterity against the grappler alone."""
        grabs = any(each.grab for each in (foe, *foe.attacks, foe.ranged) if each)
        return self.dodges(foe) or (grabs and not self.house.combat_maneuvers)

    def dodges(self, foe: Foe) -> bool:
        """Whether 3.5's Dodge is against this foe."""
        return self.mover.dodge and self.house.dodge_against_one_foe and foe.name.casefold() == self._dodged.casefold()

    @cached_property
    def _dodged(self) -> str:
        """If none is named: the foe of the goal, or else the likeliest to hit, and of those the nearest."""
        mover = self.mover

        def danger(foe: Foe) -> tuple[int, ...]:
            away = grid_distance(foe.at.column - mover.at.column, foe.at.row - mover.at.row)
            return foe.threatens, foe.attack, -away

        return mover.dodge_against or mover.goal.foe or (max(self.foes, key=danger).name if self.foes else "")

    def landing(self, feet: int, on_purpose: bool = False) -> Landing:
        house = self.house
        barred = self.cannot_tumble and house.burden_bars_soft_landing
        soft = not barred and (on_purpose or not house.soft_landing_only_on_purpose)
        bonus = self.mover.bonus if soft else None
        return Landing(feet, bonus, house.soft_landings, house.harmless_landing, house.hard_landing_knocks_prone)
