"""Breaks a long speech into subtitles that can be read at a glance."""

import re
from itertools import accumulate, pairwise

from .phones import seconds_to_say

LONGEST = 96  # letters: two lines
SHORTEST = 24  # letters before a break
_BREAKS = (r"[.!?\u2026][\"'\u2019\u201d)]*\s+|[\u3002\uff01\uff1f]", r"[,;:]\s+|\u2014|--", r"\s+")
"""From the best place to the worst."""


def captions_of(words: str, frames: range) -> list[tuple[str, range]]:
    """The frames are shared out by how long each part takes to say."""
    parts = []
    while len(words) > LONGEST:
        end = _best_break(words)
        parts.append(words[:end].rstrip())
        words = words[end:]
    parts += [words] if words.strip() else []
    ends = list(accumulate(max(seconds_to_say(part), 1.0) for part in parts))
    edges = [0, *(round(len(frames) * end / ends[-1]) for end in ends)]
    timed = zip(parts, (frames[start:stop] for start, stop in pairwise(edges)), strict=True)
    return [(part, own) for part, own in timed if own]


def _best_break(words: str) -> int:
    for pattern in _BREAKS:
        ends = [found.end() for found in re.finditer(pattern, words[:LONGEST])]
        if ends and ends[-1] >= SHORTEST:
            return ends[-1]
    return LONGEST
