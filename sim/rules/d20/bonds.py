"""Getting free of ropes, webs and grapples."""

from typing import NamedTuple

from sim.errors import BadInput
from sim.model.check import Check, Part
from sim.model.risks import Risk, Stop
from sim.rules.d20.checks import MINUTE, contest
from sim.rules.d20.creatures import Mover
from sim.rules.d20.guards import TIES, Hold
from sim.rules.d20.house import House

ENTANGLED = -2  # to whatever adds Dexterity, of which it takes 4
SPELL_DCS = {"grease": 11, "entangle": 11, "web": 13}  # from the weakest caster who can cast each
_WEB_BY_SKILL, _WEB_BY_STRENGTH = 25, 20  # in 3.5


class Escape(NamedTuple):
    rounds: int = 0  # 0 for one action
    may_retry: bool = True
    is_move_action: bool = False


def escape_from(house: House, bond: str) -> Escape:
    """3.5's entangle takes a full round that includes a move at half speed, which comes to one action and a move."""
    if bond in (*TIES, "snare"):
        return Escape(MINUTE, may_retry=bond == "snare")
    if bond in ("net", "spell"):
        return Escape(1, may_retry=bond == "spell")
    if house.pathfinder_spells:
        return Escape(is_move_action=bond == "entangle")
    return Escape(0 if bond in ("grapple", "entangle") else 1)


def escape_check(house: House, bonus: int, bond: str, binder: int | None) -> Check:
    if binder is None and (bond == "grapple" or (bond == "ropes" and house.ropes_add_binder)):
        raise BadInput(
            f"escaping {bond} needs binder: the grappler's check or CMD, or the binder's Use Rope check or CMB"
        )
    fixed = {
        "ropes": house.escape_ropes,
        "net": house.escape_net,
        "spell": house.escape_net,
        "snare": house.escape_snare,
        "manacles": house.escape_manacles,
        "masterwork manacles": house.escape_masterwork_manacles,
    }
    if not house.pathfinder_spells:
        fixed |= {"entangle": house.escape_net, "web": _WEB_BY_SKILL}
    dc = fixed.get(bond, SPELL_DCS.get(bond, 0) if binder is None else binder)
    parts = [Part(dc, "grappler" * (bond == "grapple"))]
    if bond == "ropes" and house.ropes_add_binder and binder:
        parts.append(Part(binder, "binder"))
    failure = "still held" if escape_from(house, bond).may_retry else "still held, with no second try"
    return Check("escape", f"escape the {bond}", tuple(parts), bonus, failure)


def escape_risk(mover: Mover, house: House, hold: Hold, failure: Stop) -> Risk:
    """By Escape Artist or by force, whichever is likelier. A mover that starts bound has its bonus as it is given."""
    caught = hold.strength is not None
    keeps_dexterity = not caught or (hold.bond == "grapple" and not house.combat_maneuvers)
    bonus = mover.escape_bonus + (0 if keeps_dexterity else ENTANGLED)
    checks = [escape_check(house, bonus, hold.bond, hold.strength if caught else mover.binder)]
    if (force := force_against(mover, house, hold.bond)) is not None:
        parts = (Part(_WEB_BY_STRENGTH),) if hold.bond == "web" and not house.pathfinder_spells else checks[0].parts
        checks.append(checks[0]._replace(title=f"break out of the {hold.bond}", parts=parts, bonus=force))
    check = min(checks, key=lambda each: each.needs)
    if hold.bond == "grapple" and hold.strength is not None and not house.combat_maneuvers:
        return contest(check._replace(foe="the grappler"), hold.strength, failure)
    return Risk(check, failure)


def why_no_attack(mover: Mover, house: House, holds: list[Hold]) -> str:
    """Or any other action that its goal asks for. Empty if it can act while it is held."""
    if tie := next((hold.bond for hold in holds if hold.bond in TIES), None):
        return f"{mover.name} is bound by {tie}"
    grapplers = {hold.grappler.casefold() for hold in holds if hold.bond == "grapple"}
    # A grapple that it starts in names no foe, so it is taken to be with the one that it attacks.
    attacks_grappler = mover.goal.attack and grapplers & {"", mover.goal.attack.strip().casefold()}
    if grapplers and not (house.combat_maneuvers or attacks_grappler):
        return f"in a grapple, {mover.name} can only attack the grappler"
    return ""


def force_against(mover: Mover, house: House, bond: str) -> int | None:
    """The bonus that may stand in for Escape Artist, if the mover has one."""
    if bond == "grapple":
        return mover.cmb if house.combat_maneuvers else mover.grapple
    if bond == "web" and house.pathfinder_spells:
        return mover.cmb
    return mover.str_modifier if bond in ("web", "entangle", "hazard") else None
