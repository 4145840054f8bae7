"""Deals out a person's build, face, age, hair, clothes and colours by variant number."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..variety import pick
from .face import Face
from .hair import TOO_FULL_FOR_A_HAT
from .head import face_colours

FIRST_EXTRA = 1000
"""Variants from here on are a crowd's. No earlier one wears the colour of any of their tops."""
FIRST_NAMED = 1 << 24
"""And from here on, those of a story's stand-ins, who have the widest choice."""


class Build(NamedTuple):
    """Girths, as multiples of the usual, with the hair and the faces that go with them."""

    hips: float
    waist: float
    chest: float
    limbs: float
    hair: tuple[str, ...]
    faces: tuple[Face, ...]
    wears_skirts: bool = False


class Outfit(NamedTuple):
    covers: dict[str, str]
    """For each part that may be one cloth, another or skin: the paint that it takes."""
    has_skirt: bool = False  # a coat has one too
    has_scarf: bool = False


class Wardrobe(NamedTuple):
    """What is dealt from. The first variants take each list in order."""

    builds: Sequence[Build]
    outfits: Sequence[tuple[Outfit, Outfit]]
    """For those who wear no skirts, and for those who do."""
    colours: Mapping[str, Sequence[str]]
    hats: Sequence[str]
    glasses: Sequence[bool]
    ages: Sequence[float]


class Appearance(NamedTuple):
    build: Build
    face: Face
    hair: str
    hat: str
    has_glasses: bool
    outfit: Outfit
    colours: dict[str, str]

    @property
    def is_old(self) -> bool:
        return self.face.age == _OLD


_STRONG = (
    Face(jaw=1.06, brows=1.15, lips=0.85),
    Face(jaw=0.98, nose=1.15, eyes=0.92, lips=0.8),
    Face(jaw=1.12, nose=1.15, brows=1.3, eyes=0.95),
)
_FINE = (
    Face(jaw=1.0, nose=0.85, eyes=1.04, brows=0.9, lashes=1.4, lips=1.05),
    Face(jaw=0.92, nose=0.85, eyes=1.08, brows=0.85, lashes=1.5, lips=1.15),
    Face(jaw=0.96, eyes=0.98, brows=0.8, lashes=1.3),
)
_YOUNG = (
    Face(jaw=1.04, nose=0.65, eyes=1.15, brows=0.8, lips=0.8),
    Face(jaw=0.98, nose=0.6, eyes=1.2, brows=0.7, lashes=1.4, lips=0.9),
)
_BUILDS = (
    Build(1.0, 1.0, 1.0, 1.0, ("quiff", "short", "curls", "beard"), _STRONG),
    Build(1.03, 0.84, 0.9, 0.88, ("ponytail", "bob", "bun", "curls"), _FINE, wears_skirts=True),
    Build(1.1, 1.27, 1.1, 1.12, ("beard", "short", "quiff"), _STRONG),
    Build(1.12, 1.03, 1.0, 1.0, ("bob", "bun", "ponytail"), _FINE, wears_skirts=True),
    Build(0.95, 0.9, 0.93, 0.9, ("curls", "quiff", "short"), _STRONG),
)

_COVERS = dict.fromkeys(("sleeve", "upper arm", "forearm", "front"), "top")
_COVERS |= dict.fromkeys(("thigh", "knee", "shin"), "legs")
_SHORT_SLEEVES = {"upper arm": "skin", "forearm": "skin"}
_BARE_LEGS = {"knee": "skin", "shin": "skin"}
_JUMPER = Outfit(_COVERS)
_TWO_TONE = Outfit(_COVERS | dict.fromkeys(("sleeve", "upper arm", "forearm"), "trim"))
_JACKET = Outfit(_COVERS | {"front": "white"})
_WAISTCOAT = Outfit(_COVERS | dict.fromkeys(("sleeve", "upper arm", "forearm", "front"), "white"))
_ROLLED_SLEEVES = Outfit(_COVERS | {"forearm": "skin"})
_T_SHIRT = Outfit(_COVERS | _SHORT_SLEEVES)
_SHORTS = Outfit(_COVERS | _SHORT_SLEEVES | {"shin": "skin"})
_COAT = Outfit(_COVERS | {"thigh": "top"}, has_skirt=True, has_scarf=True)
_SKIRT = Outfit(_COVERS | _BARE_LEGS, has_skirt=True)
_DRESS = Outfit(_COVERS | _SHORT_SLEEVES | _BARE_LEGS | {"thigh": "top"}, has_skirt=True)
_PLAIN = (_JUMPER, _T_SHIRT, _JACKET, _SHORTS, _JACKET, _ROLLED_SLEEVES)
_DRESSIER = ((_WAISTCOAT, _SKIRT), (_COAT, _COAT), (_TWO_TONE, _DRESS), (_JACKET, _SKIRT))

_GREY = ("Dove", "Chalk")
_MIDDLE_AGED, _OLD = 0.5, 1.0

