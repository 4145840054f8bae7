"""How the fish and the shark swim: a wave that grows as it runs from head to tail."""

from ..bodies.fish import FISH_PROPORTIONS, SHARK_PROPORTIONS
from ..clip import Clip, Pose, Sway, ripple

TAIL = ("Tail.1", "Tail.2", "Tail.3", "Tail.4")
FINS_BACK: Pose = {"Fin": (0, 0, 22)}


def stroke(degrees: float, cycles: int = 1) -> tuple[Sway, ...]:
    """Tail beats, with the recoil of the body and a head that keeps its course."""
    return (
        *ripple(TAIL, (0, 0, degrees), cycles),
        Sway("Tail.4", (0, 0, degrees / 2), cycles, lag=0.45),
        Sway("Hips", (0, degrees / 8, -degrees / 3), cycles, lag=0.15),
        Sway("Head", (0, 0, -degrees / 4), cycles, lag=-0.1),
    )


FISH_CLIPS = FISH_PROPORTIONS.clips(
    (
        Clip(
            "Idle",
            2.0,
            {"Jaw": (7, 0, 0)},
            sways=(
                *stroke(5, cycles=2),
                Sway("move Hips", (0, 0, 0.015)),
                Sway("Fin", (0, 8, 22), cycles=4, alternate=True),
                Sway("Jaw", (7, 0, 0), cycles=2),
            ),
        ),
        Clip("Swim", 2 / 3, sways=(*stroke(13), Sway("Fin", (0, 0, 14), alternate=True))),
        Clip("Swim Fast", 1 / 3, FINS_BACK, sways=stroke(19)),
    )
)

GAPING: Pose = {
    "move Hips": (0, -0.03, 0),
    "Hips": (-3, 0, 0),
    "Head": (-15, 0, 0),
    "Jaw": (50, 0, 0),
    "Fin": (0, 14, 0),
}
SHARK_CLIPS = SHARK_PROPORTIONS.clips(
    (
        Clip("Idle", 3.0, {"Jaw": (6, 0, 0)}, sways=(*stroke(5), Sway("Fin", (0, 4, 0), lag=0.3))),
        Clip("Swim", 1.5, {"Jaw": (6, 0, 0)}, sways=(*stroke(10), Sway("Fin", (0, 3, 0), lag=0.3))),
        Clip("Swim Fast", 0.75, FINS_BACK | {"Jaw": (10, 0, 0)}, sways=stroke(15)),
        Clip(
            "Bite",
            1.5,
            keys={
                0: {},
                0.4: GAPING,
                0.55: GAPING,
                0.68: {"move Hips": (0, -0.07, 0), "Head": (4, 0, 0)},
                1.5: {},
            },
            sways=(*stroke(12, cycles=2), Sway("Head", (0, 6, 13), cycles=5, during=(0.65, 1.35))),
        ),
    )
)
