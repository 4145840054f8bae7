"""Who speaks in which voice, and the recordings of lines. The names are stored in users' files."""

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty

from ..options import HIDDEN


class OffbookVoice(bpy.types.PropertyGroup):
    """Its name is the part's."""

    voice: StringProperty()


class OffbookRecording(bpy.types.PropertyGroup):
    part: StringProperty()
    words: StringProperty()
    sound: PointerProperty(type=bpy.types.Sound)
    voice: StringProperty()
    """That a scratch recording was made with."""


class SpeechSettings:
    voices: CollectionProperty(type=OffbookVoice, **HIDDEN)
    scratch_recordings: CollectionProperty(type=OffbookRecording, **HIDDEN)
    own_recordings: CollectionProperty(type=OffbookRecording, **HIDDEN)
    active_own_recording: IntProperty(name="Recording", description="One of yours", **HIDDEN)
