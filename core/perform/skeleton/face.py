"""Face shapes, by ARKit's names, whatever prefixes and spellings a rig gives them."""

from collections.abc import Iterable

from ..names import words

JAW_OPEN = "jawOpen"
_PAIRED = (
    *("browDown", "browOuterUp", "cheekSquint", "noseSneer", "jaw", "mouth"),
    *("eyeBlink", "eyeLookDown", "eyeLookIn", "eyeLookOut", "eyeLookUp", "eyeSquint", "eyeWide"),
    *("mouthDimple", "mouthFrown", "mouthLowerDown", "mouthPress", "mouthSmile", "mouthStretch"),
    "mouthUpperUp",
)
SHAPES = (
    *(shape + side for shape in _PAIRED for side in ("Left", "Right")),
    *("browInnerUp", "cheekPuff", "jawForward", JAW_OPEN, "tongueOut"),
    *("mouthClose", "mouthFunnel", "mouthPucker", "mouthRollLower", "mouthRollUpper"),
    *("mouthShrugLower", "mouthShrugUpper"),
)
_OPEN_MOUTHS = ("openjaw", "mouthopen", "openmouth", "jaw", "aa")
_SIDES = {"l": "left", "r": "right"}


def face_shapes(names: Iterable[str]) -> dict[str, str]:
    """Of some shape keys, the one for each of SHAPES that has any."""
    spelt = {"".join(_SIDES.get(word, word) for word in words(name)): name for name in names}
    found = {}
    for shape in SHAPES:
        if alike := [each for each in spelt if each.endswith(shape.lower())]:
            found[shape] = spelt[min(alike, key=len)]
    if JAW_OPEN not in found and (
        mouths := [spelt[each] for each in _OPEN_MOUTHS if each in spelt]
    ):
        found[JAW_OPEN] = mouths[0]
    return found
