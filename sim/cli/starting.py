"""The `new` and `list` commands."""

from pathlib import Path

from sim.errors import BadInput


def new(file: Path = Path("scenario.toml"), /, *, rules: str = "d20", force: bool = False) -> None:
    """Write a commented scenario to start from.

    Parameters
    ----------
    file
        Where to write it.
    rules
        The game that it is for.
    force
        Replace the file if it exists.
    """
    from shlex import quote

    from sim.cli.console import say
    from sim.files.atomic import write_atomically
    from sim.files.destination import check_vacant
    from sim.files.template import template_text

    if not file.name:
        raise BadInput("the file needs a name, as in: tumblegrid new ambush.toml")
    if file.suffix.lower() != ".toml":
        file = Path(f"{file}.toml")
    check_vacant(file, force)
    write_atomically(file, template_text(rules))
    say(f"Wrote {file}. Edit it, then run: tumblegrid plan {quote(str(file))}")


def list_bundled() -> None:
    """List the bundled scenarios and maps, and the creatures that you keep."""
    from rich.table import Table

    from sim.cli.console import say
    from sim.files import bundled, library
    from sim.files.document import Document
    from sim.files.like import kept_names

    for kind in ("scenarios", "chases", "maps"):
        table = Table(kind.capitalize(), "", box=None, pad_edge=False)
        for name, path in bundled.listing(kind).items():
            document = Document.read(path)
            rules = f" ({document.get('rules')})" if document.get("rules", "d20") != "d20" else ""
            table.add_row(name, f"{document.get('title', '')}{rules}")
        say(table, "")
    say(f"Kept creatures, in {library.folder()}")
    lines = [f"{game}: {', '.join(kept_names(game))}" for game in library.kept_games()]
    say(*lines or ["None yet; `tumblegrid creature FILE --keep` keeps one."])
