"""Measures of a gait, from joints' places at 30 frames a second. Offbook and capture share them."""

from typing import NamedTuple

import numpy as np

from offbook.core.world.arrays import unit
from offbook.core.world.smoothing import at_frames, smoothed
from offbook.core.world.stretches import runs

RATE = 30
JOINTS = (
    *("Thigh.L", "Shin.L", "Foot.L", "Toe.L", "Hand.L", "Forearm.L"),
    *("Thigh.R", "Shin.R", "Foot.R", "Toe.R", "Hand.R", "Forearm.R", "Head"),
)
CYCLE_SAMPLES = 32
LEG = 0.84  # metres, to which all are scaled where two walkers are compared
STILL_TOE = 0.012  # metres above its lowest


class Track(NamedTuple):
    points: np.ndarray  # (frames, JOINTS, 3), in metres with Z up

    def __call__(self, *names: str) -> np.ndarray:
        return self.points[:, [JOINTS.index(name) for name in names]].squeeze()

    @property
    def pelvis(self) -> np.ndarray:
        return self("Thigh.L", "Thigh.R").mean(axis=1)

    @property
    def speed(self) -> np.ndarray:
        """Of the pelvis over the ground, evened out over a step."""
        return norm(np.gradient(blur(self.pelvis[:, :2], 0.15), axis=0)) * RATE

    @property
    def heading(self) -> np.ndarray:
        across = self("Thigh.L") - self("Thigh.R")
        return blur(np.unwrap(np.arctan2(-across[:, 0], across[:, 1])), 0.08)


def norm(vectors: np.ndarray) -> np.ndarray:
    return np.linalg.norm(vectors, axis=-1)


def blur(values: np.ndarray, seconds: float) -> np.ndarray:
    return smoothed(values, seconds * RATE)


