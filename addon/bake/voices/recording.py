"""Records the lines that have no recording yet, in a voice for each part."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from hashlib import sha256
from typing import Any, NamedTuple

import bpy

from ....core.voices.audio import to_wav
from ....core.voices.casting import Casting
from ....core.voices.voice import Voice
from ....core.world.messages import Level, Message, OffbookError
from ....core.world.spelling import plain
from ....core.world.work import Progress, Work, share
from ...scene.stories.recordings import is_there, recording_files
from ...scene.stories.spoken import SpokenLine, is_in_folder, sounds_by_tie, spoken_lines, tie_of
from ..packing import packed_sound, remove_unused
from ..stories import rehearse_scene
from .programs import HOW_TO_GET_ONE, installed_voices

READING_SHARE = 0.1
NAMED_BY = 12  # letters of a line, in its sound's name


class _Wanted(NamedTuple):
    voice: str
    words: str


def record_voices(scenes: Sequence[Any], recast: bool = False) -> Work[list[Message]]:
    """Stopped or failed, it changes nothing. With `recast`, every part gets its voice afresh."""
    voices = {voice.name: voice for voice in installed_voices()}
    if not voices:
        raise OffbookError(HOW_TO_GET_ONE)
    lines = {}
    for done, scene in enumerate(scenes):
        yield Progress("Reading the lines", READING_SHARE * done / len(scenes))
        lines[scene] = _lines_to_voice(scene)
    spoken = [line for own in lines.values() for line in own]
    sounds = _scratch_sounds()
    cast, messages = yield from _cast(spoken, voices, sounds, recast)
    wanted = {_Wanted(cast[plain(line.part)], line.tie[1]): line for line in spoken}
    lacking = {each: line for each, line in wanted.items() if each not in sounds}
    with ExitStack() as undo:
        sounds |= yield from share(_record(lacking, voices, undo), READING_SHARE, 1)
        undo.pop_all()
    for scene, own in lines.items():
        _store(scene, own, cast, sounds)
    for part in {line.part for line in spoken}:
        choose_voice(part, cast[plain(part)])
    remove_unused(sounds.values())
    text = f"Lines recorded: {len(lacking)}. Kept as they were: {len(wanted) - len(lacking)}."
    return [Message(Level.INFO, text), *messages]


def choose_voice(part: str, voice: str) -> None:
    """In every scene that has the part. Its lines are recorded again at the next recording."""
    for row in _rows("voices"):
        if plain(row.name) == plain(part):
            row.voice = voice


def _rows(kind: str) -> list[Any]:
    scenes: Any = bpy.data.scenes
    return [row for scene in scenes if not scene.library for row in getattr(scene.offbook, kind)]


def _lines_to_voice(scene: Any) -> list[SpokenLine]:
    own, files = sounds_by_tie(scene.offbook.own_recordings), len(recording_files(scene))
    lines = spoken_lines(rehearse_scene(scene)[1])
    return [line for line in lines if line.tie not in own and not is_in_folder(line, files)]


def _scratch_sounds() -> dict[_Wanted, Any]:
    """Of every scene, but for those that were unpacked and have since been lost."""
    return {
        _Wanted(row.voice, tie_of(row.part, row.words)[1]): row.sound
        for row in _rows("scratch_recordings")
        if row.sound and is_there(row.sound)
    }


def _cast(
    lines: list[SpokenLine], voices: dict[str, Voice], sounds: dict[_Wanted, Any], recast: bool
) -> Work[tuple[dict[str, str], list[Message]]]:
    """By plain name. Those who say the most choose first."""
    cast, messages = {plain(row.name): row.voice for row in _rows("voices")}, []
    for line in lines:
        voice = cast.get(plain(line.part))
        is_lost = voice and voice not in voices and _Wanted(voice, line.tie[1]) not in sounds
        if is_lost and not recast:
            text = f'The voice "{voice}" is not on this computer, so {line.part} has another.'
            messages.append(Message(Level.WARNING, text))
        if is_lost or recast:
            cast.pop(plain(line.part), None)
    casting = Casting(list(voices.values()), cast.values())
    registers = {plain(line.part): line.register for line in lines if line.register}
    for part, _ in Counter(plain(line.part) for line in lines).most_common():
        if not cast.get(part):
            choosing = casting.choose(registers.get(part))
            cast[part] = (yield from share(choosing, READING_SHARE, READING_SHARE)).name
    return cast, messages


def _record(
    lines: dict[_Wanted, SpokenLine], voices: dict[str, Voice], undo: ExitStack
) -> Work[dict[_Wanted, Any]]:
    """A voice at a time, since Piper is slow to start."""
    sounds: dict[_Wanted, Any] = {}
    for name in dict.fromkeys(each.voice for each in lines):
        own = {each: line for each, line in lines.items() if each.voice == name}
        saying = voices[name].say([line.words for line in own.values()])
        span = len(sounds) / len(lines), (len(sounds) + len(own)) / len(lines)
        heard = yield from share(saying, *span)
        for (each, line), audio in zip(own.items(), heard, strict=True):
            file = f"line {sha256(repr(tuple(each)).encode()).hexdigest()[:16]}.wav"
            label = f"{line.part}: {line.words[:NAMED_BY]}"
            sounds[each] = packed_sound(label, to_wav(audio), file)
            undo.callback(bpy.data.sounds.remove, sounds[each])
            yield None
    return sounds


def _store(
    scene: Any, lines: list[SpokenLine], cast: dict[str, str], sounds: dict[_Wanted, Any]
) -> None:
    settings = scene.offbook
    settings.scratch_recordings.clear()
    settings.voices.clear()
    for line in {line.tie: line for line in lines}.values():
        row = settings.scratch_recordings.add()
        row.part, row.words, row.voice = line.part, line.words, cast[plain(line.part)]
        row.sound = sounds[_Wanted(row.voice, line.tie[1])]
    for part in sorted({line.part for line in lines}):
        settings.voices.add().name = part
