import json
import random
import re
import time
from dataclasses import replace
from html.parser import HTMLParser
from itertools import product
from statistics import fmean

import networkx as nx
import pytest

import sim
from sim.board.ground import FLOOR
from sim.briefing.summary import headline
from sim.model.placement import misplacements
from sim.studies.report.chokepoints import find_chokepoints
from sim.studies.report.findings import study
from sim.studies.report.page import html
from sim.studies.report.sections import sections
from sim.studies.report.time_budget import TimeBudget
from tests.support.safest import safest
from tests.support.scenario_files import write
from tests.support.studies import command, hall, scene, text_of

AMPLE = 600
TWO_WAYS = "....#.... ......... ....#.... ....#.... ....#.... ....#.... ......... ######### ..#......"


def names(squares):
    return [str(square) for square in squares]


def told(findings):
    return " ".join(line for section in sections(findings) for line in section.sentences + section.caveats)


def chokepoint(scenario):
    return find_chokepoints(scenario, TimeBudget(time.monotonic() + AMPLE))[0]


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
    assert guard.gain("Lidda") == pytest.approx(1 - two_ways.plans[0].unhurt)
    assert (guard.is_idle, idler.is_idle) == (False, True)
    assert "Foe 2 contributes nothing" in told(two_ways)


def test_a_foe_that_only_forces_a_detour_is_not_idle():
    (guard,) = study(scene(TWO_WAYS, "A2", "I2", "F1"), AMPLE).contributions
    assert (guard.gain("Lidda"), guard.is_idle) == (0, False)


def test_a_patch_is_taken_away_whole():
    scenario = scene("..::...% ..::....", "A1", "H2", "D1")
    found = {each.obstacle.name: each for each in study(scenario, AMPLE).contributions}
    paved = replace(scenario, board=scenario.board.with_ground(map(sim.Square.parse, ["C1", "C2", "D1", "D2"]), FLOOR))
    assert found["scree at C1:D2"].gain("Lidda") == pytest.approx(safest(paved).unhurt - safest(scenario).unhurt)
    assert found["scree at C1:D2"].gain("Lidda") > 0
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


def test_open_ground_and_a_goal_one_step_away():
    assert chokepoint(scene(" ".join(["." * 14] * 14), "B2", "M13")).surrounds
    assert chokepoint(scene("...", "A1", "B1")).squares == []


@pytest.mark.parametrize("rules", ["d20", "flip", "d100"])
def test_skill_and_guards_against_trying_everything(rules):
    hurry = "turns = 1\npace = 'run'" if rules == "d100" else ""  # with time to disengage, nothing there is a risk
    scenario = scene("...#... ....... ..:.... ...#...", "A1", "G1", "B2", "F4", rules=rules, top=hurry)
    findings = study(scenario, AMPLE)
    curve = {value: safest(scenario.with_mover(acrobatics=value)).unhurt for value in scenario.ruleset.skill.values}
    assert findings.curves[0].unhurt == pytest.approx(curve)
    for mark, value in findings.curves[0].passes.items():
        assert value == next((each for each in curve if curve[each] >= mark - 1e-9), None)

    def lowest(postings):
        squares = [each for each in map(scenario.board.square, range(28)) if str(each) != "G1"]
        trials = (
            replace(scenario, foes=(*others, guard.model_copy(update={"at": square})))
            for guard, others in postings
            for square in squares
        )
        return min(safest(each).unhurt for each in trials if not list(misplacements(each)))

    def odds(placement):
        return fmean(best.unhurt for best in placement.after.values()) if placement else findings.plans[0].unhurt

    first, second = scenario.foes
    assert odds(findings.added_guard) == pytest.approx(
        lowest([(first.model_copy(update={"name": "X"}), scenario.foes)])
    )
    assert odds(findings.moved_guard) == pytest.approx(lowest([(first, [second]), (second, [first])]))
    assert odds(findings.added_guard) < findings.plans[0].unhurt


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


def test_the_report_opens_as_plan_does_and_says_that_its_studies_hold_the_foes():
    scenario = sim.load("ice_bridge").with_foes("chase")
    findings = study(scenario, 1e-9)
    opening = sections(findings)[0].sentences
    assert opening[0].startswith(headline(sim.plan(scenario)))
    assert "studies below take the foes to hold their places" in opening[-1] and opening[-1].endswith("Lidda 71%.")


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
    assert sum(link.startswith("data:") for link in page.links) >= 6


@pytest.mark.parametrize("arguments", [("-o", "page.pdf"), ("-o", "absent/page.html"), ("--seconds", "nan")])
def test_bad_arguments(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    assert command("report", write(tmp_path, text_of("..", "A1", "B1")), *arguments) == 2


def test_a_foe_that_gives_chase_is_not_called_idle_outright():
    findings = study(scene(" ".join(["." * 20] * 4), "A1", "T1", "N4", top="foes = 'chase'"), AMPLE)
    assert "Foe 1 contributes nothing while the foes hold" in told(findings)
    assert "no roll and no attack while the foes hold" in told(findings)
    assert [each.title for each in sections(findings)[:2]] == ["Who can cross", "Bypasses, if foes held"]
