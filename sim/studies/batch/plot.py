"""A chart of a batch's odds."""

from collections import Counter
from pathlib import Path

from sim.errors import BadInput
from sim.files.destination import kind_of
from sim.studies import charts
from sim.studies.batch.figures import Row
from sim.studies.batch.summary import played_out
from sim.studies.batch.tasks import Batch

MOST_POINTS = 200_000


class Plot:
    """Played-out odds against the first varied key, with a series for each file, mover and value of the others."""

    def __init__(self, path: Path, batch: Batch) -> None:
        self.format = kind_of(path, ("png", "svg", "pdf"))
        if len(batch) > MOST_POINTS:
            raise BadInput(f"--plot: {len(batch):,} rows is past the limit of {MOST_POINTS:,} for a plot")
        self.batch = batch
        self.keys = batch.keys
        self.names = Counter(source.name for source in batch.sources)
        self.series: dict[str, dict[charts.Place, float]] = {}
        self.arrivals: dict[str, dict[charts.Place, float]] = {}
        self.figures: dict[str, None] = {}
        self.unproven: set[tuple[str, charts.Place]] = set()

    def add(self, row: Row) -> None:
        place, played = row.get(self.keys[0], "") if self.keys else "", played_out(row)
        odds: Row = {"sampled: all get through": row.get("party_all_through")}
        odds |= {"unhurt": played and played.unhurt, "escaped": row.get("escaped")}
        odds["sampled escaped"] = row.get("sampled_escaped")
        if figure := next((name for name, chance in odds.items() if chance is not None), None):
            self.figures[figure] = None
            self.series.setdefault(self._label(row), {})[place] = odds[figure]
        if played:
            if not row.get("party_trials"):
                self.arrivals.setdefault(self._label(row), {})[place] = played.arrived
            if played.at_least or not row["optimal"]:
                self.unproven.add((self._label(row), place))

    def _label(self, row: Row) -> str:
        file = row["file"] if self.names[row["scenario"]] > 1 else row["scenario"]
        mover = "the party" if row.get("party_trials") else row["mover"]
        who = [file, mover] if len(self.batch.sources) > 1 else [mover]
        others = [f"{key} {row[key]}" for key in self.keys[1:]]
        alone = len(self.batch.sources) == 1 and (len(self.batch.sources[0].movers) == 1 or row.get("party_trials"))
        return ", ".join(others if alone and others else who + others)

    def picture(self) -> bytes:
        figure = " or ".join(self.figures) or "unhurt"
        both = figure + "; paler: arrives at all" * bool(self.arrivals)
        if not self.keys:
            chances, behind = ({label: at[""] for label, at in each.items()} for each in (self.series, self.arrivals))
            chart = charts.bars(chances, both, behind, self.unproven)
        elif len(self.series) <= charts.MOST_LINES:
            chart = charts.lines(self.series, self.keys[0], both, behind=self.arrivals, marked=self.unproven)
        else:
            chart = charts.grid(self.series, self.keys[0], figure, self.unproven)
        return charts.saved(chart, self.format)
