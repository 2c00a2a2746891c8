from pathlib import Path

from sim.files.schema import schema_text

PUBLISHED = Path(__file__).parents[2] / "docs" / "scenario.schema.json"


def test_the_published_schema_is_current():
    remedy = "run: python -m sim.files.schema > docs/scenario.schema.json"
    assert PUBLISHED.read_text("utf-8") == schema_text(), remedy
