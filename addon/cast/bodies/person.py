"""The adult: 1.75 m tall, in several builds and outfits."""

from functools import cache

from ..shapes import BACK, FORWARD, UP, Ring, Shape, Tube, model, thickened
from ..skeleton import Bone, Leg, symmetric_skeleton
from ..skin import Look
from ..variety import stature
from .appearance import Appearance, Build, adult
from .hair import GLASSES, HAIR, HATS
from .hands import HAND, MITTEN
from .head import head

UPPER_BONES = (
    Bone("Hips", None, (0, 0, 0.95), (0, 0, 1.05)),
    Bone("Spine", "Hips", (0, 0, 1.05), (0, 0, 1.22)),
    Bone("Chest", "Spine", (0, 0, 1.22), (0, 0.01, 1.46)),
    Bone("Neck", "Chest", (0, 0.01, 1.46), (0, 0, 1.55)),
    Bone("Head", "Neck", (0, 0, 1.55), (0, 0, 1.75)),
    Bone("Jaw", "Head", (0, 0.02, 1.58), (0, -0.09, 1.52)),
    Bone("Shoulder.L", "Chest", (0.03, 0.01, 1.42), (0.185, 0.01, 1.4)),
    Bone("UpperArm.L", "Shoulder.L", (0.185, 0.01, 1.4), (0.245, 0.03, 1.12)),
    Bone("Forearm.L", "UpperArm.L", (0.245, 0.03, 1.12), (0.29, -0.01, 0.88)),
    Bone("Hand.L", "Forearm.L", (0.29, -0.01, 0.88), (0.305, -0.03, 0.72)),
)
BONES = (
    *UPPER_BONES,
    Bone("Thigh.L", "Hips", (0.09, 0, 0.92), (0.09, -0.026, 0.5)),
    Bone("Shin.L", "Thigh.L", (0.09, -0.026, 0.5), (0.09, 0.01, 0.08)),
    Bone("Foot.L", "Shin.L", (0.09, 0.01, 0.08), (0.09, -0.12, 0.02)),
    Bone("Toe.L", "Foot.L", (0.09, -0.12, 0.02), (0.09, -0.2, 0.02)),
)
LEG = Leg("Thigh.L", "Shin.L", "Foot.L", "Toe.L", heel=(0.09, 0.068, 0))
SKELETON = symmetric_skeleton(BONES, [LEG])


