"""What programs mean to do, as they have said with `intend`."""

from collections.abc import Iterator

import numpy as np

from ...world.intentions import intentions_of
from ...world.stretches import as_slice, runs
from ..footage import Footage
from ..idioms import Occasion
from .beat import Beat, Duty, together
from .chases import WITHIN, spans_apart

# The words that have idioms of their own, each with a weight and a tension.
KNOWN = {
    "lures": (Occasion.LURING, 2.0, 0.6),
    "lies in wait for": (Occasion.HIDING, 1.7, 0.45),
    "lies in wait": (Occasion.HIDING, 1.2, 0.3),
    "hides from": (Occasion.HIDING, 1.5, 0.45),
    "looks for": (Occasion.SEARCHING, 1.0, 0.3),
    "closes in on": (Occasion.CLOSING_IN, 2.3, 0.9),
}
ANY_OTHER = Occasion.INTENDING, 2.3, 0.5
SHORTEST, NEWS_FOR = 0.75, 3.0  # seconds
STALE, FAR_OFF = 0.4, 0.6  # of the weight, once it is no news, and while the other is out of reach
GOES_ON = {Occasion.LURING, Occasion.CLOSING_IN}


def intention_beats(footage: Footage) -> Iterator[Beat | Duty]:
    found = [
        (each, frames)
        for each in intentions_of(footage.take.decisions, int(footage.steps[-1]))
        if len(frames := footage.during(each.start, each.end)) >= footage.frames(SHORTEST)
        if each.character in footage.featured
    ]
    for intention, frames in found:
        row, other = intention.character, footage.row_named(intention.about)
        occasion, weight, tension = KNOWN.get(intention.words, ANY_OTHER)
        beat = Beat(occasion, frames, weight, f"{footage.name(row)} {intention.label}", row, other)
        if other is None or footage.is_thing(other):
            yield from _as_news(footage, beat._replace(tension=tension))
            continue
        if occasion == Occasion.CLOSING_IN:
            pack = {each.character for each, _ in found if each.label == intention.label}
            trapped = beat._replace(subject=other, other=row, group=tuple(sorted(pack)))
            beat = trapped if len(pack) > 1 else beat._replace(occasion=Occasion.CHASING)
        apart = spans_apart(footage, row, other)[as_slice(frames)]
        is_near = apart < WITHIN
        for part in runs(~is_near & np.isfinite(apart), footage.frames(SHORTEST)):
            far_off = beat._replace(frames=frames[as_slice(part)], weight=weight * FAR_OFF)
            yield from _as_news(footage, far_off)
        for part in runs(is_near, footage.frames(SHORTEST)):
            near = beat._replace(frames=frames[as_slice(part)], tension=tension)
            yield from _as_news(footage, near)
            if occasion in GOES_ON:
                yield from together(footage, near.frames, row, other)


def _as_news(footage: Footage, beat: Beat) -> Iterator[Beat]:
    news = len(beat.frames) if beat.occasion in GOES_ON else footage.frames(NEWS_FOR)
    yield beat._replace(frames=beat.frames[:news])
    yield beat._replace(frames=beat.frames[news:], weight=beat.weight * STALE, tension=0.0)
