"""The merman: the person's upper body on a fish's tail. He rests upright."""

from ..proportions import Proportions
from ..shapes import BACK, UP, Fin, Ring, Shape, Tube, model, thickened
from ..skeleton import Bone, symmetric_skeleton
from ..skin import Look
from ..variety import pick, stature
from . import hands, person
from .appearance import LEADS
from .face import Face
from .hair import HAIR
from .head import face_colours, head

TAIL_BONES = (
    Bone("Tail.1", "Hips", (0, 0, 0.88), (0, 0, 0.56)),
    Bone("Tail.2", "Tail.1", (0, 0, 0.56), (0, 0, 0.24)),
    Bone("Tail.3", "Tail.2", (0, 0, 0.24), (0, 0, -0.04)),
    Bone("Tail.4", "Tail.3", (0, 0, -0.04), (0, 0, -0.45)),
)
PROPORTIONS = Proportions(rise=0.45)
SKELETON = PROPORTIONS.skeleton(symmetric_skeleton((*person.UPPER_BONES, *TAIL_BONES)))
FINGERS = PROPORTIONS.skeleton(hands.FINGERS)

TRUNK = (
    Ring((0, 0, -0.08), 0.04, 0.018, "Tail.4", "scales"),
    Ring((0, 0, 0.02), 0.042, 0.036, "Tail.3 Tail.3 Tail.4", "scales"),
    Ring((0, 0, 0.24), 0.08, 0.066, "Tail.2 Tail.3", "scales"),
    Ring((0, 0, 0.4), 0.108, 0.085, "Tail.2", "scales"),
    Ring((0, 0, 0.56), 0.134, 0.1, "Tail.1 Tail.2", "scales"),
    Ring((0, 0, 0.72), 0.156, 0.112, "Tail.1", "scales"),
    Ring((0, 0, 0.88), 0.166, 0.118, "Hips Tail.1", "fins"),
    Ring((0, 0, 0.97), 0.17, 0.12, "Hips", "fins"),
)
TORSO = (
    Ring((0, 0, 0.95), 0.15, 0.102, "Hips", "skin"),
    Ring((0, -0.004, 1.08), 0.136, 0.096, "Spine", "skin"),
    Ring((0, -0.006, 1.2), 0.156, 0.106, "Spine Chest", "skin"),
    Ring((0, -0.012, 1.31), 0.182, 0.122, "Chest", "skin"),
    Ring((0, 0.006, 1.415), 0.172, 0.094, "Chest", "skin"),
    Ring((0, 0.012, 1.476), 0.06, 0.056, "Chest", "skin"),
)
FINS = (
    (
        ((0, 0, 0), "Tail.3"),
        ((0.17, 0, -0.12), "Tail.4"),
        ((0.27, 0, -0.28), "Tail.4"),
        ((0.3, 0, -0.45), "Tail.4"),
        ((0.13, 0, -0.33), "Tail.4"),
        ((0, 0, -0.2), "Tail.4"),
    ),
    (((0.15, 0, 0.84), "Tail.1"), ((0.25, 0.04, 0.58), "Tail.1"), ((0.13, 0, 0.64), "Tail.1")),
    (((0, 0.1, 0.82), "Tail.1"), ((0, 0.22, 0.56), "Tail.1"), ((0, 0.07, 0.42), "Tail.2")),
)
ARM_GIRTH = 1.08
BODY: tuple[Shape, ...] = (
    *hands.HAND,
    Tube(thickened(person.ARM, ARM_GIRTH), across=BACK),
    Tube(TORSO, sides=10, axis=UP),
    Tube(TRUNK, sides=10, axis=UP, belly="fins", belly_degrees=10),
    *(Fin(outline, 0.016, "fins") for outline in FINS),
)
BARE_PAINTS = ("skin", "top", "sleeve", "upper arm", "forearm")
HAIR_STYLES = ("short", "ponytail", "curls", "bun", "quiff")
TAIL_COLOURS = (
    ("Teal", "Mint"),
    ("Denim", "Sky"),
    ("Brick", "Orange"),
    ("Plum", "Rose"),
    ("Olive", "Mustard"),
)


def look(variant: int) -> Look:
    style = pick(HAIR_STYLES, variant, "hair style")
    surface = model([*head(Face(beard=style == "short")), *HAIR[style], *BODY])
    scales, fins = pick(TAIL_COLOURS, variant, "tail")
    skin, hair = (pick(LEADS.colours[paint], variant, paint) for paint in ("skin", "hair"))
    colours = dict.fromkeys(BARE_PAINTS, skin) | face_colours(skin, hair)
    colours |= {"scales": scales, "fins": fins, "hair": hair}
    return Look(PROPORTIONS.surface(surface), colours, stature(variant))
