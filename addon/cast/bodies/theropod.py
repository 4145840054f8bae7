"""The raptor, 1 m at the hip, and the T-Rex, which is the same plan made huge and heavy."""

from collections.abc import Sequence

from ..proportions import Part, Proportions
from ..shapes import FORWARD, Blob, Fin, Ring, Shape, Tube, model, spike, thickened
from ..skeleton import Bone, Leg, symmetric_skeleton
from ..skin import Look
from ..variety import pick, stature

BONES = (
    Bone("Hips", None, (0, 0, 1.04), (0, -0.2, 1.04)),
    Bone("Spine", "Hips", (0, -0.2, 1.04), (0, -0.42, 1.05)),
    Bone("Chest", "Spine", (0, -0.42, 1.05), (0, -0.64, 1.11)),
    Bone("Neck", "Chest", (0, -0.64, 1.11), (0, -0.88, 1.42)),
    Bone("Head", "Neck", (0, -0.88, 1.42), (0, -1.33, 1.42)),
    Bone("Jaw", "Head", (0, -0.92, 1.38), (0, -1.3, 1.36)),
    Bone("Tail.1", "Hips", (0, 0.2, 1.06), (0, 0.62, 1.08)),
    Bone("Tail.2", "Tail.1", (0, 0.62, 1.08), (0, 1.08, 1.09)),
    Bone("Tail.3", "Tail.2", (0, 1.08, 1.09), (0, 1.55, 1.1)),
    Bone("Tail.4", "Tail.3", (0, 1.55, 1.1), (0, 2.05, 1.13)),
    Bone("UpperArm.L", "Chest", (0.13, -0.56, 0.99), (0.2, -0.49, 0.8)),
    Bone("Forearm.L", "UpperArm.L", (0.2, -0.49, 0.8), (0.18, -0.72, 0.78)),
    Bone("Hand.L", "Forearm.L", (0.18, -0.72, 0.78), (0.17, -0.8, 0.66)),
    Bone("Thigh.L", "Hips", (0.16, 0, 1.0), (0.16, -0.21, 0.62)),
    Bone("Shin.L", "Thigh.L", (0.16, -0.21, 0.62), (0.16, 0.07, 0.29)),
    Bone("Foot.L", "Shin.L", (0.16, 0.07, 0.29), (0.16, -0.05, 0.04)),
    Bone("Toe.L", "Foot.L", (0.16, -0.05, 0.04), (0.16, -0.28, 0.04)),
)
RAPTOR_SKELETON = symmetric_skeleton(BONES, [Leg("Thigh.L", "Shin.L", "Foot.L", "Toe.L")])
TREX_PROPORTIONS = Proportions(
    scale=3.2,
    parts=(
        Part(("Head", "Jaw"), (0, -0.88, 1.42), (1.75, 1.2, 1.6), shift=(0, 0.045, -0.11)),
        Part(("Neck",), (0, -0.64, 1.11), (1.35, 1, 0.8)),
        Part(
            ("UpperArm", "Forearm", "Hand"), (0.13, -0.56, 0.99), (0.6, 0.55, 0.5), (0, -0.06, -0.1)
        ),
    ),
)
TREX_SKELETON = TREX_PROPORTIONS.skeleton(RAPTOR_SKELETON)

