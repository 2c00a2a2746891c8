import json
import random
import re
from dataclasses import replace
from html.parser import HTMLParser
from itertools import product

import networkx as nx
import pytest

import sim
from sim.board.ground import FLOOR
from sim.board.walls import Door, Wall
from sim.briefing.summary import headline
from sim.model.placement import misplacements
from sim.studies.report.budget import Budget
from sim.studies.report.chokepoints import find_chokepoints
from sim.studies.report.findings import study
from sim.studies.report.page import html
from sim.studies.report.sections import sections
from tests.support.scenario_files import write
from tests.support.studies import command, hall, scene, text_of

AMPLE = 600
TWO_WAYS = "....#.... ......... ....#.... ....#.... ....#.... ....#.... ......... ######### ..#......"


def names(squares):
    return [str(square) for square in squares]


def told(findings):
    return " ".join(line for section in sections(findings) for line in section.lines)


def played(scenario, mover=None):
    found = sim.plan(scenario, mover=mover).played_out
    return pytest.approx((found.arrived, found.unhurt, found.expected_damage) if found else (0, 0, 0))


def figures(result):
    return result.arrived, result.unhurt, result.damage


def chokepoint(scenario):
    return find_chokepoints(scenario, Budget(1e8))[0]


@pytest.fixture(scope="module")
def two_ways():
    """A guard at the near gap, a far gap with nobody, a foe out of the way, and two sealed rooms."""
    return study(scene(TWO_WAYS, "A2", "I2", "F1", "E9", top="turns = 1"), AMPLE)


def test_a_bypass_and_how_much_longer_it_is(two_ways):
    found = two_ways.as_json()["bypasses"][0]
    plan = sim.odds(two_ways.scenario, found["route"])
    assert (plan.unhurt, plan.checks, plan.exposures) == (1, (), ())
    assert (found["extra_feet"], found["extra_turns"], found["in_time"]) == (plan.feet - 40, 1, False)
    assert "past the limit on turns" in told(two_ways)


def test_chokepoints_and_sealed_rooms(two_ways):
    assert [square.row for square in two_ways.chokepoints[0].squares] == [1, 6]
    assert [names(part) for part in two_ways.unreached] == [["F9", "G9", "H9", "I9"], ["A9", "B9"], ["D9"]]


def test_a_foe_that_contributes_nothing(two_ways):
    guard, idler = two_ways.contributions
    assert guard.before["Lidda"].unhurt < guard.after["Lidda"].unhurt == 1
    assert (guard.is_idle, idler.is_idle) == (False, True)
    assert "Foe 2 contributes nothing" in told(two_ways)


def test_a_foe_that_only_forces_a_detour_is_not_idle():
    (guard,) = study(scene(TWO_WAYS, "A2", "I2", "F1"), AMPLE).contributions
    assert (guard.eases("Lidda"), guard.is_idle) == (0, False)


def test_a_patch_is_taken_away_whole():
    scenario = scene("..::...% ..::....", "A1", "H2", "D1")
    found = {each.obstacle.name: each for each in study(scenario, AMPLE).contributions}
    paved = replace(scenario, board=scenario.board.with_ground(map(sim.Square.parse, ["C1", "C2", "D1", "D2"]), FLOOR))
    assert figures(found["scree at C1:D2"].after["Lidda"]) == played(paved)
    assert found["scree at C1:D2"].eases("Lidda") > 0
    assert found["dense rubble at H1"].is_idle


@pytest.mark.parametrize("seed", range(12))
def test_the_cut_is_as_small_as_the_whole_graphs(seed):
    luck = random.Random(seed)
    rows = [["#" if luck.random() < 0.17 else "." for _ in range(24)] for _ in range(13)]
    rows[6][2] = rows[6][21] = "."
    scenario = scene(" ".join(map("".join, rows)), "C7", "V7")
    board, graph, ends = scenario.board, nx.Graph(), (sim.Square(6, 2), sim.Square(6, 21))
    for square, down, across in product(map(board.square, range(24 * 13)), (-1, 0, 1), (-1, 0, 1)):
        corners = (square, square.shifted(across, down), square.shifted(across, 0), square.shifted(0, down))
        if all(map(board.can_enter, corners)):
            graph.add_edge(*corners[:2])
    cut = chokepoint(scenario).squares
    assert len(cut) == nx.node_connectivity(graph, *ends)
    graph.remove_nodes_from(cut)
    assert not nx.has_path(graph, *ends)


