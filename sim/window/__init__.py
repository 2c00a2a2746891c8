"""The window to play and design in."""

import sim.draw  # noqa: F401  # quiets pygame before anything here loads it
