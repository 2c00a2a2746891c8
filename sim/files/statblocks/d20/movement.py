"""The keys of how a creature gets about: its speeds, its armor and its skills."""

import re

from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.d20.gear import Worn, armor_in, shield_penalty
from sim.files.statblocks.d20.layouts import Entries
from sim.files.statblocks.d20.passage import Passage

_SPEED = re.compile(r"(?:(?P<way>fly|swim|sw\.|climb)(?:speed)?|(?<![^,;(.]))(?P<feet>[0-9]{1,4})(?![0-9?]|sq)")
_KEYS = {None: "speed", "fly": "fly_speed", "swim": "swim_speed", "sw.": "swim_speed", "climb": "climb_speed"}
_IN_ARMOR = r"(?:in|with(?!out))[a-z0-9+]{0,24}?(?:armou?r|mail|plate|barding)"
_SKILLS = {
    "acrobatics": "acrobatics|tumble",
    "balance": "balance",
    "escape_artist": "escapeartist",
    "climb": "climb",
    "swim": "swim",
}
_SLOW_JUMP = {"srd35": 6, "pf1": 4}  # taken off for each 10 ft of speed under 30


def read_movement(block: StatBlock, entries: Entries) -> None:
    _read_speeds(block, entries["speed"])
    penalty = _read_armor(block, entries)
    _read_skills(block, entries["skills"], penalty)


def _read_speeds(block: StatBlock, line: Passage) -> None:
    """The speeds in armor count. They come first in 3.5 and second in Hero Lab."""
    end = len(line.letters.partition("base")[0])
    found = list(_SPEED.finditer(line.letters, 0, end))
    if not found or line.find(r"^[0-9]{1,4}(?:ft\.?)?or[0-9]"):
        block.asks["speed"] = f"it is given as {line}" if line else "it is not given"
        return
    again = next((each.start() for each in found[1:] if not each["way"]), end)
    speeds = {_KEYS[each["way"]]: int(each["feet"]) for each in reversed(found)}
    if armor := re.compile(_IN_ARMOR).search(line.letters, again, end):
        speeds |= {_KEYS[each["way"]]: int(each["feet"]) for each in found if again <= each.start() < armor.start()}
    if found[0]["way"] and not line.find(r"[,;][0-9]{1,4}ft\.?(?:$|[,;(])"):
        speeds.pop("speed", None)  # the bare number is another figure for its flight
    block.keys |= {"speed": 0} | {key: feet for key, feet in sorted(speeds.items()) if feet}
    for item in line.items():
        if item.find("only|can'?t|cannot|legs|wheels") or not item.find(r"^(?:[0-9]|fly|sw\.|swim|climb|base)"):
            block.not_understood.append(str(item))


def _read_armor(block: StatBlock, entries: Entries) -> int | None:
    """The check penalty of what it wears; None if it wears something that is not named."""
    ac, gear = entries["ac"], entries["gear"]
    # Each part of an AC starts with its bonus, which must not be taken for the armor's own.
    parts = [Passage(re.sub(r"^[-+][0-9]+", "", each)) for each in re.split("[(,;)]", ac.letters)]
    carried = [Passage(each) for each in re.split("[(,;)]", gear.letters)]
    has_armor = ac.find(r"[0-9]armou?r") or (not ac.find(r"[-+][0-9]") and _armor_bonus(block))
    worn = armor_in([*parts, entries["speed"], *(carried if has_armor else [])])
    shield = shield_penalty(parts + carried) if ac.find("shield|buckler") else 0
    training = entries["qualities"].figure("armou?rtraining([1-4])") or 0
    is_dwarf = bool(entries["heading"].find(r"\((?:[a-z]{1,20},){0,4}dwarf[,)]"))
    if is_dwarf or (worn and worn.weight != "light" and training >= (2 if worn.weight == "heavy" else 1)):
        block.keys["slow_and_steady"] = True
    if is_dwarf and block.rules == "srd35":
        block.keys["stability"] = 4
    if worn:
        block.keys["armor"] = worn.weight
    elif entries["speed"].find(_IN_ARMOR + "|withoutarmou?r"):
        block.asks["armor"] = "armor slows it, and may be medium or heavy"
    if not worn and (not has_armor or entries["prose"].find("bracersofarmor|magearmor")):
        worn = Worn("none", 0)
    return None if worn is None or shield is None else max(worn.check_penalty - training, 0) + shield


def _armor_bonus(block: StatBlock) -> int:
    return int(block.keys.get("ac", 0) - block.keys.get("touch_ac", 0))


def _read_skills(block: StatBlock, line: Passage, penalty: int | None) -> None:
    keys = block.keys
    bonuses = {key: _skill(line, name) for key, name in _SKILLS.items()}
    keys |= {key: bonus for key, bonus in bonuses.items() if bonus is not None}
    is_pathfinder = block.rules == "pf1"
    if "acrobatics" in keys and not is_pathfinder:
        keys["ranks"] = 1  # only the trained have Tumble, and one rank is all that the rules ask
    # A skill that is not listed has no ranks: it is Dexterity less the armor's penalty, whatever Acrobatics is.
    if penalty is None or "dex_modifier" not in keys:
        if "acrobatics" not in keys:
            block.asks["acrobatics"] = "it is not listed, and its Dexterity or its armor is not given"
        elif "escape_artist" not in keys:
            block.not_understood.append("Escape Artist, which is not listed")
    elif "acrobatics" in keys:
        for key in ("escape_artist",) if is_pathfinder else ("escape_artist", "balance"):
            keys.setdefault(key, keys["dex_modifier"] - penalty)
    elif penalty:
        keys["armor_check_penalty"] = penalty
    when_jumping = r"acrobatics[-+][0-9]{1,3}\([^()]{0,60}?([-+][0-9]{1,3})(?:when|to|on|for)?jump"
    jump = line.figure(when_jumping) if is_pathfinder else _skill(line, "jump")
    if jump is not None and keys.get("speed"):
        tens = int((keys["speed"] - 30) / 10)
        jump -= tens * (4 if tens > 0 else _SLOW_JUMP[block.rules])
        if not is_pathfinder or jump != keys.get("acrobatics"):
            keys["jump"] = jump


def _skill(line: Passage, name: str) -> int | None:
    return line.figure(rf"(?:^|[,;0-9)])(?:{name})([-+]?[0-9]{{1,3}})(?![0-9?])")
