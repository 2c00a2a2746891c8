import json

import pytest

from sim.cli.app import run
from sim.errors import BadInput
from sim.files import bundled
from sim.files.chase import chase_of, load_chase, varied
from sim.files.document import Document

QUARRY = '[quarry]\nname = "Thief"\nagility = 45\n'
PURSUER = '[[pursuer]]\nname = "[b]Warden"\nagility = 40\n'


@pytest.fixture
def file(tmp_path):
    def write(text):
        (tmp_path / "run.toml").write_text(text)
        return str(tmp_path / "run.toml")

    return write


def crowd(count):
    return QUARRY + "".join(PURSUER.replace("Warden", f"Warden {number}") for number in range(count))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (QUARRY, "from 1 to 12"),
        (crowd(13), "this has 13"),
        (PURSUER, "one .quarry."),
        ('rules = "d20"\n' + QUARRY + PURSUER, "line 1, rules.*d100"),
        (QUARRY + PURSUER * 2, "another runner is called"),
        (QUARRY + PURSUER + "agilty = 3", "did you mean 'agility'"),
        (QUARRY + PURSUER + "obstacles = 3", "belongs under .chase."),
        (QUARRY + "acrobatics = 5\n" + PURSUER, "line 4, quarry, acrobatics.*10"),
        ("[chase]\ndifficulty = -40\n" + QUARRY + PURSUER, "the least is -30"),
        ("[chase]\nobstacles = 101\n" + QUARRY + PURSUER, "the limit is 100"),
        ('[chase]\norder = ["Theif"]\n' + QUARRY + PURSUER, "line 2, chase, order.*did you mean 'Thief'"),
        ('[chase]\norder = ["Thief"]\n' + QUARRY + PURSUER, "Warden' is missing"),
        ('[chase]\norder = ["Thief", "thief"]\n' + QUARRY + PURSUER, "'Thief' is repeated"),
        ('map = "ice_bridge"', "not a chase"),
    ],
)
def test_a_bad_file_is_explained(file, text, message):
    with pytest.raises(BadInput, match=f"run.toml.*{message}"):
        load_chase(file(text))


def test_a_file_as_people_type_it(file):
    typed = (
        '[Chase]\nDifficulty = "+10"\norder = ["[B]WARDEN", "thief"]\n'
        + QUARRY
        + PURSUER.replace("[[pursuer]]", "[pursuer]")
    )
    chase = load_chase(file(typed))
    assert (chase.targets, chase.order) == ((55, 50), (1, 0))


@pytest.mark.parametrize(
    ("key", "targets"),
    [
        ("difficulty", (76, 58, 68)),
        ("agility", (40, 48, 58)),
        ("pursuer.agility", (66, 30, 30)),
        ("hound.Acrobatics", (66, 48, 78)),
    ],
)
def test_a_key_can_be_varied(key, targets):
    document = Document.read(bundled.find("chases", "rooftop_chase"))
    assert chase_of(varied(document, key, 20)).targets == targets
    assert chase_of(document).targets == (66, 48, 58)


def test_a_chase_is_listed_apart_from_the_scenarios(capsys):
    assert list(bundled.listing("chases")) == ["rooftop_chase"]
    assert "rooftop_chase" not in bundled.listing("scenarios")
    assert run(["plan", "rooftop_chase"]) == 2
    assert "tumblegrid chase" in capsys.readouterr().err


def test_json_holds_the_odds_the_choices_and_the_chase_played(capsys):
    assert run(["chase", "rooftop_chase", "--json", "--seed", "3", "--points", "4,6,out"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["exact"]
    assert answer["escaped"] + answer["caught"] == pytest.approx(1)
    assert answer["expected_metres"] == pytest.approx(24 * answer["expected_rounds"])
    for advice, throws in zip(answer["advice"][1:], answer["throw"], strict=True):
        assert (
            advice["throw"]
            == ([4, 6, -1] in throws["points"])
            == (advice["escaped_throwing"] > advice["escaped_keeping"])
        )
    assert answer["played"]["tests"][-1]["points"] in (-1, 10)


def test_the_same_seed_tells_the_same_story_and_names_stay_text(file, capsys):
    stories = []
    for seed in "112":
        run(["chase", file(QUARRY + PURSUER), "--seed", seed])
        stories.append(capsys.readouterr().out)
    assert stories[0] == stories[1] != stories[2]
    assert "[b]Warden" in stories[0]


def test_the_chart_shows_each_choice(file, capsys):
    path = file("[chase]\nobstacles = 1\n" + QUARRY + PURSUER)
    run(["chase", path, "--json"])
    throws = json.loads(capsys.readouterr().out)["throw"][0]["points"]
    run(["chase", path])
    rows = [line.split()[1:] for line in capsys.readouterr().out.splitlines()[-11:-1]]
    assert [[ours, theirs] for ours in range(10) for theirs in range(10) if rows[ours][theirs] == "T"] == throws != []


def test_sampling_is_declared(file, capsys):
    arguments = ["chase", file("[chase]\nobstacles = 1\n" + crowd(4)), "--trials", "500"]
    run([*arguments, "--points", "1,2,3,4,5"])
    assert "Sampled from 500 chases" in capsys.readouterr().out
    run([*arguments, "--json"])
    answer = json.loads(capsys.readouterr().out)
    assert not answer["exact"]
    assert answer["sampled"]["escaped"][0] < answer["escaped"] < answer["sampled"]["escaped"][1]


@pytest.mark.parametrize(("points", "message"), [("1,2", "Thief, Warden, Hound"), ("1,out,out", "the chase is over")])
def test_a_bad_score_is_explained(points, message, capsys):
    assert run(["chase", "rooftop_chase", "--points", points]) == 2
    assert message in capsys.readouterr().err
