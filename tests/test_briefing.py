from dataclasses import replace
from types import SimpleNamespace

import pytest

import sim
from sim.board.square import Square
from sim.briefing import field, plan, summary
from sim.briefing.lines import Line
from sim.briefing.turns import turns_of
from sim.cli.briefing import print_plans
from sim.cli.text_map import text_map
from sim.model.events import Stepped
from sim.play.crossing import PlayedOut
from sim.search.advice import Advice
from sim.studies.report.findings import study
from sim.studies.report.page import html
from tests.support.studies import scene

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
HALL = """
map = { grid = "..........." }
mover = [{ name = "Lidda", at = "A1", goal = "B1", acrobatics = 6, ac = 15, hp = 30 }]
foe = [{ name = "Orc", at = "K1", bab = 1, attack = 4, damage = "1d8+2" }]
"""


@pytest.fixture
def scenario(tmp_path):
    (path := tmp_path / "beam.toml").write_text(ATTACK_THEN_BEAM)
    return sim.load(path)


@pytest.fixture
def walked(scenario):
    return summary.first_try(sim.odds(scenario, "B2 C2 D2 E2 F2"))


def test_risks_come_in_the_order_of_play(walked):
    attack, balance = turns_of(walked)[0].risks[:2]
    assert (attack.square, attack.check, balance.square, balance.check.kind) == ("B2", None, "D2", "balance")
    assert "Orc" in attack.text and "50%" in attack.text  # +4 hits AC 15 on 11 to 20
    assert balance.notes[-1].startswith("on a failure: ")


def test_a_route_that_is_not_proven_best_says_so_in_every_form(walked):
    stopped = replace(walked, unhurt=0.62, optimal=False, upper_bound=0.64)
    assert summary.big_figure(stopped) == ("62%", "unhurt at the first try; no route beats 64%")
    assert summary.headline(stopped).startswith("Lidda reaches F2 unhurt 62% of the time; no route beats 64% (in 1")
    assert (summary.cells(stopped)[1], summary.footnote(stopped)) == ("62%*", "* no route beats 64%")
    assert summary.finding(stopped).endswith("no route beats 64%.")
    assert "no route beats 64%" in said(stopped)["Not proven"]
    assert summary.big_figure(replace(stopped, upper_bound=None))[1].endswith("; not proven best")
    assert "no known route" in summary.headline(replace(stopped, route=None))


def said(answer):
    briefing = plan.brief(answer)
    return {line.label: line.text for line in (*briefing.lead, *briefing.closing)}


def played(walked, **figures):
    """The plan as a strategy with these made-up figures."""
    usual = PlayedOut(0.9, 0.04, 0.06, 0, expected_damage=6.2, expected_rounds=2, unhurt=0.6)
    crossing = SimpleNamespace(exact=replace(usual, **figures))
    return replace(walked, crossing=lambda: crossing, is_strategy=True)


def test_a_plan_leads_with_its_played_out_figures(walked):
    strategy = played(walked)
    assert summary.headline(strategy) == "Lidda reaches F2 90% of the time, 60% unhurt, and takes 6.2 damage on average"
    assert plan.brief(strategy).lead[0] == Line("Danger", "6% chance of a fall, 4% chance of being downed", "bad")
    assert summary.cells(strategy) == ("90%", "60%", "10%", "1") and summary.big_figure(strategy) == ("60%", "unhurt")
    assert "no strategy beats 64%" in said(replace(strategy, optimal=False, upper_bound=0.64))["Not proven"]


def test_figures_are_lower_bounds_if_not_every_crossing_was_followed(walked):
    strategy = played(walked, arrived=0.87, unknown=0.03)
    assert summary.headline(strategy).count("at least") == 3 and said(strategy)["Danger"].count("at least") == 2
    assert "3% of crossings" in said(strategy)["Not proven"] and summary.cells(strategy)[:3] == ("≥87%", "≥60%", "≥10%")


def test_a_plan_says_what_it_gave_up_for_less_danger(walked):
    strategy = replace(played(walked), better_with_retries=played(walked, unhurt=0.7, arrived=0.7, downed=0.24))
    assert said(strategy)["Given up"] == "another way is unhurt 70%, but its danger is 30%, not 10%"


def test_marks_that_did_nothing_are_named(scenario):
    assert said(sim.odds(scenario, "C1:fast-balance"))["Not needed"].startswith("C1:fast-balance: ")


