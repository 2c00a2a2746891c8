import json
import subprocess
import sys

import pytest

from sim import rules
from sim.cli.app import run

# Each DC is read off its table, or added up by hand.
DCS = {
    "d20": """
        10 balance --width 12; 10 balance --width 7; 10 balance --width 6.5; 15 balance --width 6; 15 balance --width 2
        20 balance --width 1.5; 30 balance --width 1; 30 balance --width 0.1; 50 balance --width 0.05
        0 balance --width 13
        70 balance --surface liquid; 70 balance --surface liquid --fast; 20 balance --width 4 --fast
        27 balance --width 4 --surface ice --hit --fast; 39 balance --width 4 --surface ice --slope 20
        15 escape --bond ropes; 20 escape --bond net; 20 escape --bond spell; 23 escape --bond snare; 30 squeeze
        30 escape --bond manacles; 35 escape --bond masterwork-manacles; 17 escape --bond grapple --binder 17
        15 fall; 30 fall --shorter 20; 45 fall --shorter 30; 60 fall --shorter 40; 35 stand; 50 bounce
        13 tumble --bab 3; 18 tumble --bab 3 --through; 14 tumble --earlier-foes 2; 20 tumble --fast
        32 tumble --through --bab 5 --surface ice; 22 tumble --surface oil; 16 tumble --surface marbles
        14 tumble --surface scree; 14 tumble --surface light-rubble; 14 tumble --surface shallow_bog
        14 tumble --surface Light-Undergrowth; 20 tumble --surface heavy-undergrowth; 20 tumble --surface dense-rubble
        10 tumble --surface flagstone; 10 tumble --slope 40; 22 tumble --surface marbles --slope 16
        16 tumble --surface marbles --slope 15; 38 tumble --surface ice --obstruction light --slope 45
        10 run --surface hewn-stone; 15 run --surface flagstone; 0 run --slope 15; 15 run --slope 16; 15 run --slope 30
        20 run --slope 31; 20 charge --slope 45; 22 run --surface ice; 39 run --surface ice --slope 20
        20 charge --width 6
        15 climb; 15 climb --face rope --slippery --fast; 15 swim --current rough
        10 jump --gap 10; 20 jump --gap 10ft --standing; 12 tumble --set tumble_past=12
    """,
    "srd35": """
        15 tumble --bab 7; 21 tumble --earlier-foes 2 --surface light-rubble; 20 tumble --stairs
        42 tumble --through --earlier-foes 1 --surface ice --fast; 27 balance --width 4 --surface ice --slope 20 --fast
        10 run --surface flagstone; 10 run --surface hewn-stone; 15 run --surface ice; 12 run --slope 20
        17 tumble --slippery light; 20 tumble --obstruction severe; 15 tumble --armor heavy --slow-and-steady
        10 balance --width 12; 20 balance --width 1.5; 40 balance --width 1; 60 balance --width 0
        90 balance --surface liquid
        15 fall; 60 fall --shorter 40; 100 fall --shorter 50; 35 stand; 50 bounce; 18 escape --bond ropes --binder 8
        20 escape --bond net; 23 escape --bond snare; 30 escape --bond manacles; 30 squeeze
    """,
    "pf1": """
        18 tumble --bab 3 --foe-strength 5 --foe-dexterity -1 --foe-size large
        2 tumble --foe-strength 0 --foe-size fine; 18 tumble --foe-strength 0 --foe-size colossal
        30 tumble --through --earlier-foes 1 --cmd 18 --surface dense-rubble; 17 tumble --cmd 12 --prone
        33 tumble --earlier-foes 2 --cmd 12 --surface ice --slope 20 --fast; 16 tumble --cmd 12 --stairs
        22 balance --width 4 --surface light-rubble --fast; 10 balance --width 24 --surface ice; 0 balance --width 24
        0 balance --width 12; 10 balance --width 11; 20 balance --width 0.05
        10 balance --width 40 --unsteady earthquake
        17 balance --width 4 --unsteady rough-water; 20 balance --width 4 --unsteady storm
        20 balance --width 4 --slope 50
        0 run --slope 20; 12 run --slope 40; 15 fall --on-purpose --armor heavy
        26 escape --bond ropes --binder 6; 19 escape --bond grapple --binder 19; 35 escape --bond masterwork-manacles
    """,
}
ROWS = [
    (game, *row.strip().split(" ", 1))
    for game, text in DCS.items()
    for row in text.strip().replace("\n", ";").split(";")
]


