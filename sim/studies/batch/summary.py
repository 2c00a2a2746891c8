"""A batch's summary for the terminal, kept in memory that does not grow with the rows."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from rich.cells import cell_len

from sim.briefing import unproven
from sim.briefing.summary import Figures
from sim.chance.percent import percent
from sim.studies.batch.figures import INTERVAL, Row
from sim.studies.batch.tasks import Batch
from sim.wording import counted

MOST_LISTED = 100  # rows
MOST_PROBLEMS = 20
_MOST_DETAILED = 8  # rows whose trials are described
_SQUARES_SHOWN = 3
_LEFT_ALIGNED = ("scenario", "mover", "note")
_CHANCES = {"arrives": "arrived", "unhurt": "unhurt", "danger": "danger"}  # each heading's figure


def played_out(row: Row) -> Figures | None:
    """None for a row that has no plan, such as a chase."""
    if row.get("reachable") is None:
        return None
    arrived, fell, downed, damage = (
        row.get(f"played_{name}") or 0.0 for name in ("arrived", "fell", "downed", "expected_damage")
    )
    # Where not every crossing was followed, the first try is the least that it can be.
    unhurt = row.get("unhurt_with_retries") or row["unhurt"]
    return Figures(arrived, unhurt, fell, downed, damage, unproven.AT_LEAST * bool(row.get("played_unknown")))


@dataclass
class Spread:
    """The least, mean and greatest of some chances."""

    count: int = 0
    low: float = 1
    total: float = 0
    high: float = 0

    def add(self, chance: float | None) -> None:
        if chance is not None:
            self.count, self.total = self.count + 1, self.total + chance
            self.low, self.high = min(self.low, chance), max(self.high, chance)

    def __str__(self) -> str:
        return ", ".join(map(percent, (self.low, self.total / self.count, self.high))) if self.count else ""


@dataclass
class Group:
    """The rows of one mover of one file."""

    scenario: str
    mover: str
    rows: int = 0
    exact: Spread = field(default_factory=Spread)
    arrived: Spread = field(default_factory=Spread)
    sampled: Spread = field(default_factory=Spread)
    all_through: Spread = field(default_factory=Spread)
    left_behind: Spread = field(default_factory=Spread)


@dataclass
class Problems:
    rows: int = 0
    first: dict[str, None] = field(default_factory=dict)  # distinct messages, in order

    def add(self, message: str) -> None:
        self.rows += 1
        if len(self.first) < MOST_PROBLEMS:
            self.first[message] = None


@dataclass
class Summary:
    count: int = 0
    first: list[Row] = field(default_factory=list)
    groups: dict[tuple[str, str], Group] = field(default_factory=dict)
    errors: Problems = field(default_factory=Problems)
    misses: Problems = field(default_factory=Problems)
    unproven: int = 0
    first_tries: bool = False  # some trials were of one attempt, not of a whole crossing

    def add(self, row: Row) -> None:
        self.count += 1
        if self.count <= MOST_LISTED:
            self.first.append(row)
        if row.get("error"):
            self.errors.add(row["error"])
        if row.get("missed"):
            self.misses.add(f"{row['file']}: {row['missed']}")
        self.unproven += row.get("optimal") is False
        group = self.groups.setdefault((row["file"], row["mover"]), Group(row["scenario"], row["mover"] or ""))
        group.rows += 1
        played = played_out(row)
        group.exact.add(played.unhurt if played else row.get("escaped"))
        group.arrived.add(played.arrived if played else None)
        group.sampled.add(row.get("sampled_unhurt", row.get("sampled_escaped")))
        group.all_through.add(row.get("party_all_through"))
        group.left_behind.add(row.get("party_mover_left_behind"))
        self.first_tries |= row.get("foes") == "hold"


def summary_table(batch: Batch, summary: Summary, output: Path | None) -> Iterator[str]:
    listed = summary.count <= MOST_LISTED
    yield from _table(_listing(batch, summary.first) if listed else _by_mover(summary))
    if any(group.sampled.count for group in summary.groups.values()):
        tries = "; where foes hold, each is a first try" * summary.first_tries
        yield f"Sampled odds are from trials{tries}." + " Brackets hold 95% intervals." * listed
    if any(group.all_through.count for group in summary.groups.values()):
        trials = counted(batch.sampling.party_trials, "trial")
        yield f"From 'all through' on, figures are from {trials} together; the others are of each mover alone."
        yield from ["Brackets hold 95% intervals."] * (listed and not batch.sampling.trials)
    if summary.count <= _MOST_DETAILED:
        yield from (line for row in summary.first if row.get("seeds") for line in _trials(batch, row))
    if summary.unproven:
        yield unproven.in_rows(summary.unproven)
    if output:
        yield f"{output} has {counted(summary.count, 'row')}."
    elif not listed and summary.errors.rows < summary.count:
        yield f"That is {summary.count:,} rows in short; add -o FILE.csv for all of them."


def problems(summary: Summary) -> Iterator[str]:
    for found, verdict in ((summary.misses, "missed an expectation"), (summary.errors, "could not be worked out")):
        yield from found.first
        if found.rows:
            more = "; the first are above" * (len(found.first) == MOST_PROBLEMS)
            yield f"{counted(found.rows, 'row')} {verdict}{more}."


def _table(columns: dict[str, list[str]]) -> Iterator[str]:
    """A line for each row, however narrow the screen, so that it can be piped. Empty columns are left out."""
    padded = []
    for heading, cells in columns.items():
        if any(cells):
            width = max(map(cell_len, (heading, *cells)))
            gaps = [(cell, " " * (width - cell_len(cell))) for cell in (heading, "─" * width, *cells)]
            padded.append([cell + gap if heading in _LEFT_ALIGNED else gap + cell for cell, gap in gaps])
    return ("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def _listing(batch: Batch, rows: list[Row]) -> dict[str, list[str]]:
    def column(name: str, show: Callable[[float], str] = _plain) -> list[str]:
        return ["" if row.get(name) is None else show(row[name]) for row in rows]

    played = list(map(played_out, rows))
    turns = "turns_taken" if "turns" in batch.keys else "turns"
    columns = {name: column(name) for name in ("scenario", "mover", *batch.keys)}
    columns |= {
        name: [each.in_short(getattr(each, figure)) if each else "" for each in played]
        for name, figure in _CHANCES.items()
    }
    columns["damage"] = [f"{each.at_least}{each.damage:.1f}" if each else "" for each in played]
    columns |= {"first try": column("unhurt", percent), turns.replace("_", " "): column(turns)}
    columns["escaped"] = column("escaped", percent)
    columns["sampled"] = [_estimate(row, "unhurt", percent) or _estimate(row, "escaped", percent) for row in rows]
    columns["sampled arrival"] = [_estimate(row, "arrived", percent) * (row.get("foes") == "chase") for row in rows]
    columns["all through"] = [_estimate(row, "all_through", percent, "party") for row in rows]
    columns["left behind"] = [_estimate(row, "mover_left_behind", percent, "party") for row in rows]
    columns["party's damage"] = [_estimate(row, "damage", prefix="party") for row in rows]
    return columns | {"note": [_note(row) for row in rows]}


def _plain(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _note(row: Row) -> str:
    notes = {
        "error": row.get("error"),
        "missed": row.get("missed"),
        "unreachable": row.get("reachable") is False,
        "unproven": row.get("optimal") is False,
    }
    return ", ".join(note for note, applies in notes.items() if applies)


def _estimate(row: Row, name: str, show: Callable[[float], str] = "{:.1f}".format, prefix: str = "sampled") -> str:
    value, low, high = (row.get(f"{prefix}_{name}{end}") for end in INTERVAL)
    if value is None:
        return ""
    return show(value) if low is None or high is None else f"{show(value)} ({show(low).rstrip('%')}–{show(high)})"


def _trials(batch: Batch, row: Row) -> Iterator[str]:
    values = [f"{key} {_plain(row[key])}" for key in batch.keys]
    yield ""
    trials = counted(row["trials"], "trial") + " of the first try" * (row["foes"] == "hold")
    yield f"{', '.join([row['scenario'], row['mover'], *values])}: {trials}"
    rounds = f" in {_estimate(row, 'rounds')} rounds" if row["sampled_arrived"] else ""
    yield f"  arrives {_estimate(row, 'arrived', percent)}{rounds}"
    yield f"  takes {_estimate(row, 'damage')} damage on average"
    if row.get("went_down"):
        squares = [f"{square} ({count:,})" for square, count in list(row["went_down"].items())[:_SQUARES_SHOWN]]
        yield f"  goes down most often at {', '.join(squares)}"
    yield f"  seeds to replay: {', '.join(f'{end} {seed}' for end, seed in row['seeds'].items())}"


def _by_mover(summary: Summary) -> dict[str, list[str]]:
    groups = summary.groups.values()
    return {
        "scenario": [group.scenario for group in groups],
        "mover": [group.mover for group in groups],
        "rows": [f"{group.rows:,}" for group in groups],
        "arrives: least, mean, most": [str(group.arrived) for group in groups],
        "unhurt or escaped: least, mean, most": [str(group.exact) for group in groups],
        "sampled": [str(group.sampled) for group in groups],
        "all through": [str(group.all_through) for group in groups],
        "left behind": [str(group.left_behind) for group in groups],
    }
