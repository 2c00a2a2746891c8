import json
from pathlib import Path

from sim.rules.d20.house import House, Pf1, Srd35
from sim.rules.d20.rules import D20Rules
from sim.rules.d20.turns import WORDS

DOCS = Path(__file__).parents[2] / "docs"
MANUAL = "".join((DOCS / page).read_text("utf-8") for page in ("d20.md", "house.md", "moving.md"))


def test_it_gives_every_house_key_with_its_three_values():
    tables = [table().model_dump(mode="json") for table in (House, Srd35, Pf1)]
    rows = [f"| `{key}` | {' | '.join(json.dumps(table[key]) for table in tables)} |" for key in House.model_fields]
    assert [row for row in rows if row not in MANUAL] == []


def test_it_names_every_word_and_mark():
    assert [word for word in (*WORDS, *D20Rules.marks) if f"`{word}`" not in MANUAL] == []
