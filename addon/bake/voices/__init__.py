"""Records scratch voices, and ties the animator's own recordings to lines."""

from .attaching import attach_folder, attach_recording
from .programs import HOW_TO_GET_ONE, installed_voices
from .recording import choose_voice, record_voices

__all__ = [
    "HOW_TO_GET_ONE",
    "attach_folder",
    "attach_recording",
    "choose_voice",
    "installed_voices",
    "record_voices",
]
