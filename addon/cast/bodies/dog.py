"""The dog: 0.6 m at the shoulder, with pricked or floppy ears."""

from ..shapes import FORWARD, Blob, Ring, Shape, Tube, model, thickened
from ..skeleton import Bone, Leg, symmetric_skeleton
from ..skin import Look
from ..variety import pick, stature

BONES = (
    Bone("Hips", None, (0, 0.22, 0.5), (0, 0.06, 0.5)),
    Bone("Spine", "Hips", (0, 0.06, 0.5), (0, -0.1, 0.5)),
    Bone("Chest", "Spine", (0, -0.1, 0.5), (0, -0.25, 0.52)),
    Bone("Neck", "Chest", (0, -0.25, 0.52), (0, -0.36, 0.67)),
    Bone("Head", "Neck", (0, -0.36, 0.67), (0, -0.58, 0.67)),
    Bone("Jaw", "Head", (0, -0.41, 0.65), (0, -0.56, 0.63)),
    Bone("Ear.L", "Head", (0.05, -0.37, 0.745), (0.07, -0.37, 0.82)),
    Bone("Tail.1", "Hips", (0, 0.29, 0.53), (0, 0.41, 0.55)),
    Bone("Tail.2", "Tail.1", (0, 0.41, 0.55), (0, 0.53, 0.65)),
    Bone("UpperArm.L", "Chest", (0.07, -0.22, 0.53), (0.07, -0.165, 0.3)),
    Bone("Forearm.L", "UpperArm.L", (0.07, -0.165, 0.3), (0.07, -0.195, 0.09)),
    Bone("Hand.L", "Forearm.L", (0.07, -0.195, 0.09), (0.07, -0.21, 0.022)),
    Bone("Finger.L", "Hand.L", (0.07, -0.21, 0.022), (0.07, -0.27, 0.022)),
    Bone("Thigh.L", "Hips", (0.07, 0.22, 0.48), (0.07, 0.15, 0.3)),
    Bone("Shin.L", "Thigh.L", (0.07, 0.15, 0.3), (0.07, 0.29, 0.15)),
    Bone("Foot.L", "Shin.L", (0.07, 0.29, 0.15), (0.07, 0.27, 0.022)),
    Bone("Toe.L", "Foot.L", (0.07, 0.27, 0.022), (0.07, 0.21, 0.022)),
)
LEGS = (
    Leg("Thigh.L", "Shin.L", "Foot.L", "Toe.L"),
    Leg("UpperArm.L", "Forearm.L", "Hand.L", "Finger.L"),
)
SKELETON = symmetric_skeleton(BONES, LEGS)

