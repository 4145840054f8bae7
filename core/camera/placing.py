"""Where the shots that the animator has locked fall now."""

from dataclasses import dataclass

import numpy as np

from ..world.messages import Level, Message
from .brief import Pin
from .footage import Footage
from .noting import Digests
from .optics import Views
from .setups import Setup
from .ties import Ties

MOSTLY_IN_RANGE = 0.75  # of a shot, which must lie in the frame range for it to be used


@dataclass(frozen=True, eq=False)
class Placed:
    """A shot whose frames are settled before the editor begins."""

    number: int | None
    """Among the Brief's pins, unless a new `Camera:` line asks for it."""
    pin: Pin
    frames: range
    views: Views | None = None
    """Its camera as it stands, on each of those frames."""
    shift: int | None = None
    """How much later that camera's keys come, if they still serve."""
    asked: Setup | None = None
    """What a `Camera:` line wants of it."""
    is_undisturbed: bool = False
    """All that goes on during its old frames is as it was."""

    @property
    def is_as_judged(self) -> bool:
        return self.is_undisturbed and len(self.frames) == len(self.pin.shot.frames)

    @property
    def is_replaceable(self) -> bool:
        """Whether it may be given another camera."""
        return self.pin.is_loose or self.pin.is_sized

    @property
    def is_new_request(self) -> bool:
        is_asked_for = self.pin.is_sized or self.asked is not None
        return is_asked_for and self.views is None and not self.pin.is_loose


def place_locked(
    footage: Footage, ties: Ties, digests: Digests, still_until: float, messages: list[Message]
) -> list[Placed]:
    """In order, and not overlapping. Where two now meet, the later keeps its first frame.

    One that is over by `still_until` is where it was.
    """
    pins = footage.brief.pins
    wanted = {
        n: _followed(footage, ties, pin, still_until)
        for n, pin in enumerate(pins)
        if not pin.is_loose
    }
    order = sorted(wanted, key=lambda number: wanted[number].start)
    limits = [wanted[number].start for number in order[1:]] + [footage.count]
    placed = []
    for number, limit in zip(order, limits, strict=False):
        frames = range(wanted[number].start, min(wanted[number].stop, limit))
        if frames:
            placed.append(_stretched(footage, digests, number, frames))
        else:
            text = (
                f"The locked shot that began on frame {pins[number].shot.first} has no room in the "
                "frame range. It is kept, and comes back when there is."
            )
            messages.append(Message(Level.INFO, text))
    return placed


def _followed(footage: Footage, ties: Ties, pin: Pin, still_until: float) -> range:
    edges = pin.shot.first, pin.shot.last + 1
    moved = [ties.frame(tie) if edges[1] > still_until else None for tie in pin.shot.ties]
    start, stop = (was if now is None else now for was, now in zip(edges, moved, strict=True))
    stop = stop if stop > start else start + len(pin.shot.frames)
    frames = footage.own_frames(range(start, stop))
    fits = len(frames) >= MOSTLY_IN_RANGE * (stop - start) or not pin.shot.subject
    return frames if fits else range(0)


def _stretched(footage: Footage, digests: Digests, number: int, frames: range) -> Placed:
    """Its camera's move is fitted to a shot that may have changed its length."""
    pin = footage.brief.pins[number]
    shot = pin.shot
    if shot.views is None:
        return Placed(number, pin, frames)
    views = shot.views.at(np.linspace(0, len(shot.frames) - 1, len(frames)))
    shift = footage.first + frames.start - shot.first
    is_undisturbed = shot.digest == digests.of(frames, shot.subject)
    return Placed(number, pin, frames, views, shift, is_undisturbed=is_undisturbed)
