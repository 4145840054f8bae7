"""Which speech programs this computer has. A .blend never says what is to be run."""

import os

from ....core.voices.espeak import espeak_voices
from ....core.voices.piper import piper_voices
from ....core.voices.voice import Voice
from ...rigs.library import preferences

HOW_TO_GET_ONE = (
    "No speech program was found. Install eSpeak NG:\n"
    "on Windows, from github.com/espeak-ng/espeak-ng/releases;\n"
    "on macOS, with 'brew install espeak-ng'; on Linux, as the package espeak-ng.\n"
    "For natural voices, install Piper with 'pipx install piper-tts',\n"
    "download some of its voices, and set Piper Voices in Offbook's preferences."
)


def installed_voices() -> list[Voice]:
    """The best first."""
    settings = preferences()
    program, folder = (settings.piper, settings.piper_voices) if settings else ("", "")
    folder = folder or os.environ.get("OFFBOOK_PIPER_VOICES", "")
    return [*piper_voices(program, folder), *espeak_voices()]