TRUNK = (
    Ring((0, 2.05, 1.13), 0.006, 0.008, "Tail.4", "stripes"),
    Ring((0, 1.75, 1.11), 0.022, 0.03, "Tail.4", "hide"),
    Ring((0, 1.55, 1.1), 0.032, 0.042, "Tail.3 Tail.4", "stripes"),
    Ring((0, 1.36, 1.095), 0.04, 0.052, "Tail.3", "hide"),
    Ring((0, 1.08, 1.09), 0.053, 0.07, "Tail.2 Tail.3", "stripes"),
    Ring((0, 0.9, 1.085), 0.064, 0.083, "Tail.2", "hide"),
    Ring((0, 0.62, 1.07), 0.084, 0.11, "Tail.1 Tail.2", "stripes"),
    Ring((0, 0.46, 1.06), 0.1, 0.128, "Tail.1", "hide"),
    Ring((0, 0.2, 1.04), 0.13, 0.165, "Hips Tail.1", "stripes"),
    Ring((0, 0.05, 1.02), 0.15, 0.2, "Hips", "hide"),
    Ring((0, -0.2, 1.0), 0.168, 0.218, "Hips Spine", "stripes"),
    Ring((0, -0.33, 1.005), 0.168, 0.21, "Spine", "hide"),
    Ring((0, -0.53, 1.04), 0.145, 0.175, "Chest", "hide"),
    Ring((0, -0.69, 1.13), 0.102, 0.122, "Chest Neck", "hide"),
    Ring((0, -0.79, 1.28), 0.078, 0.092, "Neck", "hide"),
    Ring((0, -0.85, 1.39), 0.07, 0.084, "Neck Head", "hide"),
    Ring((0, -0.93, 1.44), 0.055, 0.06, "Head", "hide"),
)
LEG = (
    Ring((0.16, -0.05, 0.045), 0.036, 0.03, "Toe.L", "stripes"),
    Ring((0.16, 0.02, 0.19), 0.029, 0.033, "Foot.L", "stripes"),
    Ring((0.16, 0.065, 0.29), 0.037, 0.046, "Foot.L Shin.L", "hide"),
    Ring((0.16, -0.06, 0.48), 0.054, 0.074, "Shin.L", "hide"),
    Ring((0.165, -0.165, 0.63), 0.066, 0.092, "Shin.L Thigh.L", "hide"),
    Ring((0.165, -0.07, 0.85), 0.09, 0.17, "Thigh.L", "hide"),
    Ring((0.14, -0.01, 1.03), 0.082, 0.17, "Thigh.L Hips", "hide"),
    Ring((0.08, 0.0, 1.16), 0.04, 0.09, "Hips", "hide"),
)
ARM = (
    Ring((0.175, -0.77, 0.72), 0.024, 0.014, "Hand.L", "hide"),
    Ring((0.18, -0.72, 0.78), 0.021, 0.022, "Hand.L Forearm.L", "hide"),
    Ring((0.195, -0.56, 0.79), 0.027, 0.032, "Forearm.L", "hide"),
    Ring((0.2, -0.5, 0.82), 0.03, 0.034, "Forearm.L UpperArm.L", "hide"),
    Ring((0.15, -0.55, 0.97), 0.04, 0.054, "UpperArm.L", "hide"),
    Ring((0.09, -0.56, 1.05), 0.025, 0.035, "UpperArm.L", "hide"),
)
SKULL = (
    Ring((0, -0.83, 1.45), 0.05, 0.05, "Head", "hide"),
    Ring((0, -0.92, 1.465), 0.086, 0.082, "Head", "hide"),
    Ring((0, -1.04, 1.468), 0.078, 0.078, "Head", "hide"),
    Ring((0, -1.14, 1.45), 0.056, 0.06, "Head", "hide"),
    Ring((0, -1.28, 1.442), 0.048, 0.052, "Head", "hide"),
    Ring((0, -1.335, 1.422), 0.03, 0.03, "Head", "hide"),
)
JAW = (
    Ring((0, -0.88, 1.37), 0.055, 0.035, "Jaw", "belly"),
    Ring((0, -0.98, 1.35), 0.07, 0.042, "Jaw", "belly"),
    Ring((0, -1.14, 1.357), 0.048, 0.033, "Jaw", "belly"),
    Ring((0, -1.305, 1.366), 0.032, 0.024, "Jaw", "belly"),
)
# Where each pair of teeth grows: out from the middle line, and along the snout.
TEETH = (
    (0.056, -1.07),
    (0.048, -1.12),
    (0.043, -1.17),
    (0.04, -1.22),
    (0.036, -1.27),
    (0.018, -1.315),
)
TOE_TIPS = ((0.07, -0.24, 0.012), (0.16, -0.3, 0.012), (0.25, -0.24, 0.012))
CLAW_TIPS = ((0.14, -0.79, 0.62), (0.2, -0.8, 0.62))
DETAILS: tuple[Shape, ...] = (
    Tube(SKULL, axis=FORWARD, belly="mouth", belly_degrees=10),
    Tube(JAW, axis=FORWARD),
    Tube(ARM, sides=6),
    Blob((0, -1.1, 1.39), (0.034, 0.17, 0.008), "Jaw", "mouth"),
    Blob((0, -0.95, 1.385), (0.055, 0.05, 0.04), "Head Jaw", "mouth"),
    Blob((0.07, -1.035, 1.495), (0.016, 0.021, 0.017), "Head", "eyes"),
    Blob((0.079, -1.041, 1.495), (0.009, 0.01, 0.013), "Head", "pupil"),
    Blob((0.06, -1.03, 1.522), (0.028, 0.055, 0.015), "Head", "stripes"),
    Blob((0.034, -1.295, 1.462), (0.009, 0.014, 0.008), "Head", "pupil"),
    Blob((0.16, -0.075, 0.04), (0.058, 0.085, 0.0414), "Toe.L", "stripes"),
    *(spike((x, y, 1.41), (x, y, 1.358), 0.01, "Head", "teeth") for x, y in TEETH),
    *(
        spike((x * 0.7, y + 0.022, 1.38), (x * 0.7, y + 0.022, 1.415), 0.007, "Jaw", "teeth")
        for x, y in TEETH
    ),
    *(spike((0.16, -0.07, 0.037), tip, 0.034, "Toe.L", "stripes") for tip in TOE_TIPS),
    *(spike((0.175, -0.765, 0.73), tip, 0.015, "Hand.L", "stripes") for tip in CLAW_TIPS),
)
SICKLE_CLAW = (
    ((0.12, -0.1, 0.05), "Toe.L"),
    ((0.11, -0.16, 0.05), "Toe.L"),
    ((0.1, -0.17, 0.11), "Toe.L"),
    ((0.1, -0.22, 0.15), "Toe.L"),
    ((0.11, -0.14, 0.14), "Toe.L"),
)
CREST_QUILLS = (
    ((0, -1.0, 1.52), (0, -0.84, 1.66)),
    ((0, -0.92, 1.51), (0, -0.72, 1.61)),
    ((0, -0.86, 1.47), (0, -0.67, 1.51)),
)
RAPTOR_ONLY: tuple[Shape, ...] = (
    Fin(SICKLE_CLAW, 0.012, "teeth"),
    *(spike(root, tip, 0.026, "Head", "crest") for root, tip in CREST_QUILLS),
)