TRUNK = (
    Ring((0, 0.31, 0.49), 0.04, 0.045, "Hips", "coat"),
    Ring((0, 0.23, 0.485), 0.07, 0.085, "Hips", "saddle"),
    Ring((0, 0.1, 0.488), 0.076, 0.078, "Hips Spine", "saddle"),
    Ring((0, -0.03, 0.46), 0.094, 0.112, "Spine", "saddle"),
    Ring((0, -0.16, 0.45), 0.102, 0.135, "Chest", "coat"),
    Ring((0, -0.255, 0.495), 0.092, 0.118, "Chest Chest Neck", "coat"),
    Ring((0, -0.312, 0.585), 0.07, 0.08, "Neck", "collar"),
    Ring((0, -0.324, 0.606), 0.067, 0.076, "Neck", "coat"),
    Ring((0, -0.37, 0.69), 0.055, 0.06, "Head", "coat"),
)
FORELEG = (
    Ring((0.07, -0.21, 0.022), 0.02, 0.02, "Finger.L", "socks"),
    Ring((0.07, -0.195, 0.09), 0.022, 0.024, "Hand.L Forearm.L", "socks"),
    Ring((0.07, -0.188, 0.14), 0.021, 0.024, "Forearm.L", "coat"),
    Ring((0.07, -0.17, 0.3), 0.031, 0.04, "Forearm.L UpperArm.L", "coat"),
    Ring((0.074, -0.2, 0.43), 0.04, 0.064, "UpperArm.L", "coat"),
    Ring((0.05, -0.21, 0.54), 0.022, 0.04, "Chest", "coat"),
)
HIND_LEG = (
    Ring((0.07, 0.27, 0.022), 0.02, 0.02, "Toe.L", "socks"),
    Ring((0.07, 0.284, 0.11), 0.019, 0.021, "Foot.L", "coat"),
    Ring((0.07, 0.287, 0.155), 0.021, 0.027, "Foot.L Shin.L", "coat"),
    Ring((0.07, 0.23, 0.23), 0.026, 0.036, "Shin.L", "coat"),
    Ring((0.072, 0.19, 0.31), 0.036, 0.06, "Shin.L Thigh.L", "coat"),
    Ring((0.068, 0.215, 0.43), 0.046, 0.086, "Thigh.L", "coat"),
    Ring((0.04, 0.225, 0.525), 0.03, 0.05, "Hips", "coat"),
)
SKULL = (
    Ring((0, -0.315, 0.695), 0.04, 0.04, "Head", "coat"),
    Ring((0, -0.36, 0.695), 0.07, 0.068, "Head", "coat"),
    Ring((0, -0.425, 0.7), 0.066, 0.06, "Head", "coat"),
    Ring((0, -0.47, 0.682), 0.04, 0.036, "Head", "muzzle"),
    Ring((0, -0.565, 0.674), 0.03, 0.026, "Head", "muzzle"),
)
JAW = (
    Ring((0, -0.39, 0.642), 0.046, 0.022, "Jaw", "muzzle"),
    Ring((0, -0.47, 0.636), 0.033, 0.015, "Jaw", "muzzle"),
    Ring((0, -0.55, 0.64), 0.022, 0.009, "Jaw", "muzzle"),
)
TAIL = (
    Ring((0, 0.535, 0.665), 0.004, 0.004, "Tail.2", "socks"),
    Ring((0, 0.485, 0.595), 0.02, 0.026, "Tail.2", "saddle"),
    Ring((0, 0.41, 0.55), 0.024, 0.03, "Tail.1 Tail.2", "saddle"),
    Ring((0, 0.28, 0.525), 0.02, 0.022, "Hips Tail.1", "saddle"),
)
DETAILS: tuple[Shape, ...] = (
    Tube(SKULL, axis=FORWARD),
    Tube(JAW, axis=FORWARD),
    Tube(TAIL, sides=6),
    Blob((0, -0.49, 0.65), (0.02, 0.052, 0.005), "Jaw", "tongue"),
    Blob((0, -0.568, 0.686), (0.018, 0.014, 0.014), "Head", "dark"),
    Blob((0.04, -0.445, 0.72), (0.011, 0.011, 0.012), "Head", "dark"),
    Blob((0.07, -0.225, 0.021), (0.028, 0.043, 0.0217), "Finger.L", "socks"),
    Blob((0.07, 0.255, 0.021), (0.027, 0.042, 0.0217), "Toe.L", "socks"),
)
FLOPPY_EAR = (
    Ring((0.09, -0.39, 0.635), 0.004, 0.012, "Ear.L", "ears"),
    Ring((0.088, -0.382, 0.69), 0.009, 0.038, "Ear.L", "ears"),
    Ring((0.074, -0.375, 0.745), 0.01, 0.032, "Ear.L", "ears"),
    Ring((0.04, -0.372, 0.755), 0.008, 0.02, "Head", "ears"),
)
PRICKED_EAR = (
    Ring((0.042, -0.368, 0.735), 0.028, 0.018, "Head", "ears"),
    Ring((0.056, -0.37, 0.78), 0.026, 0.012, "Ear.L", "ears"),
    Ring((0.07, -0.376, 0.84), 0.003, 0.003, "Ear.L", "ears"),
)
GIRTHS = (1.0, 0.94, 1.1)
COAT_PAINTS = ("coat", "saddle", "ears", "muzzle", "bib", "socks")
BREEDS = (
    (FLOPPY_EAR, ("Honey", "Honey", "Bronze", "Cream", "Cream", "Cream")),
    (PRICKED_EAR, ("Bronze", "Charcoal", "Charcoal", "Charcoal", "Sand", "Sand")),
    (FLOPPY_EAR, ("Chalk", "Rust", "Cocoa", "Chalk", "Chalk", "Chalk")),
    (PRICKED_EAR, ("Charcoal", "Charcoal", "Charcoal", "Chalk", "Chalk", "Chalk")),
    (FLOPPY_EAR, ("Umber", "Umber", "Cocoa", "Umber", "Bronze", "Umber")),
    (PRICKED_EAR, ("Orange", "Orange", "Rust", "Cream", "Cream", "Cream")),
)
COLLARS = ("Brick", "Teal", "Denim", "Mustard", "Plum")


def look(variant: int) -> Look:
    ear, coat = pick(BREEDS, variant, "breed")
    trunk = Tube(thickened(TRUNK, pick(GIRTHS, variant, "girth")), belly="bib", belly_degrees=50)
    limbs = [Tube(rings, sides=6) for rings in (FORELEG, HIND_LEG, ear)]
    colours = dict(zip(COAT_PAINTS, coat, strict=True))
    colours |= {"collar": pick(COLLARS, variant, "collar"), "dark": "Ink", "tongue": "Rose"}
    return Look(model([trunk, *limbs, *DETAILS]), colours, stature(variant))
