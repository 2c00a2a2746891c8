"""The commented scenario that `tumblegrid new` writes."""

from pathlib import Path


def template_text() -> str:
    return Path(__file__).with_name("template.toml").read_text("utf-8")
