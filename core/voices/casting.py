"""Gives each part a voice that suits it, and that no other part has while any is free."""

from collections import Counter
from collections.abc import Iterable

from ..world.work import Work, share
from .audio import pitch_of
from .piper import PiperVoice, Speaker
from .voice import Register, Voice

AUDITION = "We were all here long ago, and nobody knew where the road would lead."
WOMEN_FROM = 160  # hertz
CHILDREN_FROM = 1.2  # times a woman's pitch


class Casting:
    def __init__(self, voices: list[Voice], taken: Iterable[str]) -> None:
        """The voices are in order of preference. `taken` names those that other parts have."""
        self._voices, self._uses = voices, Counter(taken)
        self._pitches: dict[Speaker, float] = {}

    def choose(self, wanted: Register | None) -> Work[Voice]:
        """With no register, any grown-up's will do."""
        suitable = {wanted} if wanted else {Register.MAN, Register.WOMAN}
        by_use = sorted(self._voices, key=lambda voice: self._uses[voice.name])
        chosen = by_use[0]
        for voice in by_use:
            if (yield from self._register_of(voice)) in suitable:
                chosen = voice
                break
        self._uses[chosen.name] += 1
        return chosen

    def _register_of(self, voice: Voice) -> Work[Register | None]:
        """A model does not say whose voice it is, so it is heard."""
        if not isinstance(voice, PiperVoice):
            return voice.register
        if voice.speaker not in self._pitches:
            [heard] = yield from share(voice.say([AUDITION]), 0, 0)
            self._pitches[voice.speaker] = pitch_of(heard) / voice.pitch
        own = self._pitches[voice.speaker]
        if (own < WOMEN_FROM) != (own * voice.pitch < WOMEN_FROM):
            return None
        if own < WOMEN_FROM:
            return Register.MAN
        return Register.CHILD if voice.pitch > CHILDREN_FROM else Register.WOMAN
