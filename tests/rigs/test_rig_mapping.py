"""Skeleton maps are found by structure, on seeded skeletons, and BVH files are read strictly."""

from itertools import pairwise

import numpy as np
import pytest

from offbook.core.perform.library.bvh import read_bvh
from offbook.core.perform.library.classing import traits_of
from offbook.core.perform.library.cleaning import best_loop, cleaned, humanoid_in
from offbook.core.perform.library.reference import ReferenceMotion
from offbook.core.perform.rotations import from_axes, from_vector, to_axes
from offbook.core.perform.skeleton.face import SHAPES, face_shapes
from offbook.core.perform.skeleton.mapping import find_slots, stands_upright
from offbook.core.perform.skeleton.tree import Bones
from offbook.core.world.messages import OffbookError


def skeleton(rng):
    """With numbers for names, in any order, facing any way. Returns the right answers too."""
    rows, answers = [], {}

    def bone(parent, head, tail, slot=None, skin=1.0):
        rows.append((parent, np.array(head, float), np.array(tail, float), skin))
        answers.update({slot: len(rows) - 1} if slot else {})
        return len(rows) - 1

    def limb(parent, points, slots, pieces):
        for start, end, slot in zip(points, points[1:], slots, strict=False):
            ends = np.linspace(start, end, 1 + (pieces if slot[:4] not in "Foot Hand" else 1))
            for piece in range(len(ends) - 1):
                parent = bone(parent, *ends[piece : piece + 2], None if piece else slot)
            if pieces == 1 and has_twists:
                bone(parent, (start + end) / 2, end)
        return parent

    leg, trunk, arm, skull = rng.uniform((0.55, 0.4, 0.42, 0.18), (1.0, 0.6, 0.65, 0.4))
    pieces, has_twists, droop = rng.integers(1, 3), rng.random() < 0.5, rng.uniform(0, 1.1)
    hip = leg + 0.09
    root = bone(-1, (0, 0, 0), (0, 0.3, 0), skin=0) if rng.random() < 0.5 else -1
    top = hips = bone(root, (0, 0, hip), (0, 0, hip + 0.1), "Hips")
    heights = np.linspace(hip + 0.1, hip + trunk, rng.integers(3, 6))
    for low, high in pairwise(heights):
        top = bone(top, (0, 0, low), (0, 0, high), "Chest")
    neck = bone(top, (0, 0, heights[-1]), (0, 0, heights[-1] + 0.09), "Neck")
    head = bone(neck, rows[neck][2], rows[neck][2] + (0, 0, skull), "Head", skin=5)
    bone(head, rows[head][2], rows[head][2] + (0, 0, skull), skin=0)
    if rng.random() < 0.5:
        bone(bone(hips, (0, 0.1, hip), (0, 0.4, hip)), (0, 0.4, hip), (0, 0.7, hip))
    for side, x in (("L", 1), ("R", -1)):
        points = np.array(
            [(0.1, 0, hip), (0.1, -0.02, hip - leg / 2), (0.1, 0, 0.09), (0.1, -0.13, 0.02)]
        )
        foot = limb(
            hips, points * (x, 1, 1), [f"{s}.{side}" for s in ("Thigh", "Shin", "Foot")], pieces
        )
        bone(foot, (0.1 * x, -0.13, 0.02), (0.1 * x, -0.2, 0.02), f"Toe.{side}")
        shoulder, way = (
            np.array([0.18 * x, 0, heights[-1] - 0.05]),
            (x * np.cos(droop), 0, -np.sin(droop)),
        )
        collar = bone(top, shoulder * (0.15, 1, 1), shoulder, f"Shoulder.{side}")
        points = shoulder + np.outer((0, 0.53 * arm, arm, arm + 0.16), way)
        limb(collar, points, [f"{s}.{side}" for s in ("UpperArm", "Forearm", "Hand")], pieces)
    order, turn = (
        rng.permutation(len(rows)),
        to_axes(from_vector(np.array([0, 0, rng.uniform(0, 7)]))),
    )
    place = np.append(np.argsort(order), -1)
    parents, heads, tails, skin = (np.array(column)[order] for column in zip(*rows, strict=True))
    size = rng.choice((0.01, 1, 100))
    ends = (each @ turn.T * size for each in (heads, tails))
    bones = Bones(tuple(map(str, order)), place[parents], *ends, np.ones(len(rows), bool), skin)
    return bones, {slot: place[index] for slot, index in answers.items()}