FIXED_COLOURS = {"mouth": "Wine", "teeth": "Chalk", "eyes": "Mustard", "pupil": "Ink"}
HIDE_PAINTS = ("hide", "stripes", "belly", "crest")
RAPTOR_HIDES = (
    ("Bronze", "Cocoa", "Cream", "Brick"),
    ("Slate", "Navy", "Dove", "Sky"),
    ("Olive", "Moss", "Cream", "Mustard"),
    ("Sand", "Rust", "Cream", "Teal"),
)
TREX_HIDES = (
    ("Olive", "Moss", "Cream", "Moss"),
    ("Rust", "Wine", "Sand", "Wine"),
    ("Slate", "Charcoal", "Dove", "Charcoal"),
    ("Umber", "Cocoa", "Sand", "Cocoa"),
)
RAPTOR_GIRTHS = (1.0, 0.93, 1.07)
TREX_GIRTHS = (1.32, 1.25, 1.4)


def _shapes(girth: float) -> list[Shape]:
    return [
        Tube(thickened(TRUNK, girth), belly="belly"),
        Tube(thickened(LEG, girth)),
        *DETAILS,
    ]


def _colours(hides: Sequence[Sequence[str]], variant: int) -> dict[str, str]:
    return FIXED_COLOURS | dict(zip(HIDE_PAINTS, pick(hides, variant, "hide"), strict=True))


def raptor_look(variant: int) -> Look:
    surface = model([*_shapes(pick(RAPTOR_GIRTHS, variant, "girth")), *RAPTOR_ONLY])
    return Look(surface, _colours(RAPTOR_HIDES, variant), stature(variant))


def trex_look(variant: int) -> Look:
    surface = model(_shapes(pick(TREX_GIRTHS, variant, "girth")))
    return Look(TREX_PROPORTIONS.surface(surface), _colours(TREX_HIDES, variant), stature(variant))
