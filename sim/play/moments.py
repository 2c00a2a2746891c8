"""A risk in its place in a route, and how the dice decide it."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

from sim.board.square import Square
from sim.chance.dice import Dice
from sim.chance.die import D100, Die, Roll, SumOfDice
from sim.model.check import Check, Part
from sim.model.events import Attacked, Event, Outcome, Rolled
from sim.model.risks import Attack, Fall, Risk, Stop
from sim.model.roller import Harm, Roller
from sim.model.state import State

T = TypeVar("T")
DODGE = "dodge"  # the slot of the turn's one dodge
FOLLOWED_UP = "followed up"  # the slot that says that the foe whose turn it is has spent an action on a rider


class Held(NamedTuple):
    """What the dice have decided about one slot in this turn."""

    roll: Roll | None = None
    failed: bool = False  # then the roll no longer matters: it fails all later DCs
    has_attacked: bool = False


Memory = frozenset[tuple[Hashable, Held]]  # by slot
BLANK: Memory = frozenset()


class Ending(NamedTuple):
    """How a risk cuts the route short."""

    outcome: Outcome
    stop: Stop | None = None  # for a stall or a block
    on_entry: bool = False  # the fall is from the square entered, not from where the mover stood
    feet: int = 0  # that it falls to leave the map's ground; 0 if it is only knocked down

    def is_a_fall(self, is_down: bool) -> bool:
        """Whether a crossing that ends here counts as a fall. Being downed on level ground does not."""
        return self.outcome == "fell" and bool(self.feet or not is_down)


class Trial(NamedTuple):
    """All of a moment that the dice's outcome depends on, so that equal ones are worked out once."""

    risk: Risk  # with its whole DC
    attacks: tuple[Attack, ...] = ()  # that a failure brings
    slot: Hashable = None
    is_harder: bool = True  # than what the slot's roll has met already

    def play(self, roller: Roller, memory: Memory, square: Square) -> tuple[Memory, Ending | None]:
        """`square` is where the mover stands."""
        risk, known = self.risk, dict(memory)
        if risk.drop:
            harm = risk.drop.play(roller)
            ends = harm == "downed" or (harm == "hurt" and risk.drop.knocks_prone)
            return memory, Ending("fell", on_entry=True) if ends else None
        held, failure = known.get(self.slot, Held()), risk.failure
        if risk.check and not held.failed:
            if held.roll and not (self.is_harder or failure):
                return memory, None
            check = _with_opposing_roll(roller, risk.check, risk.opposed) if risk.opposed else risk.check
            roll = roller.test(check, held.roll, [risk.bad_cut] * bool(risk.bad_failure), risk.foe_rolls)
            if check.passes(roll) != risk.foe_rolls:
                known[self.slot] = held._replace(roll=roll)
                downs = risk.damage and risk.half and roller.hurt(risk.source, risk.damage.halved) == "downed"
                return self._kept(known), Ending("downed", on_entry=True) if downs else None
            fails_badly = risk.bad_failure and (roll.low < risk.bad_cut) != risk.check.roll_under
            if fails_badly or (risk.save and not risk.save.passes(roller.test(risk.save))):
                failure = risk.bad_failure
        downs = risk.damage and roller.hurt(risk.source, risk.damage) == "downed"
        ending = Ending("downed", on_entry=True) if downs else None
        spared = (risk.once and held.has_attacked) or (risk.first and isinstance(failure, Fall))
        for attack in () if spared else self.attacks:
            roller.tally("opportunity_attacks", bool(risk.provokes))
            if ending := _strike(roller, attack, known, square):
                break
        known[self.slot] = Held(failed=True, has_attacked=True) if risk.check else held._replace(has_attacked=True)
        if not ending and isinstance(failure, Fall):
            failure.play(roller)
            ending = Ending("fell", on_entry=True, feet=failure.feet)
        elif not ending and isinstance(failure, Stop):
            worse = Trial(risk.then).play(roller, BLANK, square)[1] if risk.then else None
            ending = worse._replace(on_entry=False) if worse else Ending(failure.outcome, failure)
        return self._kept(known), ending

    def _kept(self, known: dict[Hashable, Held]) -> Memory:
        return frozenset(item for item in known.items() if item[0] is not None)


def _strike(roller: Roller, attack: Attack, known: dict[Hashable, Held], square: Square) -> Ending | None:
    if attack.place == "first":
        known.pop(FOLLOWED_UP, None)
    elif attack.place and FOLLOWED_UP in known:
        if not (left := attack.after_follow_up):
            return None
        attack = left
    times = _roll_to_hit(roller, attack, square)
    if times and attack.dodge and DODGE not in known:
        known[DODGE] = Held()
        times *= not attack.dodge.passes(roller.test(attack.dodge))
    does_damage = times and not attack.only_stops
    harm = roller.hurt(attack.check.foe or "", attack.dice(times), attack.least(times)) if does_damage else "unharmed"
    if harm == "downed":
        return Ending("downed")
    for rider in attack.riders if harm == "hurt" or (times and not does_damage) else ():
        if rider.takes_action:
            known[FOLLOWED_UP] = Held()
        if ending := Trial(rider).play(roller, BLANK, square)[1]:
            return ending._replace(on_entry=False)
    return None


