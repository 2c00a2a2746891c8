"""One turn of d20, step by step."""

from functools import partial

from sim.board.square import Square
from sim.board.straight import leads_straight
from sim.chance.die import Roll
from sim.errors import IllegalRoute
from sim.model.check import Check
from sim.model.events import Gait
from sim.model.footwork import pay, require_no_wall
from sim.model.movement import units_of_feet
from sim.model.route import Step
from sim.model.ruleset import Move, Stance
from sim.model.table import Beat, RouteEnds, Table
from sim.rules.d20 import checks
from sim.rules.d20.acrobat import Guard
from sim.rules.d20.arena import Arena
from sim.rules.d20.leaps import Leaps
from sim.rules.d20.meetings import Meetings
from sim.rules.d20.openings import opening, rounds_taken
from sim.rules.d20.turns import HALVED, TurnKind
from sim.rules.d20.underfoot import Underfoot

MARKS = ("tumble", "fast-tumble", "fast-balance", "jump", "bounce", "drop")
_LEAP_GAITS: dict[str | None, Gait] = {"jump": "jump", "bounce": "climb", "drop": "drop"}


def is_tumbled(step: Step) -> bool:
    return "tumble" in step.marks or "fast-tumble" in step.marks


def step_factor(kind: TurnKind, step: Step, ground: Underfoot) -> int:
    slow_balance = ground.narrow and not (ground.liquid or kind.is_straight or "fast-balance" in step.marks)
    return ground.cost * (1 + (kind.halved or "tumble" in step.marks)) * (1 + bool(slow_balance))


