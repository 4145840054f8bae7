"""What the voices of every speech program have in common."""

from abc import ABC, abstractmethod
from enum import Enum
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from ..world.messages import OffbookError
from ..world.work import Work
from .audio import Audio, from_wav, tidied
from .running import speakable

SILENCE = Audio(np.zeros(8000), 8000)
"""For a line such as "...", which has nothing to pronounce."""


class Register(Enum):
    MAN = "man"
    WOMAN = "woman"
    CHILD = "child"


class Voice(ABC):
    name: str
    """It is stored in users' files."""
    register: Register | None = None
    """None if only listening can tell."""
    pitch: float = 1.0
    """By how much its sound is raised after the program has made it."""

    def say(self, lines: list[str]) -> Work[list[Audio]]:
        texts = [speakable(line) for line in lines]
        spoken = [text for text in texts if text]
        with TemporaryDirectory() as folder:
            files = (yield from self._write(spoken, Path(folder))) if spoken else []
            heard = [from_wav(file.read_bytes()) for file in files if file.is_file()]
        said = [tidied(Audio(each.samples, each.rate * self.pitch)) for each in heard if each]
        if len(said) != len(spoken):
            raise OffbookError(
                f'The voice "{self.name}" gave {len(said)} recordings for {len(spoken)} lines. '
                "Check that the disk has room, or choose another voice."
            )
        in_turn = iter(said)
        return [next(in_turn) if text else SILENCE for text in texts]

    @abstractmethod
    def _write(self, texts: list[str], folder: Path) -> Work[list[Path]]:
        """A WAV file for each."""