def _with_opposing_roll(roller: Roller, check: Check, dice: Dice) -> Check:
    die, title = SumOfDice(sum(dice.sides), dice.sides), f"{check.foe}'s roll"
    roll = roller.draw(die, title, die.weights) if dice.sides else Roll(0, 0)
    if dice.sides:
        roller.report(Rolled(title, die, roll, f"{dice.total(roll.low)} in all"))
    return check._replace(parts=(*check.parts, Part(dice.total(roll.low), title)))


def _roll_to_hit(roller: Roller, attack: Attack, square: Square) -> int:
    """How many times the damage is rolled."""
    check, critical, foe = attack.check, attack.critical, attack.check.foe or ""
    roll = roller.draw(check.die, check.title, (attack.cut, critical.threatens_from if critical else 0))
    hit = (roll.low >= attack.cut) != check.roll_under
    threat = hit and critical is not None and roll.low >= critical.threatens_from
    confirms = critical is not None and critical.confirms
    roller.report(
        Attacked(
            foe, square, check, roll, ("threat" if confirms else "critical") if threat else "hit" if hit else "miss"
        )
    )
    if hit and attack.miss_chance:
        chance = roller.draw(D100, "concealment", (attack.miss_chance + 1,))
        hit = chance.low > attack.miss_chance
        roller.report(Rolled("concealment", D100, chance, "the hit stands" if hit else "the attack misses"))
    if not (hit and threat and critical):
        return int(hit)
    if not confirms:
        return critical.multiplier
    roll = roller.draw(check.die, f"{foe}'s roll to confirm the critical", (attack.cut,))
    confirmed = roll.low >= attack.cut
    roller.report(Attacked(foe, square, check, roll, "critical" if confirmed else "hit"))
    return critical.multiplier if confirmed else 1


class Fallback(NamedTuple):
    """Where play goes on if a moment cuts the route short."""

    state: State  # with the mover on the last square where its turn could have ended, and the foes yet to act
    guard: Hashable
    turn: int
    done: int = 0  # how many lines of the foes' round have been played already
    reacted: frozenset[int] = frozenset()  # these two are for a game that `goes_on`
    squares_left: int = 0


class Moment(NamedTuple):
    trial: Trial
    turn: int  # as the player counts them
    square: Square  # the one being entered, if any
    standing: Square
    fallback: Fallback
    group: Hashable = None  # moments of one group share a `Memory`; with none, nothing is remembered
    foe: str | None = None  # who is to blame; if nobody, the square is
    check: Check | None = None  # as it is read out to the player
    warning: str = ""


Line = Moment | Event


class Wound(NamedTuple):
    """Damage above 0, still to be rolled, and whether this is the branch in which it downs the mover."""

    dice: Dice
    at_least: int
    downs: bool


class Branch(NamedTuple):
    wounds: tuple[Wound, ...]
    tallies: tuple[tuple[str, float], ...]
    memory: Memory
    ending: Ending | None


@lru_cache(maxsize=4096)
def branches(trial: Trial, memory: Memory = BLANK) -> dict[Branch, float]:
    """Every way that a trial can go, found by playing it with each choice. A wound's own chances are left out."""
    chances: dict[Branch, float] = defaultdict(float)
    unexplored: list[tuple[int, ...]] = [()]
    while unexplored:
        roller = _Chooser(unexplored.pop(), unexplored)
        result = trial.play(roller, memory, Square(0, 0))
        chances[Branch(roller.wounds, roller.tallies, *result)] += roller.chance
    return dict(chances)


def is_safe(risk: Risk) -> bool:
    """Whether nothing can go wrong."""
    return not any(branch.wounds or branch.ending for branch in branches(Trial(risk)))


_split = lru_cache(maxsize=1024)(Die.split)


class _Chooser(Roller):
    """Follows `choices`, then takes each first option and notes the others as unexplored."""

    def __init__(self, choices: tuple[int, ...], unexplored: list[tuple[int, ...]]) -> None:
        self.choices, self.unexplored = choices, unexplored
        self.made = 0
        self.chance = 1.0
        self.wounds: tuple[Wound, ...] = ()
        self.tallies: tuple[tuple[str, float], ...] = ()

    def _choose(self, options: Sequence[tuple[T, float]]) -> T:
        if self.made == len(self.choices):
            self.unexplored += [(*self.choices, other) for other in range(1, len(options))]
            self.choices += (0,)
        option, chance = options[self.choices[self.made]]
        self.made += 1
        self.chance *= chance
        return option

    def draw(self, die: Die, purpose: str, cuts: Iterable[int], held: Roll | None = None) -> Roll:
        return self._choose(_split(die, held or die.anything, tuple(cuts)))

    def hurt(self, source: str, dice: Dice, at_least: int = 0) -> Harm:
        chances = dice.distribution(at_least)
        options: list[tuple[Literal["unharmed", "hurt", "downed"], float]] = []
        if chances[0]:
            options.append(("unharmed", float(chances[0])))
        if len(chances) > 1:
            options += [("hurt", 1.0), ("downed", 1.0)]
        result = self._choose(options)
        if result != "unharmed":
            self.wounds += (Wound(dice, at_least, result == "downed"),)
        return result

    def report(self, event: Event) -> None:
        pass

    def tally(self, name: str, amount: float = 1) -> None:
        if amount:
            self.tallies += ((name, amount),)