TORSO = (
    Ring((0, 0.025, 0.84), 0.08, 0.058, "Hips", "legs"),
    Ring((0, 0.02, 0.885), 0.135, 0.098, "Hips", "legs"),
    Ring((0, 0.01, 0.96), 0.152, 0.1, "Hips", "legs"),
    Ring((0, 0.008, 0.94), 0.168, 0.118, "Hips", "top"),
    Ring((0, -0.004, 1.1), 0.146, 0.102, "Spine", "top"),
    Ring((0, -0.008, 1.2), 0.153, 0.106, "Spine Chest", "top"),
    Ring((0, -0.01, 1.31), 0.17, 0.116, "Chest", "top"),
    Ring((0, 0.006, 1.415), 0.165, 0.09, "Chest", "top"),
    Ring((0, 0.012, 1.472), 0.066, 0.06, "Chest", "top"),
)
PELVIS_RINGS = 3
GIRTH_OF_BONES = {"Hips": "hips", "Spine": "waist", "Spine Chest": "chest", "Chest": "chest"}
# Rings of the arm are as wide as it is from front to back.
ARM = (
    Ring((0.29, -0.01, 0.885), 0.032, 0.03, "Forearm.L", "forearm"),
    Ring((0.258, 0.018, 1.06), 0.043, 0.041, "Forearm.L", "forearm"),
    Ring((0.245, 0.03, 1.12), 0.043, 0.04, "UpperArm.L Forearm.L", "upper arm"),
    Ring((0.226, 0.024, 1.22), 0.051, 0.047, "UpperArm.L", "sleeve"),
    Ring((0.2, 0.014, 1.34), 0.058, 0.052, "UpperArm.L", "sleeve"),
    Ring((0.178, 0.01, 1.385), 0.056, 0.048, "UpperArm.L Shoulder.L", "top"),
    Ring((0.1, 0.01, 1.41), 0.05, 0.042, "Shoulder.L", "top"),
)
TROUSER_LEG = (
    Ring((0.09, 0.01, 0.075), 0.04, 0.043, "Shin.L Foot.L", "shin"),
    Ring((0.09, 0.004, 0.16), 0.042, 0.045, "Shin.L", "shin"),
    Ring((0.09, -0.002, 0.37), 0.056, 0.062, "Shin.L", "shin"),
    Ring((0.09, -0.02, 0.45), 0.054, 0.057, "Shin.L", "shin"),
    Ring((0.09, -0.027, 0.5), 0.057, 0.063, "Thigh.L Shin.L", "knee"),
    Ring((0.09, -0.024, 0.56), 0.062, 0.066, "Thigh.L", "thigh"),
    Ring((0.088, -0.006, 0.8), 0.078, 0.087, "Thigh.L", "thigh"),
    Ring((0.074, 0.004, 0.95), 0.072, 0.085, "Thigh.L Hips", "legs"),
)
SHOE = Tube(
    (
        Ring((0.09, 0.068, 0.036), 0.03, 0.036, "Foot.L", "shoes"),
        Ring((0.09, 0.03, 0.05), 0.044, 0.05, "Foot.L", "shoes"),
        Ring((0.09, -0.04, 0.048), 0.046, 0.048, "Foot.L", "shoes"),
        Ring((0.09, -0.12, 0.029), 0.05, 0.029, "Toe.L", "shoes"),
        Ring((0.09, -0.175, 0.023), 0.042, 0.023, "Toe.L", "shoes"),
        Ring((0.09, -0.2, 0.017), 0.024, 0.012, "Toe.L", "shoes"),
    ),
    axis=FORWARD,
)
# Each half goes with its thigh, which is painted to match, so that no stride or seat shows a gap.
SKIRT = (
    Ring((0, -0.034, 0.55), 0.19, 0.1, "Thigh.L", "thigh"),
    Ring((0, -0.008, 0.79), 0.178, 0.112, "Thigh.L", "thigh"),
    Ring((0, 0.01, 0.89), 0.166, 0.116, "Thigh.L Hips", "thigh"),
    Ring((0, 0.008, 0.965), 0.156, 0.106, "Hips", "thigh"),
)
SCARF = Tube(
    (
        Ring((0, 0.004, 1.435), 0.088, 0.088, "Chest", "trim"),
        Ring((0, 0.008, 1.47), 0.082, 0.078, "Chest", "trim"),
        Ring((0, 0.012, 1.498), 0.06, 0.06, "Neck", "trim"),
    ),
    axis=(0, -0.2, 1),
)


@cache
def _figure(build: Build, has_skirt: bool) -> list[Shape]:
    torso = [thickened([ring], getattr(build, GIRTH_OF_BONES[ring.bones]))[0] for ring in TORSO]
    skirt = Tube(thickened(SKIRT, build.hips), sides=10, axis=UP, round_both_legs=True)
    return [
        skirt if has_skirt else Tube(torso[:PELVIS_RINGS], sides=10, axis=UP),
        Tube(torso[PELVIS_RINGS:], sides=10, axis=UP, belly="front", belly_degrees=10),
        Tube(thickened(ARM, build.limbs), across=BACK),
        Tube(thickened(TROUSER_LEG, build.limbs)),
        SHOE,
    ]


def shapes(who: Appearance, light: bool = False) -> list[Shape]:
    return [
        *head(who.face, light),
        *HAIR[who.hair],
        *HATS[who.hat],
        *(GLASSES if who.has_glasses else ()),
        *([SCARF] if who.outfit.has_scarf else []),
        *_figure(who.build, who.outfit.has_skirt),
        *(MITTEN if light else HAND),
    ]


def look(variant: int, light: bool = False) -> Look:
    who = adult(variant)
    return Look(model(shapes(who, light)), who.colours, stature(variant))
