"""Every check of the page, and how its target is found."""

from sim.board.ground import Ground
from sim.model.check import Check, Part
from sim.rules.flip.ladder import (
    AVERAGE,
    EASY,
    EXTREMELY_EASY,
    HARD,
    IMPOSSIBLE,
    TARGETS,
    VERY_EASY,
    VERY_HARD,
    Skill,
)
from sim.wording import counted

CONTORTIONS = {1: EXTREMELY_EASY, 2: AVERAGE, 3: VERY_HARD, 4: IMPOSSIBLE}  # by size classes too large
STANDS = {"stand:quick": EASY, "stand:free": HARD}


def _more_foes(count: int) -> Part:
    return Part(count, counted(count, "more foe"))


def tumble_past(skill: Skill, foes: list[str]) -> Check:
    names = " and ".join(foes) if len(foes) < 3 else f"{len(foes)} foes"
    failure = f"{names} attack{'s' * (len(foes) == 1)}"
    harder = [_more_foes(len(foes) - 1)]
    return skill.check("tumble", f"tumble past {names}", AVERAGE, failure, harder=harder, foe=foes[0])


def tumble_through(skill: Skill, foe: str, larger_by: int, other_foes: int, attacks: bool = True) -> Check:
    """`larger_by` counts the size classes by which the mover is the larger."""
    harder = [Part(larger_by, "size"), _more_foes(other_foes)]
    failure = "blocked" + f", and {foe} attacks" * attacks
    return skill.check("tumble", f"tumble through {foe}", HARD, failure, harder=harder, foe=foe)


def vault(skill: Skill, target: int | None) -> Check:
    return skill.check("vault", "vault the furniture", EASY if target is None else TARGETS.index(target), "stall")


def contortion(skill: Skill, larger_by: int) -> Check:
    return skill.check("squeeze", "squeeze through", CONTORTIONS[larger_by], "stall")


def stand(skill: Skill, word: str) -> Check:
    if word == "stand:quick":
        return skill.check("stand", "stand quickly", STANDS[word], "standing takes the turn")
    failure = f"standing takes the turn, or on {TARGETS[EASY]} or more half of it"
    return skill.check("stand", "stand on the move", STANDS[word], failure)


def stands_in_half_the_time(check: Check) -> int:
    """The lowest card that still does."""
    return TARGETS[EASY] - check.bonus


def is_precarious(ground: Ground) -> bool:
    return ground.width is not None or ground.slippery != "none"


def is_uneven(ground: Ground) -> bool:
    return ground.obstruction != "none" or ground.terrain == "flagstone"


def always_checks(ground: Ground) -> bool:
    """Whether it takes a balance check even at half speed."""
    return ground.slippery != "none" or (is_precarious(ground) and is_uneven(ground))


def _width_rung(inches: float | None) -> int:
    if inches is None or inches >= 60:
        return EXTREMELY_EASY
    return VERY_EASY if inches > 12 else AVERAGE if inches > 6 else HARD if inches >= 3 else VERY_HARD


def balance(skill: Skill, ground: Ground, guarded: bool, after_hit: bool = False) -> Check:
    rung, slick = _width_rung(ground.width), Part(ground.slippery == "light", "slipperiness")
    flips = (
        Part(ground.sticky, "sticky"),
        Part(-(ground.slippery == "severe"), "slick"),
        Part(-is_uneven(ground), "uneven"),
        Part(-guarded, "guarded"),
    )
    fall = f"fall {ground.drop} ft" if ground.drop else "fall"
    if after_hit:
        return skill.check("balance", "stay up after the hit", rung, fall, harder=[slick], flips=flips)
    shifted = rung + slick.amount
    failure = f"stall; under {TARGETS[shifted - 1]}, {fall}" if shifted else "stall"
    return skill.check("balance", "balance", rung, failure, harder=[slick], flips=flips)


def stays_up_on(check: Check) -> int:
    """The lowest card that does not fall on entering a square: it meets the rung below, if there is one."""
    rung = TARGETS.index(check.dc)
    return TARGETS[rung - 1] - check.bonus if rung else check.die.anything.low
