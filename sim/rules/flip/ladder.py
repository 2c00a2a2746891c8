"""The ladder of target numbers. A rung is a place on it, counted from 0 at the easiest."""

from collections.abc import Iterable
from dataclasses import dataclass

from sim.chance.cards import flip_of
from sim.model.check import Check, Part

LADDER = (
    Part(5, "Extremely Easy"),
    Part(7, "Very Easy"),
    Part(9, "Easy"),
    Part(12, "Average"),
    Part(15, "Hard"),
    Part(18, "Very Hard"),
    Part(21, "Near Impossible"),
    Part(25, "Impossible"),
)
EXTREMELY_EASY, VERY_EASY, EASY, AVERAGE, HARD, VERY_HARD, NEAR_IMPOSSIBLE, IMPOSSIBLE = range(len(LADDER))
TARGETS = tuple(rung.amount for rung in LADDER)


def _net(modifiers: Iterable[Part]) -> tuple[int, str]:
    """Their sum, and their reasons."""
    counted = [modifier for modifier in modifiers if modifier.amount]
    return sum(amount for amount, _ in counted), " and ".join(reason for _, reason in counted)


@dataclass(frozen=True)
class Skill:
    """A bonus and the deck that it is flipped with."""

    deck: tuple[int, ...]
    bonus: int

    def check(
        self,
        kind: str,
        title: str,
        rung: int,
        failure: str,
        *,
        harder: Iterable[Part] = (),
        flips: Iterable[Part] = (),
        foe: str | None = None,
    ) -> Check:
        """`harder` counts rungs.

        >>> skill = Skill(tuple(range(1, 14)), 6)
        >>> print(skill.check("balance", "balance", AVERAGE, "stall", harder=[Part(1, "marbles")]))
        balance: target 15 (12 Average + 3 for marbles), flip 9+, 38%
        """
        (shift, why_harder), (flip, why_flipped) = _net(harder), _net(flips)
        parts: tuple[Part, ...] = (LADDER[rung],)
        if shift:
            beyond = "" if 0 <= rung + shift < len(LADDER) else ", off the ladder"
            parts += (Part(self._target(rung + shift) - TARGETS[rung], f"for {why_harder}{beyond}"),)
        if flip:
            title += f", flip {flip:+} ({why_flipped})"
        return Check(kind, title, parts, self.bonus, failure, foe, flip_of(self.deck, flip), dc_name="target")

    def _target(self, rung: int) -> int:
        """Off the ladder, a number that every card meets, or that none does."""
        if rung < 0:
            return min(TARGETS[0] - 1, min(self.deck) + self.bonus)
        if rung >= len(LADDER):
            return max(TARGETS[-1], max(self.deck) + self.bonus) + 1
        return TARGETS[rung]
