"""The child: the adult's plan at 1.2 m, with a larger head and a sturdier build."""

from ..proportions import Part, Proportions
from ..shapes import model
from ..skin import Look
from ..variety import pick, stature
from . import person
from .head import CHILD_FEATURES
from .person import Build

PROPORTIONS = Proportions(
    scale=0.645,
    parts=(Part(("Head", "Jaw"), (0, 0, 1.55), stretch=(1.5, 1.42, 1.36), shift=(0, 0, 0.012)),),
)
SKELETON = PROPORTIONS.skeleton(person.SKELETON)
BUILDS = (
    Build(1.06, 1.14, 1.0, 1.1, ("short", "quiff", "curls")),
    Build(1.0, 1.04, 0.95, 1.0, ("bob", "ponytail", "bun")),
    Build(1.12, 1.3, 1.08, 1.16, ("bun", "short", "curls")),
)
WARDROBE = person.WARDROBE | {
    "hair": ("Rust", "Ink", "Mustard", "Cocoa"),
    "top": ("Orange", "Rose", "Sky", "Mustard", "Mint", "Brick", "Teal"),
    "legs": ("Denim", "Plum", "Navy", "Olive", "Sand"),
    "shoes": ("Brick", "Chalk", "Mustard"),
}
OUTFITS = (person.SHORTS, person.T_SHIRT, person.JUMPER, person.JACKET)


def look(variant: int) -> Look:
    surface = model([*person.shapes(pick(BUILDS, variant, "build"), variant), *CHILD_FEATURES])
    colours = person.colours(WARDROBE, OUTFITS, variant)
    return Look(PROPORTIONS.surface(surface), colours, stature(variant))
