"""A batch's summary, for a terminal."""

from collections.abc import Callable, Iterator
from pathlib import Path

from rich.cells import cell_len

from sim.chance.percent import percent
from sim.studies.batch.figures import Row
from sim.studies.batch.summary import MOST_LISTED, MOST_PROBLEMS, Spread, Summary
from sim.studies.batch.work import Batch
from sim.wording import counted

_MOST_TRIALS_TOLD = 8  # rows
_SQUARES_TOLD = 3
_TEXT = ("scenario", "mover", "note")


def summary_table(batch: Batch, summary: Summary, output: Path | None) -> Iterator[str]:
    listed = summary.count <= MOST_LISTED
    yield from _table(_listing(batch, summary.first) if listed else _by_mover(summary))
    if any(group.sampled.count for group in summary.groups.values()):
        chased = ", with foes that chase" * (batch.sampling.foes == "chase")
        yield f"Sampled odds are from trials{chased}." + " Brackets hold 95% intervals." * listed
    if summary.count <= _MOST_TRIALS_TOLD:
        yield from (line for row in summary.first if row.get("seeds") for line in _trials(batch, row))
    if summary.unproven:
        yield f"In {counted(summary.unproven, 'row')} a search had to stop, so a safer route may exist."
    if output:
        yield f"{output} has {counted(summary.count, 'row')}."
    elif not listed:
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
            padded.append([cell + gap if heading in _TEXT else gap + cell for cell, gap in gaps])
    return ("  ".join(line).rstrip() for line in zip(*padded, strict=True))


def _listing(batch: Batch, rows: list[Row]) -> dict[str, list[str]]:
    def column(name: str, show: Callable[[float], str] = _plain) -> list[str]:
        return ["" if row.get(name) is None else show(row[name]) for row in rows]

    turns = "turns_taken" if "turns" in batch.keys else "turns"
    columns = {name: column(name) for name in ("scenario", "mover", *batch.keys)}
    columns |= {"unhurt": column("unhurt", percent), turns.replace("_", " "): column(turns)}
    columns["escaped"] = column("escaped", percent)
    columns["sampled"] = [_estimate(row, "unhurt", percent) or _estimate(row, "escaped", percent) for row in rows]
    if batch.sampling.foes == "chase":
        columns["sampled arrival"] = [_estimate(row, "arrived", percent) for row in rows]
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


def _estimate(row: Row, name: str, show: Callable[[float], str] = "{:.1f}".format) -> str:
    value, low, high = (row.get(f"sampled_{name}{end}") for end in ("", "_low", "_high"))
    if value is None:
        return ""
    return show(value) if low is None or high is None else f"{show(value)} ({show(low).rstrip('%')}–{show(high)})"


def _trials(batch: Batch, row: Row) -> Iterator[str]:
    values = [f"{key} {_plain(row[key])}" for key in batch.keys]
    yield ""
    yield f"{', '.join([row['scenario'], row['mover'], *values])}: {counted(row['trials'], 'trial')}"
    rounds = f" in {_estimate(row, 'rounds')} rounds" if row["sampled_arrived"] else ""
    yield f"  arrives {_estimate(row, 'arrived', percent)}{rounds}"
    yield f"  takes {_estimate(row, 'damage')} damage on average"
    if row.get("went_down"):
        squares = [f"{square} ({count:,})" for square, count in list(row["went_down"].items())[:_SQUARES_TOLD]]
        yield f"  goes down most often at {', '.join(squares)}"
    yield f"  seeds to replay: {', '.join(f'{end} {seed}' for end, seed in row['seeds'].items())}"


def _by_mover(summary: Summary) -> dict[str, list[str]]:
    groups = summary.groups.values()
    return {
        "scenario": [group.scenario for group in groups],
        "mover": [group.mover for group in groups],
        "rows": [f"{group.rows:,}" for group in groups],
        "odds: least, mean, most": [_spread(group.exact) for group in groups],
        "sampled": [_spread(group.sampled) for group in groups],
    }


def _spread(spread: Spread) -> str:
    return ", ".join(map(percent, (spread.low, spread.total / spread.count, spread.high))) if spread.count else ""
