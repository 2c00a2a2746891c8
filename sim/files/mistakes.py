"""Checking a document against pydantic models, and reporting all that is wrong with it at once."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from sim.errors import BadInput, suggest
from sim.files.document import Document
from sim.files.lines import KeyPath
from sim.model.values import plain_key

Model = TypeVar("Model", bound=BaseModel)

MOST_SHOWN = 25
_LONGEST_WORD = 200

_WANTED = {
    "int": "a whole number",
    "float": "a number",
    "finite": "a number",
    "bool": "true or false",
    "string": "text between quotes",
    "tuple": "a list, in [ ]",
    "dict": "a table of keys",
    "model": "a table of keys",
}
_BOUNDS = {
    "greater_than": "{input} is too low; it must be over {gt}",
    "greater_than_equal": "{input} is too low; the least is {ge}",
    "less_than_equal": "{input} is too high; the limit is {le}",
    "too_long": "this has {actual_length} entries; the limit is {max_length}",
    "too_short": "this has {actual_length} entries; it needs {min_length}",
    "string_too_long": "this is past the limit of {max_length} characters",
}


class Mistake(NamedTuple):
    place: KeyPath
    cause: str
    row: int | None = None  # within a text of several lines


class Mistakes:
    """What is wrong with one document. Check every part of it, then call `raise_any`.

    >>> from pathlib import Path
    >>> from sim.model.creatures import Ally
    >>> mistakes = Mistakes(Document.parse("name = 'Tordek'\\nat = 'D4'\\nsise = 'small'", Path("ally.toml")))
    >>> mistakes.validate(Ally, mistakes.document.data)
    >>> print(mistakes)
    ally.toml, line 3, sise: unknown key; did you mean 'size'?
    """

    def __init__(self, document: Document, misplaced: Mapping[str, str] | None = None) -> None:
        """`misplaced` says, for keys that people put in the wrong table, where they belong."""
        self.document = document
        self.found: list[Mistake] = []
        self._misplaced = misplaced or {}

    def add(self, place: KeyPath, cause: str, row: int | None = None) -> None:
        """Raises BadInput once there are more than can be shown, so that a hopeless file is refused quickly."""
        self.found.append(Mistake(place, cause, row))
        if len(self.found) > MOST_SHOWN:
            self.raise_any()

    @contextmanager
    def at(self, *place: str | int) -> Iterator[None]:
        """Note any BadInput of the block as a mistake at this place, and go on."""
        try:
            yield
        except BadInput as error:
            self.add(place, str(error))

    def validate(
        self, model: type[Model], table: Any, place: KeyPath = (), apart: Collection[str] = ()
    ) -> Model | None:
        """The table as a `model`, or None with its mistakes noted. The caller reads the keys in `apart` itself."""
        if isinstance(table, dict) and apart:
            spellings = Counter(map(plain_key, table))
            for key in [key for key in apart if spellings[key] > 1]:
                self.add((*place, key), "this key is given twice, in different spellings; keep one")
            table = {key: value for key, value in table.items() if plain_key(key) not in apart}
        try:
            return model.model_validate(table)
        except ValidationError as error:
            problems = error.errors(include_url=False)[: 4 * MOST_SHOWN]
        found = [Mistake((*place, *each["loc"]), self._cause(each, model, apart)) for each in problems]
        # A misspelt key is one mistake, though its right spelling is missing too.
        meant = {(*at[:-1], cause.split("'")[-2]) for at, cause, _ in found if cause.startswith("unknown key; did")}
        for mistake in found:
            if mistake.place not in meant:
                self.add(*mistake)
        return None

    def raise_any(self) -> None:
        if self.found:
            raise BadInput(str(self))

    def __str__(self) -> str:
        outline = self.document.outline
        placed = [(outline.line_of(each.place, each.row), each) for each in self.found[:MOST_SHOWN]]
        lines = [self._sentence(line, mistake) for line, mistake in sorted(placed, key=lambda pair: pair[0] or 0)]
        return "\n".join(lines + ["… and more"] * (len(self.found) > MOST_SHOWN))

    def _sentence(self, line: int | None, mistake: Mistake) -> str:
        where = [f"line {line}"] * bool(line) + _place_in_words(self.document.data, mistake.place)
        words = f"{', '.join(['', *where])}: {mistake.cause}".split(" ")
        short = " ".join(word if len(word) <= _LONGEST_WORD else f"{word[:_LONGEST_WORD]}…" for word in words)
        return f"{self.document.path}{short}"

    def _cause(self, problem: ErrorDetails, model: type[BaseModel], apart: Collection[str]) -> str:
        if problem["type"] != "extra_forbidden":
            return _cause_in_words(problem)
        *table, key = problem["loc"]
        if key in self._misplaced:
            return self._misplaced[str(key)]
        return f"unknown key; {suggest(str(key), [*_keys_at(model, table), *(() if table else apart)])}"


def _cause_in_words(problem: ErrorDetails) -> str:
    kind, context, value = problem["type"], problem.get("ctx", {}), problem["input"]
    typed = {dict: "a table", list: "a list", bool: str(value).lower()}.get(type(value)) or repr(value)[:80]
    if kind == "value_error":
        return str(context["error"])
    if kind == "missing":
        return "this is missing; add it"
    if kind == "literal_error":
        choices = [choice.strip("'") for choice in context["expected"].replace(" or ", ", ").split(", ")]
        return f"{typed} is not known; {suggest(typed.strip(chr(39)), choices)}"
    if kind in _BOUNDS:
        return _BOUNDS[kind].format(input=typed, **context)
    wanted = _WANTED.get(kind.split("_")[0])
    return f"this should be {wanted}, not {typed}" if wanted else problem["msg"]


def _keys_at(model: type[BaseModel], place: list[str | int]) -> list[str]:
    """The keys that the table at a place in a model may have."""
    for key in place:
        if isinstance(key, str) and key in model.model_fields:
            model = _model_in(model.model_fields[key].annotation) or model
    return list(model.model_fields)


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)


def _place_in_words(value: Any, place: KeyPath) -> list[str]:
    """
    >>> _place_in_words({"foe": [{"name": "Ogre"}]}, ("foe", 0, "attacks", 1))
    ["foe 'Ogre'", 'attacks 2']
    """
    words: list[str] = []
    for key in place:
        if isinstance(key, int):
            value = value[key] if isinstance(value, list) and key < len(value) else value
            name = value.get("name") if isinstance(value, dict) else None
            words[-1:] = [" ".join([*words[-1:], repr(name) if isinstance(name, str) else str(key + 1)])]
        else:
            value = value.get(key) if isinstance(value, dict) else None
            words.append(key if key.isidentifier() else repr(key))
    return words
