"""Make one small error at a time in the rules, and list those that no test notices.

    python -m tests.mutate                    # all of sim/rules
    python -m tests.mutate sim/rules/flip     # a folder, or files
    python -m tests.mutate --sample 20

A file is tried against the folders of tests/ that are named like its own, and the tests of `check`. Each mutant lives
only in the memory of a forked process, so no file changes, and this does not run on Windows.
"""

import argparse
import ast
import copy
import gc
import os
import random
import signal
import sys
import time
import tomllib
from collections import Counter
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from multiprocessing import get_context
from multiprocessing.connection import wait
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parents[1]
RULES, TESTS = ROOT / "sim" / "rules", ROOT / "tests"
PYTEST = ["-xq", "--assert=plain", "--tb=no", "-p", "no:cacheprovider", "-o", "addopts=--import-mode=importlib"]

OPPOSITES = [(ast.Eq, ast.NotEq), (ast.Is, ast.IsNot), (ast.In, ast.NotIn), (ast.And, ast.Or), (ast.BitAnd, ast.BitOr)]
OFF_BY_ONE = [(ast.Lt, ast.LtE), (ast.Gt, ast.GtE)]
SWAPS = {a: b for pair in [*OPPOSITES, *OFF_BY_ONE, (ast.Add, ast.Sub)] for a, b in (pair, pair[::-1])}
SWAPS |= {ast.Mult: ast.Add, ast.Div: ast.Mult, ast.FloorDiv: ast.Mult, ast.Mod: ast.FloorDiv, ast.Pow: ast.Mult}
CALLS = {"min": "max", "max": "min", "any": "all", "all": "any"}


class Mutant(NamedTuple):
    path: Path
    node: ast.AST  # in `tree`
    changes: dict  # to the node's fields
    tree: ast.Module

    def __str__(self):
        changed = copy.copy(self.node)
        vars(changed).update(self.changes)
        before, after = (ast.unparse(node).splitlines()[0] for node in (self.node, changed))
        return f"{self.path.relative_to(ROOT)}:{self.node.lineno}: {before}  ->  {after}"


def changes_to(node):
    match node:
        case ast.Compare(ops=ops):
            for index, op in enumerate(ops):
                yield {"ops": [*ops[:index], SWAPS[type(op)](), *ops[index + 1 :]]}
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op) if type(op) in SWAPS:
            yield {"op": SWAPS[type(op)]()}
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield {"operand": ast.UnaryOp(ast.Not(), operand)}
        case ast.UnaryOp(op=ast.USub()):
            yield {"op": ast.UAdd()}
        case ast.Constant(value=bool(value)):
            yield {"value": not value}
        case ast.Constant(value=int(value) | float(value)):
            yield {"value": value + 1}
        case ast.If(test=test) | ast.IfExp(test=test):
            yield {"test": ast.UnaryOp(ast.Not(), test)}
        case ast.Call(func=ast.Name(id=name)) if name in CALLS:
            yield {"func": ast.Name(CALLS[name], ast.Load())}


def nodes_of(node):
    """All but annotations and the wording of messages, which hold no rule."""
    yield node
    skipped = getattr(node, "annotation", None), getattr(node, "returns", None)
    for child in ast.iter_child_nodes(node):
        if child not in skipped and not isinstance(child, ast.JoinedStr):
            yield from nodes_of(child)


def mutants_of(path):
    tree = ast.parse(path.read_bytes())
    return [Mutant(path, node, changes, tree) for node in nodes_of(tree) for changes in changes_to(node)]


def tests_of(path):
    names = path.relative_to(RULES).parts[:-1] or [folder.name for folder in RULES.iterdir()]
    own = [file for name in reversed(names) for file in sorted((TESTS / name).glob("test_*.py"))]
    return (*own, *TESTS.glob("*/test_check.py"))


def forget_rules():
    """Unload the rules and each layer that may import them. The search and the libraries stay loaded."""
    layers = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["importlinter"]["contracts"][0][
        "layers"
    ]
    above = [f"sim.{layer}" for layer in layers[: layers.index("rules") + 1]]
    for name in list(sys.modules):
        if name.startswith((*above, "tests.")) and name != __name__:
            del sys.modules[name]
            parent, _, child = name.rpartition(".")
            with suppress(KeyError):
                del vars(sys.modules[parent])[child]


