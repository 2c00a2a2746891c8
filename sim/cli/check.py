"""The `check` command. Its kinds of check, and their options, are the questions of whichever ruleset is named."""

import inspect
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args, get_origin

from cyclopts import App, Parameter

from sim.cli.options import validated_options
from sim.errors import BadInput, suggest
from sim.wording import naming, sentence

if TYPE_CHECKING:
    from pydantic.fields import FieldInfo

    from sim.model.ruleset import Answer, Question, Ruleset

SUMMARY = "One check without a map: its DC, how that adds up, and its odds."

# Help is left to the inner app, which knows the options.
check = App(name="check", help=SUMMARY, help_flags=[], version_flags=[])


@check.default
def ask(*words: Annotated[str, Parameter(allow_leading_hyphen=True)], rules: str = "d20") -> int:
    from sim.rules import FOLDERS, ruleset

    game = ruleset(rules)
    if words and not words[0].startswith("-"):
        words = (words[0].lower(), *words[1:])
        if words[0] not in game.questions:
            raise BadInput(f"{game.name} has no check called {words[0]!r}; {suggest(words[0], game.questions)}")
    kinds = App(
        name="tumblegrid check",
        help=f"{SUMMARY}\n\nThese are the checks of {game.name}; `--rules` chooses among {', '.join(FOLDERS)}. "
        "`tumblegrid check COMMAND --help` lists the options of one.",
        version_flags=[],
        default_parameter=Parameter(negative=(), show_default=False),
        result_action="return_value",
    )
    for place, (name, question) in enumerate(game.questions.items()):
        kinds.command(_command(game, question), name=name, help=question.__doc__, sort_key=place)
    kinds(list(words), exit_on_error=False, print_error=False)
    return 0


def _command(game: "Ruleset", question: "type[Question]") -> Any:
    """A function with an option for each field of the question."""
    setting = f"Change the game's table, as a scenario's [{game.options_key}] does, with KEY=VALUE. May be repeated."

    def command(set: Sequence[str] = (), json: bool = False, rules: str = "", **typed: Any) -> None:
        asked = validated_options(question, {key: _dashes_to_spaces(value) for key, value in typed.items()})
        with naming("--set"):
            options = validated_options(game.options, dict(map(_setting, set)), dashes="")
        _print(asked.answer(options), json)

    # What is particular to this check comes first.
    own = inspect.get_annotations(question)
    fields = sorted(question.model_fields.items(), key=lambda item: item[0] not in own)
    command.__annotations__ = {name: _option(field, _alias(name, question)) for name, field in fields} | {
        "rules": Annotated[str | None, Parameter(help=f"The game; this help is for {game.name}.")],
        "set": Annotated[list[str] | None, Parameter(help=setting)],
        "json": Annotated[bool | None, Parameter(help="Print JSON and nothing else.")],
    }
    keyword = inspect.Parameter.KEYWORD_ONLY
    options = [inspect.Parameter(name, keyword, default=None) for name in command.__annotations__]
    command.__signature__ = inspect.Signature(options)  # type: ignore[attr-defined]
    return command


def _alias(name: str, question: "type[Question]") -> tuple[str, ...]:
    """Games name the roller's own number differently, and either name will do."""
    other = {"bonus": "acrobatics", "acrobatics": "bonus"}.get(name)
    return (f"--{other}",) if other and other not in question.model_fields else ()


def _option(field: "FieldInfo", alias: tuple[str, ...]) -> Any:
    """Values stay text, for the question to read as it would from a file."""
    if field.annotation is bool:
        return Annotated[bool | None, Parameter(help=field.description)]
    default = "needed" if field.is_required() else "" if field.default is None else f"{field.default} if left out"
    words = (" | ".join(_choices(field.annotation)), field.description, default)
    return Annotated[str | None, Parameter(help="; ".join(filter(None, words)), metavar="VALUE", alias=alias)]


def _choices(annotation: Any) -> Iterator[str]:
    for argument in get_args(annotation):
        yield from [str(argument)] if get_origin(annotation) is Literal else _choices(argument)


def _dashes_to_spaces(value: str | bool) -> str | bool:
    """So that light-rubble needs no quotes."""
    return re.sub(r"(?i)(?<=[a-z])-(?=[a-z])", " ", value) if isinstance(value, str) else value


def _setting(text: str) -> tuple[str, Any]:
    import tomllib

    key, equals, value = text.partition("=")
    if not equals:
        raise BadInput(f"{text!r} is not KEY=VALUE")
    try:
        return key, tomllib.loads(f"value = {value}")["value"]
    except (ValueError, RecursionError):
        return key, value


def _print(answer: "Answer", json: bool) -> None:
    from rich.text import Text

    from sim.chance.percent import percent
    from sim.cli.console import print_json, say

    if json:
        return print_json(_as_json(answer))
    check = answer.check
    working = "" if check.working == str(check.dc) else f" = {check.working}"
    bonus = f"With {check.bonus:+}, " if check.bonus else ""
    return say(
        Text.assemble((f"{sentence(check.title)}: {check.dc_name} {check.dc}", "bold"), working),
        Text(f"{bonus}{check.ask}: {percent(float(check.odds))}".capitalize(), "bold"),
        *(f"  {percent(chance):>6}  {result}" for result, chance in answer.results.items() if chance),
        f"Time: {answer.time}.",
        *answer.notes,
    )


def _as_json(answer: "Answer") -> dict[str, Any]:
    check = answer.check
    return {
        "kind": check.kind,
        "dc": check.dc,
        "success": float(check.odds),
        "parts": [part._asdict() for part in check.parts],
        "bonus": check.bonus,
        "needs": check.needs,
        "roll_under": check.roll_under,
        "results": dict(answer.results),
        "time": answer.time,
        "notes": list(answer.notes),
    }
