"""Offbook for scripts. This is its only public module, and it loads without Blender."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from .core.camera import Brief, ShotList, film
from .core.motion.styles import Wish, register_style
from .core.sim import run
from .core.sim.modules import register_module
from .core.sim.scripted import scripted_stage
from .core.vocabulary.percepts import register_percept
from .core.world.clock import Clock
from .core.world.files import tidied
from .core.world.messages import Level, Message, OffbookError
from .core.world.stage import Text
from .core.world.take import Take
from .core.world.work import finish

__all__ = [
    "Level",
    "Message",
    "OffbookError",
    "Wish",
    "bake",
    "clear",
    "register_module",
    "register_percept",
    "register_style",
    "simulate",
]


class Run(NamedTuple):
    take: Take
    shots: ShotList | None


def simulate(
    crowd: str,
    places: str = "",
    camera: str = "",
    *,
    frames: int = 250,
    seed: int = 0,
    modules: Sequence[str] = (),
) -> Run:
    """Run a crowd script with no Blender, at 24 frames a second. With camera events, film it."""
    if frames < 2:
        raise OffbookError("A run needs two frames at least. Raise `frames`.")
    texts = [Text("crowd", tidied(crowd)), Text("places", tidied(places))]
    stage = scripted_stage(texts, Clock(1, frames), seed, modules)
    take = finish(run.simulate(stage))
    brief = Brief(script=Text("camera", tidied(camera)))
    return Run(take, finish(film(stage, take, brief)) if camera else None)


def bake(scene: Any, *, afresh: bool = False) -> list[Message]:
    """Bake a Blender scene, and return its messages. A refusal raises `OffbookError`."""
    from .addon.bake.job import bake_scene

    return finish(bake_scene(scene, afresh=afresh))


def clear(scene: Any, *, discard_edits: bool = False) -> None:
    """Remove what bakes wrote to a scene. Unless told to, it loses nothing changed or locked."""
    from .addon.bake.clearing import clear_scene

    clear_scene(scene, discard_edits)