LEADS = Wardrobe(
    _BUILDS,
    (*((each, each) for each in _PLAIN), *_DRESSIER, (_T_SHIRT, _DRESS)),
    {
        "skin": ("Honey", "Umber", "Porcelain", "Bronze"),
        "hair": ("Cocoa", "Ink", "Rust", "Ink", "Mustard", "Cocoa", "Dove"),
        "top": ("Teal", "Mustard", "Brick", "Sky", "Olive", "Plum", "Orange", "Denim", "Rose"),
        "legs": ("Navy", "Denim", "Charcoal", "Sand", "Slate", "Moss"),
        "shoes": ("Cocoa", "Chalk", "Ink", "Rust"),
        "trim": ("Cream", "Wine", "Navy", "Charcoal", "Sand"),
    },
    hats=("",) * 9 + ("cap", "brimmed", "woolly"),
    glasses=(False,) * 6 + (True,),
    ages=(0, 0, _MIDDLE_AGED, 0, 0, _MIDDLE_AGED),
)
_EXTRAS = Wardrobe(
    tuple(
        build._replace(hair=(*build.hair, "long" if build.wears_skirts else "bald"))
        for build in _BUILDS
    ),
    (*_DRESSIER, (_T_SHIRT, _DRESS), (_JUMPER, _TWO_TONE), (_SHORTS, _ROLLED_SLEEVES)),
    {
        "skin": ("Bronze", "Porcelain", "Umber", "Honey"),
        "hair": ("Ink", "Mustard", "Dove", "Cocoa", "Ink", "Rust", "Cocoa", "Chalk"),
        "top": (
            *("Berry", "Cream", "Pine", "Lilac", "Charcoal", "Navy"),
            *("Mint", "Slate", "Lime", "Wine", "Dove", "Moss", "Chalk"),
        ),
        "legs": ("Charcoal", "Navy", "Sand", "Slate", "Denim", "Moss", "Wine"),
        "shoes": ("Ink", "Cocoa", "Chalk"),
        "trim": ("Rust", "Navy", "Mustard", "Wine", "Denim"),
    },
    hats=("", "", "brimmed", "", "", "cap", "", "", "woolly", ""),
    glasses=(False, False, False, True, False),
    ages=(0, _MIDDLE_AGED),
)
_NAMED = LEADS._replace(
    builds=_EXTRAS.builds,
    hats=("",),
    outfits=(*_DRESSIER, (_JUMPER, _DRESS), (_JACKET, _COAT)),
    colours={**LEADS.colours, "top": (*LEADS.colours["top"], *_EXTRAS.colours["top"])},
)
_CHILDREN = Wardrobe(
    (
        Build(1.06, 1.14, 1.0, 1.1, ("short", "quiff", "curls"), _YOUNG),
        Build(1.0, 1.04, 0.95, 1.0, ("bob", "ponytail", "bun"), _YOUNG, wears_skirts=True),
        Build(1.12, 1.3, 1.08, 1.16, ("bun", "short", "curls"), _YOUNG),
    ),
    (*((each, each) for each in (_SHORTS, _T_SHIRT, _JUMPER, _JACKET)), (_TWO_TONE, _DRESS)),
    {
        **LEADS.colours,
        "hair": ("Rust", "Ink", "Mustard", "Cocoa"),
        "top": ("Orange", "Rose", "Sky", "Mustard", "Mint", "Brick", "Teal"),
        "legs": ("Denim", "Plum", "Navy", "Olive", "Sand"),
        "shoes": ("Brick", "Chalk", "Mustard"),
    },
    hats=("",) * 5 + ("cap", "woolly"),
    glasses=(False,) * 7 + (True,),
    ages=(0,),
)


def adult(variant: int) -> Appearance:
    if variant >= FIRST_NAMED:
        return _dealt(_NAMED, variant - FIRST_NAMED)
    if variant >= FIRST_EXTRA:
        return _dealt(_EXTRAS, variant - FIRST_EXTRA)
    return _dealt(LEADS, variant)


def child(variant: int) -> Appearance:
    return _dealt(_CHILDREN, variant)


def _dealt(wardrobe: Wardrobe, number: int) -> Appearance:
    build = pick(wardrobe.builds, number, "build")
    outfit = pick(wardrobe.outfits, number, "outfit")[build.wears_skirts]
    colours = {paint: pick(choices, number, paint) for paint, choices in wardrobe.colours.items()}
    colours |= face_colours(colours["skin"], colours["hair"])
    colours |= {paint: colours[cover] for paint, cover in outfit.covers.items()}

    hair, hat = pick(build.hair, number, "hair style"), pick(wardrobe.hats, number, "hat")
    age = _OLD if colours["hair"] in _GREY else pick(wardrobe.ages, number, "age")
    face = replace(pick(build.faces, number, "face"), age=age, beard=hair == "beard")
    if face.beard or (hat and hair in TOO_FULL_FOR_A_HAT):
        hair = "short"
    return Appearance(
        build, face, hair, hat, pick(wardrobe.glasses, number, "glasses"), outfit, colours
    )
