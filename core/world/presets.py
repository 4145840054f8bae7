"""The tables, stories, programs and idioms that come with Offbook, as users would write them."""

from pathlib import Path

from .stage import Text

FOLDER = Path(__file__).resolve().parents[2] / "presets"


def presets(kind: str) -> dict[str, Text]:
    """All of one kind, such as "tables", by their files' names without the ending."""
    files = sorted((FOLDER / kind).glob("[!.]*.*"))
    return {file.stem: Text(file.name, file.read_text("utf-8")) for file in files}
