"""Face shapes, by ARKit's names, whatever prefixes and spellings a rig gives them.

A shape of another set, such as VRM's, is played as a mix of ARKit's.
"""

from collections.abc import Iterable

from ..names import words

JAW_OPEN = "jawOpen"
SIDES = ("Left", "Right")
_PAIRED = (
    *("browDown", "browOuterUp", "cheekSquint", "noseSneer", "jaw", "mouth"),
    *("eyeBlink", "eyeLookDown", "eyeLookIn", "eyeLookOut", "eyeLookUp", "eyeSquint", "eyeWide"),
    *("mouthDimple", "mouthFrown", "mouthLowerDown", "mouthPress", "mouthSmile", "mouthStretch"),
    "mouthUpperUp",
)
SHAPES = (
    *(shape + side for shape in _PAIRED for side in SIDES),
    *("browInnerUp", "cheekPuff", "jawForward", JAW_OPEN, "tongueOut"),
    *("mouthClose", "mouthFunnel", "mouthPucker", "mouthRollLower", "mouthRollUpper"),
    *("mouthShrugLower", "mouthShrugUpper"),
)
_SIDE_WORDS = {"l": "left", "r": "right"}

Mix = dict[str, float]
"""A factor for each of some of ARKit's shapes. It stands in for those whose factor is positive."""

# The last words of a name, and the mix. Of two that stand in for one shape, the first is taken.
_OF_THE_EYES: tuple[tuple[str, Mix], ...] = (
    ("blink left, eye close left, eye closed left, left blink", {"eyeBlinkLeft": 1}),
    ("blink right, eye close right, eye closed right, right blink", {"eyeBlinkRight": 1}),
    ("blink, eye close, eyes closed", {"eyeBlink": 1}),
    ("look left", {"eyeLookOutLeft": 0.5, "eyeLookInRight": 0.5}),
    ("look right", {"eyeLookInLeft": 0.5, "eyeLookOutRight": 0.5}),
    ("look up", {"eyeLookUp": 1}),
    ("look down", {"eyeLookDown": 1}),
    ("eye surprised", {"eyeWide": 1, "browDown": -0.5}),
    ("brw angry", {"browDown": 1, "browInnerUp": -0.4}),
    ("brw sorrow", {"browInnerUp": 1, "browOuterUp": -0.8}),
    ("brw surprised", {"browOuterUp": 1}),
)
_OF_THE_MOUTH: tuple[tuple[str, Mix], ...] = (
    ("oh, mth o, =o", {"mouthFunnel": 1.3, "mouthPucker": -0.4}),
    ("ou, mth u, =u", {"mouthPucker": 1, "mouthFunnel": -0.5}),
    ("ee, mth e, =e", {"mouthStretch": 1}),
    ("ih, mth i, =i", {"mouthLowerDown": 1, JAW_OPEN: -0.6}),
    ("open jaw, mouth open, open mouth, =jaw, aa, mth a, =a", {JAW_OPEN: 1.4, "mouthFunnel": -0.7}),
    ("mth fun, mouth smile", {"mouthSmile": 1}),
    ("mth angry, mouth frown", {"mouthFrown": 1}),
)
_OF_THE_WHOLE_FACE: tuple[tuple[str, Mix], ...] = (
    ("happy, joy, smile", {"mouthSmile": 1}),
    ("angry", {"browDown": 1, "browInnerUp": -0.4}),
    ("sad, sorrow", {"mouthFrown": 1, "browDown": -0.4}),
    ("surprised", {"eyeWide": 1, "browDown": -0.5}),
)
_PARTS = {"eye", "brw", "brow", "mth", "mouth", "ha"}


def both_sides(shape: str) -> tuple[str, ...]:
    """A pair of shapes from their name without a side, or else the one shape."""
    return tuple(shape + side for side in SIDES) if shape in _PAIRED else (shape,)


def face_shapes(names: Iterable[str]) -> dict[str, str]:
    """Of some shape keys, the one for each of SHAPES that has any."""
    spelt: dict[str, str] = {}
    for name in names:
        spelt.setdefault("".join(_words(name)), name)
    found = {}
    for shape in SHAPES:
        if alike := [each for each in spelt if each.endswith(shape.lower())]:
            found[shape] = spelt[min(alike, key=len)]
    return found


def shape_mixes(names: tuple[str, ...]) -> tuple[dict[str, Mix], set[str]]:
    """How to play each shape key that is of the face, and which of those move all of it."""
    mixes: dict[str, Mix] = {name: {shape: 1} for shape, name in face_shapes(names).items()}
    spelt = {name: _words(name) for name in names if name not in mixes}
    entire = {name: own for name, own in spelt.items() if _PARTS.isdisjoint(own)}
    # A vowel opens the jaw, and would open it twice over beside a shape that does only that.
    mouths = () if JAW_OPEN in played_by(mixes.values()) else _OF_THE_MOUTH
    _add_mixes(mixes, (*_OF_THE_EYES, *mouths), spelt)
    partial = set(mixes)
    _add_mixes(mixes, _OF_THE_WHOLE_FACE, entire)
    return mixes, set(mixes) - partial


def played_by(mixes: Iterable[Mix]) -> set[str]:
    return {shape for mix in mixes for shape, factor in mix.items() if factor > 0}


def _add_mixes(
    mixes: dict[str, Mix], table: Iterable[tuple[str, Mix]], spelt: dict[str, list[str]]
) -> None:
    for endings, short in table:
        mix = {s: f / len(both_sides(name)) for name, f in short.items() for s in both_sides(name)}
        fitting = (
            name
            for ending in endings.split(", ")
            for name, own in spelt.items()
            if name not in mixes and _ends_with(own, ending)
        )
        if played_by([mix]).isdisjoint(played_by(mixes.values())) and (name := next(fitting, "")):
            mixes[name] = mix


def _ends_with(own: list[str], ending: str) -> bool:
    """An ending that begins with an equals sign must be the whole name."""
    if ending.startswith("="):
        return own == [ending[1:]]
    return own[-len(ending.split()) :] == ending.split()


def _words(name: str) -> list[str]:
    return [_SIDE_WORDS.get(word, word) for word in words(name)]
