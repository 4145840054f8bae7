"""Stops Blender from playing what nobody is looking at."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..roles import ancestors
from ..slips import view_layer_of
from ..timeline import may_move


@contextmanager
def playing_only(scene: Any, objects: list[Any], are_self_contained: bool) -> Iterator[None]:
    """Disable all else that moves. Blender still evaluates whatever the objects depend on.

    It also evaluates whatever a speaker follows, so where the objects are known to depend on
    nothing but their parents, the others' strips are switched off too.
    """
    wanted = {each for obj in objects for each in (obj, *ancestors(obj))}
    instanced = {obj.instance_collection for obj in wanted} - {None}
    wanted.update(obj for collection in instanced for obj in collection.all_objects)
    layer = view_layer_of(scene)
    idle = [
        obj
        for obj in layer.objects
        if obj not in wanted and may_move(obj)
        if obj.mode == "OBJECT" and not (obj.hide_viewport or obj.library)
    ]
    selected = [obj for obj in idle if obj.select_get(view_layer=layer)]
    rigs = (obj.animation_data for obj in idle if obj.pose and are_self_contained)
    played = [animation for animation in rigs if animation and animation.use_nla]
    try:
        _switch(idle, played, is_on=False)
        yield
    finally:
        _switch(idle, played, is_on=True)
        layer.update()
        for obj in selected:
            obj.select_set(True, view_layer=layer)


def _switch(objects: list[Any], animations: list[Any], is_on: bool) -> None:
    for obj in objects:
        obj.hide_viewport = not is_on
    for animation in animations:
        animation.use_nla = is_on
