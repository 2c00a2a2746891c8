"""What can be seen, and what follows for shots, charges and attacks of opportunity."""

from sim.board.sight import View
from sim.play.threats import can_see
from tests.support.d20_scenes import scene

CURTAIN = {"line": [2, 0, 2, 1], "stops_movement": False}


def test_walls_and_curtains_stop_sight():
    view = View.of(scene("...#.", walls=[CURTAIN]).board)
    assert [can_see(view, 0, 1, other, 1) for other in (1, 2)] == [True, False]
    assert not can_see(view, 2, 1, 4, 1)
