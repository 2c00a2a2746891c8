"""Make one small error at a time in the rules, and list those that no test notices.

    python -m tests.mutate                    # all of sim/rules
    python -m tests.mutate sim/rules/flip     # a folder, or files
    python -m tests.mutate --sample 20
    python -m tests.mutate --again last.txt   # those that an earlier run listed

The rules' tests run once, to learn which lines each reaches. A mutant then meets only the tests that reach its line,
the likeliest to catch it first. It lives in the memory of a forked process, so no file changes, and this does not run
on Windows.
"""

import argparse
import ast
import copy
import gc
import os
import random
import re
import signal
import sys
import time
import tomllib
from collections import Counter, defaultdict
from contextlib import suppress
from functools import lru_cache
from importlib.machinery import SourceFileLoader
from itertools import groupby
from multiprocessing import get_context
from multiprocessing.connection import wait
from pathlib import Path
from types import CodeType, FunctionType
from typing import NamedTuple

import pytest
from _pytest.runner import runtestprotocol

from sim import rules

ROOT = Path(__file__).resolve().parents[1]
RULES, TESTS = ROOT / "sim" / "rules", ROOT / "tests"
RULES_FOLDER = str(RULES)
PYTEST = [
    "-xqq",
    "--assert=plain",
    "--tb=line",
    "--capture=sys",
    "-p",
    "no:cacheprovider",
    "-o",
    "addopts=--import-mode=importlib",
]
SHARED_TESTS = ["cli/test_check.py", "cli/test_check_options.py", "engine/test_boosts.py", "files/test_schema.py"]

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

    @property
    def function(self):
        """The function or method in whose body it lies, if any."""
        classes = [node for node in self.tree.body if isinstance(node, ast.ClassDef)]
        for node in (each for scope in (self.tree, *classes) for each in scope.body):
            if isinstance(node, ast.FunctionDef) and node.body[0].lineno <= self.node.lineno <= node.end_lineno:
                return node
        return None

    @property
    def lines(self):
        """Those of its statement."""
        line = self.node.lineno
        statements = (each for each in ast.walk(self.tree) if isinstance(each, ast.stmt))
        around = (range(each.lineno, each.end_lineno + 1) for each in statements)
        return min((lines for lines in around if line in lines), key=len, default=[line])

    def compiled(self):
        """This changes the tree for good, so it is for a forked process."""
        vars(self.node).update(self.changes)
        return compile(ast.fix_missing_locations(self.tree), self.path, "exec")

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
    return [str(file) for file in (*own, *(TESTS / name for name in SHARED_TESTS))]


