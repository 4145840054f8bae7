"""Which of a scene's objects and crowd members go into an export."""

from typing import Any

from .. import baked
from ..bake.scattering import scattered_in
from ..baked.crowds import RECORD, baked_crowds, looks_in
from ..scene.roles import CHARACTER_ROLES, Roles, in_renders


def chosen_objects(scene: Any, with_set: bool) -> set[Any]:
    """Those whose surfaces are wanted, with whatever they instance. Crowds are chosen apart."""
    rendered = set(in_renders(scene.collection)).difference(baked_crowds(scene))
    if with_set:
        return rendered
    roles = Roles(scene)
    acting = {obj for obj in rendered if roles.role(obj) in {*CHARACTER_ROLES, "PROP"}}
    moved = {part for obj in roles.objects if baked.motion_of(obj) for part in roles.parts(obj)}
    scattered = set(scattered_in(scene))
    return rendered & (acting | moved | scattered)


def chosen_members(scene: Any, most: int) -> dict[Any, dict[int, tuple[int, int]]]:
    """For each crowd, its members' looks and outfits by spawn number. Each gives its share."""
    tables = _member_tables(scene)
    chosen, left = {}, member_count(scene)
    for members, table in tables.items():
        looks, outfits = looks_in(table), looks_in(table, "outfit")
        share = round(most * len(looks) / left)
        chosen[members] = {spawn: (looks[spawn], outfits[spawn]) for spawn in sorted(looks)[:share]}
        most, left = most - len(chosen[members]), left - len(looks)
    return chosen


def member_count(scene: Any) -> int:
    return sum(len(table.data.vertices) for table in _member_tables(scene).values())


def _member_tables(scene: Any) -> dict[Any, Any]:
    rendered = set(in_renders(scene.collection))
    shown = (each for each in baked_crowds(scene) if each in rendered and not each.hide_render)
    return {each: table for each in shown if (table := each[RECORD].get("members"))}
