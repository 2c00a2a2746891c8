"""Which hidden hazards a mover's events give away."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import islice

from sim.board.board import Board
from sim.board.ground import Ground
from sim.board.square import Square
from sim.model.creatures import Mover
from sim.model.events import Checked, Damaged, Ended, Event, Stepped, TurnBegan


def sprung_by(event: Event, space: list[Square], board: Board) -> set[Square]:
    """The hidden hazards under the mover that this event gives away."""
    stopped = isinstance(event, Ended) and event.outcome in ("fell", "stalled")
    hidden = (square for square in space if square in board and board[square].hidden)
    return {square for square in hidden if stopped or _is_about(event, board[square])}


def sprung_in(events: Sequence[Event], mover: Mover, board: Board) -> frozenset[Square]:
    found, square = set[Square](), mover.at
    for event in steps_before_hazards(events, mover, board) if board.hides_hazards else ():
        square = event.square if isinstance(event, Stepped | Ended) else square
        found |= sprung_by(event, square.space(mover.side), board)
    return frozenset(found)


def revealed(board: Board, squares: Collection[Square]) -> Board:
    for square in squares:
        board = board.with_ground([square], replace(board[square], hidden=False))
    return board


def still_hidden(board: Board) -> bytes:
    """To compare boards by."""
    return board.table(lambda ground: ground.hidden).tobytes() if board.hides_hazards else b""


def _is_about(event: Event, ground: Ground) -> bool:
    """Whether it is this hazard's roll or its damage."""
    if isinstance(event, Checked):
        return event.check.foe is None and f"the {'hidden ' * ground.hidden}{ground.hazard_name}" in event.check.title
    return isinstance(event, Damaged) and event.source == f"the {ground.hazard_name}"


def _entered(events: Sequence[Event], place: int, mover: Mover, board: Board) -> Square | None:
    """The square of the hazard that an event is about, if the step onto it is still to be told."""
    if isinstance(event := events[place], Checked):
        return event.check.square if event.check.kind in ("hazard", "attack") and not event.check.foe else None
    if not isinstance(event, Damaged):
        return None
    onward = next((each for each in islice(events, place, None) if isinstance(each, Stepped | Ended | TurnBegan)), None)
    if not isinstance(onward, Stepped | Ended):
        return None
    grounds = (board[square] for square in onward.square.space(mover.side) if square in board)
    return onward.square if any(each.when != "ending" and _is_about(event, each) for each in grounds) else None


def steps_before_hazards(events: Sequence[Event], mover: Mover, board: Board) -> list[Event]:
    """A hazard is rolled for before the step into it, which a failure leaves untold. It is seen the other way round."""
    ordered: list[Event] = []
    turn, early = 1, None  # the place in `ordered` of a step that was brought forward
    square = mover.at
    for place, event in enumerate(events):
        match event:
            case Checked() | Damaged() if (
                early is None and (there := _entered(events, place, mover, board)) and there != square
            ):
                early = len(ordered)
                ordered.append(Stepped(turn, square, there))
                square = there
            case Stepped() if early is not None and event.square == square:
                ordered[early], early = event, None
                continue
            case Stepped() | Ended():
                square, early = event.square, None
            case TurnBegan():
                turn, early = event.turn, None
        ordered.append(event)
    return ordered
