"""Sounds as speakers. A clip's follows its character, and a line's stays at the camera.

A script cannot add a second sound strip to a speaker, so each playing has a speaker of its own.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import bpy

from ...core.perform import Performance
from ...core.perform.sounds import sound_starts
from ...core.world.clock import STEP
from ...core.world.messages import OffbookError
from ...core.world.take import Speech, Take
from ..ownership import Kind, Transaction, key_of, owned
from ..scene.read import Reading
from ..scene.sounds import sounds_of
from ..scene.stories.recordings import recording_files
from ..scene.tables import action_playings
from ..scene.timeline import stretch_of
from .dialogue import dialogue_track, speaker_of

COLLECTION, DIALOGUE = "Offbook Sounds", "Dialogue"
MOST_SPEAKERS = 5000
NO_BODY = -1  # in place of an identity
SPEAKER_SIZE = 0.05
FULL_VOLUME_WITHIN = 4.0  # metres of the camera
_START = "animation_data.nla_tracks[0].strips[0].frame_start_ui"
_DOPPLER = "offbook_doppler_factor"
"""On a scene whose Doppler Factor a bake has set to 0: what it was."""


class _Spoken(NamedTuple):
    name: str
    identity: int
    recording: str
    sound: Any
    frame: float


def write_sounds(
    scene: Any,
    reading: Reading,
    take: Take,
    performances: dict[int, Performance],
    undo: Transaction,
) -> None:
    """A character who keeps its last bake keeps its clips' speakers too."""
    effects = list(_playings(reading, performances))
    effects += action_playings(scene, reading.stage, [m.root for m in reading.members], take)
    lines = list(_spoken(scene, reading, take, undo))
    count = sum(len(frames) for *_, frames in effects) + len(lines)
    if count > MOST_SPEAKERS:
        raise OffbookError(
            f"The sounds would play {count:,} times, and the limit is {MOST_SPEAKERS:,}. "
            "Take the Sound off the clips and tables of characters in the background."
        )
    with ExitStack() as temporary:
        writer = _Speakers(reading, cache(lambda: temporary.enter_context(_pattern())), undo)
        for playing in effects:
            writer.write_effect(*playing)
        for line in lines:
            writer.write_line(line)
    undo.discard_others(Kind.SPEAKER, [*writer.written, *_of_kept_clips(scene, reading)])
    if count:
        _stop_doppler(scene, undo)


def speakers_of(scene: Any, identities: list[int]) -> list[Any]:
    """The speakers that bakes gave to some characters."""
    wanted = set(map(str, identities))
    speakers = owned(scene, Kind.SPEAKER)
    return [each for each in speakers if key_of(each).partition(" ")[0] in wanted]


def speaker_key(identity: int, purpose: str, number: int) -> str:
    return f"{identity} {purpose} {number}"


def restore_doppler(scene: Any) -> None:
    factor = scene.pop(_DOPPLER, None)
    if factor is not None and not scene.audio_doppler_factor:
        scene.audio_doppler_factor = factor


def _of_kept_clips(scene: Any, reading: Reading) -> list[Any]:
    kept = (member for member in reading.members if not member.is_simulated)
    clips = {f"{member.identity} {purpose}" for member in kept for purpose in sounds_of(member)}
    speakers = owned(scene, Kind.SPEAKER)
    return [each for each in speakers if key_of(each).rpartition(" ")[0] in clips]


def _stop_doppler(scene: Any, undo: Transaction) -> None:
    """At a cut the listener jumps, and all that is heard would chirp."""
    if _DOPPLER not in scene:
        scene[_DOPPLER] = scene.audio_doppler_factor
        undo.callback(scene.pop, _DOPPLER)
        undo.change(scene, "audio_doppler_factor", 0.0)