def test_a_gap_counts_as_open_only_if_it_can_be_jumped():
    def cut(gap):
        rows = ["....." + mark * gap + "....." for mark in "__.__"]
        return chokepoint(scene(" ".join(rows), "A3", f"{sim.Square(2, gap + 9)}", mover="jump = 0")).squares

    assert (len(cut(1)), [square.row for square in cut(12)]) == (5, [2])


def test_a_chokepoint_beyond_a_door():
    # The door between C3 and D3 is the one way out of the first room.
    found = chokepoint(sim.load("pf2_goblin_gallery").with_foes("hold"))
    assert names(found.squares) in (["C3"], ["D3"], ["E3"])


def test_open_ground_and_a_goal_one_step_away():
    assert chokepoint(scene(" ".join(["." * 14] * 14), "B2", "M13")).surrounds
    assert chokepoint(scene("...", "A1", "B1")).squares == []


@pytest.mark.parametrize("rules", ["d20", "flip", "d100", "pf2", "5e"])
def test_blame_skill_and_guards_agree_with_plan(rules):
    top = "foes = 'chase'" + "\nturns = 1\npace = 'run'" * (rules == "d100")  # with time to disengage, it has no risk
    scenario = scene("...#... ....... ..:.... ...#...", "A1", "G1", "B2", "F4", rules=rules, top=top)
    findings = study(scenario, AMPLE)
    for found in findings.contributions:
        if found.obstacle.kind == "foe":
            others = tuple(foe for foe in scenario.foes if foe.name != found.obstacle.name)
            assert figures(found.after["Lidda"]) == played(replace(scenario, foes=others))
    (curve,) = findings.curves
    assert sorted(curve.results) == list(scenario.ruleset.skill.values)
    for value in sorted(curve.results)[::4]:
        assert figures(curve.results[value]) == played(scenario.with_mover(acrobatics=value))
    for (figure, mark), value in curve.passes.items():
        assert value == next((each for each, odds in curve.of(figure).items() if odds >= mark - 1e-9), None)

    best = findings.added_guard.best
    squares = [each for each in map(scenario.board.square, range(28)) if str(each) != "G1"]
    posted = {at: replace(scenario, foes=(*scenario.foes, best.guard.model_copy(update={"at": at}))) for at in squares}
    plans = [sim.plan(each).played_out for each in posted.values() if not list(misplacements(each))]
    assert figures(best.after["Lidda"]) == played(posted[best.guard.at])
    assert best.after["Lidda"].difficulty == pytest.approx(
        max(2 - each.arrived - each.unhurt if each else 2 for each in plans)
    )
    assert f"Of all {len(plans)} squares" in told(findings)
    moved = findings.moved_guard.best
    foes = tuple(moved.guard if foe.name == moved.like else foe for foe in scenario.foes)
    assert figures(moved.after["Lidda"]) == played(replace(scenario, foes=foes))


@pytest.mark.parametrize("name", ["pf2_toll_bridge", "5e_frozen_ford"])
def test_the_newer_games(name):
    scenario = sim.load(name)
    findings = study(scenario, 1)
    found = findings.contributions[0]
    others = tuple(foe for foe in scenario.foes if foe.name != found.obstacle.name)
    assert figures(*found.after.values()) == played(replace(scenario, foes=others))
    assert "<img" in html(findings)


def test_a_slow_mover_does_not_stroll_past_foes_that_move():
    room, foes = " ".join(["." * 16] * 7), ("H7, speed = 20", "J7, speed = 20", "M7, speed = 60")
    held = scene(room, "A1", "P1", *foes, mover="speed = 20, hp = 40", name="Dwarf")
    assert "Dwarf reaches P1 unhurt 100% of the time" in told(study(held, 0.5))
    chased = held.with_foes("chase")
    findings = study(chased, 4)
    assert findings.crossings[0].result.unhurt < 0.9
    assert sections(findings)[0].sentences[0].startswith(headline(sim.plan(chased)))
    assert "bypass for Dwarf" in told(findings) and not findings.bypasses[0].plan.reachable
    assert "Foe 3" not in [each.name for each in findings.idle_foes]


