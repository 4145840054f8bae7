"""Ties moments to story lines, so that a locked shot follows when a line gets longer."""

from difflib import SequenceMatcher
from typing import NamedTuple

from ..world.clock import STEP
from ..world.spans import CAMERA
from .footage import Footage
from .shots import Tie

SAME_LINE = 0.6
"""The least likeness. The same words alone give 1, and the same number and actor give 0.6."""
SAME_NUMBER, SAME_ACTOR = 0.35, 0.25
CLOSE_BY = 0.75  # seconds


class _Line(NamedTuple):
    source: str
    number: int
    actor: str
    words: str
    start: int
    stop: int
    """Frames of the timeline."""


class Ties:
    def __init__(self, footage: Footage) -> None:
        take, self._fps = footage.take, footage.fps
        acted = [
            (s.source, s.line, s.character, s.words, s.start, s.end)
            for s in take.spans
            if s.verb != CAMERA and s.character >= 0
        ]
        told = {(source, line) for source, line, *_ in acted}
        acted += [
            (s.source, s.line, s.speaker, s.words, s.start, s.end)
            for s in take.speeches
            if (s.source, s.line) not in told
        ]
        self._lines = [
            _Line(source, number, footage.name(row), words, *frames)
            for source, number, row, words, *steps in acted
            if (frames := [round(take.clock.frame(step * STEP)) for step in steps])[0] < frames[1]
        ]
        self._lines.sort(key=lambda line: line.start)

    def tie(self, frame: int) -> Tie | None:
        """To the end of a line that is close by, or else to the last line that had begun by then.

        Before any has, a moment keeps its frame.
        """
        edges = [(line.start, 0.0, line) for line in self._lines]
        edges += [(line.stop, 1.0, line) for line in self._lines]
        if edges:
            edge, fraction, line = min(edges, key=lambda each: abs(each[0] - frame))
            if abs(frame - edge) < CLOSE_BY * self._fps:
                return Tie(*line[:4], fraction, (frame - edge) / self._fps)
        begun = [line for line in self._lines if line.start <= frame]
        if not begun:
            return None
        line = begun[-1]
        fraction = min((frame - line.start) / (line.stop - line.start), 1.0)
        return Tie(*line[:4], fraction, max(frame - line.stop, 0) / self._fps)

    def frame(self, tie: Tie | None) -> int | None:
        """Where a tie is now. Its line may have been reworded, or moved down the text."""
        if tie is None or not self._lines:
            return None
        likeness, line = max((_likeness(tie, line), line) for line in self._lines)
        if likeness < SAME_LINE:
            return None
        return round(line.start + tie.fraction * (line.stop - line.start) + tie.seconds * self._fps)


def _likeness(tie: Tie, line: _Line) -> float:
    if line.source != tie.source:
        return 0.0
    words = SequenceMatcher(None, tie.words.split(), line.words.split())
    # What was there before counts, and not what has been added to it.
    kept = sum(block.size for block in words.get_matching_blocks()) / max(len(tie.words.split()), 1)
    nearness = SAME_NUMBER / (1 + abs(line.number - tie.line))
    return (kept + words.ratio()) / 2 + nearness + SAME_ACTOR * (line.actor == tie.actor)
