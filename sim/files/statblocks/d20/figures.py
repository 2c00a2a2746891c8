"""Turning the entries of one creature into scenario keys."""

from pydantic import ValidationError

from sim.files.statblocks.block import StatBlock
from sim.files.statblocks.d20.layouts import Entries
from sim.files.statblocks.d20.movement import read_movement
from sim.files.statblocks.d20.offense import read_offense
from sim.files.statblocks.figures import modifier
from sim.rules.d20.creatures import Foe, Mover

MOST_NOT_UNDERSTOOD = 30

_NUMBER = r"([-+]?[0-9]{1,3})(?![0-9?])"
# The entry that holds each figure, and its place there.
_FIGURES = {
    "ac": ("ac", rf"^(?:ac)?{_NUMBER}"),
    "touch_ac": ("ac", rf"touch{_NUMBER}"),
    "flat_footed_ac": ("ac", rf"flatfooted{_NUMBER}"),
    "hp": ("hp", r"^([0-9]{1,2},[0-9]{3}|[0-9]{1,5})(?![0-9?]|d[0-9])"),
    "fort": ("saves", rf"fort(?:itude)?{_NUMBER}"),
    "reflex": ("saves", rf"ref(?:lex)?{_NUMBER}"),
    "will": ("saves", rf"will{_NUMBER}"),
    "bab": ("bab", rf"^\+?{_NUMBER}"),
    "cmb": ("cmb", rf"^\+?{_NUMBER}"),
    "cmd": ("cmd", rf"^{_NUMBER}"),
    "grapple": ("grapple", rf"^{_NUMBER}"),
    "concealment": ("qualities", r"misschance([0-9]{1,2})%"),
}
_IN_A_TABLE = {"hp": ("hp", r"\(([0-9]{1,2},[0-9]{3}|[0-9]{1,5})hp\)"), "grapple": ("bab", rf"/{_NUMBER}")}
_NEEDED = ("name", "size", "ac", "hp", "fort", "reflex", "will")
_FEATS = {
    "combat_reflexes": "combatreflexes",
    "mobility": "mobility",
    "spring_attack": "springattack",
    "nimble_moves": "nimblemoves",
    "stand_still": "standstill",
    "step_up": "stepup",
    "run_feat": r"run(?:b|\[b\]|\(b\))?(?![a-z])",
    "dodge": "dodge",
}
_QUALITIES = {
    "evasion": "(?:improved)?evasion",
    "uncanny_dodge": "(?:improved)?uncannydodge",
    "improved_uncanny_dodge": "improveduncannydodge",
}
_UNPLAYED_FEATS = (
    "acrobaticsteps|awesomeblow|combatexpertise|combatpatrol|deflectarrows|farshot|flybyattack|followingstep|"
    "(?:improved|greater)(?:trip|grapple)|lightningstance|lunge|pindown|pointblankshot|powerattack|sidestep|"
    "stunningfist|(?:improved|greater)?vitalstrike|windstance"
)
_UNPLAYED_QUALITIES = (
    "dr[0-9]|damagereduction|incorporeal|(?:natural)?invisib|displacement|blur|blink|freedomofmovement|ferocity|"
    "allaroundvision|blindsight|tremorsense|improvedevasion|compression|woodlandstride|swarmtraits|aura|stench|"
    "frightfulpresence|staggered|singleactionsonly"
)


def stat_block(entries: Entries, rules: str) -> StatBlock:
    block = StatBlock(rules, {key: value for key, value in (("name", entries.name), ("size", entries.size)) if value})
    _read_numbers(block, entries)
    read_movement(block, entries)
    read_offense(block, entries)
    _read_abilities(block, entries)
    _ask_for_the_invalid(block)
    once_each = {each.lower(): each for each in block.not_understood if each}
    block.not_understood = list(once_each.values())[:MOST_NOT_UNDERSTOOD]
    return block


def _read_numbers(block: StatBlock, entries: Entries) -> None:
    keys = block.keys
    for key, (label, pattern) in (_FIGURES | (_IN_A_TABLE if entries.is_table else {})).items():
        if (number := entries[label].figure(pattern)) is not None:
            keys[key] = number
    for name in ("str", "dex"):
        if (score := entries["scores"].figure(rf"{name}([0-9]{{1,3}})")) is not None:
            keys[f"{name}_modifier"] = modifier(score)
    if entries["ac"].find(r"[0-9)],?or[0-9]{1,2}(?:[(,]|$)"):
        for key in ("ac", "touch_ac", "flat_footed_ac"):
            keys.pop(key, None)
        block.asks["ac"] = f"it is given as {entries['ac']}"
    against_trip = entries["cmd"].figure(r"[(,;]([0-9]{1,3})vs\.?[a-z,]{0,40}trip")
    if against_trip and "cmd" in keys:
        keys["stability"] = against_trip - keys["cmd"]
    for key in (*_NEEDED, "cmd" if block.rules == "pf1" else "bab"):
        if key not in keys:
            block.asks.setdefault(key, "it is not given, or not as a number")


def _read_abilities(block: StatBlock, entries: Entries) -> None:
    feats = list(entries["feats"].items())
    qualities = [item for label in ("qualities", "ac", "senses", "saves") for item in entries[label].items()]
    for items, known in ((feats, _FEATS), (qualities, _QUALITIES)):
        block.keys |= {key: True for key, name in known.items() if any(each.find(f"^{name}") for each in items)}
    if block.rules == "pf1" or entries["ac"].find("[0-9]dodge"):
        block.keys.pop("dodge", None)  # it is in the AC already
    unplayed = [each for each in entries["special_attacks"].items() if not each.find(r"^(?:trip$|(?:improved)?grab)")]
    unplayed += [each for each in feats if each.find(f"^(?:{_UNPLAYED_FEATS})")]
    unplayed += [each for each in qualities if each.find(f"^(?:{_UNPLAYED_QUALITIES})")]
    block.not_understood += [str(each) for each in unplayed]
    block.not_understood += [f"aura: {each}" for each in entries["aura"].items()]
    for label, pattern, words in (
        ("spells", ".", "spells"),
        ("cmd", "betripped", "can't be tripped"),
        ("hp", "currently", "its current hit points"),
    ):
        block.not_understood += [words] * bool(entries[label].find(pattern))


def _ask_for_the_invalid(block: StatBlock) -> None:
    """A figure that a scenario would refuse is a slip, or is past one of its limits."""
    for role, but in ((Foe, ""), (Mover, "speed")):
        keys = {key: value for key, value in block.keys.items() if key in role.model_fields and key != but}
        try:
            role.model_validate(keys)
        except ValidationError as error:
            for key in {str(each["loc"][0]) for each in error.errors() if each["loc"]} & keys.keys():
                del block.keys[key]
                block.asks[key] = "what is given is past its limits"
