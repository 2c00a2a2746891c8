"""A fight in progress as a file: its scenario as it now stands, and a [fight] table for the rest."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, get_type_hints

import tomlkit
from pydantic import Field, JsonValue, TypeAdapter

from sim.errors import BadInput
from sim.files import saving
from sim.files.document import Document
from sim.files.editing import item
from sim.files.limits import MOST_CREATURES, MOST_LOG_LINES, MOST_ROLLS, MOST_ROUNDS
from sim.files.mistakes import Mistakes
from sim.files.scenario import open_document
from sim.model.creatures import Goal
from sim.model.placement import off_the_map
from sim.model.route import Route
from sim.model.scenario import Progress, Scenario
from sim.model.state import REACTED, Stance
from sim.model.validation import validated
from sim.model.values import Name, Place, Prose, Record
from sim.play.fight import FOES, Begun, Fight
from sim.play.party import Order, Party, Strike
from sim.wording import naming

VERSION, SUFFIX = 1, ".fight.toml"
_HEADER = "# A fight in progress. Open it in the window to resume it.\n"

Count = Annotated[int, Field(ge=0, le=1_000_000)]
Names = Annotated[tuple[Name | Literal[""], ...], Field(max_length=MOST_CREATURES + 1)]
Kind = Literal["full attack", "after one move", "one attack", "charge", "shot", "shots after one move"]


class LogLine(Record):
    round: Count
    text: Prose
    bad: bool = False


class _Mover(Record):
    name: Name
    damage: int = Field(0, ge=-1_000_000, le=1_000_000)
    posture: str = Field("standing", pattern="^(standing|prone|downed|[0-9]{1,4} ft up)$")
    conditions: tuple[Prose, ...] = Field((), max_length=100)
    guard: JsonValue = None
    dodged: bool = False
    route: str = ""


class _Foe(Record):
    name: Name
    post: Place
    climb: tuple[Annotated[str, Field(pattern="^climbed [0-9]{1,4}$")], ...] = Field((), max_length=1)
    reacted: bool = False
    hp: Count | None = None
    came_from: Place | None = None
    target: Name | Literal[""] = ""
    attack: Literal[Kind, "no attack", ""] = ""


class _Turn(Record):
    route: str
    aim: Goal
    last: bool
    kind: Count
    settled: Count


class _Strike(Record):
    foe: Name
    target: Name
    kind: Kind
    flags: Count
    made: Count
    followed_up: bool = False


class _Table(Record):
    version: int
    round: int = Field(ge=1, le=MOST_ROUNDS)
    waiting: Names = Field(min_length=1)
    acted: Names = ()
    rolls: tuple[Count, ...] = Field((), max_length=MOST_ROLLS)
    turn: _Turn | None = None
    mover: tuple[_Mover, ...] = Field((), max_length=MOST_CREATURES)
    foe: tuple[_Foe, ...] = Field((), max_length=MOST_CREATURES)
    strike: tuple[_Strike, ...] = Field((), max_length=MOST_CREATURES)
    log: tuple[LogLine, ...] = Field((), max_length=MOST_LOG_LINES)


class Saved(NamedTuple):
    fight: Fight
    log: tuple[LogLine, ...]


def save(fight: Fight, log: Sequence[LogLine], path: Path) -> None:
    """Raises BadInput, and changes nothing, if it cannot. The map is copied in, and any artwork goes beside it."""
    with naming(str(path)):
        keys = _table_of(fight, log[-MOST_LOG_LINES:]).model_dump(mode="json", exclude_defaults=True)
    lines = keys.pop("log", [])
    table = tomlkit.item(keys)
    table["log"] = tomlkit.array()
    for line in lines:
        table["log"].append(item(line))
    table["log"].multiline(True)
    saving.save(fight.scenario, path, around=(_HEADER, "\n" + tomlkit.dumps({"fight": table})))


def _table_of(fight: Fight, log: Sequence[LogLine]) -> _Table:
    scenario, movers, foes = fight.scenario, [], []
    for mover in scenario.movers:
        name, (posture, conditions) = mover.name, scenario.stance_of(mover)
        state = {"damage": fight.progress.damage.get(name, 0), "posture": posture, "conditions": sorted(conditions)}
        turn = {
            "guard": _plain(fight.guards.get(name)),
            "dodged": name in fight.dodged,
            "route": str(fight.routes.get(name, "")),
        }
        movers.append({"name": name, **state, **turn})
    for foe in scenario.foes:
        order = dict(zip(("came_from", "target", "attack"), fight.orders.get(foe.name, Order()), strict=True))
        conditions = fight.progress.climbs.get(foe.name, frozenset())
        place = {
            "post": scenario.post_of(foe),
            "climb": sorted(conditions - {REACTED}),
            "reacted": REACTED in conditions,
        }
        foes.append({"name": foe.name, **place, "hp": fight.foes_hp.get(foe.name), **order})
    keys: dict[str, Any] = {key: getattr(fight, key) for key in ("round", "waiting", "acted", "rolls")}
    if fight.begun:
        keys["turn"] = fight.begun._asdict()
        keys["turn"]["route"] = str(keys["turn"].pop("turn"))
    strikes = [strike._asdict() for strike in fight.strikes]
    return validated(_Table, {"version": VERSION, **keys, "mover": movers, "foe": foes, "strike": strikes, "log": log})


def _plain(guard: Any) -> JsonValue:
    """A guard's parts, as lists. TOML has no None, which only a last part can be, as its default."""
    return [_plain(part) for part in guard if part is not None] if isinstance(guard, tuple) else guard


