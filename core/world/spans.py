"""The record of a story as it was acted: when each line began and ended."""

from typing import NamedTuple

CAMERA = "camera"
"""The verb of a line such as `Camera: close-up on Mia.` It takes no time."""


class Span(NamedTuple):
    """One character's acting of one verb. A line has a span for each."""

    source: str
    """The name of the text."""
    line: int
    """Counted from 1."""
    character: int
    """A row, the first of a crowd's, or -1 for a pause and for the camera."""
    verb: str
    """Whatever the wording, one of a few: `go`, `say`, `pick up`, `give`, `sit` and so on."""
    target: str
    """The name of what it went to, spoke to or handled, if anything."""
    start: int
    end: int
    """Steps."""
    words: str = ""
    """As they were typed. For the camera, those after the colon."""
    done: bool = True
    """False if it failed, or if the shot ended first."""
