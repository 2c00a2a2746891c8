"""The keys of a creature as a foe: its attacks and its reach."""

import re
from typing import Any

from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.d20.attacks import Attack, routines
from sim.files.statblocks.d20.gear import INCREMENTS, REACH_WEAPON
from sim.files.statblocks.d20.layouts import Entries
from sim.files.statblocks.d20.passage import Passage
from sim.model.creatures import REACHES, SIZES

_FEET = r"([0-9]{1,3})-?(?:ft|feet|')"
_MEDIUM = SIZES.index("medium")


def read_offense(block: StatBlock, entries: Entries) -> None:
    # Pathbuilder, whose saves have no sign, lists weapons and not a routine.
    is_list = bool(entries["bab"].find(r"^\+\+") or entries["saves"].find(r"^fort[0-9]{1,2},ref[0-9]"))
    single, full = routines(entries["melee"], is_list), routines(entries["full_attack"])
    every = [attack for routine in single + full for attack in routine]
    melee = [attack for attack in every if not attack.is_ranged]
    _add_maneuvers(block, entries, melee)
    routine = next(filter(None, ([each for each in one if not each.is_ranged] for one in full or single)), [])
    if melee:
        _read_single(block, melee[0])
        if entries.is_table and not full:
            block.asks["attacks"] = "its Full Attack row is missing or could not be read"
        _read_full(block, routine)
    else:
        block.asks |= dict.fromkeys(("attack", "damage"), "it has no melee attack")
    _read_reach(block, entries, melee, routine)
    shots = [attack for each in routines(entries["ranged"]) for attack in each]
    _read_ranged(block, entries, shots + [attack for attack in every if attack.is_ranged])


def _read_single(block: StatBlock, attack: Attack) -> None:
    block.keys |= attack.first
    block.not_understood += attack.unplayed
    if not attack.bonuses:
        block.asks |= dict.fromkeys(("attack", "damage"), f"no attack roll could be read in {attack.written}")
    elif "damage" not in attack.keys:
        block.asks["damage"] = f"no damage to hit points could be read in {attack.written}"


def _read_full(block: StatBlock, routine: list[Attack]) -> None:
    swings = []
    for attack in routine:
        if attack.count is None:
            block.asks["attacks"] = f"their number is rolled: {attack.written}"
        elif "damage" in attack.keys:
            swings += attack.swings
            block.not_understood += attack.unplayed
        else:
            block.not_understood.append(str(attack.written))
    if "attacks" not in block.asks and (len(swings) > 1 or any(block.keys | one != block.keys for one in swings)):
        block.keys["attacks"] = swings


def _add_maneuvers(block: StatBlock, entries: Entries, melee: list[Attack]) -> None:
    """Give each trip and grab its bonus. 3.5 lists them apart from the attacks that they go with."""
    keys = block.keys
    if block.rules == "pf1":
        trip, grapple = _maneuver_bonus(entries["cmb"], "trip"), _maneuver_bonus(entries["cmb"], "grappl")
        if size := entries["special_attacks"].find(rf"grab\(({'|'.join(SIZES)})"):
            keys["grabs_up_to"] = size[1]
    else:
        trip, grapple = None, keys.get("grapple")
        if "size" in keys and "str_modifier" in keys:
            trip = keys["str_modifier"] + 4 * (SIZES.index(keys["size"]) - _MEDIUM)
        for key, name in (("trip", "trip"), ("grab", "improvedgrab")):
            if listed := next((each for each in entries["special_attacks"].items() if each.letters == name), None):
                for attack in _used_for(name, entries["prose"], melee):
                    attack.keys[key] = True
                block.not_understood += [str(listed).lower()] * (not any(key in each.keys for each in melee))
    for attack in melee:
        for switch, key, bonus in (("trip", "trip_bonus", trip), ("grab", "grapple", grapple)):
            if switch in attack.keys and bonus is not None:
                attack.keys[key] = bonus
            elif switch in attack.keys and "cmb" not in keys:
                block.asks["cmb" if block.rules == "pf1" else key] = f"its {switch} needs it"


def _maneuver_bonus(cmb: Passage, name: str) -> int | None:
    """As in +12 (+14 bull rush or trip, +16 grapple)."""
    return cmb.figure(rf"[(,;]([-+]?[0-9]{{1,3}})[a-z,]{{0,60}}{name}")


