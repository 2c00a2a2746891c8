"""What a square is made of. Each ruleset reads the features that its game knows."""

from dataclasses import dataclass, replace
from typing import Literal, get_args

from sim.chance.dice import Dice

Degree = Literal["none", "light", "severe"]
Size = Literal["fine", "diminutive", "tiny", "small", "medium", "large", "huge", "gargantuan", "colossal"]
Save = Literal["reflex", "fort", "will", "acrobatics", "escape artist", "none"]
Effect = Literal["none", "fall", "stop", "held", "slowed"]
When = Literal["entering", "crossing", "ending"]
Surface = Literal["ladder", "knotted rope", "rope", "tree", "rough rock", "dungeon wall", "brick wall", "smooth"]
Current = Literal["calm", "rough", "stormy"]

HazardName = Literal["grease", "web", "entangle", "caltrops", "fire", "pit trap"]
HAZARDS: tuple[str, ...] = get_args(HazardName)
STEEPEST_SLOPE = 45
HIGHEST_COST = 10


@dataclass(frozen=True)
class Ground:
    terrain: str = "floor"
    cost: int = 1
    obstruction: Degree = "none"
    slippery: Degree = "none"
    slope: float = 0  # degrees
    width: float | None = None  # inches
    drop: int = 0  # feet that a mover falls from here
    elevation: int = 0  # feet
    tight: bool = False
    sticky: bool = False
    furniture: bool = False
    vault_target: int | None = None
    passage: Size | None = None
    difficulty: int | None = None
    visibility: Literal["good", "poor"] = "good"
    face: Surface | None = None  # what there is to climb on, up a ledge to or from here
    climb_dc: int | None = None
    balance_dc: int | None = None
    current: Current = "calm"  # of water
    ceiling: int | None = None  # feet above this ground; None under the open sky
    # A hazard. Where one of `HAZARDS` leaves these out, the game has its own numbers.
    save: Save | None = None
    dc: int | None = None
    damage: Dice | None = None
    half: bool | None = None
    effect: Effect | None = None
    when: When | None = None
    hidden: bool = False

    @property
    def is_hazard(self) -> bool:
        return self.terrain in HAZARDS or self.damage is not None or self.effect not in (None, "none")

    @property
    def hazard_name(self) -> str:
        return "hazard" if self.terrain == "floor" else self.terrain

    @property
    def usual(self) -> "Ground":
        """Its terrain with nothing added. Ground that slowed the mover would give a hidden hazard away."""
        plain = TERRAINS.get(self.terrain, FLOOR)
        return replace(plain, cost=1) if self.hidden and self.terrain in HAZARDS else plain

    @property
    def as_it_seems(self) -> "Ground":
        """To one who does not know of a hidden hazard."""
        if not self.hidden:
            return self
        bare = replace(self, save=None, dc=None, damage=None, half=None, effect=None, when=None, hidden=False)
        bare = replace(bare, terrain="floor") if self.terrain in HAZARDS else bare
        return replace(bare, drop=0) if self.width is None else bare

    @property
    def is_wet(self) -> bool:
        return self.terrain in ("liquid", "water")

    @property
    def is_wall(self) -> bool:
        return self.terrain == "wall"

    @property
    def is_chasm(self) -> bool:
        return self.terrain == "chasm"

    @property
    def can_enter(self) -> bool:
        return not (self.is_wall or self.is_chasm or self.slope > STEEPEST_SLOPE)

    @property
    def why_closed(self) -> str:
        """Nothing if it can be entered."""
        return "" if self.can_enter else f"is a {self.terrain}" if self.is_wall or self.is_chasm else "is too steep"


TERRAINS = {
    ground.terrain: ground
    for ground in (
        Ground("floor"),
        Ground("hewn stone"),
        Ground("flagstone"),
        Ground("scree", obstruction="light"),
        Ground("light rubble", obstruction="light"),
        Ground("dense rubble", cost=2, obstruction="severe"),
        Ground("light undergrowth", cost=2, obstruction="light"),
        Ground("heavy undergrowth", cost=4, obstruction="severe"),
        Ground("shallow bog", cost=2, obstruction="light"),
        Ground("deep bog", cost=4),
        Ground("marbles", slippery="light"),
        Ground("oil", slippery="severe"),
        Ground("ice", cost=2, slippery="severe"),
        Ground("liquid"),
        Ground("water"),
        Ground("ladder", face="ladder"),
        Ground("rope", face="rope"),
        Ground("grease", cost=2),
        Ground("web", cost=2),
        Ground("entangle", cost=2),
        Ground("caltrops"),
        Ground("fire"),
        Ground("pit trap", drop=10),
        Ground("wall"),
        Ground("chasm", drop=20),
    )
}
FLOOR = TERRAINS["floor"]
WALL = TERRAINS["wall"]

MARKS = {
    ".": FLOOR,
    ",": TERRAINS["hewn stone"],
    ";": TERRAINS["flagstone"],
    ":": TERRAINS["scree"],
    "%": TERRAINS["dense rubble"],
    "*": TERRAINS["light undergrowth"],
    "&": TERRAINS["heavy undergrowth"],
    "-": TERRAINS["shallow bog"],
    "@": TERRAINS["deep bog"],
    "o": TERRAINS["marbles"],
    "~": TERRAINS["ice"],
    "#": WALL,
    "_": TERRAINS["chasm"],
    "/": Ground(slope=20),
    "^": Ground(slope=40),
    "=": Ground(width=6, drop=20),
}
