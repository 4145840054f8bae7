"""Clips' sounds as speakers that follow their characters.

A script cannot add a second sound strip to a speaker, so each playing has a speaker of its own.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import bpy

from ...core.perform import Performance
from ...core.perform.sounds import sound_starts
from ...core.world.messages import OffbookError
from ...core.world.stage import STEP
from ...core.world.take import Take
from ..scene.read import Reading
from ..scene.sounds import sounds_of
from ..scene.stories.recordings import recording_files
from ..scene.tables import action_playings
from .store import own_collection

COLLECTION = "Offbook Sounds"
MOST_SPEAKERS = 5000
SPEAKER_SIZE = 0.05
FULL_VOLUME_WITHIN = 4.0  # metres of the camera

_TAG = "offbook_sound"


def write_sounds(
    scene: Any, reading: Reading, take: Take, performances: dict[int, Performance], undo: ExitStack
) -> None:
    """Add the speakers. Those that they replace stay until `remove_speakers`."""
    playings = list(_playings(reading, performances))
    playings += action_playings(scene, reading.stage, [m.root for m in reading.members], take)
    playings += _spoken(scene, reading, take, undo)
    count = sum(len(frames) for *_, frames in playings)
    if count > MOST_SPEAKERS:
        raise OffbookError(
            f"The sounds would play {count:,} times, and the limit is {MOST_SPEAKERS:,}. "
            "Take the Sound off the clips and tables of characters in the background."
        )
    if not count:
        return
    collection = own_collection(scene, COLLECTION, _TAG, undo)
    with _pattern() as pattern:
        for root, purpose, sound, frames in playings:
            name = f"{root.name} {purpose.title()} Sound"
            data: Any = bpy.data.speakers.new(name)
            undo.callback(bpy.data.speakers.remove, data)
            data.sound, data.distance_reference = sound, FULL_VOLUME_WITHIN / reading.scale
            for frame in frames:
                speaker = pattern.copy()
                undo.callback(bpy.data.objects.remove, speaker)
                speaker.data, speaker[_TAG] = data, f"{name} {frame:.0f}"
                speaker.animation_data.nla_tracks[0].strips[0].frame_start_ui = frame
                speaker.constraints.new("COPY_LOCATION").target = root
                collection.objects.link(speaker)


def speakers_of(roots: list[Any]) -> list[Any]:
    """The speakers that bakes gave to some characters, and to any that have been deleted."""
    owners = {*roots, None}
    speakers = (obj for obj in bpy.data.objects if _is_ours(obj))
    return [obj for obj in speakers if _owner_of(obj) in owners]


def remove_speakers(speakers: list[Any]) -> None:
    if not speakers:
        return
    datas = {speaker.data for speaker in speakers}
    bpy.data.batch_remove(speakers)
    ours = [each for each in bpy.data.collections if _is_ours(each)]
    empty = [each for each in ours if not (each.objects or each.children)]
    bpy.data.batch_remove([*empty, *(data for data in datas if not data.users)])
    bpy.data.batch_remove([each for each in bpy.data.sounds if _is_ours(each) and not each.users])


def name_speakers(speakers: list[Any]) -> None:
    """Call once those that they replace have gone, and freed their names."""
    for speaker in speakers:
        speaker.name = speaker[_TAG]
        speaker.data.name = speaker[_TAG].rpartition(" ")[0]


def _is_ours(data: Any) -> bool:
    return _TAG in data and not data.library


def _owner_of(speaker: Any) -> Any:
    return getattr(speaker.constraints[0], "target", None) if speaker.constraints else None


def _playings(
    reading: Reading, performances: dict[int, Performance]
) -> Iterator[tuple[Any, str, Any, list[float]]]:
    """Each character's root, with a clip's purpose, its sound and the frames that it starts on."""
    for row, performance in performances.items():
        member, repertoire = reading.members[row], reading.stage.characters[row].repertoire
        for purpose, sound in sounds_of(member).items():
            if repertoire and (clip := repertoire.clip(purpose)):
                column = repertoire.index(purpose)
                weights, phases = performance.weights[:, column], performance.phases[:, column]
                steps = sound_starts(clip, weights, phases).tolist()
                if frames := [reading.stage.clock.frame(step * STEP) for step in steps]:
                    yield member.root, purpose, sound, frames


def _spoken(
    scene: Any, reading: Reading, take: Take, undo: ExitStack
) -> Iterator[tuple[Any, str, Any, list[float]]]:
    """The same for the recordings of a story's lines."""
    is_recorded = bool(reading.stage.dressing.recordings)
    files = {file.name: file for file in recording_files(scene)} if is_recorded else {}
    for speech in take.speeches:
        if speech.sound in files and speech.start < take.clock.steps:
            sound: Any = bpy.data.sounds.load(str(files[speech.sound]), check_existing=False)
            undo.callback(bpy.data.sounds.remove, sound)
            sound.use_mono, sound[_TAG] = True, True
            if bpy.data.filepath and scene.offbook.recordings.startswith("//"):
                sound.filepath = bpy.path.relpath(sound.filepath)
            frame = take.clock.frame(speech.start * STEP)
            yield reading.members[speech.speaker].root, f"line {speech.line}", sound, [frame]


@contextmanager
def _pattern() -> Iterator[Any]:
    """Only the operator makes a sound strip. In a scene of its own, it disturbs no selection."""
    scene: Any = bpy.data.scenes.new("Offbook Sound Booth")
    try:
        with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
            bpy.ops.object.speaker_add()
        # Copies inherit both: they should neither clutter the view nor join the selection.
        scene.objects[0].scale = (SPEAKER_SIZE,) * 3
        scene.objects[0].select_set(False, view_layer=scene.view_layers[0])
        scene.objects[0].hide_select = True
        yield scene.objects[0]
    finally:
        bpy.data.batch_remove([scene, *scene.objects, *(obj.data for obj in scene.objects)])
