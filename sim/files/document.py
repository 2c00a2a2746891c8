"""A TOML file as plain data."""

import re
import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from sim.errors import BadInput
from sim.files.limits import LARGEST_TOML_FILE
from sim.files.lines import STRING, Outline
from sim.files.reading import read_text
from sim.model.values import plain_key

# tomllib takes time and memory that grow with the square of a dotted key's length, and Python cannot print any number.
_TOO_LONG = re.compile(r"(?:\.[\w \t-]++){16}|\b0[xob]\w{100}")


@dataclass(frozen=True)
class Document:
    """A parsed file. To try other values, copy `data`, change it and use `dataclasses.replace`."""

    data: dict[str, Any]
    path: Path  # names it in messages; the files that it names lie beside this
    text: str = ""  # from which messages take their line numbers

    @classmethod
    def read(cls, path: Path) -> "Document":
        return cls.parse(read_text(path, LARGEST_TOML_FILE), path)

    @classmethod
    def parse(cls, text: str, path: Path) -> "Document":
        try:
            if not _TOO_LONG.search(re.sub(f"{STRING}|#.*", "text", text)):
                return cls(tomllib.loads(text), path, text)
        except tomllib.TOMLDecodeError as error:
            raise BadInput(_syntax_message(str(error), text, path)) from None
        except (RecursionError, ValueError):
            pass
        raise BadInput(f"{path}: a value is nested too deeply, or a number is too long")

    @cached_property
    def outline(self) -> Outline:
        return Outline.of(self.text)

    def spelling(self, key: str) -> str | None:
        """How the file spells a top-level key, if it has it."""
        return next((typed for typed in self.data if plain_key(typed) == key), None)

    def get(self, key: str, default: Any = None) -> Any:
        """The value of a top-level key, however it is spelled."""
        return self.data.get(self.spelling(key) or key, default)

    def tables(self, key: str) -> list[Any]:
        """The [[key]] tables. A lone [key] counts as a list of one."""
        value = self.get(key, [])
        return value if isinstance(value, list) else [value]

    def __contains__(self, key: str) -> bool:
        return self.spelling(key) is not None


def _syntax_message(complaint: str, text: str, path: Path) -> str:
    """The file is never quoted: a stranger's scenario could name a private one as its map."""
    complaint = re.sub(r"\(['\"].*['\"],?\)|(?<=table key ).*(?= \(at)", "this", complaint)
    found = re.fullmatch(r"(.*) \(at line (\d+), column (\d+)\)", complaint)
    if not found:
        return f"{path}, last line: this is not TOML: {complaint}; is a quote or a bracket left open?"
    cause, line, column = found[1], int(found[2]), int(found[3])
    advice = _advice(cause, text.split("\n")[line - 1], column)
    return f"{path}, line {line}, column {column}: this is not TOML: {cause}; {advice}"


def _advice(cause: str, line: str, column: int) -> str:
    """The likely mistake, judged by what stands where the parser gave up."""
    before, after = line[: column - 1].rstrip(), line[column - 1 :].strip()
    bare = re.sub(f"{STRING}|#.*", "", line)
    if re.search("\r.", line):
        return "its lines end in bare carriage returns, so save it with Unix or Windows line ends"
    if "overwrite" in cause or "twice" in cause or "Duplicate" in cause:
        return "a key is given twice, or a [[header]] is missing above it"
    if re.search(r"[^\S \t\r]", bare):
        return "the line has a non-breaking or other special space, so type its spaces again"
    if line.startswith("```"):
        return "delete the ``` lines that came with a pasted example"
    if re.search("[“”‘’]", bare):
        return 'use straight quotes ("), not curly ones'
    if "\\" in before and re.search("Unescaped|hex|Escaped|Illegal", cause):
        return "a backslash is special between double quotes; in a path write /, or use single quotes"
    if re.match(r"(true|false|yes|no|on|off)\s*($|[,#}\]])", after, re.IGNORECASE) and "value" in cause:
        return "write true or false, in small letters"
    if re.match(r"(none|null|nil)\s*($|[,#}\]])", after, re.IGNORECASE) and "value" in cause:
        return 'leave the key out, or if the word is meant, put it between quotes: "none"'
    if re.fullmatch(r"[,;]\s*(#.*)?", after):
        return f"delete the {'comma' if after[0] == ',' else 'semicolon'} at the end of the line"
    if before.endswith(",") and after.startswith(("}", ",")):
        return "delete the comma after the last entry"
    if re.match(r",[0-9]", after) and before[-1:].isdigit():
        return "write a number with no comma, as in 1000 or 0.5, and a list in [ ]"
    if after.startswith(","):
        return 'give each key a line of its own, with no comma, and put a list in [ ], as in ["C3", "D3"]'
    if bare.count("{") > bare.count("}"):
        return "a table in { } has to be closed on the line where it opens"
    if "Unclosed" in cause:
        return "a comma between entries, or the closing bracket, is missing"
    if "Illegal character" in cause:
        return "is a quote left open?"
    if "=" not in line:
        return 'write each setting as key = "value"'
    return 'text goes between quotes, as in damage = "2d6+4", and so does a key such as "C3:F7" or "~"'