def test_the_foe_that_is_the_goal_is_blamed_for_what_it_does():
    scenario = scene("." * 14, "A1", '{ attack = "Foe 1" }', "N1", mover="hp = 30", top="foes = 'chase'")
    findings = study(scenario, 1)
    (lich,) = findings.contributions
    assert lich.after["Lidda"].damage == 0 and not lich.is_idle
    assert "contributes nothing" not in told(findings)
    slow = study(scenario.with_mover(speed=10), 1)
    assert slow.contributions[0].before["Lidda"].damage > 0
    assert "matters most is Foe 1. Were it harmless" in told(slow)


def test_a_mover_that_always_arrives_is_told_by_its_hit_points():
    # One attack at +5 against AC 15 hits 55% of the time for 1d6+1, and 5% x 55% are doubled: 2.6 on average.
    scenario = scene("........ ........", "A1", "H1", "D1", mover="hp = 60", top="turns = 1")
    findings = study(scenario.with_mover(acrobatics=-20), 0.5)
    assert findings.crossings[0].hp_left == pytest.approx(60 - 4.5 * 0.55 * 1.05)
    assert "100% of the time, 45% unhurt" in told(findings)
    assert "The crossing takes 1 round and leaves 57.4 of 60 hit points." in told(findings)
    assert "It costs Lidda little" in told(findings)


def test_hit_points_on_arrival_are_exact_where_some_do_not_arrive():
    # Half fail the save, and a 3 or a 4 then downs them. So 1/2 arrive whole, 1/8 with 2 and 1/8 with 1.
    hazard = 'x = { dc = 11, damage = "1d4", ceiling = 5 }'
    scenario = scene("..x..", "A1", "E1", mover="hp = 3, reflex = 0", legend=hazard).with_mover(acrobatics=-30)
    findings = study(scenario, 0.5)
    assert findings.crossings[0].hp_left == pytest.approx((3 / 2 + 2 / 8 + 1 / 8) / (3 / 4))
    assert "leaves 2.5 of 3 hit points." in told(findings)


def test_a_guard_that_corks_a_corridor_is_told_apart_from_the_best_that_leaves_a_route():
    scenario = scene("...#... ....... ...#...", "A2", "G2", "G3", mover="armor = 'heavy'")
    findings = study(scenario, AMPLE)
    found, text = findings.added_guard.as_json(), told(findings)
    assert sorted(found["no_route_at"]) == ["C2", "D2", "E2"] and found["at"] in found["no_route_at"]
    assert re.search(r"at \w2, \w2 or \w2 would leave Lidda no route at all: ", text)
    at = found["best_with_a_route"]["at"]
    assert f"the best that leaves a route is {at}" in text and f"post the new guard at {at}." in text
    guard = findings.added_guard.passable.guard
    assert 0 < sim.plan(replace(scenario, foes=(*scenario.foes, guard))).unhurt < sim.plan(scenario).unhurt
    assert "Moving Foe 1 from G3 to " in text and "<img" in html(findings)


def test_where_a_mover_goes_down_is_sampled():
    findings = study(scene("........ ###.####", "A1", "H1", "D2", mover="hp = 1").with_mover(acrobatics=-20), 0.5)
    (crossing,) = findings.crossings
    assert crossing.went_down.total() / crossing.trials == pytest.approx(1 - crossing.result.arrived, abs=0.05)
    assert crossing.went_down and set(names(crossing.went_down)) <= {"C1", "D1", "E1"}
    assert "sampled crossings, Lidda went down most at" in told(findings)
    assert "Where Lidda goes down" in html(findings)


@pytest.mark.parametrize(
    ("key", "ground"),
    [
        ("fly_speed", '"chasm"'),
        ("swim_speed", '"water"'),
        ("climb_speed", "{ elevation = 10 }"),
    ],
)
def test_a_bypass_for_those_who_can(key, ground):
    grid = ".....xxxx..... .############. .............. ######.#######"
    scenario = scene(grid, "A1", "N1", "G4", legend=f"x = {ground}", top="foes = 'chase'")
    assert not study(scenario, 1).bypasses[0].plan.reachable
    able = scenario.with_mover(**{key: 30})
    plan = study(able, 1).bypasses[0].plan
    assert sim.Square.parse("G1") in [step.square for step in plan.steps]
    assert sim.odds(able, str(plan.route)).unhurt == 1


