"""The `tumblegrid` command, and how it ends."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from sim.errors import BAD_INPUT, INTERRUPTED, PIPE_CLOSED, BadInput

# Each leaves its heavy imports until it runs, so that --help is quick.
COMMANDS = {
    "show": "pictures:show",
    "turn": "planning:turn",
    "plan": "planning:plan",
    "odds": "planning:odds",
    "field": "planning:field",
    "check": "check:check",
    "chase": "chase:chase",
    "render": "pictures:render",
    "report": "report:report",
    "batch": "batch:batch",
    "new": "starting:new",
    "list": "starting:list_bundled",
    "import": "importing:import_map",
    "creature": "creature:creature",
}


def _version() -> str:
    from importlib.metadata import version

    return f"tumblegrid {version('tumblegrid')}"


def build() -> App:
    app = App(
        name="tumblegrid",
        help="The safest way to tumble and balance across a battle map, with exact odds.\n\n"
        "Start with `tumblegrid show`, or `tumblegrid plan ice_bridge`. A SCENARIO is a .toml file or a bundled name.",
        version=_version,
        default_parameter=Parameter(negative=()),
        result_action="return_value",
    )
    for place, (name, location) in enumerate(COMMANDS.items()):
        module, function = location.split(":")
        app.command(getattr(import_module(f"sim.cli.{module}"), function), name=name)
        app[name].sort_key = place
    app.register_install_completion_command()
    return app


def run(arguments: Sequence[str]) -> int:
    """Run a command, and give its exit status."""
    try:
        status = build()(list(arguments), exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except (BadInput, CycloptsError) as error:
        return _print_error(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return PIPE_CLOSED
    except OSError as error:
        _discard_output()
        return _print_error(f"{error.filename or 'the output'}: {error.strerror or error}")
    return status if isinstance(status, int) else 0


def _print_error(message: str) -> int:
    from sim.cli.console import plain

    print(f"tumblegrid: {plain(message)}", file=sys.stderr)
    return BAD_INPUT


def _discard_output() -> None:
    """Python flushes standard output as it exits, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe its old code page, which has no minus sign.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    gc.set_threshold(20_000)  # a search makes many small objects, and few are garbage
    status = run(sys.argv[1:])
    gc.freeze()  # collecting Numba's objects on the way out would take a tenth of a plan's time
    sys.exit(status)
