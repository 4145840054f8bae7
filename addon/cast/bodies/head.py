"""The human head and its hair styles, shared by the person, the child and the merman."""

from ..shapes import UP, Blob, Ring, Shape, Tube

HEAD: tuple[Shape, ...] = (
    Tube(
        (
            Ring((0, 0.012, 1.43), 0.052, 0.052, "Chest", "skin"),
            Ring((0, 0.005, 1.49), 0.044, 0.046, "Neck", "skin"),
            Ring((0, 0.0, 1.57), 0.046, 0.05, "Head", "skin"),
        )
    ),
    Tube(
        (
            Ring((0, -0.05, 1.508), 0.032, 0.04, "Jaw", "skin"),
            Ring((0, -0.028, 1.528), 0.058, 0.067, "Jaw", "skin"),
            Ring((0, -0.013, 1.556), 0.072, 0.084, "Jaw", "skin"),
            Ring((0, -0.012, 1.565), 0.074, 0.086, "Head", "skin"),
            Ring((0, -0.006, 1.61), 0.084, 0.096, "Head", "skin"),
            Ring((0, -0.008, 1.675), 0.084, 0.094, "Head", "skin"),
            Ring((0, -0.02, 1.71), 0.06, 0.07, "Head", "skin"),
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
    Blob((0.087, 0.006, 1.618), (0.011, 0.015, 0.025), "Head", "skin"),
    # A sideburn and the hair behind the ear, so that no style sits like a cap.
    Blob((0.077, -0.02, 1.658), (0.012, 0.022, 0.04), "Head", "hair"),
    Blob((0, 0.04, 1.625), (0.076, 0.06, 0.072), "Head", "hair", sides=10),
)
ADULT_FEATURES: tuple[Shape, ...] = (
    Tube(
        (
            Ring((0, -0.104, 1.588), 0.014, 0.018, "Head", "skin"),
            Ring((0, -0.096, 1.64), 0.006, 0.006, "Head", "skin"),
        ),
        sides=4,
        axis=UP,
    ),
    Blob((0.037, -0.093, 1.636), (0.016, 0.007, 0.012), "Head", "white"),
    Blob((0.037, -0.097, 1.636), (0.01, 0.005, 0.012), "Head", "pupil"),
)
CHILD_FEATURES: tuple[Shape, ...] = (
    Blob((0, -0.1, 1.594), (0.012, 0.012, 0.011), "Head", "skin"),
    Blob((0.038, -0.093, 1.626), (0.017, 0.007, 0.016), "Head", "white"),
    Blob((0.038, -0.097, 1.626), (0.011, 0.005, 0.014), "Head", "pupil"),
)
FACE_COLOURS = {"white": "Chalk", "pupil": "Ink", "mouth": "Wine"}

# The rings lean back, from the brow down to the nape.
_SHORT = Tube(
    (
        Ring((0, 0.012, 1.61), 0.078, 0.092, "Head", "hair"),
        Ring((0, 0.002, 1.648), 0.092, 0.118, "Head", "hair"),
        Ring((0, 0.012, 1.688), 0.091, 0.108, "Head", "hair"),
        Ring((0, 0.024, 1.722), 0.066, 0.078, "Head", "hair"),
        Ring((0, 0.03, 1.738), 0.025, 0.03, "Head", "hair"),
    ),
    sides=10,
    axis=(0, 0.52, 1),
)
_QUIFF = Blob((0, -0.058, 1.732), (0.056, 0.066, 0.034), "Head", "hair")
_BUN = Blob((0, 0.095, 1.735), (0.045, 0.045, 0.045), "Head", "hair")
_BOB = Tube(
    (
        Ring((0, 0.046, 1.525), 0.098, 0.068, "Head", "hair"),
        Ring((0, 0.038, 1.59), 0.108, 0.086, "Head", "hair"),
        Ring((0, 0.02, 1.69), 0.094, 0.092, "Head", "hair"),
    ),
    sides=10,
    axis=UP,
)
_PONYTAIL = Tube(
    (
        Ring((0, 0.15, 1.49), 0.008, 0.008, "Head Neck", "hair"),
        Ring((0, 0.162, 1.6), 0.034, 0.03, "Head", "hair"),
        Ring((0, 0.14, 1.68), 0.026, 0.024, "Head", "hair"),
        Ring((0, 0.1, 1.7), 0.016, 0.016, "Head", "hair"),
    ),
    sides=6,
)
_CURLS = Blob((0, 0.03, 1.692), (0.115, 0.118, 0.09), "Head", "hair", sides=10)
BEARD = Tube(
    (
        Ring((0, -0.07, 1.48), 0.026, 0.028, "Jaw", "hair"),
        Ring((0, -0.034, 1.52), 0.068, 0.074, "Jaw", "hair"),
        Ring((0, -0.016, 1.56), 0.081, 0.082, "Jaw", "hair"),
    ),
    sides=10,
    axis=(0, -0.18, 1),
)
HAIR: dict[str, tuple[Shape, ...]] = {
    "short": (_SHORT,),
    "quiff": (_SHORT, _QUIFF),
    "bun": (_SHORT, _BUN),
    "bob": (_SHORT, _BOB),
    "ponytail": (_SHORT, _PONYTAIL),
    "curls": (_SHORT, _CURLS),
    "beard": (_SHORT, BEARD),
}
