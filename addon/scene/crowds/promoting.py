"""Makes a character of its own, with a rig, that looks like one of a crowd's members."""

from typing import Any

import numpy as np

from ....core.world.messages import OffbookError
from ....core.world.stage import Character, Crowd
from ...baked.crowds import RECORD, looks_in, members_of
from ...cast import build_character
from ...rigs.copies import local_copies
from ...rigs.parts import parts_of
from ...spatial.geometry import metres_per_unit
from .actors import cast_of
from .built_in import kind_for, variant_of


def promoted(scene: Any, crowd: Any, member: int, model: int, seed: int) -> Any:
    """The new agent's root. Members are counted from 1."""
    settings = crowd.offbook
    if settings.role != "CROWD":
        raise OffbookError(f"{crowd.name} has keys of its own already. Promote a crowd's member.")
    root = (
        _copy_from_cast(scene, settings.cast, model)
        if settings.cast
        else _built(scene, crowd, member - 1, model)
    )
    template = Character(settings.identity, crowd.name, np.zeros(3))
    members = Crowd(template, member, np.zeros((0, 3, 3)), size_variation=settings.size_variation)
    root.scale *= float(members.sizes(seed)[-1])
    for part in parts_of(root):
        part.offbook.role = "AUTO"
        part.offbook.goals.clear()
    root.offbook.role, root.offbook.locomotion = "AGENT", settings.locomotion
    return root


def _copy_from_cast(scene: Any, cast: Any, model: int) -> Any:
    models = [parts for parts, holder in cast_of(scene, cast) if holder.offbook.cast_weight > 0]
    copies = local_copies(models[model % len(models)])
    for copy in copies:
        scene.collection.objects.link(copy)
    return copies[0]


def _built(scene: Any, crowd: Any, spawn: int, model: int) -> Any:
    kind, members = kind_for(crowd), members_of(scene, crowd)
    table = members and members[RECORD].get("members")
    look = looks_in(table).get(spawn, model) if table else model
    root = build_character(kind, scene.collection, variant_of(kind, look))
    root.scale = (1 / metres_per_unit(scene),) * 3
    return root
