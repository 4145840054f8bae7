"""Runs a speech program. The words reach it only as plain text, on its standard input."""

import os
import re
import shutil
import subprocess
import time
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile

from ..world.messages import OffbookError
from ..world.work import Progress, Work

WAIT, PATIENCE = 0.02, 180  # seconds between two looks, and with nothing new to show
USUAL_FOLDERS = (
    *("~/.local/bin", "/opt/homebrew/bin", "/usr/local/bin"),
    *("C:/Program Files/eSpeak NG", "C:/Program Files (x86)/eSpeak NG"),
)
"""Started from the desktop, Blender may not have these on its path."""
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)
_MARKUP = re.compile(r"[\[\]<>{}|\\^~*_]")


def find_program(name: str) -> str:
    """Empty if it is not installed."""
    usual = os.pathsep.join(map(os.path.expanduser, USUAL_FOLDERS))
    return shutil.which(name) or shutil.which(name, path=usual) or ""


def speakable(words: str) -> str:
    """On one line, and with nothing that could be read as SSML, phonemes or a command."""
    plain = "".join(" " if unicodedata.category(each)[0] in "CZ" else each for each in words)
    plain = re.sub(r"\s*(?:--+|\u2014)\s*", ", ", _MARKUP.sub(" ", plain))
    plain = " ".join(plain.split()).lstrip(", ")
    if not any(each.isalnum() for each in plain):
        return ""
    return plain.capitalize() if plain.isupper() else plain  # or short words are spelt out


def run(command: list[str], lines: list[str], done: Callable[[], float] = float) -> Work[None]:
    """`done` tells how far it has got, from 0 to 1. If the work is stopped, so is the program."""
    name = Path(command[0]).name
    with TemporaryFile() as text, TemporaryFile() as errors:
        text.write("".join(f"{line}\n" for line in lines).encode())
        text.seek(0)
        try:
            process = subprocess.Popen(
                command,
                stdin=text,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env=_environment(),
                creationflags=NO_WINDOW,
            )
        except OSError as error:
            raise OffbookError(f"{name} cannot be run: {error.strerror}. Reinstall it.") from error
        try:
            yield from _wait_for(process, name, done)
        finally:
            process.kill()
            process.wait()
        if process.returncode:
            errors.seek(0)
            said = errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise OffbookError(
                f"{name} failed: {said.rstrip('.') or 'it gave no reason'}. "
                "Choose another voice, or reinstall it."
            )


def _wait_for(process: subprocess.Popen[bytes], name: str, done: Callable[[], float]) -> Work[None]:
    fraction, since = 0.0, time.monotonic()
    while process.poll() is None:
        if (now := done()) > fraction:
            fraction, since = now, time.monotonic()
        if time.monotonic() - since > PATIENCE:
            raise OffbookError(f"{name} said nothing for {PATIENCE} seconds. Choose another voice.")
        yield Progress("Recording", fraction)
        with suppress(subprocess.TimeoutExpired):
            process.wait(WAIT)


def _environment() -> dict[str, str]:
    """Piper has a Python of its own, which must not be pointed at Blender's."""
    own = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return own | {"PYTHONUTF8": "1"}
