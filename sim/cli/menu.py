"""The menu of a turn, fitted to the screen: a line for each option, and their routes as far as there is room."""

from itertools import product

from rich.cells import cell_len
from rich.text import Text

from sim.briefing.menu import Entry, entries, notes
from sim.briefing.summary import holding
from sim.cli.briefing import STYLES, short_percent
from sim.cli.console import console, say
from sim.model.check import Check
from sim.search.menu import Menu
from sim.wording import counted

_WIDTH, _HEIGHT = 80, 24  # where the output is no terminal
_HEADINGS = ("", "by", "roll", "left", "now", "round", "danger", "then", "downed")
_FIGURES, _THEN = ("now", "round", "danger", "downed"), _HEADINGS.index("then")
_KEY = "Unhurt now, and all round. Danger: a fall or downed now. Then: the foes' turns."
_FALLS_KEY = "Down: knocked prone, knocked off or downed in the foes' turns."
_SHORT = {"5-foot step": "step", "double move": "double", "a standard action": "standard", "a full round": "full"}
_INDENT = "    "


def print_menu(menu: Menu, detail: bool) -> None:
    found, screen = entries(menu), console()
    width, height = screen.size if screen.is_terminal else (_WIDTH, _HEIGHT)
    if not found:
        say(f"{menu.mover} has nothing to do in this turn.", *notes(menu))
        return
    plan = found[0].option.plan
    remarks = filter(None, (*notes(menu), _KEY, _FALLS_KEY * _has_falls(found), holding(plan.scenario)))
    closing = [line for remark in remarks for line in Text(remark, "dim").wrap(screen, width)]
    (heading, *lines), names_foes = _table(f"{menu.mover} at {plan.start}", found, width)
    routes = [_route(each, names_foes, width) for each in found]
    room = height - 2 - len(closing)  # less the heading and the prompt
    shown = _fitting(found, [-(-line.cell_len // width) for line in lines], list(map(len, routes)), room)
    say(heading)
    for number, line in enumerate(lines):
        if detail or number in shown:
            say(line, *(routes[number] if detail or shown[number] else ()))
    if not detail and (len(shown) < len(found) or not all(shown.values())):
        more = f"{counted(len(found) - len(shown), 'more option')}, and " * (len(shown) < len(found))
        say(Text(f"--detail has {more}all the routes.", "dim"))
    say(*closing)


def _has_falls(found: list[Entry]) -> bool:
    return any(each.option.afterwards.fell for each in found)


def _fitting(found: list[Entry], lines: list[int], routes: list[int], room: int) -> dict[int, bool]:
    """The options to show, each with whether its route is shown too.

    Room goes to the mover's own goal, then to a line for each aim, and then to routes and charges, the best first.
    """
    if sum(lines) + sum(routes) <= room:
        return dict.fromkeys(range(len(found)), True)
    order = sorted(range(len(found)), key=lambda number: not found[number].option.towards)
    aims = [number for number in order if not (number and found[number - 1].option.charge is found[number].option)]
    shown, room = dict[int, bool](), room - 1
    for number in aims:
        if lines[number] <= room or not shown:
            shown[number], room = False, room - lines[number]
    for number in order:
        if (rows := routes[number] + lines[number] * (number not in shown)) <= max(room, 0):
            shown[number], room = True, room - rows
    return shown


def _table(title: str, found: list[Entry], width: int) -> tuple[list[Text], bool]:
    """The lines, and whether there was room in them to name the foes that can attack."""
    last = "down" if _has_falls(found) else _HEADINGS[-1]
    for names_actions, names_foes, gap in product((True, False), (True, False), ("  ", " ")):
        rows = [(title, *_HEADINGS[1:-1], last), *(_cells(each, names_actions, names_foes) for each in found)]
        widths = {
            column: max(cell_len(row[column]) for row in rows)
            for column in range(len(_HEADINGS))
            if any(row[column] for row in rows[1:])
        }
        if sum(widths.values()) + len(gap) * (len(widths) - 1) <= width:
            break
    lines = []
    for row, tone in zip(rows, (None, *(each.tone for each in found)), strict=True):
        cells = []
        for column, most in widths.items():
            name = _HEADINGS[column]
            cell = Text(row[column], "bold" if not tone or not name else STYLES[tone] * (name == "round"))
            cell.align("right" if name in _FIGURES or (column == _THEN and not names_foes) else "left", most)
            cells.append(cell)
        lines.append(Text(gap).join(cells))
        lines[-1].rstrip()
    return lines, names_foes


def _cells(entry: Entry, names_actions: bool, names_foes: bool) -> tuple[str, ...]:
    option = entry.option
    first, *later = entry.by.split(", ")
    kind, after = entry.by if names_actions or not later else f"{first}…", option.afterwards
    chances = (option.unhurt, option.whole_round, option.plan.deadly, after.downed + after.fell)
    now, whole, danger, downed = (f"{short_percent(chance)}%" for chance in chances)
    return (
        entry.title.removesuffix(" and act"),  # the column of what is left says so
        f"{_SHORT.get(kind, kind)} to {entry.end}" if option.route.steps else entry.path or "no move",
        _needs(option.plan.checks),
        _SHORT.get(entry.left, entry.left.removeprefix("an ")),
        now,
        whole,
        danger if option.plan.deadly else "",
        entry.threats.replace(" and ", ", ") if names_foes else str(len(after.attacks) or ""),
        downed if after.downed + after.fell else "",
    )


def _needs(checks: tuple[Check, ...]) -> str:
    """The rolls that can fail; if they are many, the hardest and how many there are."""
    risky = [check for check in checks if check.odds < 1]
    words = [_needed(check) for check in risky]
    if len(words) <= 2:
        return " ".join(words)
    hardest = min(zip(risky, words, strict=True), key=lambda each: each[0].odds)[1]
    return f"{hardest} {'×' if len(set(words)) == 1 else 'of '}{len(words)}"


def _needed(check: Check) -> str:
    if not check.odds or check.opposed:
        return "win" if check.odds else "fail"
    return f"≤{check.needs}" if check.roll_under else f"{check.needs}+"


def _route(entry: Entry, names_foes: bool, width: int) -> list[Text]:
    """All that the option's line leaves unsaid."""
    option = entry.option
    is_told = not option.route.steps or entry.path in (entry.end, f"{entry.by} {entry.end}")
    parts = (
        "" if is_told else entry.path,
        entry.rolls,
        f"then {entry.threats}" * bool(entry.threats and not names_foes),
    )
    text = Text(" · ".join(filter(None, parts)), "dim")
    lines = [Text(_INDENT) + line for line in text.wrap(console(), width - len(_INDENT))] if text else []
    for line in lines:
        line.rstrip()
    return lines
