"""The bird: a pigeon 0.34 m long, in several plumages, one of them a gull's.

It rests with its wings folded. A wing is four stiff panels stacked on the flank, which swing out
together and then slide and fan apart, as feathers do.
"""

from dataclasses import replace

import bpy  # noqa: F401  (mathutils can be imported only after bpy)
from mathutils import Vector

from ..shapes import Blob, Fin, Ring, Shape, Tube, model, spike
from ..skeleton import Bone, Leg, Triple, symmetric_skeleton
from ..skin import Look
from ..variety import pick, stature

# The folded left wing's own axes: toward its tip, out of its upper face, and to its trailing edge.
SHOULDER = Vector((0.048, -0.052, 0.128))
SPAN = Vector((-0.13, 1, -0.17)).normalized()
CHORD = Vector((0.88, 0, 0.48)).cross(SPAN).normalized()
FACE = SPAN.cross(CHORD)


def on_wing(span: float, chord: float = 0, layer: float = 0) -> Triple:
    x, y, z = SHOULDER + SPAN * span + CHORD * chord + FACE * layer
    return (x, y, z)


BONES = (
    Bone("Hips", None, (0, 0.005, 0.097), (0, -0.025, 0.108)),
    Bone("Chest", "Hips", (0, -0.025, 0.108), (0, -0.055, 0.13)),
    Bone("Neck", "Chest", (0, -0.055, 0.13), (0, -0.076, 0.195)),
    Bone("Head", "Neck", (0, -0.076, 0.195), (0, -0.128, 0.2)),
    Bone("Jaw", "Head", (0, -0.1, 0.199), (0, -0.125, 0.195)),
    Bone("Tail", "Hips", (0, 0.085, 0.08), (0, 0.205, 0.062)),
    Bone("TailFan.L", "Tail", (0.004, 0.085, 0.08), (0.01, 0.2, 0.062)),
    Bone("Shoulder.L", "Chest", (0.03, -0.052, 0.128), on_wing(0)),
    Bone("UpperArm.L", "Shoulder.L", on_wing(0), on_wing(0.07)),
    Bone("Secondaries.L", "UpperArm.L", on_wing(0.01), on_wing(0.13)),
    Bone("Hand.L", "UpperArm.L", on_wing(0.07), on_wing(0.22)),
    Bone("Primaries.L", "Hand.L", on_wing(0.07), on_wing(0.19)),
    Bone("Thigh.L", "Hips", (0.022, 0, 0.09), (0.022, -0.027, 0.066)),
    Bone("Shin.L", "Thigh.L", (0.022, -0.027, 0.066), (0.022, 0.01, 0.036)),
    Bone("Foot.L", "Shin.L", (0.022, 0.01, 0.036), (0.022, -0.006, 0.004)),
    Bone("Toe.L", "Foot.L", (0.022, -0.006, 0.004), (0.022, -0.04, 0.004)),
)
SKELETON = replace(
    symmetric_skeleton(BONES, [Leg("Thigh.L", "Shin.L", "Foot.L", "Toe.L")]),
    movable=("Hips", "Neck", "Head", "Hand.L", "Hand.R", "Secondaries.L", "Secondaries.R"),
)

