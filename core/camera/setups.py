"""A setup is a framing of particular characters over a particular stretch of the action."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..world.arrays import Floats, Ints, length
from ..world.stretches import as_slice
from .footage import Footage
from .vocabulary import Fragment, Framing, Placement, Size

PROBES = 5
HOLDS_WITHIN, PANS_WITHIN = 0.14, 0.7  # of the frame's height, for how far the subject strays
TRAVELS_FROM, PANS_FROM = 0.25, 0.05  # on the Movement control
PAST_THE_OTHER = {Placement.EXTERNAL, Placement.INTERNAL, Placement.POINT_OF_VIEW}
NEEDS_ANOTHER = {Placement.APEX, Placement.EXTERNAL, Placement.POINT_OF_VIEW}


class Setup(NamedTuple):
    size: Size
    placement: Placement
    fragment: Fragment
    subject: int
    other: int | None
    """At the far end of the line of action."""
    company: tuple[int, ...]
    """Who must be in the frame as well as the subject."""
    core: range
    """The frames that it is composed for. It may be cut in a little earlier, or out later."""
    scale: float = 1.0
    """On the size's own field."""
    exact: bool = False
    """It was asked for by name, for particular frames."""
    thorough: bool = False
    """Look from every side and height, since the usual places will not do."""
    is_locked_off: bool = False
    """It was asked to be static, whatever the style."""
    avoid: tuple[float, ...] = ()
    """The yaws of the cameras that have been turned down for it."""
    probes: tuple[int, ...] = ()
    """The few frames that it is chosen by, if it is not wanted for all of its core."""

    @property
    def samples(self) -> Ints:
        evenly = np.linspace(self.core.start, self.core.stop - 1, PROBES)
        return np.array(self.probes or evenly, dtype=int)


@dataclass(frozen=True, eq=False)
class Stances:
    """Ways to stand a setup's camera. Arrays of one length."""

    side: Ints
    """Stances on one side are rivals, and the best on each is kept."""
    turn: Floats
    """Round the subject from the setup's axis, anticlockwise."""
    rise: Floats
    lens: Floats
    distance: Floats
    across: Floats
    up: Floats
    """Where the subject's eyes go on the screen."""
    cost: Floats

    def __getitem__(self, index: Any) -> "Stances":
        return Stances(**{name: values[index] for name, values in vars(self).items()})


def set_up(
    footage: Footage,
    framing: Framing,
    subject: int,
    other: int | None,
    company: tuple[int, ...],
    core: range,
    exact: bool = False,
) -> Setup:
    """An exact framing is one that the user asked for, which the controls do not alter."""
    size, placement, fragment = framing
    taste = footage.brief.taste
    if other is None and placement in NEEDS_ANOTHER:
        placement = Placement.FIXED
    if placement == Placement.INSERT and not footage.is_thing(subject):
        placement = Placement.APEX if len(company) == 1 else Placement.FIXED
    if other is not None and placement == Placement.APEX and other not in company:
        company = (other, *company)
    if placement in PAST_THE_OTHER:
        company = ()
    as_asked = exact or placement in {Placement.ESTABLISHING, Placement.INSERT}
    scale = 1.0 if as_asked else 2 ** (-footage.closeness * 2 / 3)
    if fragment is None:
        fragment = _fragment_for(footage, size, placement, subject, other, core)
    if not exact and placement != Placement.POINT_OF_VIEW:
        if fragment.travels and taste.movement < TRAVELS_FROM:
            fragment = Fragment.PAN
        if fragment == Fragment.PAN and taste.movement < PANS_FROM:
            fragment = Fragment.GO_BY
    setup = Setup(size, placement, fragment, subject, other, company, core, scale, exact)
    return setup._replace(is_locked_off=exact and framing.fragment == Fragment.STATIC)


def local_of(footage: Footage, setup: Setup) -> int:
    """Who tells where in the set a setup is. A thing may be in a wall."""
    is_on_a_thing = footage.is_thing(setup.subject)
    return setup.other if is_on_a_thing and setup.other is not None else setup.subject


def _fragment_for(
    footage: Footage, size: Size, placement: Placement, subject: int, other: int | None, core: range
) -> Fragment:
    """Follow what moves, and hold on what does not."""
    if placement == Placement.ESTABLISHING:
        return Fragment.STATIC
    is_seen_by = placement == Placement.POINT_OF_VIEW and other is not None
    if other is not None and is_seen_by and footage.bearing(other).moving[as_slice(core)].any():
        return Fragment.TRACK
    bearing = footage.bearing(subject)
    strays = (
        length(np.ptp(footage.figure(subject).eyes[as_slice(core)], axis=0)) / bearing.fields[size]
    )
    if strays < HOLDS_WITHIN:
        return Fragment.STATIC
    goes_far = strays > PANS_WITHIN and bearing.moving[as_slice(core)].mean() > 1 / 3
    return Fragment.TRACK if goes_far and not is_seen_by else Fragment.PAN
