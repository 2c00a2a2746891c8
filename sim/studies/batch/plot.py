"""A chart of a batch's odds."""

from collections import Counter
from pathlib import Path

from sim.errors import BadInput
from sim.files.destination import kind_of
from sim.studies import charts
from sim.studies.batch.figures import Row
from sim.studies.batch.tasks import Batch

MOST_POINTS = 200_000


class Plot:
    """The odds against the first varied key, with a series for each file, mover and value of the other keys."""

    def __init__(self, path: Path, batch: Batch) -> None:
        self.format = kind_of(path, ("png", "svg", "pdf"))
        if len(batch) > MOST_POINTS:
            raise BadInput(f"--plot: {len(batch):,} rows is past the limit of {MOST_POINTS:,} for a plot")
        self.batch = batch
        self.keys = batch.keys
        self.names = Counter(source.name for source in batch.sources)
        self.series: dict[str, dict[charts.Place, float]] = {}
        self.figures: dict[str, None] = {}

    def add(self, row: Row) -> None:
        chased = self.batch.sampling.foes == "chase"
        figures = ("sampled_unhurt" if chased else "unhurt", "escaped", "sampled_escaped")
        if figure := next((each for each in figures if row.get(each) is not None), None):
            self.figures[figure.replace("_", " ")] = None
            place = row[self.keys[0]] if self.keys else ""
            self.series.setdefault(self._label(row), {})[place] = row[figure]

    def _label(self, row: Row) -> str:
        file = row["file"] if self.names[row["scenario"]] > 1 else row["scenario"]
        who = [file, row["mover"]] if len(self.batch.sources) > 1 else [row["mover"]]
        others = [f"{key} {row[key]}" for key in self.keys[1:]]
        alone = len(self.batch.sources) == 1 and len(self.batch.sources[0].movers) == 1
        return ", ".join(others if alone and others else who + others)

    def picture(self) -> bytes:
        figure = " or ".join(self.figures) or "unhurt"
        if not self.keys:
            chart = charts.bars({label: points[""] for label, points in self.series.items()}, figure)
        elif len(self.series) <= charts.MOST_LINES:
            chart = charts.lines(self.series, self.keys[0], figure)
        else:
            chart = charts.grid(self.series, self.keys[0], figure)
        return charts.saved(chart, self.format)
