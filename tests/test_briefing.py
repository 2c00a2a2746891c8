from dataclasses import replace

import pytest

import sim
from sim.board.square import Square
from sim.briefing import field, plan, summary
from sim.briefing.lines import Line
from sim.briefing.turns import risks_by_turn
from sim.cli.briefing import print_plans
from sim.search.advice import Advice
from sim.studies.report.findings import study
from sim.studies.report.page import html

# Withdrawing covers only B1, so the orc attacks as she leaves B2, before she steps on the beam.
ATTACK_THEN_BEAM = """
[map]
grid = '''
...__.
...==.
...__.
'''

[[mover]]
name = "Lidda"
at = "B1"
goal = "F2"
speed = 60
acrobatics = 6
ac = 15
hp = 30

[[foe]]
name = "Orc"
at = "A2"
bab = 1
attack = 4
damage = "1d8+2"
"""


@pytest.fixture
def scenario(tmp_path):
    (path := tmp_path / "beam.toml").write_text(ATTACK_THEN_BEAM)
    return sim.load(path)


@pytest.fixture
def walked(scenario):
    return sim.odds(scenario, "B2 C2 D2 E2 F2")


def test_risks_come_in_the_order_of_play(walked):
    attack, balance = risks_by_turn(walked)["Turn 1"][:2]
    assert (attack.square, attack.check, balance.square, balance.check.kind) == ("B2", None, "D2", "balance")
    assert "Orc" in attack.text and "50%" in attack.text  # +4 hits AC 15 on 11 to 20
    assert balance.notes[-1].startswith("on a failure: ")


def test_a_route_that_is_not_proven_best_says_so_in_every_form(walked):
    stopped = replace(walked, unhurt=0.62, optimal=False, upper_bound=0.64)
    assert summary.big_figure(stopped) == ("62%", "unhurt; no route beats 64%")
    assert summary.headline(stopped).startswith("Lidda reaches F2 unhurt 62% of the time; no route beats 64% (in 1")
    assert (summary.cells(stopped)[0], summary.footnote(stopped)) == ("62%*", "* no route beats 64%")
    assert summary.finding(stopped).endswith("A safer route may exist, but none above 64%.")
    assert plan.brief(stopped).lead[-1] == Line("Not proven", "the search had to stop; its own figures are exact")
    assert summary.big_figure(replace(stopped, upper_bound=None))[1] == "unhurt; not proven best"
    assert "no known route" in summary.headline(replace(stopped, route=None))


def test_a_square_where_no_route_ends(scenario):
    assert field.at_square(sim.field(scenario.with_foes("hold")), Square.parse("A2")) == ("A2: no route ends here", "")


def test_a_new_line_reaches_the_terminal_and_the_report(walked, monkeypatch, capsys):
    monkeypatch.setattr(plan, "_alternatives", lambda *_: [Line("Afterwards", "<Orc> can charge", notes=("from A2",))])
    print_plans([Advice(walked)], detail=False, retries=False)
    assert "Afterwards   <Orc> can charge\n             from A2\n" in capsys.readouterr().out
    page = html(study(walked.scenario, 1e-6))
    assert "<dt>Afterwards</dt>" in page and "&lt;Orc&gt; can charge" in page and "from A2" in page