def test_where_a_foe_will_go_and_what_it_can_do_afterwards(tmp_path, capsys):
    (path := tmp_path / "hall.toml").write_text(HALL)
    waited = summary.first_try(sim.odds(sim.load(path), "B1 / wait"))
    print_plans([Advice(waited, if_foes_hold=1)], detail=False)
    out = capsys.readouterr().out
    # From 40 ft off it charges, at +2; after her last turn it has its plain attack, which hits on 11 to 20.
    assert "move to B1; then Orc charges to C1\n  B1   Orc's charge: +6 against AC 15, hits 60%" in out
    assert "Afterwards   Orc's attack: +4 against AC 15, hits 50% for 1d8+2; unhurt 50%" in out
    assert "\n1 ● 1 o . . . . . . . O\n" in out and "If foes held 100%" in out and summary.HOLDING not in out


def test_a_square_where_no_route_ends(scenario):
    assert field.at_square(sim.field(scenario.with_foes("hold")), Square.parse("A2")) == ("A2: no route ends here", "")


def test_a_new_line_reaches_the_terminal_and_the_report(walked, monkeypatch, capsys):
    monkeypatch.setattr(plan, "_alternatives", lambda *_: [Line("Afterwards", "<Orc> can charge", notes=("from A2",))])
    print_plans([Advice(walked)], detail=False)
    assert "Afterwards   <Orc> can charge\n             from A2\n" in capsys.readouterr().out
    page = html(study(walked.scenario, 1e-6))
    assert "<dt>Afterwards</dt>" in page and "&lt;Orc&gt; can charge" in page and "from A2" in page


def test_a_bound_that_says_nothing_is_not_given_as_one(walked):
    hopeless = replace(played(walked, unhurt=1e-6, unknown=0.03), optimal=False, upper_bound=1.0)
    assert summary.danger(played(walked, fell=0.1, downed=1e-6, unknown=0.03)) == "at least 10% chance of a fall"
    assert "at least 0% unhurt" in summary.headline(hopeless)
    assert summary.big_figure(hopeless) == ("≥0%", "unhurt; a better strategy may exist")


def test_of_a_crowd_the_foes_that_come_nearest_are_named():
    # In a hall one square wide, the foe listed last is the nearest, and all are too far off to charge.
    foes = (f"{column}1" for column in "ZYXWVUT")
    crowd = scene("." * 26, "A1", "B1", *foes, top="foes = 'chase'")
    told = turns_of(sim.odds(crowd, "B1 / wait"))[0].foes
    assert told.startswith("Foe 7 moves to H1, Foe 6 to I1") and told.endswith("and 2 more")


def test_where_a_foe_will_stand_is_not_marked_like_a_step(tmp_path, capsys):
    (path := tmp_path / "hall.toml").write_text(HALL.replace("Orc", "Boss").replace("...........", ".=........."))
    print_plans([Advice(summary.first_try(sim.odds(sim.load(path), "B1 C1 / wait")))], detail=False)
    assert "\n1 ● b 1 + . . . . . . B\n" in capsys.readouterr().out


def loaded(folder, map_keys):
    path = folder / "scenario.toml"
    path.write_text(f'mover = [{{ name = "Lidda", like = "rogue 5", at = "A1", goal = "F1" }}]\n[map]\n{map_keys}')
    return sim.load(path)


def test_a_turn_tells_its_doors_swims_and_climbs(tmp_path):
    walked = sim.odds(loaded(tmp_path, 'grid = "......"\ndoors = [[1, 0, 1, 1]]'), "open B1 C1 D1 E1 F1")
    assert turns_of(walked)[0].move == "go through the door to B1 and move to F1"
    gaits = [(), ("swim",), ("swim",), (), ("climb",)]
    steps = [Stepped(1, step.origin, step.square, gait) for step, gait in zip(walked.steps, gaits, strict=True)]
    assert turns_of(replace(walked, steps=steps))[0].move.endswith("B1, swim to D1 and climb to F1")


def test_a_turn_tells_its_careful_steps(tmp_path):
    walked = sim.odds(loaded(tmp_path, 'grid = "..c..."\nlegend.c = "caltrops"'), "B1 C1:careful D1 E1 F1")
    assert turns_of(walked)[0].move == "step carefully to C1 and move to F1"


def test_the_text_map_names_its_signs(tmp_path):
    legend = """legend = { w = "water", l = "ladder", u = { elevation = 10 }, f = "fire", x = { damage = "1d6" }, \
        p = { terrain = "pit trap", hidden = true } }"""
    walked = sim.odds(loaded(tmp_path, f'grid = "......\\nwlufxp"\n{legend}'), "B1 C1 D1 E1 F1")
    *_, row, _, signs = (line.plain for line in text_map(walked, 80))
    assert row == "2 ≈ ‡ ▂ ▲ ! ?"
    assert signs == "≈ water   ‡ ladder   ▂ 10 ft up   ▲ fire   ! hazard   ? hidden pit trap"
