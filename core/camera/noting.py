"""Takes the continuity notes of a film: its style, its cues, and a digest of each shot's action."""

import hashlib
from functools import cached_property
from typing import Any

import numpy as np

from ..world.stage import Stage
from ..world.stretches import as_slice, overlap
from .beats import Action
from .brief import CLASSICAL, Brief
from .continuity import Cue, Kind, Role, Style
from .footage import Footage

DIGEST_LENGTH = 16  # hexadecimal digits
GATE_DECIMALS = 3


def style_of(stage: Stage, brief: Brief) -> Style:
    gate = round(brief.gate.width, GATE_DECIMALS), round(brief.gate.height, GATE_DECIMALS)
    texts = [text and text.body for text in (brief.script, brief.program)]
    settings = tuple(brief.taste), gate, texts, [tuple(each) for each in brief.watches], stage.seed
    style = () if brief.style == CLASSICAL else (brief.style,)
    cast = (
        Role(int(each.identity), each.name, brief.importance.get(index, 1.0))
        for index, each in enumerate(stage.directed)
    )
    return Style(_digest(repr(settings + style).encode()), tuple(cast))


def cues_of(footage: Footage, action: Action) -> tuple[Cue, ...]:
    """In order of time."""
    take = footage.take
    found = [
        (Kind.DEED if each.line else Kind.ORDER, each.character, each.label, each.start, each.end)
        for each in take.beats
    ]
    found += [(Kind.LINE, each.speaker, each.words, each.start, each.end) for each in take.speeches]
    cues = [
        _cue(footage, kind, row, label, footage.during(start, end))
        for kind, row, label, start, end in found
    ]
    cues += [_cue(footage, Kind.CAMERA, n.subject, n.reason, n.frames) for n in action.notes]
    return tuple(sorted((cue for cue in cues if cue.frames), key=lambda cue: cue.start))


def _cue(footage: Footage, kind: Kind, row: int, label: str, frames: range) -> Cue:
    first = footage.first
    return Cue(kind, footage.name(row), label, first + frames.start, first + frames.stop)


class Digests:
    """Where a stretch has the same digest in two filmings, a camera finds the same in it."""

    def __init__(self, footage: Footage, action: Action) -> None:
        self._footage = footage
        self._duties = [duty for duty in action.duties if duty.rule is not None]
        self._known: dict[tuple[range, str], str] = {}

    def of(self, frames: range, subject: str) -> str:
        if (frames, subject) not in self._known:
            self._known[frames, subject] = self._work_out(frames, subject)
        return self._known[frames, subject]

    def _work_out(self, frames: range, subject: str) -> str:
        footage, during = self._footage, as_slice(frames)
        steps, members = footage.steps[during], np.arange(footage.singles, len(footage.radius))
        at = np.array(frames, dtype=int)
        arrays: list[Any] = [at + footage.first, footage.feet(at, members)]
        arrays += [footage.present(at, members), footage.radius[members], footage.height[members]]
        for mover in footage.stage.scenery.movers:
            arrays += [mover.matrices[steps], mover.present[steps]]
        for row in sorted({*range(footage.singles), footage.row_named(subject) or 0}):
            figure = footage.figure(row)
            arrays += [figure.build, figure.girths, figure.limbs[figure.nearest_pose(at)]]
            tracks = figure.feet, figure.head, figure.eyes, figure.facing, figure.present
            arrays += [track[during] for track in tracks]
        for duty in self._duties:
            if due := overlap(duty.frames, frames):
                arrays.append((duty.row, duty.rule, due.start, due.stop))
        return _digest(self._set, *(np.asarray(each, np.float32).tobytes() for each in arrays))

    @cached_property
    def _set(self) -> bytes:
        scenery, brief = self._footage.stage.scenery, self._footage.brief
        shapes = scenery.triangles, brief.glass, *(mover.triangles for mover in scenery.movers)
        arrays = np.array([brief.gate.width, brief.gate.height]), *shapes
        return _digest(*(each.astype(np.float32).tobytes() for each in arrays)).encode()


def _digest(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:DIGEST_LENGTH]
