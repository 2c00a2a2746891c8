"""Keeping each comment above the table that it is about.

tomlkit files such a comment under the table before, so an edit would part the two. While tomlkit works, each caption
is therefore set aside, and a tag on its table's header stands for it.
"""

import re

from sim.files.lines import headers

_TAG = " #tumblegrid-caption-"
_TAGGED = re.compile(rf"(.*){_TAG}(\d+)")


def set_aside(toml: str) -> tuple[str, list[list[str]]]:
    """The tagged text, and the comments and blank lines that stood above each header."""
    lines = toml.split("\n")
    captions = []
    for number, (before, header) in reversed(list(enumerate(headers(toml)))):
        first = before or header - 1  # what opens the file stays there
        captions.append(lines[first : header - 1])
        lines[first:header] = [f"{lines[header - 1]}{_TAG}{number}"]
    return "\n".join(lines), captions[::-1]


def put_back(toml: str, captions: list[list[str]]) -> str:
    """A caption whose table is gone stays too, above the next one: it may be about more than that table."""
    lines = toml.rstrip("\n").split("\n")
    places = [(before, header, _TAGGED.fullmatch(lines[header - 1])) for before, header in headers(toml)]
    kept = {int(tagged[2]) for _, _, tagged in places if tagged}
    above: dict[int, list[str]] = {}
    orphans: list[str] = []
    for number, caption in enumerate(captions):
        if number in kept:
            above[number], orphans = orphans + caption, []
        elif any(map(str.strip, caption)):
            orphans += caption
    for before, header, tagged in reversed(places):
        gap = lines[before : header - 1]
        own = gap if any(map(str.strip, gap)) else []
        caption = above[int(tagged[2])] if tagged else [""] * (before > 0 and not own)
        lines[before:header] = [*own, *caption, tagged[1] if tagged else lines[header - 1]]
    return "\n".join([*lines, *orphans, ""])
