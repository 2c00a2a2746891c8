"""Routes, and how they are written."""

from dataclasses import dataclass
from typing import NamedTuple

from sim.board.square import Square
from sim.errors import BadInput, UnreadableRoute

LONGEST_ROUTE = 100_000  # characters
PARTWAY = "partway"  # marks a step that is only worked at, so that the mover is still on the square before
PARTWAY_HINT = "write climb {there}:partway for each Climb that does not get there"


class Step(NamedTuple):
    square: Square
    marks: tuple[str, ...] = ()
    action: str = ""  # that it begins, in a game whose turns have several. The first is among the turn's words.

    def __str__(self) -> str:
        return f"{self.action} {':'.join((str(self.square), *self.marks))}".lstrip()


class Turn(NamedTuple):
    words: tuple[str, ...] = ()
    steps: tuple[Step, ...] = ()

    def __str__(self) -> str:
        return " ".join((*self.words, *map(str, self.steps)))

    @property
    def entered(self) -> list[Step]:
        return [step for step in self.steps if PARTWAY not in step.marks]


@dataclass(frozen=True, repr=False)
class Route:
    """The squares entered, turn by turn. Which words and marks exist is for a ruleset to say.

    >>> Route.parse("c3 D3:Tumble/charge E3 F3")
    Route('C3 D3:tumble / charge E3 F3')
    """

    turns: tuple[Turn, ...] = ()

    @classmethod
    def parse(cls, text: str) -> "Route":
        if len(text) > LONGEST_ROUTE:
            raise UnreadableRoute(f"route: longer than the limit of {LONGEST_ROUTE:,} characters")
        turns = text.split("/") if text.replace(",", "").strip() else []
        return cls(tuple(_parse_turn(turn, number) for number, turn in enumerate(turns, 1)))

    def __str__(self) -> str:
        return " / ".join(map(str, self.turns)).strip()

    def __repr__(self) -> str:
        return f"Route({str(self)!r})"

    @property
    def steps(self) -> list[Step]:
        return [step for turn in self.turns for step in turn.steps]

    @property
    def entered(self) -> list[Step]:
        return [step for turn in self.turns for step in turn.entered]


def _parse_turn(text: str, number: int) -> Turn:
    words: list[str] = []
    steps: list[Step] = []
    tokens, action = text.replace(",", " ").split(), ""
    for place, token in enumerate(tokens, 1):
        head, *marks = token.lower().split(":")
        is_word = head.replace("-", "").isalpha()
        if is_word and not steps:
            words.append(token.lower())
            continue
        if is_word and not action and place < len(tokens):
            action = token.lower()
            continue
        try:
            steps.append(Step(Square.parse(head), tuple(marks), action))
            action = ""
        except BadInput:
            raise UnreadableRoute(
                f"route, turn {number}: {token!r} is not a step; write a square and its marks, as in C4:tumble"
            ) from None
    return Turn(tuple(words), tuple(steps))
