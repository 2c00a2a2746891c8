"""Importing a large Universal VTT file, as a whole process."""

import base64
import cmath
import io
import json
import random
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.measure import TUMBLEGRID, Row, beside_peer, peak_megabytes

SIDE = 160  # squares
ROOMS = 1000  # of five walls each; every other doorway has a door
PICTURE_SIDE = 3165  # pixels of noise that come to 40 MB in base64


def write_export(path: Path) -> None:
    """Rooms at every angle and offset, so that many doorways have to be widened."""
    luck = random.Random(0)
    outlines = []
    for number in range(ROOMS):
        middle = complex(*divmod(number, SIDE // 5)) * 5 + complex(2.2 + luck.random() / 2, 2.2 + luck.random() / 2)
        turn = cmath.rect(1.5, luck.uniform(0, 7))
        corners = [middle + turn * at for at in (1 + 0.3j, 1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j, 1 - 0.3j)]
        outlines.append([{"x": at.real, "y": at.imag} for at in corners])
    picture = io.BytesIO()
    noise = Image.frombytes("RGB", (PICTURE_SIDE, PICTURE_SIDE), luck.randbytes(3 * PICTURE_SIDE**2))
    noise.save(picture, "PNG", compress_level=0)
    export = {
        "resolution": {"map_size": {"x": SIDE, "y": SIDE}},
        "line_of_sight": outlines,
        "portals": [{"bounds": [outline[0], outline[-1]], "closed": True} for outline in outlines[::2]],
        "image": base64.b64encode(picture.getvalue()).decode(),
    }
    path.write_text(json.dumps(export))


def run() -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "large.dd2vtt")
        write_export(source)
        what = f"`import`: Universal VTT, {source.stat().st_size // 10**6} MB and {5 * ROOMS:,} walls"
        command = (*TUMBLEGRID, "import", str(source), "-o", str(Path(folder, "map.toml")), "--force")
        megabytes = peak_megabytes(*command)
        timing = beside_peer(lambda: subprocess.run(command, check=True, capture_output=True), repeats=3)
    return [
        Row(what, str(timing), "5 s", timing.seconds <= 5),
        Row(f"{what}, memory", f"{megabytes:.0f} MB", "1 GB", megabytes <= 1000),
    ]
