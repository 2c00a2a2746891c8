"""Scenario files for the tests of sim.files."""

import io

import pytest
from PIL import Image

from sim.errors import BadInput
from sim.files.scenario import load

MOVER = """
[[mover]]
name = "Lidda"
at = "A1"
goal = "E3"
acrobatics = 9
ac = 17
"""
FOE = """
[[foe]]
name = "Orc"
at = "C3"
bab = 1
attack = 4
damage = "1d8+3"
"""
GRID = "grid = '''\n.....\n.#_..\n.....\n'''\n"
PLAIN = f"[map]\n{GRID}{MOVER}{FOE}"


def write(folder, text, name="scene.toml"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def refusal(path):
    with pytest.raises(BadInput) as caught:
        load(path)
    return str(caught.value)


def picture(colour="red"):
    file = io.BytesIO()
    Image.new("RGB", (10, 6), colour).save(file, "PNG")
    return file.getvalue()
