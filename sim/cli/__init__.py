"""Commands and their terminal output."""

from sim.cli.app import main

__all__ = ["main"]
