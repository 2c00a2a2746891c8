"""Messages as the window tells them: the way out is a tab or a click, where the command line has an option or a key."""

import re
from collections.abc import Callable

from sim.wording import sentence


def label_of(key: str) -> str:
    """How a form names a key, and a menu a mark."""
    return sentence(re.sub("[_-]", " ", key))


def _setting(found: re.Match[str]) -> str:
    value = {"true": "yes", "false": "no"}.get(found["value"], found["value"].strip('"'))
    return f"{label_of(found['key'])} set to {value}"


_PAINT = "paint them under Map"
# In order: the particular come before the general.
_REWORDINGS: dict[str, str | Callable[[re.Match[str]], str]] = {
    # Doors
    r'to open it, add "(.+?)\|(.+?)" = "open" under \[doors\]': r"click the door between \1 and \2 to open it",
    r"which only \[doors\] opens in this game": "which nobody opens in this game; click it to open it",
    r"until a scenario's \[doors\] table opens them": "until you click them open",
    # Files of other tools
    r"; --square-pixels says otherwise": "; Grid, under Map, changes that",
    r"; --level chooses another:": "; the others are",
    r"Name the layers that hold walls with --wall-layer;": f"No layer was taken as walls, so {_PAINT};",
    r"\(--tile door=door makes them doors\)": "(draw the doors under Map)",
    r"\(--tile says what they are\)": f"({_PAINT})",
    r", or say which: --tile \S+": "",
    r"say what it is with --tile \S+": "write a terrain's name there, such as wall, and open the file again",
    r"; run `tumblegrid chase .*`": ", and has no map to show",
    r"`tumblegrid (render|creature)` on that file says why": "open that file to see why",
    r", and is not as `tumblegrid \S+` wrote it": "",
    r", or replace it with --force": "",
    r"import the (\S+( file)?) that": r"open the \1 that",
    r"make each a \[\[foe\]\], with like or its own numbers": "pick or paste a foe under Creatures, then click one",
    # Routes, which nobody types here
    r"write (?:leap )?(\S+):([\w-]+)": lambda found: f"right-click {found[1]} and choose {label_of(found[2])}",
    r"add :(\w+) to a step": lambda found: f"right-click a step and choose {label_of(found[1])}",
    r"add a (turn with )?/|write / before .+ to end it": "end the turn first",
    r"to stay put, write wait": "the mover has to move or to wait",
    r"^route(, |: )": "",
    # Forms
    r"there is no \[\[mover\]\] to plan for(; add one)?": "there is no mover; place one under Creatures",
    r"a goal is a square, a list of .*": "a goal is K3, K3 K4, attack Ogre, flank Ogre, reach Jozan or away",
    r"should be true or false": "should be yes or no",
    r"only \[5e\] tumble = true": "only Tumble, under Rules,",
    r"where \[house\] has": "where the Rules tab has",
    r'needs pace = "run"': "needs Pace set to run, under Rules",
    r"\b(add|give the planner) (?=\w+ = )": "it needs ",
    r'(?<!\{ )\b(?P<key>[a-z_]+) = (?P<value>"[^"]*"|[\w+-]+)': _setting,
}
_PLACE_IN_A_FILE = re.compile(r"\.toml(, (last )?line|: (?!this is a chase|not saved))", re.IGNORECASE)


def reworded(message: str) -> str:
    """A mistake in a file that was written by hand is mended in that file, so it keeps that file's words.

    >>> reworded("route, turn 1: C3 is a chasm; write C3:jump")
    'turn 1: C3 is a chasm; right-click C3 and choose Jump'
    """
    in_a_file = bool(_PLACE_IN_A_FILE.search(message))
    for pattern, replacement in _REWORDINGS.items():
        if not in_a_file or "--" in pattern or "`" in pattern:
            message = re.sub(pattern, replacement, message)
    return message
