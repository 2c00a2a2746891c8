"""The figures of one row: the exact ones, and those from trials."""

from dataclasses import dataclass, replace
from typing import Any

from sim.chance.estimate import Estimate, mean, share
from sim.errors import BadInput
from sim.files import chase as chase_files
from sim.files.document import Document
from sim.model.events import OUTCOMES
from sim.model.scenario import Foes, Scenario
from sim.rules.d100.chase.solve import sample, solve
from sim.search.planner import DEFAULT, Planner, Preference
from sim.studies.changes import NOTHING, Changes, changed
from sim.studies.party import PartyCrossing
from sim.studies.trials import Tally, roll_trials

Row = dict[str, Any]

INTERVAL = ("", "_low", "_high")  # the endings of a sampled figure's three columns
_MOST_SQUARES_LISTED = 20
_PLAYED = ("arrived", "downed", "fell", "stuck", "expected_damage", "expected_rounds", "unknown")
_OF_A_MOVER = ("left_behind", "downed", "fell", "damage")
PLAN_COLUMNS = (
    "expected_damage",
    *OUTCOMES,
    "afterwards_unhurt",
    "afterwards_downed",
    "unhurt_with_retries",
    *(f"played_{name}" for name in _PLAYED),
    "optimal",
    "upper_bound",
)
PURSUIT_COLUMNS = ("escaped", "caught", "expected_rounds")


@dataclass(frozen=True)
class Sampling:
    trials: int = 0
    seed: int = 0
    foes: Foes | None = None  # in place of each scenario's own
    prefer: Preference = DEFAULT
    party_trials: int = 0


def sampled_columns(*names: str, prefix: str = "sampled") -> list[str]:
    return [f"{prefix}_{name}{end}" for name in names for end in INTERVAL]


def trial_columns() -> list[str]:
    figures = sampled_columns("unhurt", *OUTCOMES, "stuck", "damage", "rounds")
    return ["trials", "foes", *figures, "went_down", "first_seed", "seeds"]


def party_columns() -> list[str]:
    names = ("all_through", "through", "damage", "rounds", *(f"mover_{name}" for name in _OF_A_MOVER))
    return ["party_trials", *sampled_columns(*names, prefix="party"), "party_first_seed"]


def party_figures(
    scenario: Scenario, options: dict[str, Changes], sampling: Sampling, first_seed: int
) -> dict[str, Row]:
    """For each mover's row: the figures of the whole party, and its own as one of them."""
    crossing = PartyCrossing(changed(scenario.with_foes(sampling.foes), None, options))
    party = crossing.sample(range(first_seed, first_seed + sampling.party_trials))
    means = {"through": mean(party.through), "damage": mean(party.damage), "rounds": mean(party.rounds)}
    rows = {}
    for name, mover in party.movers.items():
        own = (mover.left_behind, mover.share("downed"), mover.share("fell"), mean(mover.damage))
        figures = {f"mover_{figure}": each for figure, each in zip(_OF_A_MOVER, own, strict=True)}
        rows[name] = {"party_trials": party.trials, "party_first_seed": first_seed}
        for figure, estimate in {"all_through": party.all_through, **means, **figures}.items():
            rows[name] |= _sampled(figure, estimate, "party")
    return rows


def plan_figures(
    scenario: Scenario, mover: str, options: dict[str, Changes], sampling: Sampling, first_seed: int
) -> Row:
    whose = None if sampling.party_trials else mover  # the rows of a party are of one scenario
    scenario = changed(scenario.with_foes(sampling.foes), whose, options).alone(mover)
    planner = Planner(scenario)
    plan = planner.plan(sampling.prefer)
    row: Row = {"reachable": plan.reachable, "unhurt": float(plan.unhurt), "optimal": plan.optimal}
    row |= {"upper_bound": plan.upper_bound, "why_not": plan.why_not or None}
    row["missed"] = "; ".join(planner.plan("safest").misses(planner.plan)) or None if scenario.expectations else None
    if plan.route is not None:
        row["turns_taken" if "turns" in options["--vary"] else "turns"] = plan.turns
        row |= {"route": str(plan.route), scenario.ruleset.unit.name: plan.distance}
        row |= {"expected_damage": plan.expected_damage, **{str(end): float(plan.outcomes[end]) for end in OUTCOMES}}
        row |= {"afterwards_unhurt": plan.afterwards.unhurt, "afterwards_downed": plan.afterwards.downed}
    if played := plan.played_out:
        row["unhurt_with_retries"] = plan.unhurt_with_retries
        row |= {f"played_{name}": figure for name, figure in played.as_json().items()}
    if sampling.trials:
        seeds = range(first_seed, first_seed + sampling.trials)
        row |= _trial_figures(roll_trials(plan, seeds), seeds) | {"foes": scenario.foes_do}
    return row


def _trial_figures(tally: Tally, seeds: range) -> Row:
    row: Row = {"trials": len(seeds), "first_seed": seeds[0]}
    for name, count in (("unhurt", tally.unhurt), *((outcome, tally.outcomes[outcome]) for outcome in OUTCOMES)):
        row |= _sampled(name, share(count, len(seeds)))
    row |= _sampled("stuck", share(tally.outcomes["blocked"] + tally.outcomes["stalled"], len(seeds)))
    row |= _sampled("damage", mean(tally.damage)) | _sampled("rounds", mean(tally.rounds))
    row["went_down"] = {str(square): count for square, count in tally.went_down.most_common(_MOST_SQUARES_LISTED)}
    row["seeds"] = {end: tally.seeds[end] for end in ("unhurt", "hurt", *OUTCOMES) if end in tally.seeds}
    return row


def _sampled(name: str, estimate: Estimate | None, prefix: str = "sampled") -> Row:
    return dict(zip(sampled_columns(name, prefix=prefix), estimate, strict=True)) if estimate else {}


def pursuit_figures(document: Document, options: dict[str, Changes], sampling: Sampling, seed: int) -> Row:
    """A chase with too many pursuers for exact figures has sampled ones alone."""
    for key, value in (options["--set"] | options["--vary"]).items():
        document = chase_files.varied(document, key, None if value == NOTHING else value)
    try:
        chase = chase_files.chase_of(replace(document, text=""))  # no line of the file is to blame
    except BadInput as error:
        raise BadInput(f"{error} (from {' and '.join(option for option in options if options[option])})") from None
    solution = solve(chase, sampling.trials, seed) if sampling.trials else solve(chase, seed=seed)
    row: Row = {}
    if solution.sample is None:
        row |= {name: float(getattr(solution, name)) for name in PURSUIT_COLUMNS}
        solution = sample(chase, solution.choices, sampling.trials, seed) if sampling.trials else solution
    if estimates := solution.sample:
        row |= _sampled("escaped", estimates.escaped) | _sampled("rounds", estimates.expected_rounds)
        row["trials"] = estimates.trials
    return row
