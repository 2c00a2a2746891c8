"""The flip rules, as the engine asks for them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from sim.board.ground import Ground
from sim.chance.cards import flip_of
from sim.chance.dice import Dice
from sim.model import rules
from sim.model.check import Check, Part
from sim.model.creatures import SIZES
from sim.model.events import Gait
from sim.model.hazards import Hazard
from sim.model.movement import SQUARE, units_of_feet
from sim.model.risks import BLOCK, CHARGE, OPPORTUNITY, SHOT, STALL, THIS_STEP, Attack, Risk, Stop
from sim.model.rules import NO_OPENING_DOORS, Entry, Meeting, Refused, Rules, Setting, Target, TurnKind, Way, Words
from sim.model.state import STANDING, Stance
from sim.rules.flip import checks
from sim.rules.flip.creatures import Foe, Mover
from sim.rules.flip.falls import Fall
from sim.rules.flip.ladder import Skill

TIGHT_PASSAGE = "tiny"  # what a `tight` square counts as
DIFFICULT = 2  # times the cost
RISING = "rising"  # the condition after a failed stand:free that still stands in half the time
# The page has none, so these are our picks from its ladder of targets.
HAZARDS = {
    "grease": Hazard("acrobatics", 9, effect="fall", when="crossing"),
    "web": Hazard("acrobatics", 12, effect="stop", when="crossing"),
    "entangle": Hazard("acrobatics", 9, effect="stop", when="crossing"),
    "caltrops": Hazard("acrobatics", 9, Dice(bonus=1), effect="stop", careful=True),
    "fire": Hazard("acrobatics", 12, Dice((6,)), when="crossing"),
    "pit trap": Hazard("acrobatics", 15, effect="fall"),
}


class Mode(NamedTuple):
    guard: bool = False  # a guarded step brought the mover here
    watched_bends: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Underfoot(rules.Underfoot):
    ground: Ground
    closed: str
    too_large_by: int  # size classes
    squeezed: bool


def _require_passable(entry: Entry) -> None:
    if entry.ground.closed:
        raise Refused(f"{{there}} {entry.ground.closed}")
    if entry.door:
        raise Refused(NO_OPENING_DOORS)
    if entry.rise:
        what = "up, and a step climbs 5 at most" if entry.rise > 0 else "down, and this game has no jumping down"
        raise Refused(f"the ledge at {{there}} is {abs(entry.rise)} ft {what}")


class FlipRules(Rules):
    words = ("stand", *checks.STANDS)
    marks = ("tumble", "vault", "fast-balance", "guarded")
    tallies = ("stun", *Rules.tallies)
    counts_foes = True
    hazards = HAZARDS
    mover: Mover

    def __init__(self, mover: Mover, setting: Setting) -> None:
        super().__init__(mover, setting)
        self.skill = Skill(setting.options.deck, mover.acrobatics)

    def underfoot(self, grounds: Sequence[Ground], squeezed: bool) -> Underfoot:
        # Only a foe takes more than one square. It has the worst of them.
        ground = max(grounds, key=lambda each: (self._why_closed(each), checks.always_checks(each), each.cost))
        closed, precarious = self._why_closed(ground), checks.is_precarious(ground)
        return Underfoot(
            ground.terrain,
            ground.elevation,
            is_gap=False,
            can_stop=not closed,
            is_firm=False,
            exposure=ground if precarious else None,
            ground=ground,
            closed=closed,
            too_large_by=self._too_large_by(ground),
            squeezed=squeezed,
        )

    def _too_large_by(self, ground: Ground) -> int:
        passage = ground.passage or (TIGHT_PASSAGE if ground.tight else None)
        return max(self.mover.size_class - SIZES.index(passage), 0) if passage else 0

    def _why_closed(self, ground: Ground) -> str:
        if ground.is_wet:
            return f"is {ground.terrain}, which bears no weight"
        if ground.can_enter and self._too_large_by(ground) > max(checks.CONTORTIONS):
            return f"is a passage more than {max(checks.CONTORTIONS)} size classes too small"
        return ground.why_closed

    def openers(self, stance: Stance) -> Iterable[Words]:
        return [(), *((word,) for word in self.words)]

    def turn(self, words: Words, stance: Stance, attacks_next: bool, engaged: bool) -> Sequence[TurnKind]:
        name, prone = self.mover.name, stance.posture == "prone"
        if prone and len(words) != 1:
            raise Refused(f"{name} is prone; open with one of {', '.join(self.words)}")
        if words and not prone:
            raise Refused(f"{name} is not prone, so it cannot {words[0]}")
        budget = 0 if "stand" in words else units_of_feet(self.mover.speed)
        if RISING in stance.conditions or "stand:quick" in words:
            budget -= (budget // SQUARE + 1) // 2 * SQUARE
        opening = tuple(self._standing_up(word) for word in words if word in checks.STANDS)
        return [TurnKind("", Mode(), budget, needs_step=stance == STANDING and not attacks_next, opening=opening)]

    def _standing_up(self, word: str) -> Risk:
        check = checks.stand(self.skill, word)
        in_half_the_time = Stop(stance=STANDING.gaining(RISING), ends_turn=False)
        return Risk(check, in_half_the_time, Stop(stance=STANDING), checks.stands_in_half_the_time(check))

    def marks_for(self, mode: Mode, entry: Entry) -> Iterable[Words]:
        ground = entry.ground.ground
        choices: list[Words] = [(), ("tumble",)]
        for mark in ["vault"] * ground.furniture + ["fast-balance", "guarded"] * checks.is_precarious(ground):
            choices += [(*marks, mark) for marks in choices]
        return choices

    def step(self, mode: Mode, entry: Entry, marks: Words) -> Way:
        _require_passable(entry)
        under: Underfoot = entry.ground
        ground, precarious = under.ground, under.exposure is not None
        tumbles, vaults = "tumble" in marks, ground.furniture and "vault" in marks
        fast, guarded = precarious and "fast-balance" in marks, precarious and "guarded" in marks
        cramped = under.too_large_by or under.squeezed
        difficult = ground.cost > 1 or cramped or (ground.furniture and not vaults) or (precarious and not fast)
        risks = [Risk(checks.vault(self.skill, ground.vault_target), STALL)] if vaults else []
        if under.too_large_by:
            risks.append(Risk(checks.contortion(self.skill, under.too_large_by), STALL))
        if fast or guarded or checks.always_checks(ground):
            # The last check spares another like it, which is the same as holding its roll.
            check = checks.balance(self.skill, ground, guarded)
            fall = self._fall(ground)
            risks.append(Risk(check, STALL, fall, checks.stays_up_on(check), slot="balance", same_dc_only=True))
        used = {"tumble": tumbles, "vault": vaults, "fast-balance": fast, "guarded": guarded}
        gaits: dict[Gait, object] = {"tumble": tumbles, "vault": vaults, "squeeze": cramped, "balance": precarious}
        return Way(
            DIFFICULT if difficult else 1,
            Mode(guarded),
            tuple(filter(used.get, marks)),
            tuple(filter(gaits.get, gaits)),
            tuple(risks),
            passing="tumbling" if tumbles else "walking",
        )

    def _fall(self, ground: Ground) -> Fall:
        return Fall(self.setting.options, self.mover.acrobatics, self.mover.resilience, ground.drop)

    def meet(self, meeting: Meeting) -> Risk | None:
        foe, relation, tumbles = meeting.foe, meeting.relation, meeting.passing == "tumbling"
        if relation in ("through", "within") and not tumbles:
            raise Refused(f"{foe.name} holds {{there}}, which takes a tumble to enter")
        if relation == "through":
            larger_by = self.mover.size_class - foe.size_class
            check = checks.tumble_through(self.skill, foe.name, larger_by, len(meeting.others), foe.threatens)
            return Risk(check, BLOCK, provokes=OPPORTUNITY * foe.threatens)
        if relation == "aside" or not foe.threatens:
            return None
        if not tumbles:
            return Risk(provokes=OPPORTUNITY)
        return Risk(checks.tumble_past(self.skill, [foe.name, *meeting.others]), slot=THIS_STEP, provokes=OPPORTUNITY)

    def attacks(self, foe: Foe, kind: str, target: Target) -> tuple[Attack, ...]:
        if kind in (SHOT, CHARGE):
            return ()
        ground, mover = target.exposure, self.mover
        vulnerable = ground is not None and not target.guard
        title = f"{foe.name}'s attack{' of opportunity' * (kind == OPPORTUNITY)}{', flip +1 (vulnerable)' * vulnerable}"
        cards = flip_of(self.skill.deck, int(vulnerable))
        check = Check("attack", title, (Part(mover.defense),), foe.attack, foe=foe.name, die=cards, dc_name="defense")
        attack = Attack(check, check.cut, foe.damage - mover.resilience)
        if ground is None:
            return (attack,)
        stay_up = checks.balance(self.skill, ground, target.guard, after_hit=True)
        return (attack._replace(riders=(Risk(stay_up, self._fall(ground), warning="a balance check"),)),)

    def risk_of(self, hazard: Hazard) -> Risk:
        """Acrobatics stands for every save, and `dc` is its target."""
        title, cards = f"get past the {hazard.title}", flip_of(self.skill.deck, 0)
        check = Check("hazard", title, (Part(hazard.dc),), self.mover.acrobatics, die=cards, dc_name="target")
        return hazard.risk(None if hazard.save == "none" else check, self._fall(Ground(drop=hazard.drop)))

    def guard(self, stance: Stance) -> bool:
        return False
