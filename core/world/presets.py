"""The tables, stories, programs and idioms that come with Offbook, as users would write them."""

import re
from pathlib import Path

from .stage import Text

FOLDER = Path(__file__).resolve().parents[2] / "presets"
SHARED_PART = re.compile(r"^@include (\S+)\n", re.MULTILINE)
"""Presets share text by such a line. A user gets the whole, and no reader knows the word."""


def presets(kind: str) -> dict[str, Text]:
    """All of one kind, such as "tables", by their files' names without the ending."""
    files = sorted((FOLDER / kind).glob("[!.]*.*"))
    return {file.stem: Text(file.name, _whole(file)) for file in files}


def _whole(file: Path) -> str:
    return SHARED_PART.sub(lambda line: _whole(file.parent / line[1]), file.read_text("utf-8"))
