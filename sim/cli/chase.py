"""The `chase` command."""

import re
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

from sim.cli.options import Json
from sim.errors import BadInput
from sim.wording import naming

if TYPE_CHECKING:
    from sim.rules.d100.chase.runners import Chase

MOST_TRIALS = 1_000_000


def chase(
    file: str,
    *,
    seed: int | None = None,
    points: str | None = None,
    trials: Annotated[int, Parameter(validator=validators.Number(gte=100, lte=MOST_TRIALS))] = 10_000,
    json: Json = False,
) -> int:
    """Work out a d100 pursuit: who wins, how long it takes, and when to throw an obstacle.

    Parameters
    ----------
    file
        A chase file, or the bundled rooftop_chase.
    seed
        Also play one chase, roll by roll. The same seed gives the same chase.
    points
        Advise the quarry on its turn at this score: its points, then each pursuer's as listed, as in 4,6,out.
    trials
        How many chases to sample where there are over three pursuers. Up to three, the odds are exact.
    """
    from random import Random

    from sim.cli import chase_json, chase_text
    from sim.cli.console import print_json, say
    from sim.files.chase import load_chase
    from sim.rules.d100.chase.rolled import play
    from sim.rules.d100.chase.solve import solve

    pursuit = load_chase(file)
    with naming("--points"):
        score = None if points is None else _read_score(points, pursuit)
    solution = solve(pursuit, trials, seed or 0)
    played = None if seed is None else play(pursuit, solution.choices, Random(seed))
    if json:
        print_json(chase_json.answer(solution, score, played))
    else:
        say(*chase_text.answer(solution, score, played))
    return 0


def _read_score(text: str, pursuit: "Chase") -> list[int]:
    from sim.rules.d100.chase.scoring import OUT, WON, ending

    known = {str(points): points for points in range(WON)} | {"out": OUT}
    words = re.findall(r"[^\s,;]+", text.lower())
    if len(words) != len(pursuit.runners) or not set(words) <= set(known):
        names = ", ".join(runner.name for runner in pursuit.runners)
        raise BadInput(f"give 0 to {WON - 1}, or out, for each of {names}, with commas between")
    score = [known[word] for word in words]
    if any(ending(score[0], max(score[1:]))):
        raise BadInput("at this score the chase is over")
    return score