def forget_rules():
    """Unload the rules and each layer that may import them. The search and the libraries stay loaded."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
    above = [f"sim.{layer}" for layer in layers[: layers.index("rules") + 1]]
    for name in list(sys.modules):
        if name.startswith((*above, "tests.")) and name != __name__:
            del sys.modules[name]
            parent, _, child = name.rpartition(".")
            with suppress(KeyError):
                del vars(sys.modules[parent])[child]


def codes_in(code):
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def place_of(code):
    return code.co_filename, code.co_qualname


class Selection:
    """A pytest plugin that runs only these tests, in this order."""

    def __init__(self, items):
        self.ranks, self.failed = {item.nodeid: rank for rank, item in enumerate(items)}, None

    def pytest_collection_modifyitems(self, items):
        chosen = (item for item in items if item.nodeid in self.ranks)
        items[:] = sorted(chosen, key=lambda item: self.ranks[item.nodeid])

    def pytest_runtest_logreport(self, report):
        if report.failed:
            self.failed = report.nodeid


class Mutation:
    """A pytest plugin that runs each test once, and then tries the mutants."""

    def __init__(self, mutants, jobs):
        self.mutants, self.jobs, self.tally = mutants, jobs, Counter()
        self.seconds, self.running = {}, None  # of each test; the one that is running, or None during imports
        self.reached_by = defaultdict(set)  # by file and line
        self.last_catch = defaultdict(dict)  # by file and test: the number of the mutant
        self.functions = defaultdict(list)

    def trace(self, frame, event, _):
        if event == "line":
            self.reached_by[frame.f_code.co_filename, frame.f_lineno].add(self.running)
        elif event == "call" and not frame.f_code.co_filename.startswith(RULES_FOLDER):
            return None
        return self.trace

    def pytest_collection(self):
        sys.settrace(self.trace)
        for name in rules.FOLDERS:
            rules.ruleset(name)

    def pytest_runtestloop(self, session):
        if session.testsfailed:
            pytest.exit("The tests cannot be collected.", 2)
        for item in session.items:
            self.running, began = item, time.process_time()
            sys.settrace(self.trace)
            if self.first_failure([item]):
                pytest.exit(f"{item.nodeid} fails with no mutant.", 2)
            self.seconds[item] = time.process_time() - began
        sys.settrace(None)
        self.askers = {item for item in self.seconds if item.path.name == "test_check_options.py"}
        self.askers.update(*(items for (file, _), items in self.reached_by.items() if file.endswith("questions.py")))
        for each in gc.get_objects():
            if type(each) is FunctionType:
                self.functions[place_of(each.__code__)].append(each)
            elif type(each) is type(lru_cache(len)) and str(each.__module__).startswith(("sim", "tests")):
                each.cache_clear()
        gc.freeze()
        # A harness that always fails would catch every mutant.
        for in_function in (True, False):
            unchanged = [each._replace(changes={}) for each in self.mutants if bool(each.function) == in_function]
            if any(verdict != "survived" for _, verdict in self.verdicts(unchanged[:1])):
                pytest.exit("The tests fail in a forked process with no mutant.", 2)
        for mutant, verdict in self.verdicts(self.mutants):
            self.tally[verdict] += 1
            if verdict != "caught":
                print(f"{verdict}  {mutant}", file=sys.__stdout__, flush=True)
        return True

    @staticmethod
    def first_failure(items):
        failed = (item for item in items if any(report.failed for report in runtestprotocol(item, log=False)))
        return next((item.nodeid for item in failed), None)

    def first_failure_after_import(self, mutant, items):
        code, get_code = mutant.compiled(), SourceFileLoader.get_code
        SourceFileLoader.get_code = lambda loader, name: (
            code if Path(loader.path) == mutant.path else get_code(loader, name)
        )
        forget_rules()
        files = list(dict.fromkeys(item.path for item in items))
        for file, its in groupby(sorted(items, key=lambda item: files.index(item.path)), lambda item: item.path):
            selection = Selection(its)
            if pytest.main([*PYTEST, str(file)], plugins=[selection]):
                return selection.failed or str(file)
        return None

    def try_mutant(self, mutant, pipe):
        """In a forked process. A function is changed in place, unless it runs on import."""
        path, own = str(mutant.path), set(tests_of(mutant.path))
        reached = {item for line in mutant.lines for item in self.reached_by[path, line]}
        on_import = not mutant.function or None in reached
        if on_import:
            reached = {item for item in self.seconds if str(item.path) in own}
            # No rule reads the questions, so only the tests that ask one can notice them.
            reached &= self.askers if mutant.path.name == "questions.py" else reached
        items = [item for item in self.seconds if item in reached]
        # Mutants come in the order of the source, so the latest catch is the best guide.
        items.sort(key=lambda item: (-self.last_catch[path].get(item.nodeid, -1), self.seconds[item]))
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.setitimer(signal.ITIMER_PROF, 3 + sum(map(self.seconds.get, items)))
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        if on_import:
            pipe.send(self.first_failure_after_import(mutant, items))
            return
        name = mutant.function.name
        for code in codes_in(mutant.compiled()):
            for function in self.functions[place_of(code)] if code.co_name == name else ():
                function.__code__ = code
        pipe.send(self.first_failure(items))

    def verdicts(self, mutants):
        """Each mutant with "caught", "survived", or "stopped" if it ran out of time or crashed the interpreter."""
        context, waiting, running = get_context("fork"), mutants[::-1], {}
        while waiting or running:
            while waiting and len(running) < self.jobs:
                mutant, (ours, theirs) = waiting.pop(), context.Pipe(duplex=False)
                running[ours] = mutant, context.Process(target=self.try_mutant, args=(mutant, theirs), daemon=True)
                running[ours][1].start()
                theirs.close()
            for pipe in wait(running):
                mutant, process = running.pop(pipe)
                try:
                    if failure := pipe.recv():
                        self.last_catch[str(mutant.path)][failure] = self.tally.total()
                    yield mutant, "caught" if failure else "survived"
                except EOFError:
                    yield mutant, "stopped"
                process.join()


def without_line_number(listed):
    return re.sub(r"^(survived|stopped)  |:\d+(?=: )", "", listed)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path, default=[RULES], help="files or folders in sim/rules")
    parser.add_argument("--sample", type=int, help="try only so many, the same ones each time")
    parser.add_argument("--again", type=Path, help="try only those that this output of an earlier run lists")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    paths = [path.resolve() for path in options.paths]
    if strays := [path for path in paths if not (path.exists() and path.is_relative_to(RULES))]:
        parser.error(f"{strays[0]} is not in sim/rules")
    sources = [file for path in paths for file in (sorted(path.rglob("*.py")) if path.is_dir() else [path])]
    mutants = [mutant for source in sources for mutant in mutants_of(source)]
    if options.again:
        earlier = set(map(without_line_number, options.again.read_text("utf-8").splitlines()))
        mutants = [mutant for mutant in mutants if without_line_number(str(mutant)) in earlier]
    if not mutants:
        parser.error("there is nothing to mutate")
    if options.sample:
        chosen = random.Random(0).sample(range(len(mutants)), min(options.sample, len(mutants)))
        mutants = [mutants[index] for index in sorted(chosen)]

    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    began, mutation = time.monotonic(), Mutation(mutants, options.jobs)
    files = dict.fromkeys(file for source in sources for file in tests_of(source))
    if status := pytest.main([*PYTEST, *files], plugins=[mutation]):
        sys.exit(status)
    counts = ", ".join(f"{mutation.tally[verdict]} {verdict}" for verdict in ("caught", "survived", "stopped"))
    print(f"{len(mutants)} mutants in {time.monotonic() - began:.0f} s: {counts}")
    sys.exit(bool(mutation.tally["survived"]))


if __name__ == "__main__":
    main()