@pytest.mark.parametrize("seed", range(40))
def test_a_skeleton_with_numbers_for_names_is_mapped(seed):
    bones, answers = skeleton(np.random.default_rng(seed))
    slots, _ = find_slots(bones)
    assert {slot: slots.get(slot) for slot in answers} == answers
    assert stands_upright(slots, bones.heads)


def test_face_shapes_go_by_arkits_names():
    names = ["AK_25_JawOpen", "blendShape1.eyeBlink_L", "Mouth Smile Right", "Belly"]
    assert face_shapes(names) == dict(
        zip(("jawOpen", "eyeBlinkLeft", "mouthSmileRight"), names, strict=False)
    )
    assert len(face_shapes(SHAPES)) == 52


def test_matrices_and_quaternions_agree():
    turns = from_vector(np.random.default_rng(0).normal(size=(200, 3)) * 2)
    assert np.abs((from_axes(to_axes(turns)) * turns).sum(axis=1)) == pytest.approx(1)


@pytest.mark.parametrize("strides", [1, 2, 3.4])
def test_a_gait_is_cut_to_one_stride_unless_it_is_one(strides):
    angles = np.linspace(0, 2 * np.pi * strides, round(30 * strides) + 1)
    loop = best_loop(np.column_stack([np.cos(angles), np.sin(angles)]), strides)
    assert (loop and loop[1] - loop[0]) == (None if strides == 1 else 30)


BVH = """HIERARCHY
ROOT Hips
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Left Leg
  {
    OFFSET 0 -2 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -1 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 3 0 0 0 0 0 0 0
1 3 0 90 0 0 0 0 0
"""


@pytest.mark.parametrize(
    "text", [BVH, BVH.replace("  ", "\t"), BVH.replace("\n  {", " {"), BVH.lower() + "\n\n"]
)
def test_bvh_is_read_however_it_is_laid_out(text):
    recording = read_bvh(text, "take.bvh")
    assert recording.seconds == 0.5
    assert recording.heads[:, 1] == pytest.approx(np.array([(0, 0, 1), (3, 0, 3)]))


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("1 3 0 90 0 0 0 0 0", "1 3 0 90", "line 20 should hold 9 numbers"),
        ("Time: 0.5", "Time: 0,5", "line 18 should hold 1 number, with points"),
        ("OFFSET 0 -2 0", "OFSET 0 -2 0", "line 8 is not understood"),
        ("MOTION", "", "has no MOTION"),
    ],
)
def test_a_broken_bvh_names_its_line(old, new, reason):
    with pytest.raises(OffbookError, match=reason):
        read_bvh(BVH.replace(old, new), "take.bvh")


def test_a_mangled_bvh_is_read_or_refused():
    rng, words = np.random.default_rng(1), BVH.split(" ")
    refused = 0
    for _ in range(300):
        kept = [word for word in words if rng.random() > 0.02]
        try:
            assert np.isfinite(read_bvh(" ".join(kept), "take.bvh").heads).all()
        except OffbookError:
            refused += 1
    assert 0 < refused < 300


@pytest.mark.parametrize(
    ("take", "kind"),
    [
        ("cmu/walk/07_01", "walk"),
        ("cmu/run/09_01", "run"),
        ("cmu/stop/16_33", "stop"),
        ("cmu/turn/16_17", "turn"),
        ("cmu/drink/14_37", "gesture"),
        ("accad/Male1_B1_StandToWalk", "start"),
        ("accad/Male1_B6_WalkBackwards", "step"),
        ("accad/Male1_A2_Sway", "idle"),
    ],
)
def test_a_take_is_classed_by_what_it_does(outside_data, take, kind):
    recording = read_bvh((outside_data / "motion" / f"{take}.bvh").read_text(), take)
    motion = cleaned(recording, humanoid_in(recording))
    assert traits_of(ReferenceMotion.from_bytes(motion.to_bytes())).kind == kind
