"""Pictures and animation on pygame surfaces. Needs no display."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
