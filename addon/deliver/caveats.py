"""What an export would leave out, known before anything is written."""

from collections.abc import Iterator
from typing import Any

from ...core.world.messages import Level, Message
from .. import actions
from ..baked.crowds import baked_crowds, crowd_of
from ..scene.roles import BODY_TYPES
from ..sequences import all_strips
from .choosing import chosen_members, chosen_objects, member_count
from .formats import MOST_EXPORTED_MEMBERS, Choices, Format

HIDING = {"hide_render", "hide_viewport", "delta_scale"}


def caveats(scene: Any, choices: Choices, changed: str | None = None) -> list[Message]:
    texts = []
    if changed:
        texts.append(f"Changed since the bake: {changed}. Bake again to export the change.")
    if choices.format != Format.CSV and _has_sound(scene):
        texts.append("Sound is left out. Save it with Render > Render Audio.")
    if choices.format.has_geometry:
        texts += [*_of_filming(scene, choices.format), *_of_crowds(scene, choices)]
        texts += _of_visibility(scene, choices)
    return [Message(Level.WARNING, text) for text in texts]


def _has_sound(scene: Any) -> bool:
    return any(each.type in {"SPEAKER", "SOUND"} for each in (*scene.objects, *all_strips(scene)))


def _of_filming(scene: Any, kind: Format) -> Iterator[str]:
    if len({marker.camera for marker in scene.timeline_markers} - {None}) > 1:
        yield f"{kind.label} gets every camera, but no cuts. Export the Cut List too."
    if any(obj.type == "LIGHT" for obj in scene.objects):
        yield "Lights are left out."
    yield from _of_cameras([obj for obj in scene.objects if obj.type == "CAMERA"], kind)
    if kind == Format.ALEMBIC:
        yield "Alembic keeps only the names of materials."


def _of_cameras(cameras: list[Any], kind: Format) -> Iterator[str]:
    carried = {"PERSP", "ORTHO"} if kind in {Format.GLTF, Format.FBX} else {"PERSP"}
    if odd := [each for each in cameras if each.data.type not in carried]:
        yield f"{kind.label} cannot carry the type of lens on {_named(odd)}. Make it Perspective."
    if kind != Format.GLTF:
        return
    if zooms := [each for each in cameras if "lens" in _keyed(each.data)]:
        yield f"glTF cannot zoom, so {_named(zooms)} will keep one lens. The other formats can."
    if shifted := [each for each in cameras if each.data.shift_x or each.data.shift_y]:
        yield f"glTF has no lens shift, so {_named(shifted)} will be centred. The others have."


def _of_crowds(scene: Any, choices: Choices) -> Iterator[str]:
    count = member_count(scene)
    if count > choices.members:
        remedy = "Raise Members" if choices.members < MOST_EXPORTED_MEMBERS else "That is the limit"
        yield (
            f"Only {choices.members:,} of the {count:,} crowd members are exported. {remedy}. "
            "Routes has them all."
        )
    crowds = filter(None, map(crowd_of, baked_crowds(scene)))
    if choices.members and (varied := [each for each in crowds if each.offbook.colour_variation]):
        yield f"Members of {_named(varied)} get their models' colours, with no variation."


def _of_visibility(scene: Any, choices: Choices) -> Iterator[str]:
    members = [each for each, some in chosen_members(scene, choices.members).items() if some]
    objects = chosen_objects(scene, choices.with_set)
    bodies = [obj for obj in objects if obj.type in BODY_TYPES or obj.instance_collection]
    hiding = [obj for obj in bodies if HIDING & _keyed(obj)]
    if hiding or members:
        yield "Visibility is not carried: whatever is not there on a frame is shrunk to a speck."
    layer = scene.view_layers[0]
    unseen = [
        obj
        for obj in (*bodies, *members)
        if obj.type != "ARMATURE" and obj not in hiding and not obj.hide_render
        if obj.name in layer.objects and not obj.visible_get()
    ]
    if unseen:
        yield f"What is hidden in the viewport is left out: {_named(unseen)}. Show it to export it."


def _keyed(block: Any) -> set[str]:
    animation = block.animation_data
    if animation is None:
        return set()
    strips = (strip for track in animation.nla_tracks if not track.mute for strip in track.strips)
    played = filter(None, (animation.action, *(strip.action for strip in strips)))
    curves = [curve for action in played for curve in actions.fcurves(action)]
    return {curve.data_path for curve in (*curves, *animation.drivers)}


def _named(objects: list[Any]) -> str:
    others = f" and {len(objects) - 1} more" if len(objects) > 1 else ""
    return f'"{min(obj.name for obj in objects)}"{others}'
