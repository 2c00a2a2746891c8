"""What a batch comes to, in memory that does not grow with its rows."""

from dataclasses import dataclass, field

from sim.studies.batch.figures import Row

MOST_LISTED = 100  # rows
MOST_PROBLEMS = 20


def chance_of(row: Row) -> float | None:
    """A row's exact `unhurt`, or for a chase `escaped`."""
    return row.get("escaped") if row.get("unhurt") is None else row["unhurt"]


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


@dataclass
class Group:
    """The rows of one mover of one file."""

    scenario: str
    mover: str
    rows: int = 0
    exact: Spread = field(default_factory=Spread)
    sampled: Spread = field(default_factory=Spread)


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
        group.exact.add(chance_of(row))
        group.sampled.add(row.get(f"sampled_{'escaped' if row.get('unhurt') is None else 'unhurt'}"))
