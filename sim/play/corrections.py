"""What the GM changes in a fight, since more happens at a table than the dice here decide. Each gives a new fight."""

from collections.abc import Iterator
from dataclasses import replace

from sim.board.straight import grid_distance
from sim.errors import BadInput, IllegalRoute
from sim.model.creatures import Creature, Foe, Goal, Mover
from sim.model.events import Event
from sim.model.placement import misplacements
from sim.model.scenario import Named, Scenario
from sim.model.state import DOWNED, PRONE, REACTED, Stance
from sim.play.fight import FOES, Fight
from sim.play.party import Order, Party, Strike


def edited(fight: Fight, scenario: Scenario) -> Fight:
    """With anything changed: squares, numbers, the map, who takes part. All that was played stays played."""
    old = fight.scenario
    if scenario == old:
        return fight
    _check(old, scenario)
    movers, foes = {each.name: each for each in scenario.movers}, {each.name: each for each in scenario.foes}
    progress = scenario.progress or fight.progress
    # A stance that is typed into a mover's own keys replaces the one that the fight gave it.
    kept = [each.name for each in old.movers if each.name in movers and movers[each.name].stance == each.stance]
    progress = replace(
        progress,
        stances={name: stance for name, stance in progress.stances.items() if name in kept},
        damage={name: damage for name, damage in progress.damage.items() if name in movers},
        posts={name: progress.posts.get(name, foe.at) for name, foe in foes.items()},
        climbs={
            foe.name: its if foe in scenario.foes else frozenset({REACTED})
            for foe in old.foes
            if (its := progress.climbs.get(foe.name))
            and (foe in scenario.foes or (REACTED in its and foe.name in foes))
        },
    )
    scenario = replace(scenario, progress=progress)
    for mover in scenario.movers:
        if mover.downed_at is not None and progress.damage.get(mover.name, 0) >= mover.downed_at:
            scenario = _with_stance(scenario, mover.name, DOWNED)
    party = Party(scenario)
    unchanged = [name for name in kept if scenario.stance_of(movers[name]) == old.stance_of(old.mover(name))]
    joining = [name for name in movers if name not in (*fight.waiting, *fight.acted)]
    waiting = [name for name in (*fight.waiting, *joining) if name == FOES or name in movers]
    acted = [name for name in fight.acted if name == FOES or name in movers]
    after = fight.changed(
        party=party,
        waiting=tuple(waiting or acted),
        acted=tuple(acted if waiting else ()),
        round=fight.round + (not waiting),
        guards={name: guard for name, guard in fight.guards.items() if name in unchanged},
        foes_hp={name: hp for name, hp in fight.foes_hp.items() if name in foes},
        orders=dict(_orders_after(fight, scenario)),
        strikes=tuple(_strikes_after(fight, party)),
    )
    return _with_dice_kept(fight, after).played_on()


def _check(old: Scenario, new: Scenario) -> None:
    if not new.movers:
        raise BadInput("A fight needs a mover. To take the last one off the map, end the fight.")
    for before, after in ((old.movers, new.movers), (old.foes, new.foes)):
        if len(before) == len(after) and [each.name for each in before] != [each.name for each in after]:
            raise BadInput("A creature keeps its name until the fight ends.")
    for problem in misplacements(new):
        raise BadInput(problem.cause)
    stood = {
        (each.name, each.at) for each in _everyone(old) if old.board == new.board or not old.board.can_enter(each.at)
    }
    for each in _everyone(new):
        if not (new.board.can_enter(each.at) or (each.name, each.at) in stood or getattr(each, "fly_speed", None)):
            raise BadInput(f"{each.name} cannot stand at {each.at}.")


def _everyone(scenario: Scenario) -> tuple[Creature, ...]:
    return (*scenario.movers, *scenario.foes, *scenario.allies)


def _orders_after(fight: Fight, scenario: Scenario) -> Iterator[tuple[str, Order]]:
    """A foe that is moved while its move is on offer has made that move."""
    stood = {foe.name: foe.at for foe in fight.scenario.foes}
    on_offer = fight.is_foes_turn and not fight.strikes
    for foe in scenario.foes:
        order = fight.orders.get(foe.name, Order())
        if on_offer and stood.get(foe.name, foe.at) != foe.at:
            order = Order(order.came_from or stood[foe.name])
        if order != Order():
            yield foe.name, order


def _strikes_after(fight: Fight, party: Party) -> Iterator[Strike]:
    """Once anyone has come, gone or been moved, attacks are aimed afresh, since flanking and cover may differ."""
    before, after = ({(each.name, each.at) for each in _everyone(its)} for its in (fight.scenario, party.scenario))
    moved, foes = {name for name, _ in before ^ after}, {foe.name for foe in party.scenario.foes if foe.threatens}
    for strike in (each for each in fight.strikes if each.foe in foes):
        options = party.strikes_in_place(strike.foe) if moved else []
        same = [each for each in options if each.target == strike.target]
        if same or not moved.isdisjoint((strike.foe, strike.target)):
            yield from map(strike.turned_on, (same or options)[:1])
        else:
            yield strike


