"""The reef fish and the shark: one skeleton, modelled 1 m long about its spine and then resized."""

from ..proportions import Proportions
from ..shapes import FORWARD, Blob, Fin, Ring, Shape, Tube, model, spike
from ..skeleton import Bone, symmetric_skeleton
from ..skin import Look
from ..variety import pick, stature

PLAN = symmetric_skeleton(
    (
        Bone("Hips", None, (0, -0.1, 0), (0, -0.22, 0)),
        Bone("Head", "Hips", (0, -0.22, 0), (0, -0.5, 0)),
        Bone("Jaw", "Head", (0, -0.33, -0.035), (0, -0.44, -0.04)),
        Bone("Fin.L", "Hips", (0.07, -0.2, -0.04), (0.2, -0.1, -0.09)),
        Bone("Tail.1", "Hips", (0, -0.08, 0), (0, 0.06, 0)),
        Bone("Tail.2", "Tail.1", (0, 0.06, 0), (0, 0.19, 0)),
        Bone("Tail.3", "Tail.2", (0, 0.19, 0), (0, 0.31, 0)),
        Bone("Tail.4", "Tail.3", (0, 0.31, 0), (0, 0.5, 0)),
    )
)
# Each rises until the tip of its lowest fin is on the floor.
FISH_PROPORTIONS = Proportions(scale=0.3, rise=0.25)
SHARK_PROPORTIONS = Proportions(scale=3.5, rise=0.135)
FISH_SKELETON = FISH_PROPORTIONS.skeleton(PLAN)
SHARK_SKELETON = SHARK_PROPORTIONS.skeleton(PLAN)

FISH_TRUNK = (
    Ring((0, 0.32, 0), 0.01, 0.036, "Tail.3 Tail.4", "bands"),
    Ring((0, 0.25, 0), 0.022, 0.048, "Tail.3", "scales"),
    Ring((0, 0.17, 0), 0.04, 0.095, "Tail.2 Tail.3", "scales"),
    Ring((0, 0.06, 0), 0.06, 0.148, "Tail.1 Tail.2", "bands"),
    Ring((0, -0.03, 0), 0.072, 0.172, "Tail.1", "scales"),
    Ring((0, -0.18, 0), 0.08, 0.175, "Hips", "bands"),
    Ring((0, -0.26, 0), 0.077, 0.158, "Hips Head", "scales"),
    Ring((0, -0.39, -0.005), 0.056, 0.1, "Head", "scales"),
    Ring((0, -0.475, -0.012), 0.026, 0.036, "Head", "fins"),
    Ring((0, -0.5, -0.012), 0.022, 0.022, "Head", "fins"),
)
FISH_TAIL_LOBES = (
    (
        ((0, 0.29, 0), "Tail.3"),
        ((0, 0.41, 0), "Tail.4"),
        ((0, 0.5, 0.18), "Tail.4"),
        ((0, 0.39, 0.13), "Tail.4"),
        ((0, 0.29, 0.035), "Tail.3"),
    ),
    (
        ((0, 0.29, 0), "Tail.3"),
        ((0, 0.41, 0), "Tail.4"),
        ((0, 0.5, -0.18), "Tail.4"),
        ((0, 0.39, -0.13), "Tail.4"),
        ((0, 0.29, -0.035), "Tail.3"),
    ),
)
FISH_LOWER_FINS = (
    (((0, 0, -0.15), "Tail.1"), ((0, 0.15, -0.21), "Tail.2"), ((0, 0.2, -0.06), "Tail.3")),
    (
        ((0.02, -0.22, -0.15), "Hips"),
        ((0.05, -0.08, -0.25), "Hips"),
        ((0.02, -0.11, -0.15), "Hips"),
    ),
    (
        ((0.07, -0.21, -0.03), "Fin.L"),
        ((0.16, -0.06, 0), "Fin.L"),
        ((0.16, -0.07, -0.08), "Fin.L"),
        ((0.07, -0.2, -0.07), "Fin.L"),
    ),
)
FISH_DORSAL_FINS = (
    (
        ((0, -0.27, 0.14), "Hips Head"),
        ((0, -0.14, 0.26), "Hips"),
        ((0, 0.14, 0.21), "Tail.2"),
        ((0, 0.2, 0.06), "Tail.3"),
        ((0, -0.03, 0.12), "Tail.1"),
    ),
    (
        ((0, -0.25, 0.14), "Hips Head"),
        ((0, -0.12, 0.31), "Hips"),
        ((0, 0.1, 0.38), "Tail.1"),
        ((0, 0.04, 0.22), "Tail.1"),
        ((0, 0.12, 0.1), "Tail.2"),
    ),
)
FISH_DETAILS: tuple[Shape, ...] = (
    Tube(FISH_TRUNK, axis=FORWARD),
    Blob((0.055, -0.365, 0.03), (0.016, 0.034, 0.034), "Head", "white"),
    Blob((0.064, -0.372, 0.03), (0.012, 0.02, 0.02), "Head", "dark"),
    Blob((0, -0.455, -0.045), (0.024, 0.04, 0.016), "Jaw", "fins"),
    *(Fin(outline, 0.008, "fins") for outline in (*FISH_TAIL_LOBES, *FISH_LOWER_FINS)),
)
FISH_PAINTS = ("scales", "bands", "fins")
FISH_COLOURS = (
    ("Orange", "Chalk", "Rust"),
    ("Denim", "Navy", "Mustard"),
    ("Mustard", "Charcoal", "Chalk"),
    ("Dove", "Sky", "Slate"),
    ("Teal", "Mint", "Rose"),
    ("Brick", "Rose", "Wine"),
)