def rise_time(values: np.ndarray) -> float:
    """Seconds from 10% to 90% of the way from their first value to their settled last."""
    done = (values - values[0]) / (np.median(values[-RATE // 2 :]) - values[0])
    high = int(np.argmax(done > 0.9))
    return (high - np.flatnonzero(done[:high] < 0.1)[-1]) / RATE


def setting_off(track: Track) -> Track:
    """From rest to two seconds after it has reached half its speed. Reverse a stop first."""
    speed = track.speed
    half = int(np.argmax(speed > np.percentile(speed, 90) / 2))
    return Track(track.points[max(half - 2 * RATE, 0) : half + 2 * RATE])


def start_time(track: Track) -> float:
    return rise_time(np.append(0, setting_off(track).speed))


def reversed_in_time(track: Track) -> Track:
    return Track(track.points[::-1])


def weight_shift(track: Track) -> float:
    """Centimetres, sideways, until the middle of the first step."""
    start = setting_off(track)
    toes, way = start("Toe.L", "Toe.R"), unit(start.pelvis[-1, :2] - start.pelvis[0, :2])
    leaves = int(np.argmax(norm(toes - toes[0]).max(axis=1) > 0.15))
    aside = start.pelvis[max(leaves - RATE, 0) : leaves + 1, :2] @ (-way[1], way[0])
    return 100 * np.ptp(aside)


def peak_jerk(track: Track) -> float:
    joints = blur(setting_off(track)("Shin.L", "Shin.R", "Foot.L", "Foot.R"), 0.012)
    return norm(np.diff(joints, 3, axis=0)).max() * RATE**3


def _turning(track: Track) -> slice:
    heading = track.heading
    middle = int(np.abs(heading - (heading[0] + heading[-1]) / 2).argmin())
    return slice(max(middle - 3 * RATE // 2, 0), middle + 3 * RATE // 2)


def slowest_in_turn(track: Track) -> float:
    return track.speed[_turning(track)][RATE // 2 : -RATE // 2].min()


def turn_time(track: Track) -> float:
    return rise_time(track.heading[_turning(track)])


def _stances(track: Track, side: str) -> list[range]:
    """With the whole foot flat."""
    heights = track(f"Toe.{side}", f"Foot.{side}")[..., 2]
    return runs((heights < np.percentile(heights, 10, axis=0) + STILL_TOE).all(axis=1), 3)


def foot_twist(track: Track) -> float:
    """Degrees: the most that a flat foot turns."""
    part, twists = Track(track.points[_turning(track)]), []
    for side in "LR":
        foot = part(f"Toe.{side}") - part(f"Foot.{side}")
        yaw = np.unwrap(np.arctan2(foot[:, 1], foot[:, 0]))
        twists += [np.ptp(yaw[each]) for each in _stances(part, side)]
    return np.degrees(max(twists))


def toe_slide(track: Track) -> float:
    toes = [track(f"Toe.{side}")[each] for side in "LR" for each in _stances(track, side)]
    return 100 * max(norm(toe[:, :2] - toe[0, :2]).max() for toe in toes)


def one_cycle(track: Track) -> tuple[np.ndarray, float, float]:
    """From one left heel strike to the next, facing +X and on the spot; its seconds; its speed."""
    way = unit(track.pelvis[-1, :2] - track.pelvis[0, :2])
    lead = blur((track("Foot.L")[:, :2] - track.pelvis[:, :2]) @ way, 0.03)
    peaks = [each.start + lead[each].argmax() for each in runs(lead > 0.6 * lead.max())]
    peaks = [peak for peak in peaks if 0 < peak < len(lead) - 1]
    first, last = peaks[len(peaks) // 2 - 1 :][:2]
    travel = (track.pelvis[last] - track.pelvis[first]) * (1, 1, 0)
    forward, done = unit(travel), np.linspace(0, 1, CYCLE_SAMPLES + 1)
    points = at_frames(track.points, first + done * (last - first)) - done[:, None, None] * travel
    points = points @ np.array([forward, (-forward[1], forward[0], 0), (0, 0, 1)]).T
    seconds = (last - first) / RATE
    return points - Track(points).pelvis.mean(axis=0), seconds, norm(travel) / seconds


def walk_measures(track: Track) -> dict[str, float]:
    points, seconds, _ = one_cycle(track)
    cycle = Track(points)
    surge, sway, rise = 100 * np.ptp(cycle.pelvis, axis=0)
    across = unit(cycle("Thigh.L") - cycle("Thigh.R"))
    thigh, shin = unit(cycle("Shin.L") - cycle("Thigh.L")), unit(cycle("Foot.L") - cycle("Shin.L"))
    knee = np.degrees(np.arccos((thigh * shin).sum(axis=1)))
    swings = [100 * np.ptp(cycle(f"Hand.{side}")[:, 0] - cycle.pelvis[:, 0]) for side in "LR"]
    return {
        "Steps a minute": 120 / seconds,
        "Pelvis: rise and fall, cm": rise,
        "Pelvis: sway, cm": sway,
        "Pelvis: surge, cm": surge,
        "Pelvis: roll, degrees": np.degrees(np.ptp(np.arcsin(across[:, 2]))),
        "Knee bend in early stance, degrees": knee[: CYCLE_SAMPLES // 4 + 1].max(),
        "Arm swing, cm": np.mean(swings),
        "Arm swing, left against right, %": 100 * np.ptp(swings) / np.mean(swings),
    }


def poses_apart(one: Track, other: Track) -> float:
    """Centimetres, as the root of the mean square over a cycle."""
    cycles = []
    for track in (one, other):
        leg = norm(np.diff(track("Thigh.L", "Shin.L", "Foot.L")[0], axis=0)).sum()
        cycles.append(one_cycle(track)[0] * LEG / leg)
    return 100 * np.sqrt((norm(cycles[0] - cycles[1]) ** 2).mean())


def climbing_speed(track: Track) -> float:
    """Metres a second upwards, over the middle three fifths of the first climb."""
    height = blur(track.pelvis[:, 2], 0.15)
    done = (height - height[0]) / (height.max() - height[0])
    frames = np.argmax(done > 0.8) - np.argmax(done > 0.2)
    return 0.6 * (height.max() - height[0]) / frames * RATE


def head_travel(track: Track) -> float:
    head = track("Head")
    return 100 * norm(head[:, None] - head).max()
