"""Squares that do something to whoever comes into them."""

from collections.abc import Mapping
from typing import NamedTuple

from sim.board.ground import Effect, Ground, Save, When
from sim.chance.dice import Dice
from sim.model.check import Check
from sim.model.risks import Fall, Risk, Stop

CAREFUL = "careful"  # a mark of every game
SAVE_NAMES = {
    "reflex": "Reflex save",
    "fort": "Fortitude save",
    "will": "Will save",
    "acrobatics": "Acrobatics",
    "escape artist": "Escape Artist",
}


class Hazard(NamedTuple):
    """The keys of the same names in `Ground`, with a game's own numbers filled in."""

    save: Save = "none"
    dc: int = 0
    damage: Dice | None = None
    half: bool = False
    effect: Effect = "none"
    when: When = "entering"
    careful: bool = False  # a step at half speed avoids it
    name: str = "hazard"
    drop: int = 0
    hidden: bool = False

    def risk(self, check: Check | None, fall: Fall, gains: tuple[str, ...] = ()) -> Risk:
        """`fall` and the conditions in `gains` are the game's own reading of the effect."""
        stop = Stop(gains=gains, enters=True)
        failure = None if self.effect == "none" else fall if self.effect == "fall" else stop
        effect = {"none": "", "fall": f"fall {self.drop} ft" if self.drop else "fall prone", "stop": "stop there"}
        damage = f"{self.damage} damage" + " (half on a pass)" * (self.half and bool(check)) if self.damage else ""
        stakes = ", and ".join(filter(None, (damage, effect.get(self.effect, f"stop there, {self.effect}"))))
        return Risk(
            check and check._replace(failure=stakes),
            failure,
            damage=self.damage,
            half=self.half,
            source=f"the {self.name}",
            hidden=self.hidden,
            warning="" if check else f"{self.title}: {stakes}",
        )

    @property
    def title(self) -> str:
        return "hidden " * self.hidden + self.name


def hazard_of(ground: Ground, ready_made: Mapping[str, Hazard]) -> Hazard:
    usual = ready_made.get(ground.terrain, Hazard())
    keys = {key: getattr(ground, key) for key in ("save", "dc", "damage", "half", "effect", "when")}
    given = {key: value for key, value in keys.items() if value is not None}
    if ground.dc is not None and usual.save == "none":
        given.setdefault("save", "reflex")
    return usual._replace(**given, name=ground.hazard_name, drop=ground.drop, hidden=ground.hidden)
