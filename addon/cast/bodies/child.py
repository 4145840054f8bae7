"""The child: the adult's plan at 1.2 m, with a larger head and a sturdier build."""

from ..proportions import Part, Proportions
from ..shapes import model
from ..skin import Look
from ..variety import stature
from . import hands, person
from .appearance import child

PROPORTIONS = Proportions(
    scale=0.645,
    parts=(Part(("Head", "Jaw"), (0, 0, 1.55), stretch=(1.5, 1.42, 1.36), shift=(0, 0, 0.012)),),
)
SKELETON = PROPORTIONS.skeleton(person.SKELETON)
FINGERS = PROPORTIONS.skeleton(hands.FINGERS)


def look(variant: int) -> Look:
    who = child(variant)
    return Look(PROPORTIONS.surface(model(person.shapes(who))), who.colours, stature(variant))