@pytest.fixture
def ask(capsys):
    def answer(words):
        assert run(["check", *words.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return answer


@pytest.mark.parametrize(("game", "dc", "words"), ROWS)
def test_every_row_of_every_table(ask, game, dc, words):
    answer = ask(f"{words} --rules {game}")
    assert answer["dc"] == sum(part["amount"] for part in answer["parts"]) == int(dc)
    assert sum(answer["results"].values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("words", "success", "results"),
    [
        ("tumble --bonus 9", 1, [1, 0]),  # a 1 is no automatic failure...
        ("tumble --bonus -11", 0, [0, 1]),  # ...nor a 20 a success
        ("balance --width 6 --bonus 5", 0.55, [0.55, 0.2, 0.25]),
        ("balance --width 6 --bonus 5 --hit", 0.55, [0.55, 0.45]),
        ("balance --surface liquid --bonus 60", 0.55, [0.55, 0.2, 0.25]),
        ("run --surface flagstone --bonus 12", 0.9, [0.9, 0.1, 0]),
        ("balance --bonus -9", 1, [1]),
        ("fall --drop 20 --bonus 12", 0.9, [0.15, 0.75, 0.1]),
    ],
)
def test_the_odds_of_each_result(ask, words, success, results):
    answer = ask(words)
    assert [answer["success"], *answer["results"].values()] == pytest.approx([success, *results])


@pytest.mark.parametrize(
    ("words", "time", "note"),
    [
        ("escape --bond ropes --bonus 5", "1 minute", "15 passes. There is no second try"),
        ("escape --bond manacles --bonus 19", "1 minute", "29 fails. There is no second try"),
        ("escape --bond snare", "1 minute", "may try again"),
        ("escape --bond net", "a full round", "no second try"),
        ("escape --bond spell", "a full round", "may try again"),
        ("escape --bond grapple --binder 9", "a standard action", "may try again"),
        ("squeeze --bonus 10", "at least 1 minute", "Take 20, in 20 minutes: 30 passes"),
        ("stand", "a free action", "may try again"),
        ("bounce", "part of a move", "within 5 ft"),
        ("bounce --rules srd35", "part of a move", "within 10 ft"),
        ("tumble", "half speed", "no second try"),
        ("tumble --fast", "full speed", "no taking 10"),
        ("balance --width 6", "half speed", "with under 5 ranks"),
    ],
)
def test_time_and_second_tries(ask, words, time, note):
    answer = ask(words)
    assert time in answer["time"]
    assert note in " ".join(answer["notes"])


@pytest.mark.parametrize("words", ["squeeze --opposed", "escape --bond grapple --binder 9", "fall"])
def test_there_is_no_taking_10_or_20_under_pressure(ask, words):
    assert "Take" not in " ".join(ask(words)["notes"])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tumbel", "did you mean 'tumble'"),
        ("tumble --thru", "--through"),
        ("tumble --rules 4e", "no rules called"),
        ("tumble --bab lots", "--bab: 'lots' is not a number"),
        ("tumble --surface icy", "did you mean 'ice'"),
        ("tumble --armor medium", "in medium armor"),
        ("tumble --load medium", "with a medium load"),
        ("tumble --surface deep-bog", "deep bog"),
        ("tumble --untrained --rules srd35", "without ranks"),
        ("tumble --rules pf1", "--cmd"),
        ("tumble --cmd 18", "--rules pf1"),
        ("tumble --prone", "pf1"),
        ("tumble --set tumble_pst=1", "--set: tumble_pst: unknown key; did you mean 'tumble_past'"),
        ("run --slope 46", "Climb"),
        ("run --width 6", "a charge can"),
        ("escape", "--bond: this is missing"),
        ("escape --bond grapple", "binder"),
        ("fall --shorter 50", "at most 40 ft"),
        ("fall --drop 30 --rules pf1", "--on-purpose; this fall does 3d6"),
        ("fall --armor heavy", "heavy armor"),
        ("stand --rules pf1", "no free stand"),
        ("bounce --rules pf1", "no wall bounce"),
        ("balance --surface liquid --rules pf1", "liquid"),
    ],
)
def test_a_refusal_names_its_cause(capsys, words, message):
    assert run(["check", *words.split()]) == 2
    printed = capsys.readouterr()
    assert message in printed.err
    assert not printed.out


def test_the_answer_shows_its_working(capsys):
    run(["check", "tumble", "--through", "--bab", "5", "--surface", "ice", "--bonus", "12"])
    assert "DC 32 = 15 + 5 BAB + 12 ice\nWith +12, roll 20+: 5%" in capsys.readouterr().out


@pytest.mark.parametrize("game", ["d20", "flip", "d100"])
def test_help_lists_every_check_and_every_option(capsys, game):
    run(["check", "--rules", game, "--help"])
    listing = capsys.readouterr().out
    for name, question in rules.ruleset(game).questions.items():
        assert f" {name} " in listing
        assert run(["check", name, "--help", "--rules", game]) == 0
        options = capsys.readouterr().out
        assert [field for field in question.model_fields if f"--{field.replace('_', '-')} " not in options] == []


def test_a_check_does_not_load_numba():
    program = "import sys; from sim.cli.app import run; sys.exit(run(['check', 'tumble']) or 'numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0
