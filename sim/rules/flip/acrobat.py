"""A mover under one deck: what attacks and falls do to it."""

from typing import NoReturn

from sim.board.ground import Ground
from sim.board.square import Square
from sim.chance.cards import flip_of
from sim.chance.percent import percent
from sim.model.check import Check, Part
from sim.model.events import Attacked
from sim.model.table import Beat, RouteEnds, Table
from sim.rules.flip import checks
from sim.rules.flip.creatures import Foe, Mover, Options
from sim.rules.flip.falls import Fall
from sim.rules.flip.ladder import Skill


class Acrobat:
    def __init__(self, mover: Mover, options: Options) -> None:
        self.mover, self.options = mover, options
        self.skill = Skill(options.deck, mover.acrobatics)

    def tumble_through(self, foe: Foe, other_foes: int) -> Check:
        larger_by = self.mover.size_class - foe.size_class
        return checks.tumble_through(self.skill, foe.name, larger_by, other_foes, foe.threatens)

    def to_hit(self, foe: Foe, vulnerable: bool, opportunity: bool = False) -> Check:
        title = f"{foe.name}'s attack{' of opportunity' * opportunity}{', flip +1 (vulnerable)' * vulnerable}"
        cards, defense = flip_of(self.options.deck, int(vulnerable)), (Part(self.mover.defense),)
        return Check("attack", title, defense, foe.attack, foe=foe.name, die=cards, dc_name="defense")

    def fall(self, table: Table, square: Square, ground: Ground) -> NoReturn:
        Fall(self.options, self.mover.acrobatics, self.mover.resilience, ground.drop).play(table)
        raise RouteEnds("fell", square)


class Blow:
    """One attack on the mover where it stands."""

    def __init__(
        self, acrobat: Acrobat, foe: Foe, square: Square, ground: Ground, guarded: bool, opportunity: bool
    ) -> None:
        self.acrobat, self.foe, self.square, self.ground, self.opportunity = acrobat, foe, square, ground, opportunity
        precarious = checks.is_precarious(ground)
        self.check = acrobat.to_hit(foe, precarious and not guarded, opportunity)
        self.stay_up = checks.balance(acrobat.skill, ground, guarded, after_hit=True) if precarious else None
        self.damage = foe.damage - acrobat.mover.resilience

    @property
    def stakes(self) -> str:
        topples = ", and damage means a balance check" if self.stay_up else ""
        return f"hits {percent(float(self.check.odds))} for {self.damage}{topples}"

    @property
    def beat(self) -> Beat:
        """As an attack that no check avoids."""
        return Beat.once(self.play, warning=f"{self.check.title}: {self.stakes}", foe=self.foe.name)

    def play(self, table: Table) -> None:
        table.tally("opportunity_attacks", self.opportunity)
        roll = table.draw(self.check.die, self.check.title, (self.check.cut,))
        hits = self.check.passes(roll)
        table.report(Attacked(self.foe.name, self.square, self.check, roll, "hit" if hits else "miss"))
        result = table.hurt(self.foe.name, self.damage) if hits else "unharmed"
        if result == "downed":
            raise RouteEnds("downed")
        if result == "hurt" and self.stay_up and not self.stay_up.passes(table.test(self.stay_up)):
            self.acrobat.fall(table, self.square, self.ground)
