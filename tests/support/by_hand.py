"""Holds `sim.odds` and `sim.plan` to figures that were worked by hand."""

import re

import pytest

import sim

TOO_FAR = "long|takes|action|5-foot"  # the causes given for a turn that runs out of movement


def figures(plan, names):
    """A name is an outcome, `dcs`, or an attribute of the plan; `damage`, `stun` and `attacks` are expected values."""
    known = {
        **dict.fromkeys(("arrived", "blocked", "stalled", "fell", "downed"), 0),
        **plan.outcomes,
        "dcs": [check.dc for check in plan.checks],
        "damage": plan.expected_damage,
        "stun": plan.expected_stun,
        "attacks": plan.expected_opportunity_attacks,
    }
    return {name: known[name] if name in known else getattr(plan, name) for name in names}


def _compare(plan, expected):
    found = figures(plan, expected)
    near = {name: pytest.approx(value, rel=1e-9, abs=1e-12) for name, value in expected.items()}
    assert found == near, f"{plan.route} has {found}, not {expected}"


def _bound_for(board, route, goal):
    return board.with_mover(goal=goal or re.findall(r"[A-Z]+\d+", route)[-1])


def priced(board, route, **expected):
    """The route has these figures."""
    assert expected
    _compare(sim.odds(board, route), expected)


def safest(board, route, goal=None, **expected):
    """The route has these figures, and the planner's way to its last square, or to `goal`, is just as good."""
    board = _bound_for(board, route, goal)
    priced(board, route, **expected)
    plan = sim.plan(board, prefer="safest")
    assert plan.reachable, plan.why_not
    _compare(plan, figures(sim.odds(board, route), ("unhurt", "turns", "distance")))


def refused(board, route, cause):
    """`cause` is a pattern of a word or two."""
    with pytest.raises(sim.BadInput, match=cause):
        sim.odds(board, route)


def no_way(board, route, cause, goal=None):
    """The route is refused, and the planner finds no other to its last square, or to `goal`."""
    board = _bound_for(board, route, goal)
    refused(board, route, cause)
    found = sim.plan(board, prefer="safest").route
    assert found is None, f"the planner found {found}"


def east(first, last, mark=""):
    """The steps along row 1 from one column to another, each with the mark."""
    return " ".join(f"{chr(column)}1{mark}" for column in range(ord(first), ord(last) + 1))
