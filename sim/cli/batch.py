"""The `batch` command."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from sim.cli.options import Foes, OptionalOutput, Prefer, Set
from sim.errors import BAD_INPUT, MISSED_EXPECTATION, BadInput

if TYPE_CHECKING:
    from sim.studies.batch.figures import Row, Sampling
    from sim.studies.batch.output import OutputFile
    from sim.studies.batch.tasks import Batch

MOST_TRIALS = 10_000_000
USUAL_TRIALS = 1000


def batch(
    *paths: str,
    vary: list[str] | None = None,
    set: Set = None,
    output: OptionalOutput = None,
    resume: bool = False,
    force: bool = False,
    plot: Path | None = None,
    trials: int | None = None,
    party: bool = False,
    seed: int = 0,
    foes: Foes = None,
    prefer: Prefer = "best",
    jobs: Annotated[int, Parameter(allow_leading_hyphen=True)] = 1,
    scheduler: str | None = None,
) -> int:
    """Plan many scenarios and variations, and check what they expect.

    Parameters
    ----------
    paths
        Scenarios, chases, or folders of them.
    vary
        A key and its values: acrobatics=0..20, armor=none,light, Ogre.attack=4..12:2, foe.bab=1,3, turns=1..3,
        "goal=K3,attack Ogre,away".
        May be repeated, for every combination.
    output
        The .csv or .jsonl file for the rows.
    resume
        Keep the rows that the output has, and add those that it lacks.
    force
        Replace the output if it exists, and the chart even if batch did not draw it.
    plot
        A .png, .svg or .pdf for a chart of the odds.
    trials
        Roll this many crossings for each row; where the foes hold, single attempts.
    party
        Also roll the movers crossing together: 1,000 times, or as often as --trials says.
    seed
        The same seed rolls the same trials.
    foes
        In place of each scenario's own. With chase, 1,000 trials are rolled too, unless told otherwise.
    jobs
        How many cores to use, or -1 for all.
    scheduler
        The address of a Dask scheduler whose workers are to do the work.
    """
    from sim.cli.console import explain_compiling, say, warn
    from sim.files.destination import check_replaceable, write_result
    from sim.studies.batch.output import OutputFile
    from sim.studies.batch.sources import read_sources
    from sim.studies.batch.summary import Summary, problems, summary_table
    from sim.studies.batch.sweep import Sweep
    from sim.studies.batch.tasks import Batch

    _check_options(output, resume, force, jobs, scheduler)
    sampling, sweep = _sampling(trials, party, seed, foes, prefer), Sweep.parse(vary or [], set or [])
    sources = read_sources(paths, sweep, lambda note: warn([note]), [path for path in (output, plot) if path])
    work = Batch(sources, sweep, sampling)
    summary, chart = Summary(), None
    if plot:
        from sim.studies.batch.plot import Plot

        chart = Plot(plot, work)
        check_replaceable(plot, "batch", force)
    explain_compiling()
    with OutputFile(output, work, resume, force) if output else nullcontext() as file:
        _run(work, file, jobs, scheduler, [summary.add, chart.add] if chart else [summary.add])
    say(*summary_table(work, summary, output if file and file.has_rows else None))
    if plot and chart and chart.series:
        write_result(plot, chart.picture(), "batch", force)
        say(f"Wrote {plot}.")
    warn(problems(summary))
    if file and not file.has_rows:
        warn([f"Nothing was written to {output}."])
    return BAD_INPUT if summary.errors.rows else MISSED_EXPECTATION if summary.misses.rows else 0


def _check_options(output: Path | None, resume: bool, force: bool, jobs: int, scheduler: str | None) -> None:
    if resume and (force or not output):
        raise BadInput("--resume goes on with the file that -o names; give -o, and leave out --force")
    if jobs < 1 and jobs != -1:
        raise BadInput(f"--jobs {jobs}: give a number of cores from 1 up, or -1 for all")
    if jobs != 1 and scheduler is not None:
        raise BadInput("--jobs is for this machine and --scheduler for a cluster; give one of them")


def _sampling(trials: int | None, party: bool, seed: int, foes: Foes, prefer: Prefer) -> "Sampling":
    from sim.studies.batch.figures import Sampling

    if trials is not None and not 1 <= trials <= MOST_TRIALS:
        raise BadInput(f"--trials {trials}: give a number from 1 to the limit of {MOST_TRIALS:,}")
    if party and prefer != "best":
        raise BadInput(f"--party: each mover follows its best strategy; leave out --prefer {prefer}")
    return Sampling(trials or USUAL_TRIALS * (foes == "chase"), seed, foes, prefer, (trials or USUAL_TRIALS) * party)


def _run(
    work: "Batch", file: "OutputFile | None", jobs: int, scheduler: str | None, readers: list[Callable[["Row"], None]]
) -> None:
    """Hand every row to each of `readers`, starting with those that the file already has."""
    from sim.cli.console import warn
    from sim.studies.batch.runners import runner

    def read(rows: Iterable["Row"]) -> None:
        for row in rows:
            for reader in readers:
                reader(row)

    read(file.kept_rows() if file else ())
    done = file.done if file else set()
    try:
        with runner(jobs, scheduler) as run, _progress(len(done), len(work)) as advance:
            for rows in run(work.tasks(done, single=jobs == 1 and scheduler is None)):
                if file:
                    file.write(rows)
                advance(len(rows))
                read(rows)
    except KeyboardInterrupt:
        if file and file.has_rows:
            warn([f"Stopped. {file.path} has the rows so far; add --resume to go on."])
        raise
    if file:
        file.finish()


@contextmanager
def _progress(done: int, total: int) -> Iterator[Callable[[int], None]]:
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from sim.cli.console import console

    screen = console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), "rows", TimeRemainingColumn()
    if not screen.is_terminal:
        yield lambda _: None
        return
    with Progress(*columns, console=screen, transient=True) as progress:
        task = progress.add_task("", total=total, completed=done)
        yield lambda rows: progress.advance(task, rows)
