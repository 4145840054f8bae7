"""The tables, stories, programs and idioms that come with Offbook, as users would write them."""

import re
from pathlib import Path

from .messages import OffbookError
from .stage import Text

FOLDER = Path(__file__).resolve().parents[2] / "presets"
SHARED_PART = re.compile(r"^@include[ \t]+(\S+)[ \t]*(?:\n|\Z)", re.MULTILINE)
"""Presets share text by such a line. A text block gets the whole, and no parser knows the word."""


def presets(kind: str) -> dict[str, Text]:
    """All of one kind, such as "tables", by their files' names without the ending."""
    files = sorted((FOLDER / kind).glob("[!.]*.*"))
    return {
        file.stem: Text(file.name, with_shared_parts(file.read_text("utf-8"), kind))
        for file in files
    }


def with_shared_parts(body: str, kind: str) -> str:
    """Only Offbook's own parts can be included. What the line names is never opened as a path."""

    def part(line: re.Match[str]) -> str:
        parts = {f"parts/{file.name}": file for file in sorted((FOLDER / kind).glob("parts/*.*"))}
        if line[1] not in parts:
            number = body.count("\n", 0, line.start()) + 1
            remedy = f"Name one of {', '.join(parts)}, or paste the text in."
            raise OffbookError(f'Line {number}: "{line[1]}" is not a part of a preset. {remedy}')
        return parts[line[1]].read_text("utf-8")

    return SHARED_PART.sub(part, body)
