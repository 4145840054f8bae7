"""Stances, over which a crowd's member plays an action. The two make a clip: "clap seated"."""

from .combat import ON_GUARD_POSE
from .keyframes import Hand, Pose

SEATED, ON_GUARD = "seated", "on guard"

_IN_THE_LAP = Hand("knee", (-0.18, 0, 0.04), elbow=25)
STANCES = {
    SEATED: Pose((-0.48, 0, -0.46), (-6, 0, 0), (11, 0, 0), (-4, 0, 0)).with_hands(_IN_THE_LAP),
    ON_GUARD: ON_GUARD_POSE,
}
LEAPS = {"stadium wave": ((0.15, 0.8, 1.05, 1.8), (0, 0.85, 0.85, 0))}
"""By action: some seconds, and how far out of its seat one who plays it then is."""


def in_stance(deed: str, stance: str) -> str:
    return f"{deed} {stance}"


def parted(purpose: str) -> tuple[str, str]:
    """What a purpose plays, and over which stance, if any."""
    stance = next((each for each in STANCES if purpose.endswith(f" {each}")), "")
    return purpose.removesuffix(f" {stance}"), stance


def is_seated(purpose: str) -> bool:
    return parted(purpose)[1] == SEATED
