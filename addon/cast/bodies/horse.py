"""The horse: 1.55 m at the withers, with a saddle and a bridle."""

from ..shapes import FORWARD, UP, Blob, Fin, Ring, Shape, Tube, model, spike
from ..skeleton import Bone, Leg, symmetric_skeleton
from ..skin import Look
from ..variety import pick, stature

BONES = (
    Bone("Hips", None, (0, 0.56, 1.3), (0, 0.2, 1.28)),
    Bone("Spine", "Hips", (0, 0.2, 1.28), (0, -0.25, 1.28)),
    Bone("Chest", "Spine", (0, -0.25, 1.28), (0, -0.6, 1.34)),
    Bone("Neck", "Chest", (0, -0.6, 1.34), (0, -1.06, 1.92)),
    Bone("Head", "Neck", (0, -1.06, 1.92), (0, -1.46, 1.58)),
    Bone("Ear.L", "Head", (0.06, -1.07, 2.0), (0.08, -1.08, 2.14)),
    Bone("Tail.1", "Hips", (0, 0.8, 1.4), (0, 0.98, 1.18)),
    Bone("Tail.2", "Tail.1", (0, 0.98, 1.18), (0, 1.0, 0.62)),
    Bone("UpperArm.L", "Chest", (0.15, -0.56, 1.46), (0.15, -0.37, 0.94)),
    Bone("Forearm.L", "UpperArm.L", (0.15, -0.37, 0.94), (0.15, -0.51, 0.44)),
    Bone("Hand.L", "Forearm.L", (0.15, -0.51, 0.44), (0.15, -0.52, 0.05)),
    Bone("Finger.L", "Hand.L", (0.15, -0.52, 0.05), (0.15, -0.6, 0.05)),
    Bone("Thigh.L", "Hips", (0.16, 0.58, 1.28), (0.16, 0.4, 0.9)),
    Bone("Shin.L", "Thigh.L", (0.16, 0.4, 0.9), (0.16, 0.7, 0.52)),
    Bone("Foot.L", "Shin.L", (0.16, 0.7, 0.52), (0.16, 0.66, 0.05)),
    Bone("Toe.L", "Foot.L", (0.16, 0.66, 0.05), (0.16, 0.58, 0.05)),
)
LEGS = (
    Leg("Thigh.L", "Shin.L", "Foot.L", "Toe.L"),
    Leg("UpperArm.L", "Forearm.L", "Hand.L", "Finger.L"),
)
SKELETON = symmetric_skeleton(BONES, LEGS)

