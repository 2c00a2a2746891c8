"""Putting figures into a stat block: each is given if it is known and can be played, and asked for if not."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from sim.chance.dice import Dice
from sim.errors import BadInput
from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.squeezed import NUMBER, Squeezed
from sim.files.statblocks.text import one_line

MOST_CREATURES = 100  # in one text or export
MOST_ATTACKS = 12  # in one routine
MOST_NOTES = 40
SIZE = "tiny|small|medium|large|huge|gargantuan"

_SPEEDS = ("speed", "climb_speed", "swim_speed", "fly_speed")
_BOUNDS = (
    {"hp": (1, 10_000), "ac": (0, 200), "reach": (0, 60), "crit_range": (2, 20), "crit_multiplier": (1, 5)}
    | dict.fromkeys(_SPEEDS, (0, 1000))
    | dict.fromkeys(("range", "long_range", "increment"), (5, 10_000))
)
_SPEED = re.compile(
    rf"[,;]?(?:and)?(?P<kind>[a-z]{{0,12}}?)(?:speed)?{NUMBER}(?:ft\.?|feet|')(?:\((?P<when>[^)]{{0,99}})\))?"
)


@dataclass
class Attack:
    """A figure that is None could not be read."""

    name: str
    bonus: int | None
    damage: str | None
    extra: list[str] | None = field(default_factory=list)
    is_melee: bool = True
    reach: int | None = None
    ranges: dict[str, int] = field(default_factory=dict)  # by scenario key
    more: dict[str, Any] = field(default_factory=dict)  # other scenario keys, such as `grab`
    notes: list[str] = field(default_factory=list)

    @property
    def keys(self) -> dict[str, Any]:
        extra = {} if self.extra == [] else {"extra_damage": self.extra and "+".join(self.extra)}
        return {"attack": self.bonus, "damage": self.damage} | extra | self.more


def give(block: StatBlock, key: str, value: Any, why: str = "it is not stated") -> None:
    """None is asked for."""
    if value is None or value == "":
        block.asks[key] = why
    elif not _is_playable(key, value):
        block.asks[key] = f"{one_line(str(value))} is out of range"
    else:
        block.keys[key] = value


def _is_playable(key: str, value: Any) -> bool:
    if key.endswith("damage") and value is not None:
        try:
            Dice.parse(value)
        except BadInput:
            return False
    least, most = _BOUNDS.get(key, (-200, 200))
    return least <= value <= most if isinstance(value, int) else value is not None


def switch_on(block: StatBlock, **switches: bool) -> None:
    block.keys |= {key: True for key, is_on in switches.items() if is_on}


def note(block: StatBlock, *notes: str) -> None:
    for words in notes:
        words = one_line(words, 140)
        if words and words not in block.not_understood and len(block.not_understood) < MOST_NOTES:
            block.not_understood.append(words)


def first_melee(attacks: Iterable[Attack]) -> Attack | None:
    return next((attack for attack in attacks if attack.is_melee), None)


def give_attacks(block: StatBlock, attacks: Sequence[Attack], why: str = "it could not be read") -> None:
    """The first melee attack, and the first ranged one that does damage."""
    if melee := first_melee(attacks):
        for key, value in (melee.keys | ({} if melee.reach is None else {"reach": melee.reach})).items():
            give(block, key, value, f"{melee.name}: {why}")
        _note_attack(block, melee)
    else:
        block.asks |= dict.fromkeys(("attack", "damage"), "no melee attack was found")
    shots = [attack for attack in attacks if not attack.is_melee]
    if shot := min(shots, key=lambda attack: attack.damage == "0", default=None):
        table = shot.keys | shot.ranges
        if shot.ranges and all(_is_playable(*pair) for pair in table.items()):
            block.keys["ranged"] = table
        else:
            block.asks["ranged"] = f"{shot.name}: {why if shot.ranges else 'its range is not stated'}"
        _note_attack(block, shot)
    for other in attacks:
        if melee and other.is_melee and (other.reach or 0) > (melee.reach or 5):
            note(block, f"{other.name}: reach {other.reach} ft")
        if other not in (melee, shot) and "attacks" not in block.keys:
            note(block, *(f"{other.name}: {rider}" for rider in ("grab", "trip") if rider in other.more))


def give_routine(block: StatBlock, routine: Sequence[Attack] | None, why: str) -> None:
    tables = [attack.keys for attack in routine or ()]
    if routine and len(tables) <= MOST_ATTACKS and all(_is_playable(*pair) for t in tables for pair in t.items()):
        block.keys["attacks"] = tables
        for attack in routine:
            _note_attack(block, attack)
    else:
        block.asks["attacks"] = why


def _note_attack(block: StatBlock, attack: Attack) -> None:
    note(block, *(f"{attack.name}: {words}" for words in attack.notes))


def give_speeds(block: StatBlock, text: Squeezed, at: int | None) -> int:
    """From a list such as `30 ft., fly 60 ft. (hover)`. Returns where it ends."""
    found: dict[str, int] = {}
    while at is not None and (match := _SPEED.match(text.letters, at)):
        kind, when, at = match["kind"], match["when"] or "", match.end()
        key = "speed" if kind in ("", "walk", "land") else f"{kind}_speed"
        is_played = key in _SPEEDS and key not in found and (key == "speed" or not re.search("only|form", when))
        if is_played:
            found[key] = int(match[2])
        if not is_played or when not in ("", "hover"):
            note(block, f"speed: {text.words(match.start(), at)}")
    give(block, "speed", found.pop("speed", 0) if found else None, "no speed in feet was found")
    give_other_speeds(block, found)
    return at or 0


def give_other_speeds(block: StatBlock, speeds: dict[str, int | None] | dict[str, int]) -> None:
    for key, feet in speeds.items():
        if feet != 0:
            give(block, key, feet)


def check_count(creatures: int) -> None:
    if creatures > MOST_CREATURES:
        raise BadInput(f"this is past the limit of {MOST_CREATURES} creatures; paste those that you need")


def modifier(score: int) -> int:
    return score // 2 - 5


def total(*parts: int | None) -> int | None:
    """Unknown if any part is."""
    return None if None in parts else sum(filter(None, parts))
