"""Looking into an export, where anything may be missing or of the wrong type."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sim.errors import BadInput
from sim.files.statblocks.text import one_line, tidy

MOST_PARTS = 2_000  # of one list, such as an actor's items
LONGEST_DESCRIPTION = 3_000  # characters that are read
NOT_A_SUM = "the export does not give it as a plain sum"
FOUNDRY_SIZES = {
    "fine": "fine",
    "dim": "diminutive",
    "tiny": "tiny",
    "sm": "small",
    "med": "medium",
    "lg": "large",
    "huge": "huge",
    "grg": "gargantuan",
    "col": "colossal",
}

_TERM = re.compile(r"([+-]{0,3})([0-9]{1,3}d[0-9]{1,3}|[0-9]{1,5}|@[\w.]{1,60})(?:\[[^\]]{0,40}\])?(?=[+-]|$)")


@dataclass(frozen=True)
class Node:
    """
    >>> Node({"hp": {"max": "12"}})["hp.max"].number, Node([])["hp.max"].number
    (12, None)
    """

    value: Any = None

    def __getitem__(self, path: str) -> "Node":
        value = self.value
        for key in path.split("."):
            if isinstance(value, list) and key in ("0", "1", "2", "3", "4"):
                value = value[int(key)] if int(key) < len(value) else None
            else:
                value = value.get(key) if isinstance(value, dict) else None
        return Node(value)

    def __bool__(self) -> bool:
        return bool(self.value)

    def __or__(self, other: "Node") -> "Node":
        return other if self.value in (None, "") else self

    @property
    def system(self) -> "Node":
        """Foundry called it `data` until 2022."""
        return self["system"] | self["data"]

    @property
    def number(self) -> int | None:
        match = re.fullmatch(r"([+-]?[0-9]{1,9})(?:\.0)?(?: ?(?:feet|ft\.?))?", self.text)
        return int(match[1]) if match else None

    @property
    def text(self) -> str:
        return one_line(str(self.value), 200) if type(self.value) in (str, int, float) else ""

    @property
    def name(self) -> str:
        return one_line(self["name"].text, 80)

    @property
    def prose(self) -> str:
        """Without its HTML."""
        markup = self.value[:LONGEST_DESCRIPTION] if isinstance(self.value, str) else ""
        return tidy(html.unescape(re.sub("<[^<>]*>", " ", markup)))

    @property
    def parts(self) -> list["Node"]:
        """Of a list, or the values of a table."""
        values = self.value.values() if isinstance(self.value, dict) else self.value
        if not isinstance(self.value, (dict, list)):
            return []
        if len(values) > MOST_PARTS:
            raise BadInput(f"this is past the limit of {MOST_PARTS:,} entries in a list; export one creature")
        return [Node(value) for value in values]

    @property
    def words(self) -> list[str]:
        """A list of them, or the keys that are true in a table."""
        parts = self.parts
        if isinstance(self.value, dict):
            return [one_line(key) for key, part in zip(self.value, parts, strict=True) if part]
        return [part.text for part in parts]

    def items(self, *types: str) -> list["Node"]:
        return [item for item in self["items"].parts if item["type"].text in types]

    def replaced(self, path: str, value: Any) -> "Node":
        """A copy with one value changed."""
        key, _, rest = path.partition(".")
        table = self.value if isinstance(self.value, dict) and len(self.value) <= MOST_PARTS else {}
        return Node(table | {key: self[key].replaced(rest, value).value if rest else value})


def dice_of(formula: str, variables: Mapping[str, int | None]) -> str | None:
    """A Foundry formula that is a plain sum. Any other gives None.

    >>> dice_of("2d6[fire] + @mod + -1", {"mod": 4}), dice_of("", {}), dice_of("2 * @mod", {"mod": 4})
    ('2d6+3', '0', None)
    """
    formula, dice, flat, at = formula.replace(" ", ""), [], 0, 0
    while at < len(formula):
        if not (match := _TERM.match(formula, at)):
            return None
        sign, term, at = (-1) ** match[1].count("-"), match[2], match.end()
        number = variables.get(term[1:]) if term[0] == "@" else int(term) if term.isdigit() else None
        if number is not None:
            flat += sign * number
        elif term[0] == "@" or sign < 0:
            return None
        else:
            dice.append(term)
    return "+".join(dice) + (f"{flat:+}" if flat else "") if dice else str(flat)


def dice_of_all(formulas: Iterable[str], variables: Mapping[str, int | None]) -> list[str] | None:
    """None if any of them is."""
    dice = [dice_of(formula, variables) for formula in formulas]
    return None if None in dice else list(filter(None, dice))


def number_of(formula: str, variables: Mapping[str, int | None]) -> int | None:
    return Node(dice_of(formula, variables)).number