BARREL = (
    Ring((0, 0.85, 1.27), 0.1, 0.13, "Hips", "coat"),
    Ring((0, 0.72, 1.26), 0.22, 0.24, "Hips", "coat"),
    Ring((0, 0.48, 1.26), 0.27, 0.28, "Hips", "coat"),
    Ring((0, 0.2, 1.2), 0.265, 0.28, "Hips Spine", "coat"),
    Ring((0, -0.08, 1.16), 0.265, 0.3, "Spine", "coat"),
    Ring((0, -0.36, 1.19), 0.245, 0.33, "Spine Chest", "coat"),
    Ring((0, -0.6, 1.24), 0.215, 0.3, "Chest", "coat"),
    Ring((0, -0.78, 1.25), 0.12, 0.16, "Chest", "coat"),
)
NECK = (
    Ring((0, -0.52, 1.28), 0.17, 0.28, "Chest", "coat"),
    Ring((0, -0.74, 1.52), 0.125, 0.215, "Chest Neck Neck", "coat"),
    Ring((0, -0.93, 1.76), 0.09, 0.15, "Neck", "coat"),
    Ring((0, -1.08, 1.92), 0.08, 0.11, "Neck Head", "coat"),
)
SKULL = (
    Ring((0, -1.04, 1.96), 0.06, 0.07, "Head", "coat"),
    Ring((0, -1.15, 1.86), 0.1, 0.14, "Head", "coat"),
    Ring((0, -1.31, 1.72), 0.072, 0.095, "Head", "tack"),
    Ring((0, -1.33, 1.7), 0.07, 0.092, "Head", "coat"),
    Ring((0, -1.41, 1.62), 0.064, 0.078, "Head", "points"),
    Ring((0, -1.47, 1.56), 0.052, 0.058, "Head", "points"),
)
FORELEG = (
    Ring((0.15, -0.52, 0.07), 0.045, 0.05, "Finger.L", "socks"),
    Ring((0.15, -0.512, 0.16), 0.044, 0.05, "Hand.L", "socks"),
    Ring((0.15, -0.51, 0.24), 0.032, 0.038, "Hand.L", "socks"),
    Ring((0.15, -0.51, 0.38), 0.034, 0.04, "Hand.L", "coat"),
    Ring((0.15, -0.515, 0.45), 0.048, 0.054, "Hand.L Forearm.L", "coat"),
    Ring((0.15, -0.5, 0.54), 0.042, 0.05, "Forearm.L", "coat"),
    Ring((0.15, -0.48, 0.88), 0.07, 0.1, "Forearm.L UpperArm.L", "coat"),
    Ring((0.16, -0.56, 1.14), 0.085, 0.16, "UpperArm.L", "coat"),
    Ring((0.1, -0.54, 1.42), 0.04, 0.09, "Chest", "coat"),
)
HIND_LEG = (
    Ring((0.16, 0.66, 0.07), 0.045, 0.05, "Toe.L", "socks"),
    Ring((0.16, 0.675, 0.17), 0.045, 0.052, "Foot.L", "socks"),
    Ring((0.16, 0.68, 0.26), 0.033, 0.042, "Foot.L", "socks"),
    Ring((0.16, 0.695, 0.44), 0.036, 0.048, "Foot.L", "coat"),
    Ring((0.16, 0.7, 0.54), 0.05, 0.075, "Foot.L Shin.L", "coat"),
    Ring((0.16, 0.62, 0.68), 0.055, 0.085, "Shin.L", "coat"),
    Ring((0.165, 0.54, 0.92), 0.095, 0.18, "Shin.L Thigh.L", "coat"),
    Ring((0.16, 0.58, 1.18), 0.125, 0.235, "Thigh.L", "coat"),
    Ring((0.1, 0.57, 1.44), 0.08, 0.15, "Hips", "coat"),
)
TAIL = (
    Ring((0, 1.0, 0.58), 0.015, 0.02, "Tail.2", "mane"),
    Ring((0, 1.0, 0.85), 0.06, 0.075, "Tail.2", "mane"),
    Ring((0, 0.97, 1.2), 0.055, 0.065, "Tail.1 Tail.2", "mane"),
    Ring((0, 0.88, 1.38), 0.035, 0.04, "Tail.1", "mane"),
    Ring((0, 0.76, 1.42), 0.03, 0.03, "Hips", "mane"),
)
MANE = (
    ((0, -0.38, 1.52), "Chest"),
    ((0, -0.6, 1.76), "Chest Neck Neck"),
    ((0, -0.82, 1.96), "Neck"),
    ((0, -1.04, 2.08), "Head"),
    ((0, -1.18, 1.99), "Head"),
    ((0, -0.92, 1.8), "Neck"),
    ((0, -0.66, 1.54), "Chest Neck"),
)
BLANKET = (
    Ring((0, 0.22, 1.29), 0.275, 0.2, "Spine", "blanket"),
    Ring((0, -0.08, 1.26), 0.285, 0.21, "Spine", "blanket"),
    Ring((0, -0.32, 1.3), 0.262, 0.22, "Spine", "blanket"),
)
SADDLE = (
    Ring((0, 0.2, 1.51), 0.12, 0.07, "Spine", "tack"),
    Ring((0, 0.08, 1.42), 0.17, 0.09, "Spine", "tack"),
    Ring((0, -0.06, 1.39), 0.18, 0.1, "Spine", "tack"),
    Ring((0, -0.2, 1.42), 0.16, 0.1, "Spine", "tack"),
    Ring((0, -0.3, 1.52), 0.06, 0.07, "Spine", "tack"),
)


def _hoof(x: float, y: float, bone: str) -> Tube:
    rings = ((0.0, -0.022, 0.058), (0.08, 0.0, 0.048))
    return Tube([Ring((x, y + dy, z), r, r * 1.1, bone, "hoof") for z, dy, r in rings], 6, UP)


SHAPES: tuple[Shape, ...] = (
    Tube(BARREL, sides=10, axis=FORWARD),
    Tube(NECK),
    Tube(SKULL),
    *(Tube(rings, sides=6) for rings in (FORELEG, HIND_LEG, TAIL)),
    *(Tube(rings, sides=10, axis=FORWARD) for rings in (BLANKET, SADDLE)),
    Fin(MANE, 0.05, "mane"),
    spike((0.055, -1.07, 1.98), (0.08, -1.08, 2.14), 0.028, "Ear.L", "coat"),
    Blob((0.088, -1.2, 1.88), (0.018, 0.022, 0.02), "Head", "dark"),
    _hoof(0.15, -0.52, "Finger.L"),
    _hoof(0.16, 0.66, "Toe.L"),
)
COAT_PAINTS = ("coat", "mane", "points", "socks")
COATS = (
    ("Umber", "Ink", "Cocoa", "Charcoal"),
    ("Dove", "Chalk", "Slate", "Slate"),
    ("Rust", "Cocoa", "Cocoa", "Chalk"),
    ("Charcoal", "Ink", "Ink", "Chalk"),
    ("Honey", "Cream", "Bronze", "Cream"),
    ("Chalk", "Dove", "Dove", "Chalk"),
)
BLANKETS = ("Brick", "Navy", "Pine", "Mustard", "Plum")


def look(variant: int) -> Look:
    colours = dict(zip(COAT_PAINTS, pick(COATS, variant, "coat"), strict=True))
    colours |= {"blanket": pick(BLANKETS, variant, "blanket"), "tack": "Cocoa"}
    return Look(model(SHAPES), colours | {"hoof": "Charcoal", "dark": "Ink"}, stature(variant))
