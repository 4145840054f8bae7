"""What is left of a curve for one who follows it by a route, on foot or aloft."""

from collections.abc import Callable

import numpy as np

from ..world.arrays import Floats, Mask, flat_distance, is_loop, length
from ..world.shape_track import at_shares, with_shares
from .state import Navigation

SWERVE_POINTS = 4  # before an obstacle on a curve, at which to leave the curve


def note_changed_curves(nav: Navigation, tracing: Mask) -> None:
    """Those whose curves have moved since they last planned need new ways."""
    if changed := nav.stage.curves_to_replan(nav.step):
        nav.paths.stale |= tracing & np.isin(nav.aims.target - nav.things.first_target, changed)


def points_left(nav: Navigation, row: int, lay: Callable[[Floats], Floats], near: float) -> Floats:
    """Each with its share of the curve. `lay` turns a curve into evenly spaced points."""
    target, [here] = nav.target_of(row), nav.centre(np.array([row]))
    assert target is not None
    line = target.line_at(nav.step)
    if row not in nav.paths.curves:
        laps = int(nav.aims.laps[row])
        points = with_shares(lay(line))[:: np.sign(laps)]
        if not is_loop(line):
            return points
        lap = np.roll(points[:-1], -int(length(points[:-1, :3] - here).argmin()), axis=0)
        return np.vstack([np.tile(lap, (abs(laps), 1)), lap[0]])
    points, from_end = nav.paths.curves[row]
    passed = int((from_end > nav.paths.curve_left[row]).sum())
    points = points[min(passed, len(points) - 1) :]
    if target.line_track is None:
        return points
    now = at_shares(line, points[:, 3])
    # It makes for the curve a little way ahead, and not for the point beside it.
    is_far = np.append(flat_distance(now[:-1], here) > near, True)
    return np.column_stack([now, points[:, 3]])[is_far.argmax() :]


def near_any(gaps: Mask) -> Mask:
    """The points that are at a gap in a curve, or just before or after one."""
    return np.convolve(gaps, np.ones(2 * SWERVE_POINTS + 1))[SWERVE_POINTS:-SWERVE_POINTS] > 0
