"""The sounds that characters' clips have, and what would keep them from being heard."""

from pathlib import Path
from typing import Any

import bpy

from ...core.world.messages import Level, Message
from .bodies import purpose_of
from .characters import Member


def sounds_of(member: Member) -> dict[str, Any]:
    """By the clip's purpose."""
    return {purpose_of(clip): clip.sound for clip in member.holder.offbook.clips if clip.sound}


def sound_messages(scene: Any, members: list[Member]) -> list[Message]:
    owners = {sound: m.holder.name for m in members for sound in sounds_of(m).values()}
    messages = []
    for sound, owner in owners.items():
        file = Path(bpy.path.abspath(sound.filepath, library=sound.library))
        if not (sound.packed_file or file.is_file()):
            text = (
                f'The file of the sound "{sound.name}" is missing, so {owner} will be silent. '
                "Choose File > External Data > Find Missing Files."
            )
            messages.append(Message(Level.WARNING, text, owner))
    render = scene.render
    if owners and render.is_movie_format and render.ffmpeg.audio_codec == "NONE":
        text = "The video will be silent. Choose an Audio Codec under Output > Encoding > Audio."
        messages.append(Message(Level.WARNING, text))
    return messages