TRUNK = (
    Ring((0, 0.115, 0.076), 0.014, 0.006, "Tail", "body"),
    Ring((0, 0.065, 0.085), 0.03, 0.026, "Hips", "body"),
    Ring((0, 0.012, 0.097), 0.043, 0.044, "Hips", "body"),
    Ring((0, -0.036, 0.11), 0.047, 0.049, "Chest", "breast"),
    Ring((0, -0.063, 0.14), 0.037, 0.039, "Chest Neck", "neck"),
    Ring((0, -0.073, 0.172), 0.024, 0.026, "Neck Neck Head", "head"),
    Ring((0, -0.079, 0.198), 0.019, 0.022, "Head", "head"),
    Ring((0, -0.083, 0.215), 0.018, 0.021, "Head", "head"),
    Ring((0, -0.084, 0.226), 0.009, 0.011, "Head", "head"),
)
LEG = (
    Ring((0.022, -0.006, 0.004), 0.003, 0.003, "Toe.L", "legs"),
    Ring((0.022, 0.01, 0.036), 0.0035, 0.0035, "Foot.L Shin.L", "body"),
    Ring((0.022, 0.002, 0.048), 0.009, 0.011, "Shin.L", "body"),
    Ring((0.02, -0.004, 0.075), 0.014, 0.02, "Hips Shin.L", "body"),
)
TAIL = (
    Ring((0, 0.208, 0.062), 0.02, 0.001, "Tail", "tips"),
    Ring((0, 0.185, 0.066), 0.021, 0.002, "Tail", "wings"),
    Ring((0, 0.085, 0.083), 0.016, 0.006, "Tail", "wings"),
)
TAIL_FAN = (
    Ring((0.005, 0.203, 0.0605), 0.016, 0.001, "TailFan.L", "tips"),
    Ring((0.005, 0.182, 0.064), 0.018, 0.001, "TailFan.L", "wings"),
    Ring((0.004, 0.085, 0.08), 0.01, 0.002, "TailFan.L", "wings"),
)
COVERTS = (
    Ring(on_wing(0.15, 0.002), 0.002, 0.016, "UpperArm.L", "wings"),
    Ring(on_wing(0.125), 0.005, 0.026, "UpperArm.L", "bars"),
    Ring(on_wing(0.115), 0.006, 0.028, "UpperArm.L", "wings"),
    Ring(on_wing(0.1), 0.008, 0.031, "UpperArm.L", "bars"),
    Ring(on_wing(0.09), 0.009, 0.032, "UpperArm.L", "wings"),
    Ring(on_wing(0.04, -0.002), 0.011, 0.035, "UpperArm.L", "wings"),
    Ring(on_wing(0.008, 0, -0.003), 0.008, 0.024, "UpperArm.L", "wings"),
    Ring(on_wing(-0.012, 0, -0.01), 0.003, 0.01, "UpperArm.L", "wings"),
)
# Flat panels under the coverts: their bone, paint and layer, and an outline as (span, chord).
PANELS = (
    (
        "Hand.L",
        "tips",
        -0.001,
        ((0.055, -0.028), (0.14, -0.026), (0.225, -0.004), (0.17, 0.016), (0.055, 0.02)),
    ),
    (
        "Primaries.L",
        "wings",
        -0.003,
        ((0.055, -0.02), (0.13, -0.02), (0.19, -0.004), (0.15, 0.02), (0.06, 0.026)),
    ),
    (
        "Secondaries.L",
        "wings",
        -0.004,
        ((0.005, -0.02), (0.135, -0.02), (0.145, 0.018), (0.08, 0.03), (0.01, 0.024)),
    ),
)
TOE_TIPS = (
    (0.006, -0.033, 0.001),
    (0.022, -0.041, 0.001),
    (0.038, -0.033, 0.001),
    (0.022, 0.013, 0.001),
)
SHAPES: tuple[Shape, ...] = (
    Tube(TRUNK),
    Tube(LEG, sides=4),
    Tube(TAIL, sides=4),
    Tube(TAIL_FAN, sides=4),
    Tube(COVERTS, sides=6, across=(FACE.x, FACE.y, FACE.z)),
    *(
        Fin([(on_wing(span, chord, layer), bone) for span, chord in outline], 0.002, paint)
        for bone, paint, layer, outline in PANELS
    ),
    spike((0, -0.099, 0.206), (0, -0.129, 0.198), 0.005, "Head", "beak"),
    spike((0, -0.099, 0.2), (0, -0.125, 0.196), 0.0035, "Jaw", "beak"),
    Blob((0, -0.106, 0.209), (0.004, 0.005, 0.003), "Head", "white"),
    Blob((0.0165, -0.09, 0.21), (0.003, 0.0052, 0.0052), "Head", "eyes"),
    Blob((0.018, -0.0905, 0.21), (0.0024, 0.003, 0.003), "Head", "pupil"),
    *(spike((0.022, -0.006, 0.003), tip, 0.003, "Toe.L", "legs") for tip in TOE_TIPS),
)
PLUMAGE_PAINTS = ("body", "breast", "neck", "head", "wings", "bars", "tips", "beak", "legs")
PLUMAGES = (
    ("Dove", "Plum", "Teal", "Slate", "Dove", "Charcoal", "Charcoal", "Charcoal", "Rose"),
    ("Chalk", "Chalk", "Chalk", "Chalk", "Dove", "Dove", "Charcoal", "Mustard", "Mustard"),
    ("Slate", "Plum", "Teal", "Charcoal", "Slate", "Ink", "Ink", "Charcoal", "Brick"),
    ("Cream", "Rust", "Rust", "Umber", "Cream", "Rust", "Umber", "Charcoal", "Rose"),
    ("Chalk", "Chalk", "Chalk", "Chalk", "Chalk", "Chalk", "Cream", "Rose", "Rose"),
)
FIXED_COLOURS = {"white": "Chalk", "eyes": "Orange", "pupil": "Ink"}


def look(variant: int) -> Look:
    plumage = dict(zip(PLUMAGE_PAINTS, pick(PLUMAGES, variant, "plumage"), strict=True))
    return Look(model(SHAPES), FIXED_COLOURS | plumage, stature(variant))