def _with_dice_kept(before: Fight, after: Fight) -> Fight:
    """The dice of a turn or an attack that is under way have to mean what they meant."""
    if not before.under_way:
        return after
    goes_on = after.mover == before.mover and after.mover in after.party.standing
    if before.strikes:
        goes_on = goes_on and bool(after.strikes) and after.strikes[0].foe == before.strikes[0].foe
        if not goes_on:
            return replace(after, rolls=()) if after.strikes else after.changed(rolls=()).next_turn()
    if not goes_on:
        return replace(after, begun=None, rolls=())
    try:
        events = after.under_way.played.events if after.under_way else ()
    except (BadInput, IndexError):
        events = None
    made = before.under_way.played.events
    if events is not None and (not before.rolls or _told(events[: len(made)]) == _told(made)):
        return after
    if not before.rolls:
        return replace(after, begun=None)
    raise IllegalRoute("That would change what the last dice meant. Finish this turn first, or undo them.")


def _told(events: tuple[Event, ...]) -> list[str]:
    return [str(event) for event in events]


def _with_stance(scenario: Scenario, name: str, stance: Stance) -> Scenario:
    assert scenario.progress
    return replace(scenario, progress=replace(scenario.progress, stances={**scenario.progress.stances, name: stance}))


def with_stance(fight: Fight, name: str, stance: Stance) -> Fight:
    mover = fight.scenario.mover(name)
    if stance != DOWNED and mover.downed_at is not None and fight.progress.damage.get(name, 0) >= mover.downed_at:
        raise BadInput(f"{name} needs hit points first.")
    return edited(fight, _with_stance(fight.scenario, name, stance))


def with_damage(fight: Fight, name: str, damage: int) -> Fight:
    """With that much taken in all. A mover that is healed after being downed lies prone."""
    scenario, limit = fight.scenario, fight.scenario.mover(name).downed_at
    taken = fight.progress.damage.get(name, 0)
    damage -= fight.damage_to(name) - taken  # what is under way is added when it ends
    if limit is not None and damage < limit <= taken:
        scenario = _with_stance(scenario, name, PRONE)
    assert scenario.progress
    return edited(
        fight, replace(scenario, progress=replace(scenario.progress, damage={**fight.progress.damage, name: damage}))
    )


def with_foes_hp(fight: Fight, name: str, hp: int) -> Fight:
    return fight.changed(foes_hp={**fight.foes_hp, name: hp}) if hp > 0 else without_foe(fight, name)


def moved(fight: Fight, creature: Creature) -> Fight:
    """With this in place of the creature of its kind and name. A foe that moves in the foes' turns is awake."""
    if isinstance(creature, Foe) and fight.offer:
        creature = creature.with_keys(alert=True)

    def placed(listed: tuple[Named, ...]) -> tuple[Named, ...]:
        return tuple(
            creature if isinstance(creature, type(each)) and each.name == creature.name else each for each in listed
        )

    old = fight.scenario
    return edited(fight, replace(old, movers=placed(old.movers), foes=placed(old.foes), allies=placed(old.allies)))


def with_foe_key(fight: Fight, name: str, key: str, value: object) -> Fight:
    foes = (foe.with_keys(**{key: value}) if foe.name == name else foe for foe in fight.scenario.foes)
    return edited(fight, replace(fight.scenario, foes=tuple(foes)))


def without_foe(fight: Fight, name: str) -> Fight:
    """A mover that was going for it goes for the nearest other foe."""
    foes = tuple(foe for foe in fight.scenario.foes if foe.name != name)
    movers = tuple(_forgetting(mover, name, foes) for mover in fight.scenario.movers)
    return edited(fight, replace(fight.scenario, movers=movers, foes=foes))


def _forgetting(mover: Mover, name: str, others: tuple[Foe, ...]) -> Mover:
    keys: dict[str, object] = {key: None for key, its in mover.foes_named.items() if its.casefold() == name.casefold()}
    if (mover.goal.foe or "").casefold() == name.casefold():
        at = mover.at
        nearest = min(
            others, key=lambda foe: grid_distance(foe.at.column - at.column, foe.at.row - at.row), default=None
        )
        keys["goal"] = Goal(attack=nearest.name) if nearest else Goal(squares=(at,))
    return mover.model_copy(update=keys)


def with_order(fight: Fight, foe: str, order: Order) -> Fight:
    return fight.changed(orders={**fight.orders, foe: order})


def with_turn_of(fight: Fight, name: str) -> Fight:
    """That mover, or FOES, goes next, whether or not it has acted in this round."""
    if fight.waiting[0] == name:
        return fight
    if fight.strikes or fight.rolls or fight.is_mid_turn:
        raise BadInput("Finish this turn first, or undo its dice.")
    if name != FOES and name not in fight.party.standing:
        raise BadInput(f"{name} is down.")
    waiting, acted = (tuple(each for each in names if each != name) for names in (fight.waiting, fight.acted))
    return fight.changed(waiting=(name, *waiting), acted=acted, begun=None).played_on()
