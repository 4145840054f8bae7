"""Subtitles, as text strips in the scene's sequencer, over a strip of the scene itself."""

from contextlib import ExitStack
from typing import Any

from ....core.world.stage import STEP
from ....core.world.take import Take

SIZE = 0.045  # of the picture's height
PLACE = (0.5, 0.07)
WRAP = 0.8  # of its width
LINGER = 6  # steps
TOP_CHANNEL = 128
_TAG = "offbook_subtitle"


def write_subtitles(scene: Any, take: Take, undo: ExitStack) -> None:
    """Those that they replace stay until `remove_subtitles`."""
    spoken = [each for each in take.speeches if each.words and each.start < take.clock.steps]
    if not (scene.offbook.use_subtitles and spoken):
        return
    if scene.sequence_editor is None:
        scene.sequence_editor_create()
        undo.callback(scene.sequence_editor_clear)
    strips = strips_of(scene)
    own = [strip for strip in strips if _TAG not in strip]
    channel = min(max((strip.channel for strip in strips), default=0) + 1, TOP_CHANNEL - 2)
    if all(strip.type == "SOUND" for strip in own):  # else the animator's edit makes the picture
        picture = strips.new_scene("Offbook Picture", scene, channel, scene.frame_start)
        undo.callback(strips.remove, picture)
        picture[_TAG] = True
    ends: list[int] = []
    for speech in spoken:
        first = take.clock.frame_by(speech.start * STEP)
        last = max(take.clock.frame_by((speech.end + LINGER) * STEP), first + 1)
        # Two who speak at once have a row each.
        row = next((k for k, end in enumerate(ends) if end <= first), len(ends))
        ends[row : row + 1] = [last]
        strip = _new_text(strips, min(channel + 1 + row, TOP_CHANNEL), first, last)
        undo.callback(strips.remove, strip)
        strip[_TAG], strip.text, strip.font_size = (
            True,
            speech.words,
            SIZE * scene.render.resolution_y,
        )
        strip.location = PLACE[0], PLACE[1] + row * 2.5 * SIZE
        strip.wrap_width, strip.use_box, strip.blend_type = WRAP, True, "ALPHA_OVER"
        setattr(strip, "anchor_y" if hasattr(strip, "anchor_y") else "align_y", "BOTTOM")


def subtitles_in(scene: Any) -> list[str]:
    return [strip.name for strip in strips_of(scene) if _TAG in strip]


def remove_subtitles(scene: Any, names: list[str]) -> None:
    """The ones that are left move down into the channels that this frees."""
    if not names:
        return
    strips = strips_of(scene)
    for name in names:
        strips.remove(strips[name])
    ours = sorted((strip for strip in strips if _TAG in strip), key=lambda strip: strip.channel)
    taken = max((strip.channel for strip in strips if _TAG not in strip), default=0)
    drop = ours[0].channel - taken - 1 if ours else 0
    for strip in ours if drop > 0 else ():
        strip.channel -= drop
    if not strips:
        scene.sequence_editor_clear()


def strips_of(scene: Any) -> Any:
    editor = scene.sequence_editor
    if editor is None:
        return ()
    return editor.strips if hasattr(editor, "strips") else editor.sequences


def _new_text(strips: Any, channel: int, first: int, last: int) -> Any:
    takes_length = "length" in strips.bl_rna.functions["new_effect"].parameters
    span = {"length": last - first} if takes_length else {"frame_end": last}
    return strips.new_effect("Subtitle", "TEXT", channel, first, **span)
