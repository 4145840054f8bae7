"""The voices of Piper, which sounds like a person. Each is a model that the user has downloaded."""

import json
from pathlib import Path
from typing import NamedTuple

from ..world.spelling import in_natural_order
from ..world.work import Work
from .running import find_program, run
from .voice import Voice

USUAL_FOLDERS = ("~/piper-voices", "~/.local/share/piper", "~/.local/share/piper-voices")
DEEPEST = 5  # folders, as in en/en_US/john/medium
MOST_SPEAKERS = 12  # of one model, which may have hundreds
PITCHES = {"": 1.0, " lower": 0.88, " higher": 1.12, " lowest": 0.8, " highest": 1.25}
"""One model makes several voices."""
BETWEEN_SENTENCES = 0.25  # seconds


class Speaker(NamedTuple):
    model: Path
    number: int | None
    """Among the model's, if it has several."""


class PiperVoice(Voice):
    def __init__(self, program: str, speaker: Speaker, variation: str = "") -> None:
        number = "" if speaker.number is None else f" {speaker.number + 1}"
        self.name = f"Piper {speaker.model.stem}{number}{variation}"
        self.pitch, self.program, self.speaker = PITCHES[variation], program, speaker

    def _write(self, texts: list[str], folder: Path) -> Work[list[Path]]:
        model, number = self.speaker
        command = [self.program, "--model", str(model), "--output_dir", str(folder)]
        # It is said as much more slowly as raising it will quicken it.
        command += ["--length_scale", str(self.pitch), "--sentence_silence", str(BETWEEN_SENTENCES)]
        command += [] if number is None else ["--speaker", str(number)]
        yield from run(command, texts, lambda: len(list(folder.iterdir())) / len(texts))
        # Each is named by the time at which it was begun.
        return sorted(folder.iterdir(), key=lambda file: (len(file.name), file.name))


def piper_voices(program: str = "", folder: str = "") -> list[Voice]:
    """The English ones first. Unless it is told where they are, it looks in the usual places."""
    program = program if Path(program).is_file() else find_program("piper")
    folders = [
        Path(each).expanduser().absolute() for each in ([folder] if folder else USUAL_FOLDERS)
    ]
    patterns = ["*/" * depth + "*.onnx" for depth in range(DEEPEST)] if program else []
    found = {file.name: file for own in folders for each in patterns for file in own.glob(each)}
    names = sorted(found, key=lambda name: (not name.startswith("en"), in_natural_order(name)))
    speakers = [speaker for name in names for speaker in _speakers_in(found[name])]
    return [PiperVoice(program, speaker, each) for each in PITCHES for speaker in speakers]


def _speakers_in(model: Path) -> list[Speaker]:
    """None, if the settings that must lie beside it are missing or damaged."""
    try:
        count = int(json.loads(model.with_suffix(".onnx.json").read_bytes())["num_speakers"])
    except (OSError, ValueError, LookupError, TypeError):
        return []
    numbers = range(min(count, MOST_SPEAKERS)) if count > 1 else [None]
    return [Speaker(model, number) for number in numbers]
