"""What ground means under d100."""

from sim.board.ground import Ground
from sim.model.check import Part

TREACHEROUS = {
    **dict.fromkeys(("shallow bog", "deep bog", "marbles"), 0),
    **dict.fromkeys(("scree", "light undergrowth", "heavy undergrowth", "ice", "oil"), -10),
    **dict.fromkeys(("light rubble", "dense rubble"), -20),
}
STEEP_SLOPE = 30  # degrees
WIDEST_NARROW = 12  # inches


def treachery(ground: Ground) -> Part | None:
    """The difficulty of a square, if it is treacherous."""
    if ground.difficulty is not None:
        return Part(ground.difficulty, "ground")
    difficulties = [Part(TREACHEROUS[ground.terrain], ground.terrain)] if ground.terrain in TREACHEROUS else []
    if ground.slope > STEEP_SLOPE:
        difficulties.append(Part(-10, "slope"))
    if ground.visibility == "poor":
        difficulties.append(Part(-10, "poor visibility"))
    return min(difficulties, default=None)


def sure_treachery(ground: Ground) -> Part | None:
    """`treachery`, where sure footing is of any help."""
    return None if ground.visibility == "poor" else treachery(ground)


def factor(ground: Ground, sure: bool) -> int:
    return 1 if treachery(ground) is None or (sure and sure_treachery(ground)) else 2


def narrowness(width: float | None) -> Part | None:
    """The difficulty of a square that wide, if it is narrow."""
    if width is None or width > WIDEST_NARROW:
        return None
    return Part(10 if width > 6 else 0 if width >= 2 else -20, f"for {width:g} in")


def why_closed(ground: Ground) -> str:
    """Nothing if the square can be entered, or is a chasm, which can be leapt."""
    if ground.is_wet:
        return f"is {ground.terrain}, which bears no weight"
    if ground.tight:
        return "is tight, and this game has no squeezing"
    return "" if ground.is_chasm else ground.why_closed