class D20Move(Move):
    def __init__(self, arena: Arena, stance: Stance, words: tuple[str, ...], last: bool, kind: TurnKind) -> None:
        super().__init__(stance, words, last)
        self.arena, self.kind = arena, kind
        self.house, self.mover = arena.house, arena.acrobat.mover
        self.rounds = rounds_taken(arena.acrobat, words, arena.underfoot(self.square).tight)
        self.origin = self.square
        self.entered: tuple[Square, ...] = ()
        self.meetings, self.leaps = Meetings(), Leaps(arena)
        self.may_open_door = kind.opens_door
        self.spent_balancing = 0
        self._hardest_balance: dict[int, int] = {}  # by roll

    def open(self) -> list[Beat]:
        self.posture = self.kind.posture
        return opening(self.arena, self.meetings, self.square, self.words, self.rounds)

    def step(self, step: Step) -> list[Beat]:
        kind, origin, ground = self.kind, self.square, self.arena.underfoot(step.square)
        direction = origin.direction_to(step.square) or 0
        self._require_way(step.square, direction, ground)
        self._require_kind_allows(step, ground)
        leap, leap_beats = self.leaps.step(origin, step, direction)
        if leap and not kind.is_nimble:
            raise IllegalRoute(f"the step to {step.square} is a {leap}, which a {kind.name} cannot make")
        factor = step_factor(kind, step, ground)
        paid = pay(self.arena.layout.scenario, self, step.square, factor, kind.budget, f"a {kind.name}")
        balances = bool(ground.footing if kind.is_straight else ground.narrow)
        beats = self._meet_foes(step, ground) + leap_beats + self._squeeze(step.square, ground)
        beats += self._balance(step, ground, paid) if balances else []
        self.square, self.entered = step.square, (*self.entered, step.square)
        gaits: dict[Gait, object] = {
            "run": kind.is_straight,
            "crawl": self.posture == "prone",
            "tumble": is_tumbled(step),
            "balance": balances,
            "squeeze": ground.squeezed,
            _LEAP_GAITS.get(leap, "jump"): leap,
        }
        self.gaits = tuple(gait for gait, applies in gaits.items() if applies)
        return beats

    def stop(self) -> None:
        kind = self.kind
        if not self.entered and not (self.last and self.mover.goal.foe) and set(self.words) <= {HALVED, "crawl"}:
            raise IllegalRoute("it has no step; only the last turn on the way to a foe may have none")
        if not self.entered and (kind.is_straight or kind.squeezes):
            raise IllegalRoute(f"a {kind.name} needs a step")
        if self.may_open_door:
            raise IllegalRoute("it starts with open, but passes no closed door")
        if kind.is_straight and not leads_straight(self.origin, self.entered, self.square):
            raise IllegalRoute(f"a {kind.name} goes in a straight line, and this one from {self.origin} does not")
        if kind.guard == Guard.CHARGING and self.square not in (ends := self.arena.charge_ends(self.origin)):
            remedy = f"from {self.origin} that is {' or '.join(map(str, ends))}" if ends else f"{self.origin} has none"
            raise IllegalRoute(f"a charge has two steps or more and ends on the nearest square of the goal; {remedy}")

    def _require_way(self, square: Square, direction: int, ground: Underfoot) -> None:
        layout, board = self.arena.layout, self.arena.board
        if not (ground.can_enter or ground.chasm):
            what = f"is {board[square].terrain}" if not board[square].slope else "is too steep"
            raise IllegalRoute(
                f"{square} {'has no room for the mover' if board[square].can_enter and not ground.liquid else what}"
            )
        require_no_wall(layout, self.square, square)
        if self.arena.doors is None or not self.arena.doors[self.square][direction]:
            return
        if not self.may_open_door:
            raise IllegalRoute(
                f"a closed door parts {self.square} from {square}; a turn that starts with open passes one"
            )
        self.may_open_door = False

    def _require_kind_allows(self, step: Step, ground: Underfoot) -> None:
        kind, square = self.kind, step.square
        if kind.most_steps is not None and len(self.entered) == kind.most_steps:
            hints = {"prone": "; open with stand or crawl", "escape": "; the escape takes the whole turn, so add a /"}
            hint = hints.get(kind.name, "")
            raise IllegalRoute(f"no action is left for the step to {square}{hint}")
        if kind.only_plain and not ground.is_plain:
            raise IllegalRoute(f"only a 5-foot step is left, and it cannot enter {square}")
        if ground.tight != kind.squeezes:
            raise IllegalRoute(
                f"{square} is {'tight: enter it in a turn that starts with squeeze' if ground.tight else 'not tight'}"
            )
        if kind.is_straight:
            if not ground.can_run or (ground.narrow and kind.guard == Guard.RUNNING):
                raise IllegalRoute(
                    f"a {kind.name} cannot enter {square}, which is {'narrow' if ground.can_run else 'hard going'}"
                )
            if self.arena.layout.crowded[square]:
                raise IllegalRoute(f"a {kind.name} cannot pass through the creature at {square}")
        if ground.liquid and (kind.halved or "tumble" in step.marks or self.posture == "prone"):
            raise IllegalRoute(f"{step}: liquid is crossed at full speed")
        if is_tumbled(step):
            self._require_tumble(step, ground)

    def _require_tumble(self, step: Step, ground: Underfoot) -> None:
        if reason := self.arena.acrobat.cannot_tumble:
            raise IllegalRoute(f"{step}: {reason}")
        if not self.kind.tumbles:
            raise IllegalRoute(f"{step}: a {self.kind.name} cannot tumble")
        if ground.bars_tumbling or self.arena.underfoot(self.square).bars_tumbling:
            raise IllegalRoute(f"{step}: there is no tumbling into or out of deep bog")
        if "tumble" in step.marks:
            if "fast-tumble" in step.marks:
                raise IllegalRoute(f"{step}: a step is tumble or fast-tumble, not both")
            if self.house.tumbling_halves == "move" and self.kind.is_nimble and not self.kind.halved:
                raise IllegalRoute(f"{step}: tumbling halves the whole move, and this one began at full speed")

    def _meet_foes(self, step: Step, ground: Underfoot) -> list[Beat]:
        arena, meetings = self.arena, self.meetings
        through = arena.blockers.at(arena.board.number(step.square))
        if through and not is_tumbled(step):
            raise IllegalRoute(f"{arena.foes[through[0]].name} holds {step.square}, which takes a tumble to enter")
        sheltered = self.kind.sheltered and not self.entered
        past = [] if sheltered else arena.passed.at(arena.board.number(self.square))
        beats = []
        for number in through + [number for number in past if number not in (*through, *meetings.walked_past)]:
            foe = arena.foes[number]
            blow = arena.blow(foe, foe, self.square, self.kind.guard, opportunity=True)
            if not is_tumbled(step):
                beats.append(meetings.walk_past(number, foe, blow))
                continue
            check = checks.tumble(
                self.house,
                self.mover.bonus,
                foe,
                through=number in through,
                earlier_foes=meetings.earlier_foes(number),
                surface=ground.surface,
                fast="fast-tumble" in step.marks,
                prone=self.posture == "prone",
            )
            beats += meetings.tumble(number, foe, blow, check, number in through)
        return beats

    def _squeeze(self, square: Square, ground: Underfoot) -> list[Beat]:
        if not ground.tight:
            return []
        check = checks.tight_space(self.house, self.mover.escape_bonus)
        if "squeeze:take-20" not in self.words:
            return [Beat.once(lambda table: table.pass_or_stall(check), check=check)]
        if any(self.arena.opposed[self.arena.board.number(each)] for each in (self.square, square)):
            raise IllegalRoute("there is no taking 20 where a foe can attack")
        if not check.odds:
            raise IllegalRoute(f"even a 20 does not pass DC {check.dc}")
        return []

    def _balance(self, step: Step, ground: Underfoot, paid: int) -> list[Beat]:
        if self.kind.is_straight:
            check = checks.footing(self.house, self.mover.balance_bonus, ground)
        else:
            check = checks.balance(self.house, self.mover.balance_bonus, ground, "fast-balance" in step.marks)
        self.spent_balancing += paid
        roll = self.balance_roll
        if roll in self._hardest_balance and check.dc <= self._hardest_balance[roll]:
            return []
        self._hardest_balance[roll] = check.dc
        stays_up = checks.keeps_feet(self.house, check, self.arena.underfoot(self.square).liquid)
        return [Beat(partial(self._keep_balance, check, stays_up, step.square), ("balance", roll), check)]

    @property
    def balance_roll(self) -> int:
        """Which of this turn's balance rolls is held: a new one begins past each multiple of speed."""
        return max(self.spent_balancing - 1, 0) // units_of_feet(self.mover.speed) * self.house.balance_renews

    def _keep_balance(self, check: Check, stays_up: int, square: Square, table: Table, held: Roll | None) -> Roll:
        roll = table.test(check, held, (stays_up,))
        if roll.low < stays_up:
            self.arena.acrobat.fall(table, square, self.arena.underfoot(square))
        if not check.passes(roll):
            raise RouteEnds("stalled")
        return roll
