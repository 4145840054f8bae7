"""Lays the shots and the dialogue out in a scene of their own, for editing in the sequencer."""

from typing import Any

import bpy

from ....core.world.clock import STEP, Clock
from ....core.world.take import Speech
from ...baked.store import stored_take
from ...scene.filming.markers import marker_speeches
from ...scene.identities import identify
from ...scene.roles import Roles
from ...scene.timeline import clock_of, stretch_of
from ...sequences import add_text, strips_of, trim
from .booth import shots_to_show
from .listing import shot_name

SHOTS, WORDS, SCRATCH = 1, 2, 100  # channels
WORDS_SIZE, WORDS_AT = 0.035, (0.5, 0.08)  # of the frame
SHARED_SETTINGS = (
    *("fps", "fps_base", "resolution_x", "resolution_y", "resolution_percentage"),
    *("pixel_aspect_x", "pixel_aspect_y"),
)


def lay_out(scene: Any) -> Any:
    """A new scene each time, since the last one may have been edited. It is the animator's."""
    shots = shots_to_show(scene)
    edit: Any = bpy.data.scenes.new(f"{scene.name} Edit")
    try:
        for name in SHARED_SETTINGS:
            setattr(edit.render, name, getattr(scene.render, name))
        for name in ("view_transform", "look", "exposure", "gamma"):
            setattr(edit.view_settings, name, getattr(scene.view_settings, name))
        edit.frame_start, edit.frame_end = shots[0].first, shots[-1].last
        for index, (shot, item) in enumerate(zip(shots, scene.offbook.shots, strict=True)):
            # Each strip holds the whole scene, so either end can be pulled out.
            strip = strips_of(edit).new_scene(shot_name(index), scene, SCRATCH, scene.frame_start)
            strip.scene_camera = item.camera
            trim(strip, shot.frames)
            strip.channel = SHOTS
        _add_dialogue(edit, scene)
    except BaseException:
        bpy.data.scenes.remove(edit)
        raise
    return edit


def _add_dialogue(edit: Any, scene: Any) -> None:
    """Each speaker has a channel. Recordings are heard through the shots' own strips."""
    channels: dict[str, int] = {}
    for name, speech, clock in _speeches(scene):
        ends = (clock.frame(step * STEP) for step in (speech.start, speech.end))
        frames = range(*(round(frame * stretch_of(scene)) for frame in ends))
        if frames:
            channel = channels.setdefault(name, min(WORDS + len(channels), SCRATCH))
            size = WORDS_SIZE * edit.render.resolution_y
            line = add_text(edit, speech.words, channel, frames, size)
            line.name, line.location, line.wrap_width = f"{name}: {speech.words}", WORDS_AT, 0.8
            line.use_shadow = True


def _speeches(scene: Any) -> list[tuple[str, Speech, Clock]]:
    holders = identify(list(Roles(scene).characters.values()))
    names, clock = [holder.name for holder in holders], clock_of(scene)
    found = [
        (names[s.speaker], s, clock) for s in marker_speeches(scene.timeline_markers, names, clock)
    ]
    if take := stored_take(scene):
        by_identity = {identity: holder.name for holder, identity in holders.items()}
        speakers = dict(enumerate(map(by_identity.get, take.identities)))
        found += [(speakers.get(s.speaker) or "Voice", s, take.clock) for s in take.speeches]
    return found