SHARK_TRUNK = (
    Ring((0, 0.35, 0.008), 0.008, 0.016, "Tail.4", "back"),
    Ring((0, 0.3, 0.004), 0.018, 0.018, "Tail.3 Tail.4", "back"),
    Ring((0, 0.19, 0), 0.036, 0.042, "Tail.2 Tail.3", "back"),
    Ring((0, 0.06, 0), 0.06, 0.07, "Tail.1 Tail.2", "back"),
    Ring((0, -0.08, 0), 0.078, 0.088, "Hips Tail.1", "back"),
    Ring((0, -0.22, 0), 0.08, 0.086, "Hips Head", "back"),
    Ring((0, -0.32, 0.004), 0.07, 0.068, "Head", "back"),
    Ring((0, -0.39, 0.012), 0.057, 0.044, "Head", "back"),
    Ring((0, -0.46, 0.017), 0.033, 0.024, "Head", "back"),
    Ring((0, -0.5, 0.022), 0.007, 0.005, "Head", "back"),
)
SHARK_JAW = (
    Ring((0, -0.28, -0.045), 0.05, 0.028, "Head", "belly"),
    Ring((0, -0.34, -0.048), 0.054, 0.022, "Jaw", "belly"),
    Ring((0, -0.4, -0.044), 0.042, 0.013, "Jaw", "belly"),
    Ring((0, -0.428, -0.038), 0.02, 0.007, "Jaw", "belly"),
)
SHARK_FINS = (
    (
        ((0, -0.19, 0.07), "Hips"),
        ((0, -0.12, 0.16), "Hips"),
        ((0, -0.045, 0.2), "Hips"),
        ((0, -0.06, 0.13), "Hips"),
        ((0, -0.03, 0.07), "Tail.1"),
    ),
    (
        ((0, 0.3, 0.01), "Tail.3"),
        ((0, 0.39, 0.11), "Tail.4"),
        ((0, 0.5, 0.185), "Tail.4"),
        ((0, 0.4, 0), "Tail.4"),
    ),
    (
        ((0, 0.31, 0), "Tail.3"),
        ((0, 0.4, 0.012), "Tail.4"),
        ((0, 0.45, -0.12), "Tail.4"),
        ((0, 0.37, -0.07), "Tail.4"),
    ),
    (((0, 0.16, 0.04), "Tail.2"), ((0, 0.22, 0.072), "Tail.3"), ((0, 0.22, 0.025), "Tail.3")),
    (
        ((0.06, -0.24, -0.035), "Fin.L"),
        ((0.16, -0.18, -0.09), "Fin.L"),
        ((0.23, -0.08, -0.135), "Fin.L"),
        ((0.06, -0.13, -0.04), "Fin.L"),
    ),
    (
        ((0.03, 0.04, -0.055), "Tail.2"),
        ((0.07, 0.13, -0.09), "Tail.2"),
        ((0.02, 0.12, -0.04), "Tail.2"),
    ),
)
SHARK_TEETH = ((0.043, -0.375), (0.038, -0.393), (0.027, -0.408), (0.01, -0.419))
SHARK_GILLS = ((0.074, -0.285), (0.0765, -0.267), (0.0785, -0.249))
SHARK_DETAILS: tuple[Shape, ...] = (
    Tube(SHARK_JAW, axis=FORWARD),
    Blob((0, -0.37, -0.033), (0.046, 0.05, 0.006), "Jaw", "mouth"),
    Blob((0, -0.372, -0.03), (0.047, 0.052, 0.014), "Head", "mouth"),
    Blob((0.05, -0.41, 0.02), (0.007, 0.009, 0.008), "Head", "dark"),
    *(Blob((x, y, 0.004), (0.003, 0.003, 0.028), "Head Head Hips", "dark") for x, y in SHARK_GILLS),
    *(spike((x, y, -0.02), (x, y, -0.047), 0.006, "Head", "white") for x, y in SHARK_TEETH),
    *(spike((x, y, -0.038), (x, y, -0.02), 0.005, "Jaw", "white") for x, y in SHARK_TEETH),
    *(Fin(outline, 0.009, "back") for outline in SHARK_FINS),
    Tube(SHARK_TRUNK, sides=10, axis=FORWARD, belly="belly", belly_degrees=80),
)
SHARK_COLOURS = (("Slate", "Chalk"), ("Denim", "Chalk"), ("Charcoal", "Dove"), ("Sand", "Cream"))
FIXED_COLOURS = {"white": "Chalk", "dark": "Ink", "mouth": "Wine"}


def fish_look(variant: int) -> Look:
    dorsal_fin = Fin(pick(FISH_DORSAL_FINS, variant, "fin"), 0.008, "fins")
    surface = FISH_PROPORTIONS.surface(model([*FISH_DETAILS, dorsal_fin]))
    colours = dict(zip(FISH_PAINTS, pick(FISH_COLOURS, variant, "scales"), strict=True))
    return Look(surface, FIXED_COLOURS | colours, stature(variant))


def shark_look(variant: int) -> Look:
    back, belly = pick(SHARK_COLOURS, variant, "skin")
    surface = SHARK_PROPORTIONS.surface(model(SHARK_DETAILS))
    return Look(surface, FIXED_COLOURS | {"back": back, "belly": belly}, stature(variant))