class _Speakers:
    def __init__(self, reading: Reading, pattern: Callable[[], Any], undo: Transaction) -> None:
        self.written: list[Any] = []
        self._pattern, self._undo, self._scale = pattern, undo, reading.scale
        self._identities = reading.identities() | {m.root: m.identity for m in reading.members}
        self._counts = Counter[tuple[int, str]]()

    def write_effect(self, root: Any, purpose: str, sound: Any, frames: list[float]) -> None:
        identity, name = self._identities[root], f"{root.name} {purpose.title()} Sound"
        data = self._data(f"{identity} {purpose} {sound.name}", name, sound, attenuation=1.0)
        for frame in frames:
            speaker = self._speaker(identity, purpose, name, data, frame, is_line=False)
            self._undo.update(speaker, "constraints[0].target", root)

    def write_line(self, line: _Spoken) -> None:
        """A line is known by its recording, since its number changes as others are typed."""
        name = f"{line.name} Sound"
        data = self._data(f"{line.identity} {line.recording} ", name, line.sound, attenuation=0.0)
        self._speaker(line.identity, line.recording, name, data, line.frame, is_line=True)

    def _data(self, key: str, name: str, sound: Any, attenuation: float) -> Any:
        undo = self._undo
        data = undo.find(Kind.DATA, key) or undo.add(bpy.data.speakers.new(name), key=key)
        undo.name(data, name)
        undo.update(data, "sound", sound)
        undo.update(data, "distance_reference", FULL_VOLUME_WITHIN / self._scale)
        undo.update(data, "attenuation", attenuation)
        return data

    def _speaker(
        self, identity: int, purpose: str, name: str, data: Any, frame: float, is_line: bool
    ) -> Any:
        undo = self._undo
        self._counts[identity, purpose] += 1
        key = speaker_key(identity, purpose, self._counts[identity, purpose])
        speaker = undo.find(Kind.SPEAKER, key) or self._new(key, is_line)
        undo.name(speaker, f"{name} {frame:.0f}")
        undo.update(speaker, "data", data)
        undo.update(speaker, _START, frame * stretch_of(undo.scene))  # sound is not stretched
        self.written.append(speaker)
        return speaker

    def _new(self, key: str, is_line: bool) -> Any:
        speaker = self._undo.add(self._pattern().copy(), Kind.SPEAKER, key)
        if is_line:
            _keep_at_the_camera(speaker)
        else:
            speaker.constraints.new("COPY_LOCATION")
        self._undo.collection(COLLECTION).objects.link(speaker)
        return speaker


def _keep_at_the_camera(speaker: Any) -> None:
    """Dialogue is mixed to the centre. From anywhere else, it would swing across at a reverse cut.

    These drivers need no Python.
    """
    for axis, curve in enumerate(speaker.driver_add("location")):
        variable = curve.driver.variables.new()
        variable.name, variable.type = "place", "CONTEXT_PROP"
        target = variable.targets[0]
        target.data_path = f"camera.matrix_world[3][{axis}]"
        target.use_fallback_value = True
        curve.driver.expression = "place"


def _playings(
    reading: Reading, performances: dict[int, Performance]
) -> Iterator[tuple[Any, str, Any, list[float]]]:
    """Each character's root, with a clip's purpose, its sound and the frames that it starts on."""
    for row, performance in performances.items():
        member, clip_set = reading.members[row], reading.stage.characters[row].clip_set
        for purpose, sound in sounds_of(member).items():
            if clip_set and (clip := clip_set.clip(purpose)):
                column = clip_set.index(purpose)
                weights, phases = performance.weights[:, column], performance.phases[:, column]
                steps = sound_starts(clip, weights, phases).tolist()
                if frames := [reading.stage.clock.frame(step * STEP) for step in steps]:
                    yield member.root, purpose, sound, frames


def _spoken(scene: Any, reading: Reading, take: Take, undo: Transaction) -> Iterator[_Spoken]:
    """The track of the recordings that are tied to lines, and then those of a folder."""
    stage, frames = reading.stage, take.clock.frame
    track, first = dialogue_track(scene, stage, take, undo)
    if track:
        yield _Spoken(DIALOGUE, NO_BODY, DIALOGUE, track, frames(first * STEP))
    files = (
        {file.name: file for file in recording_files(scene)} if stage.semantics.recordings else {}
    )
    for speech in take.all_said:
        if speech.sound in files and speech.start < take.clock.steps:
            name, identity = speaker_of(speech, stage), NO_BODY
            if isinstance(speech, Speech):
                name, identity = (
                    f"{name} Line {speech.line}",
                    reading.members[speech.speaker].identity,
                )
            sound = _recording(scene, str(files[speech.sound]), undo)
            yield _Spoken(name, identity, speech.sound, sound, frames(speech.start * STEP))


def _recording(scene: Any, path: str, undo: Transaction) -> Any:
    key = Path(path).name
    sound = undo.find(Kind.DATA, key) or undo.add(bpy.data.sounds.load(path), key=key)
    is_relative = bpy.data.filepath and scene.offbook.recordings.startswith("//")
    undo.update(sound, "filepath", bpy.path.relpath(path) if is_relative else path)
    undo.update(sound, "use_mono", True)
    return sound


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
