"""`python -m benchmarks [NAME ...]` measures everything that has a target."""

import sys
from importlib import import_module

NAMES = ("search", "released", "rounds", "games", "commands", "window", "importing", "chase", "studies")

print("| what | measured | target | met |\n|---|---|---|---|")
for name in sys.argv[1:] or NAMES:
    for row in import_module(f"benchmarks.{name}").run():
        print(f"| {row.what} | {row.measured} | {row.target} | {'yes' if row.met else '**no**'} |", flush=True)