class Runner:
    """Runs test files until one fails. The tests that have caught the most go first, as they often catch the next."""

    def __init__(self, catches):
        self.catches, self.failed = catches, None

    def pytest_collection_modifyitems(self, items):
        items.sort(key=lambda item: -self.catches[item.nodeid])

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.failed = report.nodeid

    def first_failure(self, files):
        for file in sorted(files, key=lambda file: -self.catches[file]):
            if pytest.main([*PYTEST, str(file)], plugins=[self]):
                return file, self.failed
        return ()


def try_mutant(mutant, files, catches, seconds, pipe):
    """In a forked process."""
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.alarm(seconds)
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    vars(mutant.node).update(mutant.changes)
    code, get_code = compile(ast.fix_missing_locations(mutant.tree), mutant.path, "exec"), SourceFileLoader.get_code
    SourceFileLoader.get_code = lambda loader, name: (
        code if Path(loader.path) == mutant.path else get_code(loader, name)
    )
    pipe.send(Runner(catches).first_failure(files))


def verdicts(mutants, seconds, jobs):
    """Each mutant with "caught", "survived", or "stopped" if it ran out of time or crashed the interpreter."""
    context, waiting, running, catches = get_context("fork"), mutants[::-1], {}, {}
    while waiting or running:
        while waiting and len(running) < jobs:
            mutant = waiting.pop()
            ours, theirs = context.Pipe(duplex=False)
            arguments = mutant, tests_of(mutant.path), catches.setdefault(mutant.path, Counter()), seconds, theirs
            running[ours] = mutant, context.Process(target=try_mutant, args=arguments, daemon=True)
            running[ours][1].start()
            theirs.close()
        for pipe in wait(running):
            mutant, process = running.pop(pipe)
            try:
                failure = pipe.recv()
                # Mutants come in the order of the source, so the latest catch is the best guide.
                for key in failure:
                    catches[mutant.path][key] = max(catches[mutant.path].values(), default=0) + 1
                yield mutant, "caught" if failure else "survived"
            except EOFError:
                yield mutant, "stopped"
            process.join()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=[RULES], help="files or folders in sim/rules")
    parser.add_argument("--sample", type=int, help="try only so many, the same ones each time")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    paths = [path.resolve() for path in options.paths]
    if strays := [path for path in paths if not (path.exists() and path.is_relative_to(RULES))]:
        parser.error(f"{strays[0]} is not in sim/rules")
    sources = [file for path in paths for file in (sorted(path.rglob("*.py")) if path.is_dir() else [path])]
    mutants = [mutant for source in sources for mutant in mutants_of(source)]
    if not mutants:
        parser.error("there is nothing to mutate")
    if options.sample:
        chosen = random.Random(0).sample(range(len(mutants)), min(options.sample, len(mutants)))
        mutants = [mutants[index] for index in sorted(chosen)]

    # One run here loads the search and every library, and sets the time allowed.
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    began = time.monotonic()
    if pytest.main([*PYTEST, *{str(file): 0 for mutant in mutants for file in tests_of(mutant.path)}]):
        sys.exit("The tests fail with no mutant.")
    seconds = 10 + 3 * round(time.monotonic() - began)
    forget_rules()
    gc.freeze()

    unchanged = {tests_of(mutant.path): mutant._replace(changes={}) for mutant in mutants}
    if any(verdict != "survived" for _, verdict in verdicts(list(unchanged.values()), seconds, options.jobs)):
        sys.exit("The tests fail in a forked process with no mutant.")

    began, tally = time.monotonic(), Counter()
    for mutant, verdict in verdicts(mutants, seconds, options.jobs):
        tally[verdict] += 1
        if verdict != "caught":
            print(f"{verdict}  {mutant}", flush=True)
    counts = ", ".join(f"{tally[verdict]} {verdict}" for verdict in ("caught", "survived", "stopped"))
    print(f"{len(mutants)} mutants in {time.monotonic() - began:.0f} s: {counts}")
    sys.exit(bool(tally["survived"]))


if __name__ == "__main__":
    main()
