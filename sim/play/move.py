"""One turn of the mover's, checked against the rules a step at a time and laid out as the moments that dice decide."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import product
from typing import NamedTuple

from sim.board.shapes import squares_of
from sim.board.square import Square
from sim.board.straight import leads_straight
from sim.errors import IllegalRoute, UnreadableRoute, suggest
from sim.model.check import Check, Part
from sim.model.events import DoorOpened, PostureChanged, Stepped, TurnBegan
from sim.model.hazards import CAREFUL
from sim.model.movement import SQUARE
from sim.model.risks import EACH_FOE, THIS_STEP, Attack, Risk, Stop
from sim.model.route import PARTWAY, PARTWAY_HINT, Step, Turn
from sim.model.rules import SECOND_DIAGONAL, WAIT, Entry, Meeting, Refused, Relation, Spring, TurnKind, Way
from sim.model.state import CLIMBING, FLAT_FOOTED, REACTED, State
from sim.play.encounter import Encounter
from sim.play.moments import DODGE, Fallback, Line, Moment, Trial
from sim.play.steps import opening_risks, take_step
from sim.play.threats import BLOCKS, MOST_REMEMBERED, REACHES, THREATENS
from sim.play.variants import of_opportunity
from sim.play.walking import kinds_of, require_finished

BENDS = {0: 0, 1: 1, 7: -1}  # by eighths of a turn clockwise


class HeldRoll(NamedTuple):
    slot: Hashable
    risk: Risk  # the latest that it met


class Move:
    """Each method raises IllegalRoute where the rules forbid it. Nothing here depends on the dice."""

    def __init__(
        self,
        encounter: Encounter,
        state: State,
        used: int,
        words: tuple[str, ...],
        kind: TurnKind,
        last: bool,
        reopens: bool = False,
    ) -> None:
        """`used` turns have gone before it. If it `reopens`, it spends an action on a door that is open already."""
        self.reopens, self.has_struck = reopens, False
        self.encounter, self.rules, self.board = encounter, encounter.rules, encounter.board
        self.words, self.kind, self.last, self.turn = words, kind, last, used + kind.rounds
        self.lines: list[Line] = [TurnBegan(used + 1, words)]
        for turn in range(used + 1, self.turn):
            state, lines = encounter.foes_round(state, kind.waiting_guard, turn, shown_as=self.turn)
            self.lines += lines
        self.around = encounter.around(state)
        self.origin = self.square = state.mover.square
        self.state = state.with_mover(self.square, kind.stance)  # on the last square where the turn could end
        self.mode, self.guard = kind.mode, kind.mode.guard  # the guard is that which it had there
        self.steps: list[Step] = []  # with the marks that did something
        self.idle_marks: list[Step] = []  # the others
        self.heading: int | None = None
        self.budget = kind.budget  # the most that `length` can come to
        self.reserve = kind.reserve
        self._action_from = 0  # the `length` at which this action began
        self.spent = 0  # the running total of movement, before `Diagonals.paid`
        self.rolled_against: list[int] = []  # foes, in order
        self.walked_past: set[int] = set()
        self.rolls: dict[str, HeldRoll] = {}  # by the name of the slot
        self.moved_on: Counter[str] = Counter()  # the movement that each slot's rolls have covered
        self.hardest: dict[Hashable, Check] = {}  # by slot
        self._may_have_failed: set[Hashable] = set()
        self.have_attacked: set[int] = set()  # for certain
        self._require_unopposed()
        if kind.passing:
            self._meet(self.square, Way(0, self.mode, passing=kind.passing), stepping=False)
        for risk in opening_risks(
            self.rules, kind, state.mover.stance, encounter.layout.underfoot(self.square).at_start
        ):
            self._risk(risk, self.square)
        posture, was = kind.on_the_way or str(kind.stance), str(state.mover.stance)
        self._clings = (was, posture) == (CLIMBING, "standing")  # until a step takes it off the wall
        if posture != was and not self._clings:
            self.lines.append(PostureChanged(posture))

    @classmethod
    def kinds(cls, encounter: Encounter, state: State, turn: Turn, last: bool) -> Sequence[TurnKind]:
        rules = encounter.rules
        _require_known(turn.words, (*rules.words, WAIT), "is not a word that opens a turn")
        for step in turn.steps:
            _require_known(step.marks, (*rules.marks, CAREFUL), f"in '{step}' is not a mark")
            if step.action and not rules.actions:
                raise UnreadableRoute(f"{step.action!r} is not a step; a word can only open a turn, after a /")
            _require_known(filter(None, [step.action]), rules.actions, "is not an action")
        threats = encounter.around(state).threats.at(encounter.board.number(state.mover.square))
        engaged = any(flags & THREATENS for _, flags in threats)
        goal = encounter.mover.goal
        kinds = kinds_of(rules, turn.words, state.mover.stance, last and goal.keeps_action, engaged)
        if last and goal.act and not goal.foe and any(kind.is_attack for kind in kinds):
            raise Refused(f"a {kinds[0].name} leaves no action but its attack")
        return kinds

    @classmethod
    def whole(cls, encounter: Encounter, state: State, used: int, turn: Turn, last: bool) -> "Move":
        """The turn, as the first kind that allows it. If none does, the error is from the one that got farthest."""
        errors: list[tuple[int, bool, int, IllegalRoute]] = []
        with naming_turn(used + 1):
            kinds, some_opened = cls.kinds(encounter, state, turn, last), state.open_doors != encounter.start.open_doors
            for reopens, kind in product((False, True)[: 1 + some_opened], kinds):
                move = None
                try:
                    move = cls(encounter, state, used, turn.words, kind, last, reopens)
                    move.take(turn.steps)
                    move.close()
                except IllegalRoute as error:
                    errors.append((len(move.steps) if move else -1, kind.most_steps is None, -len(errors), error))
                else:
                    return move
            raise max(errors)[-1]

    @property
    def _name(self) -> str:
        return f"a {self.kind.name}" if self.kind.name else "this turn"

    @property
    def length(self) -> int:
        return self.encounter.diagonals.paid(self.spent)

    def take(self, steps: Iterable[Step]) -> None:
        for step in steps:
            try:
                self._step(step)
            except Refused as refusal:
                raise IllegalRoute(
                    str(refusal).replace("{here}", str(self.square)).replace("{there}", str(step.square))
                ) from None

    def close(self) -> None:
        """Check that the turn may end here."""
        kind, square, position, around = self.kind, self.square, self.board.number(self.square), self.around
        if around.threats.crowded[position] and not around.stops[position]:
            raise IllegalRoute(f"it ends at {square}, in another creature's space{self._where_foe_will_be(square)}")
        if not around.stops[position]:
            raise IllegalRoute(f"it cannot end at {square}, on {self.encounter.layout.underfoot(square).name}")
        if kind.needs_step and not self.steps:
            why = f"{self._name} needs one" if self.words else f"to stay put, write {WAIT}"
            raise IllegalRoute(f"it has no step; {why}")
        require_finished(self.rules, self.mode)
        if kind.line and not leads_straight(self.origin, [step.square for step in self.steps], square):
            raise IllegalRoute(f"a {kind.name} goes in a straight line, and this one from {self.origin} does not")
        if kind.line == "nearest" and position not in (ends := around.charge_ends(self.board.number(self.origin))):
            names = " or ".join(str(self.board.square(end)) for end in ends)
            remedy = f"from {self.origin} that is {names}" if names else f"{self.origin} has none"
            raise IllegalRoute(
                f"a {kind.name} has two steps or more, at a foe in sight, "
                f"and ends on the nearest square of the goal; {remedy}"
            )
        if kind.spring:
            self._require_spring(kind.spring)
        if kind.ends_on_goal and not around.goal[position]:
            raise IllegalRoute(f"a {kind.name} ends where it can {self.encounter.mover.goal}, which {square} is not")
        if self.steps and (gains := self.rules.partway(self.mode)):
            self.state = self.state.with_mover(square, kind.stance.gaining(*gains))
            self.lines += [PostureChanged(str(self.state.mover.stance))] * (not self._clings)
        else:
            self._let_go()

    def _let_go(self) -> None:
        self.lines += [PostureChanged("standing")] * self._clings
        self._clings = False

    def _require_spring(self, spring: Spring) -> None:
        foe, unit = self.encounter.foes[spring.foe].name, self.encounter.scenario.ruleset.unit
        if spring.from_afar and self.around.within_reach(spring.foe)[self.board.number(self.origin)]:
            raise IllegalRoute(f"{self._name} cannot begin with {foe} in reach")
        if not self.has_struck:
            before = f"{spring.after // SQUARE * unit.per_square} {unit.short}"
            aim = self.encounter.mover.goal if self.last and self.encounter.mover.goal.foe else f"strike {foe}"
            raise IllegalRoute(f"{self._name} at {foe} moves {before} or more to where it can {aim}, and then moves on")

    def _step(self, step: Step) -> None:
        kind, origin, square, board = self.kind, self.square, step.square, self.board
        if square not in board:
            raise IllegalRoute(f"{square} is off the map, which ends at {board.last_square}")
        if square == origin:
            raise IllegalRoute(f"the mover is on {square} already; list only the squares entered")
        if (direction := origin.direction_to(square)) is None:
            raise IllegalRoute(f"{square} is not next to {origin}; list every square entered")
        entry = self.encounter.layout.entry(origin, square)
        if len(self.steps) == kind.most_steps:
            raise self._no_action_for(square)
        bend = None if self.heading is None else BENDS.get((direction - self.heading) % 8)
        diagonals, marks = self.encounter.diagonals, (step.action, *step.marks) if step.action else step.marks
        is_dear = diagonals.paid(self.spent + diagonals.cost(1, bool(direction % 2))) - self.length >= 2 * SQUARE
        bend = SECOND_DIAGONAL if bend == 0 and is_dear and SECOND_DIAGONAL in self.mode.watched_bends else bend
        entry, opens = (
            entry._replace(bend=bend, occupant=self.around.occupant(board.number(origin), board.number(square))),
            frozenset[int](),
        )
        if entry.door:
            steps = self.encounter.door_steps
            doors = steps.doorways[steps.at[board.number(origin), direction]]
            opens = doors - self.state.open_doors
            entry = entry._replace(door=bool(opens) or self.reopens or not doors)
        way = take_step(self.rules, self.mode, entry, marks)
        if kind.spring and self.spent >= kind.spring.after:
            self.has_struck |= bool(self.around.spring_squares(kind.spring, self.last)[board.number(origin)])
        if opens:
            self.state, self.around = (
                self.state._replace(open_doors=self.state.open_doors | opens),
                self.around.opening(opens),
            )
            self.lines += map(DoorOpened, sorted(opens))
        if way.marks and not any(self.around.threats.at(board.number(each)) for each in (origin, square)):
            way = self._plainest(way, entry)
        if kind.line and self.around.threats.crowded[board.number(square)]:
            raise IllegalRoute(
                f"a {kind.name} cannot pass through the creature at {square}{self._where_foe_will_be(square)}"
            )
        paid = self._pay(square, way, diagonal=bool(direction % 2))
        self.rolls.pop(way.releases or "", None)
        if PARTWAY in way.marks:
            square = origin
        self._meet(square, way, stepping=True)
        for risk in (risk for risk in way.risks if not risk.first):
            self._risk(risk, square, paid=paid, guard=way.mode.guard)
        self.mode, self.square, self.heading = way.mode, square, direction
        self._require_unopposed()
        self.steps.append(Step(step.square, way.marks, way.action))
        if idle := tuple(mark for mark in step.marks if mark not in way.marks):
            self.idle_marks.append(Step(step.square, idle))
        if square != origin:
            self.lines.append(Stepped(self.turn, origin, square, way.gaits))
            self._let_go()
        if self.around.stops[board.number(square)]:
            self.state, self.guard = self.state.with_mover(square, kind.stance), way.mode.guard

    def _no_action_for(self, square: Square, hint: str = "") -> Refused:
        hint = hint or self.kind.hint
        return Refused(f"no action is left for the step to {square}" + f"; {hint}" * bool(hint))

    def _plainest(self, way: Way, entry: Entry) -> Way:
        """Without the marks that only change how foes are met, for a step that meets none."""
        for mark in way.marks:
            with suppress(Refused):
                others = (each for each in (way.action, *way.marks) if each and each != mark)
                plainer = take_step(self.rules, self.mode, entry, tuple(others))
                if plainer._replace(marks=way.marks, gaits=way.gaits, passing=way.passing) == way:
                    way = plainer
        return way

    def _pay(self, square: Square, way: Way, diagonal: bool) -> int:
        unit, before = self.encounter.scenario.ruleset.unit, self.length
        self.spent += self.encounter.diagonals.cost(way.factor, diagonal) + way.extra * SQUARE
        if way.renews:
            if way.spends > self.reserve:
                raise self._no_action_for(square, PARTWAY_HINT * ("climb" in way.gaits and self.reserve > 0))
            self.reserve, self._action_from = self.reserve - way.spends, before
            self.budget = before + way.renews + self.reserve
        if self.length > self.budget - self.reserve:
            taken, most = (
                f"{round(each * unit.per_square / SQUARE, 2):g} {unit.short}"
                for each in (self.length - self._action_from, self.budget - self.reserve - self._action_from)
            )
            name = "the action" if self.rules.actions else self._name
            raise IllegalRoute(f"it is too long: reaching {square} takes {taken}, and {name} has {most}")
        return self.length - before

    def _require_unopposed(self) -> None:
        if self.kind.unopposed and any(
            flags & ~BLOCKS for _, flags in self.around.threats.at(self.board.number(self.square))
        ):
            raise IllegalRoute("there is no taking 20 where a foe can attack")

    def _where_foe_will_be(self, square: Square) -> str:
        """A note for a route that runs into a foe which is not there yet."""
        space = squares_of(square, self.encounter.shapes[square])
        for foe, token in zip(self.encounter.foes, self.state.foes, strict=True):
            if token.square != foe.at and {*token.square.space(foe.side)} & {*space}:
                return f" ({foe.name} will be at {token.square} by then)"
        return ""

    def _meet(self, square: Square, way: Way, stepping: bool) -> None:
        """First the foes whose space the step enters, then those that it passes."""
        threats, board = self.around.threats, self.board
        here = dict(threats.at(board.number(self.square)))
        there = dict(threats.at(board.number(square))) if stepping else {}
        for foe, flags in here.items():
            if stepping and flags & REACHES:
                self.state = self.encounter.woken(self.state, foe)
        held = [foe for foe, flags in there.items() if flags & BLOCKS]
        enters = [foe for foe in held if not here.get(foe, 0) & BLOCKS]
        passed = [
            foe for foe, flags in here.items() if flags & THREATENS and not (way.sheltered or foe in self.walked_past)
        ]
        passed = [foe for foe in passed if not (self.kind.spring and foe == self.kind.spring.foe)]
        melee = self.rules.melee
        passed = [foe for foe in passed if not (melee.leaving_reach and there.get(foe, 0) & THREATENS)]
        passing: list[tuple[int, Relation]] = [
            (foe, "aside" if enters and not melee.strikes_first else "past") for foe in passed
        ]
        holding: list[tuple[int, Relation]] = [(foe, "through" if foe in enters else "within") for foe in held]
        met = []
        for foe, relation in passing + holding if melee.strikes_first else dict(passing + holding).items():
            around = there if relation == "through" else here
            others = [each for each, flags in around.items() if flags & THREATENS and each != foe]
            names = tuple(self.encounter.foes[each].name for each in others) if self.rules.counts_foes else ()
            flat_footed = not self.state.foes[foe].stance.conditions.isdisjoint((FLAT_FOOTED, REACTED))
            try:
                risk = self.rules.meet(Meeting(self.encounter.foes[foe], way.passing, relation, flat_footed, names))
            except Refused as refusal:
                raise Refused(f"{refusal}{self._where_foe_will_be(square)}") from None
            if risk:
                flags = of_opportunity(here.get(foe, 0))
                attacks = (
                    self.encounter.attacks(foe, risk.provokes, flags, self.mode.guard, self.square)
                    if risk.provokes
                    else ()
                )
                met.append((foe, risk, attacks))
        if not melee.strikes_first:  # those that share one roll keep their order
            first = [foe for foe, risk, _ in met if foe in held and risk.slot != THIS_STEP]
            met.sort(key=lambda each: held.index(each[0]) if each[0] in first else len(held))
        for early in (risk for risk in way.risks if risk.first):
            strikers = {
                foe: attacks
                for foe, risk, attacks in met
                if attacks and early.provokes and foe not in self.have_attacked
            }
            self._risk(early, self.square, attacks=sum(strikers.values(), ()), strikers=strikers)
        shared = tuple(attack for _, risk, attacks in met if risk.slot == THIS_STEP for attack in attacks)
        for foe, risk, attacks in met:
            self._meet_foe(foe, risk, attacks, square, way.modifiers, shared or attacks)
            if stepping and risk.once and not risk.check:
                self.walked_past.add(foe)

    def _meet_foe(
        self,
        foe: int,
        risk: Risk,
        attacks: tuple[Attack, ...],
        square: Square,
        modifiers: tuple[Part, ...],
        at_stake: tuple[Attack, ...],
    ) -> None:
        is_spent = risk.once and foe in self.have_attacked
        if not risk.check:
            if risk.once:
                self.have_attacked.add(foe)
            if not is_spent:
                self._risk(risk._replace(warning="; ".join(map(str, attacks))), square, foe, attacks)
            return
        if risk.per_earlier_foe and foe not in self.rolled_against:
            self.rolled_against.append(foe)
        check = risk.check_after(self.rolled_against.index(foe) if risk.per_earlier_foe else 0, modifiers)
        stakes = "; ".join(f"{each.check.foe} " * (len(at_stake) > 1) + each.stakes for each in at_stake)
        failure = "blocked" * bool(risk.failure) if is_spent else check.failure + f" ({stakes})" * bool(stakes)
        self._risk(risk._replace(check=check), square, foe, attacks, shown=check._replace(failure=failure))

    def _risk(
        self,
        risk: Risk,
        square: Square,
        foe: int | None = None,
        attacks: tuple[Attack, ...] = (),
        paid: int = 0,
        shown: Check | None = None,
        guard: Hashable = None,
        strikers: Iterable[int] = (),
    ) -> None:
        """`guard` is that which the mover has once it is on `square`. `strikers` are the foes that a stop draws."""
        slot, is_harder = self._slot(risk, foe, paid), True
        if slot is not None and risk.check:
            is_harder = slot not in self.hardest or risk.check.is_harder_than(self.hardest[slot])
            # A roll that has met as hard a DC matters again only if it may have failed, and that now brings more.
            if not is_harder and (slot not in self._may_have_failed or (risk.once and not risk.failure)):
                return
            self.hardest[slot] = risk.check if is_harder else self.hardest[slot]
            (self._may_have_failed.discard if risk.failure else self._may_have_failed.add)(slot)
        group = DODGE if foe is not None and self.encounter.dodges else slot
        fallback = Fallback(self.state, self.guard, self.turn)
        end = square.shifted(square.column - self.square.column, square.row - self.square.row) if risk.save else square
        if isinstance(risk.failure, Stop) and risk.failure.enters and self.around.stops[self.board.number(end)]:
            fallback = Fallback(self.state.with_mover(end, self.kind.stance), guard, self.turn)
        if self.kind.on_the_way:
            at, stance = fallback.state.mover
            fallback = fallback._replace(state=self.state.with_mover(at, stance._replace(posture=self.kind.on_the_way)))
        if self.rules.goes_on:
            reacted = frozenset(each for each in (*self.have_attacked, *strikers) if each < MOST_REMEMBERED)
            left = self.reserve if self.rules.actions else self.budget - self.length
            fallback = fallback._replace(reacted=reacted, squares_left=left // SQUARE)
        if (shown := shown or risk.check) and risk.opposed:
            shown = shown._replace(opposed=risk.opposed)
        self.lines.append(
            Moment(
                Trial(risk._replace(warning=""), attacks, slot, is_harder),
                *(self.turn, square, self.square, fallback),
                group=None if group is None else (self.turn, group),
                foe=None if foe is None else self.encounter.foes[foe].name,
                check=shown if is_harder or risk.failure else None,
                warning=risk.warning,
            )
        )

    def _slot(self, risk: Risk, foe: int | None, paid: int) -> Hashable:
        name = risk.slot
        if name is None:
            return None
        if name in (EACH_FOE, THIS_STEP):
            return name, foe if name == EACH_FOE else (len(self.steps), self.spent)
        renews = False
        if risk.lasts:
            before, self.moved_on[name] = self.moved_on[name], self.moved_on[name] + paid
            renews = max(before - 1, 0) // risk.lasts != (self.moved_on[name] - 1) // risk.lasts
        held = self.rolls.get(name)
        if held and risk.same_dc_only and held.risk.check and risk.check:
            renews = (held.risk.check.dc, held.risk.check.die) != (risk.check.dc, risk.check.die)
        self.rolls[name] = HeldRoll(held.slot if held and not renews else (name, len(self.steps)), risk)
        return self.rolls[name].slot


@contextmanager
def naming_turn(turn: int) -> Iterator[None]:
    try:
        yield
    except (IllegalRoute, UnreadableRoute) as error:
        kind = IllegalRoute if isinstance(error, IllegalRoute) else UnreadableRoute
        raise kind(f"route, turn {turn}: {error}") from None


def _require_known(typed: Iterable[str], known: tuple[str, ...], complaint: str) -> None:
    for word in typed:
        if word not in known:
            raise UnreadableRoute(f"{word!r} {complaint}; {suggest(word, known)}")