def _used_for(ability: str, prose: Passage, melee: list[Attack]) -> list[Attack]:
    """The attacks that the ability's description names, or else the only kind that the creature has."""
    if match := prose.find(rf"{ability}\(ex\)[^.]{{0,120}}?hits?[^.]{{0,80}}?with([^.]{{1,80}}?)(?:attack|can|\.)"):
        words = prose[match.start(1) : match.end(1)]
        return [] if words.find("both|two") else [each for each in melee if each.is_named_in(words.text)]
    kinds = {re.sub("[^a-z]", "", each.name).removesuffix("s") for each in melee}
    return melee if len(kinds) == 1 else []


def _read_reach(block: StatBlock, entries: Entries, melee: list[Attack], routine: list[Attack]) -> None:
    """The reach is that of the first attack, which makes its attacks of opportunity."""
    line, size = entries["reach"], block.keys.get("size", "medium")
    natural = line.find((r"[t.)']/" if entries.is_table else "^") + r"([0-9]{1,3})(?![0-9?]|-?1/2)")
    if line.find(r"\(long\)|\(tall\)") or (not natural and (line or SIZES.index(size) > _MEDIUM)):
        block.asks["reach"] = f"it is given as {line}" if line else "a creature of its size may be tall or long"
        return
    usual = REACHES[size]
    feet = own = int(natural[1]) if natural else usual
    is_stated = False
    for match in re.compile(_FEET + r"\.?(?:with|w/)((?:[^0-9()]|(?<=\+)[0-9]){1,80})").finditer(
        line.letters, natural.end() if natural else 0
    ):
        said, weapons = line[match.start() : match.end()], line.part(*match.span(2))
        if melee and melee[0].is_named_in(weapons) and not is_stated:
            feet, is_stated = int(match[1]), True
            if feet != own and not all(each.is_named_in(weapons) for each in routine):
                block.not_understood.append(f"reach {own} ft. with its other attacks")
        elif int(match[1]) != own:
            block.not_understood.append(f"reach {said}")
    polearms = [each for each in melee if REACH_WEAPON.search(each.name)]
    if polearms and polearms[0] is melee[0]:
        # Some blocks give only the reach with the weapon.
        if feet == 2 * own or not is_stated:
            feet = usual if not is_stated and own == 2 * usual else own
            block.keys["reach_weapon"] = bool(feet)
    elif melee and not is_stated and own == usual and block.rules == "srd35" and "spikedchain" in melee[0].name:
        feet = 2 * own
    elif polearms and not line.find("with"):
        block.not_understood.append(f"the reach of {polearms[0].written}")
    if natural or feet != usual:
        block.keys["reach"] = feet


def _read_ranged(block: StatBlock, entries: Entries, shots: list[Attack]) -> None:
    """The first that does damage and whose range is known."""
    for shot in shots:
        if "damage" not in shot.keys or not (distance := _distance(shot, entries)):
            block.not_understood.append(f"ranged {shot.written}")
            continue
        keys = {key: value for key, value in shot.first.items() if key not in ("trip", "grab")}
        block.keys["ranged"] = keys | distance | ({"precise": True} if entries["feats"].find("preciseshot") else {})
        block.not_understood += [each for each in shot.unplayed if not re.search("ft|feet", each)]
        block.not_understood += sorted(shot.keys.keys() - keys.keys())
        if any(len(each.swings) > 1 for each in shots):
            block.not_understood.append("more than one shot in a turn")
        return


def _distance(shot: Attack, entries: Entries) -> dict[str, Any]:
    stated = shot.written.figure(rf"increment(?:of)?{_FEET}") or shot.written.figure(rf"{_FEET}\.?(?:range)?increment")
    if not stated and (farthest := shot.written.figure(rf"range{_FEET}")):
        return {"range": farthest}
    if not stated and re.search("rock|boulder", shot.name):
        stated = entries["special_attacks"].figure(rf"rockthrowing\({_FEET}")
    named = (feet for name, feet in INCREMENTS.items() if re.search(rf"{name}s?(?![a-z])|{name}(?:of|with)", shot.name))
    increment = stated or next(named, None)
    return {"increment": increment} if increment else {}
