"""Mixes the recordings that are tied to lines into one track.

A speaker for each line would do, but Blender works out every speaker on every frame and keeps the
result, so that an act of a play would take hours and gigabytes.
"""

import zlib
from hashlib import sha256
from typing import Any

from ...core.voices.audio import mixed, to_wav
from ...core.world.clock import STEP
from ...core.world.stage import Stage
from ...core.world.take import Speech, Take, VoiceOver
from ..ownership import Kind, Transaction
from ..scene.stories.recordings import contents_of_sound, decoded
from ..scene.stories.spoken import parts_of, sounds_by_tie, tie_of
from .packing import packed_sound


def dialogue_track(scene: Any, stage: Stage, take: Take, undo: Transaction) -> tuple[Any, int]:
    """The sound and the step on which it begins. The sound is None if no line has a recording."""
    lines = _recorded_lines(scene, stage, take)
    if not lines:
        return None, 0
    first = min(start for start, _ in lines)
    contents = {sound: contents_of_sound(sound) for _, sound in lines}
    layout = [(start - first, zlib.crc32(contents[sound])) for start, sound in lines]
    key = f"dialogue {sha256(repr(layout).encode()).hexdigest()[:16]}"
    if (track := undo.find(Kind.DATA, key)) is None:
        audio = {sound: decoded(data, sound.name) for sound, data in contents.items()}
        mix = mixed([((start - first) * STEP, audio[sound]) for start, sound in lines])
        track = undo.add(packed_sound("Dialogue", to_wav(mix), f"{key}.wav"), key=key)
    undo.name(track, f"{scene.name} Dialogue")
    return track, first


def _recorded_lines(scene: Any, stage: Stage, take: Take) -> list[tuple[int, Any]]:
    """Each one's first step, and its sound."""
    tied = sounds_by_tie([*scene.offbook.scratch_recordings, *scene.offbook.own_recordings])
    in_folder, lines = {each.name for each in stage.semantics.recordings}, []
    for speech in take.all_said:
        if speech.sound and speech.sound not in in_folder and speech.start < take.clock.steps:
            ties = (tie_of(part, speech.words) for part in parts_of(speaker_of(speech, stage)))
            lines += [(speech.start, tied[tie]) for tie in ties if tie in tied][:1]
    return lines


def speaker_of(speech: Speech | VoiceOver, stage: Stage) -> str:
    if isinstance(speech, VoiceOver):
        return speech.speaker
    return stage.character_at(speech.speaker).name
