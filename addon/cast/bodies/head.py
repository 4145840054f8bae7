"""The human head, shared by the person, the child and the merman: in full, or light for crowds."""

from ..shapes import UP, Blob, Ring, Shape, Tube
from .face import Face

_NECK_AND_EARS = (
    Tube(
        (
            Ring((0, 0.012, 1.43), 0.052, 0.052, "Chest", "skin"),
            Ring((0, 0.005, 1.49), 0.044, 0.046, "Neck", "skin"),
            Ring((0, 0.0, 1.57), 0.046, 0.05, "Head", "skin"),
        )
    ),
    Blob((0.087, 0.006, 1.618), (0.011, 0.015, 0.025), "Head", "skin"),
)
_LIGHT_FACE = (
    Tube(
        (
            Ring((0, -0.05, 1.508), 0.032, 0.04, "Jaw", "skin"),
            Ring((0, -0.028, 1.528), 0.058, 0.067, "Jaw", "skin"),
            Ring((0, -0.013, 1.556), 0.072, 0.084, "Jaw", "skin"),
            Ring((0, -0.012, 1.565), 0.074, 0.086, "Head", "skin"),
            Ring((0, -0.006, 1.61), 0.084, 0.096, "Head", "skin"),
            Ring((0, -0.008, 1.675), 0.084, 0.094, "Head", "skin"),
            Ring((0, -0.014, 1.712), 0.062, 0.072, "Head", "skin"),
            Ring((0, -0.01, 1.732), 0.028, 0.034, "Head", "skin"),
        ),
        sides=10,
        axis=UP,
    ),
    # The mouth stretches open between the head and the jaw.
    Tube(
        (
            Ring((0, -0.088, 1.557), 0.017, 0.011, "Jaw", "mouth"),
            Ring((0, -0.088, 1.564), 0.025, 0.012, "Head", "mouth"),
        ),
        sides=4,
    ),
    Tube(
        (
            Ring((0.018, -0.103, 1.662), 0.004, 0.004, "Head", "hair"),
            Ring((0.058, -0.089, 1.661), 0.003, 0.004, "Head", "hair"),
        ),
        sides=4,
        across=UP,
    ),
    Blob((0.037, -0.093, 1.632), (0.016, 0.007, 0.012), "Head", "white", sides=4),
    Blob((0.037, -0.097, 1.632), (0.009, 0.005, 0.012), "Head", "pupil", sides=4),
)
_LIGHT_BEARD = Tube(
    (
        Ring((0, -0.07, 1.48), 0.026, 0.028, "Jaw", "hair"),
        Ring((0, -0.034, 1.52), 0.068, 0.074, "Jaw", "hair"),
        Ring((0, -0.016, 1.56), 0.081, 0.082, "Jaw", "hair"),
    ),
    sides=10,
    axis=(0, -0.18, 1),
)

# For each skin: its lips, its creases, and brows that show on it.
_ON_SKIN = {
    "Porcelain": ("Coral", "Bronze", "Espresso"),
    "Honey": ("Clay", "Umber", "Espresso"),
    "Bronze": ("Russet", "Cocoa", "Ink Black"),
    "Umber": ("Russet", "Espresso", "Ink Black"),
}
_IRIS_WITH_HAIR = {"Mustard": "Denim", "Rust": "Pine", "Dove": "Slate"}


def head(face: Face, light: bool = False) -> list[Shape]:
    if not light:
        return [*_NECK_AND_EARS, face]
    nose = (
        Ring((0, -0.104, 1.588), 0.014 * face.nose, 0.018 * face.nose, "Head", "skin"),
        Ring((0, -0.096, 1.64), 0.006, 0.006, "Head", "skin"),
    )
    beard = [_LIGHT_BEARD] if face.beard else []
    return [*_NECK_AND_EARS, *_LIGHT_FACE, Tube(nose, sides=4, axis=UP), *beard]


def face_colours(skin: str, hair: str) -> dict[str, str]:
    lips, creases, brows = _ON_SKIN[skin]
    return {
        "white": "Chalk",
        "iris": _IRIS_WITH_HAIR.get(hair, "Umber"),
        "pupil": "Ink Black",
        "brows": "Ink Black" if hair == "Ink" else brows,
        "creases": creases,
        "lips": lips,
        "mouth": "Maroon",
        "tongue": "Clay",
        "frames": "Charcoal",
    }