def test_the_rock_behind_thin_walls_is_not_unreached_but_a_locked_room_is():
    scenario = scene("......", "A1", "B1")
    board = replace(scenario.board, walls=(Wall((4, 0, 4, 1)),), doors=(Door((2, 0, 2, 1), locked=True),))
    assert [names(part) for part in study(replace(scenario, board=board), 5).unreached] == [["C1", "D1"]]


def test_the_party_leads_the_report():
    findings = study(sim.load("party_crossing"), 2)
    party, first = findings.as_json()["party"], sections(findings)[0]
    assert party["all_through"]["low"] < party["all_through"]["high"] and len(party["movers"]) == 4
    assert first.sentences[0].startswith("All 4 get through") and "Nobody strikes back" in first.sentences[-1]
    assert "left behind" in html(findings)


def test_every_section_suggests_a_change_and_a_report_repeats(two_ways):
    assert all(section.suggestions for section in sections(two_ways))
    scenario = sim.load("guarded_corridor")
    first, second = (study(scenario, 1) for _ in range(2))
    assert first.as_json() == second.as_json() and "are possible" in told(first)


@pytest.mark.parametrize(
    "scenario",
    [
        ("..#..", "A1", "E1"),
        ("...", "A1", "A1"),
        ("..... .....", "A1", '{ attack = "Foe 1" }', "E2"),
    ],
)
def test_odd_scenarios_have_reports(scenario):
    findings = study(scene(*scenario), AMPLE)
    assert all(section.sentences for section in sections(findings))
    assert json.dumps(findings.as_json())
    assert "<img" in html(findings)


def test_a_report_with_no_time_says_so_and_claims_nothing():
    findings = study(scene(TWO_WAYS, "A2", "I2", "F1", top="turns = 1"), 1e-9)
    assert not any(budget.complete for name, budget in findings.budgets.items() if name != "crossings")
    assert not re.search("no bypass|Every part|No foe|would not", told(findings))
    assert html(findings).count("was cut short") == 2 * 7


def test_a_search_that_had_to_stop_is_owned_up_to(monkeypatch):
    monkeypatch.setattr("sim.search.workspace.LABEL_BUDGET", 300)
    findings = study(scene(" ".join(["." * 9] * 5), "A3", "I3", "D1", "D3", "D5", "F2", "F4"), 0.5)
    assert not findings.plans[0].optimal
    assert findings.as_json()["studies"]["crossings"]["optimal"] is False
    assert "Not proven: the search had to stop" in html(findings) and "safer ones may exist" in html(findings)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_page_stands_alone_holds_the_json_findings_and_keeps_names_as_text(tmp_path, capsys):
    name = '<script>"{{ 7*7 }}"</script> $a^$'
    source = write(tmp_path, hall(name=name, top="title = '<iframe>'").replace("Foe 1", "<b>&amp;"))
    assert command("report", source, "-o", tmp_path / "page.html", "--json") == 0
    findings, page = json.loads(capsys.readouterr().out)["findings"], Page((tmp_path / "page.html").read_text())
    assert findings[0].startswith(name)
    assert all(sentence in page.text for sentence in findings)
    assert not page.tags & {"script", "iframe", "b", "link"}
    assert all(link.startswith(("data:image/", "#")) for link in page.links)
    assert sum(link.startswith("data:") for link in page.links) == 5  # plan, blame, chokepoint, skill, guard


@pytest.mark.parametrize("arguments", [("-o", "page.pdf"), ("-o", "absent/page.html"), ("--seconds", "nan")])
def test_bad_arguments(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    assert command("report", write(tmp_path, text_of("..", "A1", "B1")), *arguments) == 2


def test_a_ledge_that_only_loses_its_rope_is_not_said_to_be_gone():
    cliff = scene(".h", "A1", "B1", mover="climb = 0", legend='h = { elevation = 10, face = "rope" }')
    assert "Were it bare floor at that height" in told(study(cliff, 1))
