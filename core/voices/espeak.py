"""The voices of eSpeak NG, which is small and quick, and sounds like a machine."""

from pathlib import Path

from ..world.work import Progress, Work, share
from .running import find_program, run
from .voice import Register, Voice

WORDS_A_MINUTE = 170
ACCENTS = ("en-us", "en", "en-gb-scotland")
VARIANTS = {
    Register.MAN: (("m3", 45), ("m1", 25), ("m2", 62), ("m7", 35), ("m4", 55), ("m6", 15)),
    Register.WOMAN: (("f3", 50), ("f2", 35), ("f4", 70), ("f5", 45), ("f1", 60)),
    Register.CHILD: (("f3", 95), ("f4", 99), ("f2", 88)),
}
"""Each with a pitch from 0 to 99, and unlike the one before."""


class EspeakVoice(Voice):
    def __init__(self, program: str, register: Register, number: int) -> None:
        self.name = f"eSpeak {register.value} {number + 1}"
        self.register = register
        turn, place = divmod(number, len(VARIANTS[register]))
        (variant, pitch), accent = VARIANTS[register][place], ACCENTS[(place + turn) % len(ACCENTS)]
        self._command = [program, "--stdin", "-b", "1", "-v", f"{accent}+{variant}"]
        self._command += ["-p", str(pitch), "-s", str(WORDS_A_MINUTE)]

    def _write(self, texts: list[str], folder: Path) -> Work[list[Path]]:
        files = [folder / f"{number}.wav" for number in range(len(texts))]
        for done, (text, file) in enumerate(zip(texts, files, strict=True)):
            fraction = done / len(texts)
            yield Progress("Recording", fraction)
            yield from share(run([*self._command, "-w", str(file)], [text]), fraction, fraction)
        return files


def espeak_voices() -> list[Voice]:
    """Each variant in each accent. The sexes take turns."""
    program = find_program("espeak-ng")
    counts = {register: len(own) * len(ACCENTS) for register, own in VARIANTS.items()}
    return [
        EspeakVoice(program, register, number)
        for number in range(max(counts.values()) if program else 0)
        for register, count in counts.items()
        if number < count
    ]
