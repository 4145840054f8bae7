"""Those who are in the wings. The camera stays out of there, and waits on the door instead."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..world.arrays import Floats, Mask, shifted, unit
from ..world.stage import Shape
from ..world.stretches import as_slice, runs
from .brief import Brief, Crossing
from .figures import Figure
from .footage import Footage
from .fragments import COMPASS

ROUND_A_SILL = 0.8  # metres


def with_the_wings_hidden(footage: Footage) -> Brief:
    """While a figure is offstage it is absent, and stands where it leaves or comes on."""
    crossings, figures = list[Crossing](), dict(footage.brief.figures)
    for row in range(footage.singles):
        if own := list(_crossings(footage, row)):
            crossings += own
            figures[row] = _held_at_the_sills(footage.figure(row), own)
    return replace(footage.brief, figures=figures, crossings=tuple(crossings))


def _crossings(footage: Footage, row: int) -> Iterator[Crossing]:
    """Only a story brings anyone on from the wings, or takes anyone off."""
    present = footage.figure(row).present
    spans = [span for span in footage.take.spans if span.character == row]
    deeds = [footage.during(span.start, span.end + 1) for span in spans if span.verb != "say"]
    is_eaten = any(entity == row for entity, _ in footage.take.destroyed)
    for stay in runs(present) if deeds and not present.all() else ():
        for is_an_exit, frame in ((False, stay.start), (True, stay[-1])):
            deed = next((each for each in deeds if frame in each), None)
            if deed and 0 < frame < footage.count - 1 and not (is_an_exit and is_eaten):
                way = range(max(deed.start, stay.start), min(deed.stop, stay.stop))
                sill, outward = _sill(footage, row, way[::-1] if is_an_exit else way)
                unseen = range(sill + 1, deed.stop) if is_an_exit else range(deed.start, sill)
                yield Crossing(
                    row, sill, is_an_exit, unseen, footage.figure(row).feet[sill], outward
                )


def _sill(footage: Footage, row: int, inwards: range) -> tuple[int, Floats]:
    """The first of some frames that is on stage, and if that is a Place, the way out of it."""
    figure, frames = footage.figure(row), np.array(inwards)
    feet, heads = figure.feet[frames], figure.head[frames]
    places = (each for each in footage.stage.targets if each.shape == Shape.PLACE)
    for place in sorted(places, key=lambda each: each.radius):
        inside: Mask = place.footprint.covers(feet)
        if inside[-1] and not inside[0]:
            around = place.footprint.covers(shifted(feet[inside.argmax()], COMPASS * ROUND_A_SILL))
            return int(frames[inside.argmax()]), -unit(COMPASS[around].sum(axis=0))
    caster = footage.brief.caster(footage.stage.scenery.triangles)
    is_in_view = caster.first_hits(0 * heads + heads[-1], heads)[1] >= 1
    is_in_view[-1] = True
    return int(frames[is_in_view.argmax()]), np.zeros(2)


def _held_at_the_sills(figure: Figure, crossings: list[Crossing]) -> Figure:
    present, frames = figure.present.copy(), np.arange(len(figure.present))
    is_awaited = np.zeros_like(present)
    for each in crossings:
        present[as_slice(each.unseen)], is_awaited[as_slice(each.unseen)] = False, True
    there = np.flatnonzero(present)
    shown = there[np.searchsorted((there[1:] + there[:-1]) / 2, frames)]
    for each in crossings:
        shown[as_slice(each.unseen)] = each.frame
    tracks = {
        name: getattr(figure, name)[shown] for name in ("root", "feet", "head", "eyes", "facing")
    }
    limbs = figure.limbs[figure.nearest_pose(shown[figure.posed])]
    return replace(figure, present=present, limbs=limbs, is_awaited=is_awaited, **tracks)