def read(document: Document) -> Saved:
    mistakes, keys = Mistakes(document), document.get("fight")
    if isinstance(keys, dict) and isinstance(version := keys.get("version"), int) and version != VERSION:
        raise BadInput(f"{document.path}: this fight is of version {version}, not {VERSION}; upgrade tumblegrid")
    table = mistakes.validate(_Table, keys, ("fight",))
    mistakes.raise_any()
    assert table
    progress = Progress(
        {each.name: Stance(each.posture, frozenset(each.conditions)) for each in table.mover},
        {each.name: each.damage for each in table.mover},
        {each.name: each.post for each in table.foe},
        {each.name: its for each in table.foe if (its := frozenset((*each.climb, *[REACTED] * each.reacted)))},
    )
    scenario = open_document(document, progress=progress).scenario
    scenario = replace(scenario, name=document.path.name.removesuffix(SUFFIX).removesuffix(".toml"))
    with naming(f"{document.path}, fight"):
        _check(table, scenario)
        try:
            fight = _fight_of(table, scenario).played_on()
        except BadInput:
            raise
        except (ValueError, LookupError):
            raise BadInput("a condition, a guard or the turn is not one that this game has") from None
    return Saved(fight.changed(), table.log)


def _check(table: _Table, scenario: Scenario) -> None:
    movers, foes = {each.name for each in scenario.movers}, {each.name for each in scenario.foes}
    if sorted((*table.waiting, *table.acted)) != sorted((FOES, *movers)):
        raise BadInput('waiting and acted have to name each mover once, and the foes once as ""')
    unknown = {each.name for each in table.mover} - movers
    unknown |= ({each.name for each in table.foe} | {each.foe for each in table.strike}) - foes
    if unknown:
        raise BadInput(f"{min(unknown)} is not in this scenario")
    for square in (square for foe in table.foe for square in (foe.post, foe.came_from) if square):
        if square not in scenario.board:
            raise BadInput(off_the_map(square, scenario.board))
    if (table.turn if table.waiting[0] == FOES else table.strike) or (table.rolls and not (table.turn or table.strike)):
        raise BadInput("its turn, strikes or rolls do not belong to whoever is first in waiting")


def _fight_of(table: _Table, scenario: Scenario) -> Fight:
    party, turn = Party(scenario), table.turn
    guards = {each.name: guard for each in table.mover if (guard := _guard(party, each)) is not None}
    orders = {each.name: Order(each.came_from, each.target, each.attack) for each in table.foe}
    return Fight(
        party,
        table.waiting,
        table.acted,
        table.round,
        guards,
        frozenset(each.name for each in table.mover if each.dodged),
        {each.name: Route.parse(each.route) for each in table.mover if each.route},
        {each.name: each.hp for each in table.foe if each.hp},
        Begun(Route.parse(turn.route).turns[0], turn.aim, turn.last, turn.kind, turn.settled) if turn else None,
        {name: order for name, order in orders.items() if order != Order()},
        tuple(Strike(**dict(each)) for each in table.strike),
        table.rolls,
    )


def _guard(party: Party, mover: _Mover) -> Hashable:
    """As the game's own type. Asking for the usual one also tries the mover's conditions."""
    encounter = party.encounter(mover.name)
    encounter.rules.guard(encounter.start.mover.stance)
    kinds = get_type_hints(encounter.rules.guard)["return"]
    return None if mover.guard is None else TypeAdapter(kinds).validate_python(mover.guard)
