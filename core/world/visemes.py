"""The mouth shapes of a written word, by rules from English letters to visemes."""

import re
import unicodedata
from enum import IntEnum
from itertools import cycle, islice


class Viseme(IntEnum):
    """Sounds that look alike, under the names that MPEG-4's set usually goes by."""

    PP = 0  # m, b, p
    FF = 1
    TH = 2
    DD = 3  # and all else that the tip of the tongue makes
    KK = 4
    CH = 5
    SS = 6
    RR = 7
    WW = 8
    AA = 9
    EH = 10
    IH = 11
    OH = 12
    OU = 13

    @property
    def is_vowel(self) -> bool:
        return self >= Viseme.AA


_VOWEL, _CONSONANT = "[aeiouy]", "[^aeiouy]"
_BEFORE_SILENT_E = f"(?={_CONSONANT}e[sd]?$)"
# At each place in a word, the first rule that fits is taken.
_RULES = (
    # Letters that are not said, and above all those that would close the lips.
    (r"^p(?=[snt])|^k(?=n)|^w(?=r)|(?<=m)[bn](?=s?$|ed$|ing$)|(?<=[ue])b(?=t)|(?<=ei)p(?=t)", ""),
    (r"(?:(?<=^lau)|(?<=^[crt]ou)|(?<=^enou))gh|ph|[fv]+", "FF"),
    (rf"(?<={_VOWEL})gh|(?<=[ao])l(?=[km])|(?<=ou)l(?=d)", ""),
    (r"^one$|^on(?=ce$)", "WW AA DD"),
    (r"[mbp]+", "PP"),
    (r"th", "TH"),
    (r"t?ch|sh|dge?|j|(?<=.)(?:ss?|t|c)i(?=[ao])|ge$", "CH"),
    (r"qu", "KK WW"),
    (r"wh(?=o)", "KK"),
    (r"wh?", "WW"),
    (r"x", "KK SS"),
    (r"c(?=[eiy])|[sz]+", "SS"),
    (rf"ng|[ckgqh]+|y(?={_VOWEL})", "KK"),
    (r"[tdnl]+", "DD"),
    (r"r+", "RR"),
    (
        rf"oo|ew|u[ei]|(?<=y)ou|ou(?=ld)|u{_BEFORE_SILENT_E}|(?:(?<=^[td])|(?<=wh)|(?<=tw))o$",
        "OU",
    ),
    (r"ou(?![rg])|(?<=^[nhcw])ow|ow(?=[nd])", "AA OU"),
    (r"o[iy]", "OH IH"),
    (r"o[auw]?|a[uw]|a(?=l[lk])", "OH"),
    (
        rf"i(?=gh|[nl]d$)|i{_BEFORE_SILENT_E}|^i$|^eye|(?<=^.)(?:y|ie)$|(?<=^[^aeiou]{{2}})y$",
        "AA IH",
    ),
    (r"e[ea]|ie|ey$|[iy]|(?<=^[mbhw])e$|(?<=^sh)e$", "IH"),
    (rf"[ae][iy]|a{_BEFORE_SILENT_E}|e", "EH"),
    (r"[au]+", "AA"),
)
_LETTERS = re.compile("|".join(f"({pattern})" for pattern, _ in _RULES))
_SAID = [[Viseme[name] for name in names.split()] for _, names in _RULES]
_SILENT_E = re.compile(rf"{_VOWEL}.*(?:{_CONSONANT}(e)|[^aeiouytd](e)d|[^aeiouyscxzgh](e)s)$")
_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_ANY_VOWELS = (Viseme.AA, Viseme.IH, Viseme.OH, Viseme.EH, Viseme.AA, Viseme.OU)


def visemes_of(word: str, syllables: int) -> list[Viseme]:
    """Of a word in lower case. One in another script opens the mouth once for each syllable."""
    parts = re.findall(r"[a-z]+|[0-9]", _without_marks(word))
    spelt = [_DIGITS[int(part)] if part.isdigit() else part for part in parts]
    if said := [viseme for part in spelt for viseme in _spoken(part)]:
        return said
    first = ord(word[0]) % len(_ANY_VOWELS)
    vowels = islice(cycle(_ANY_VOWELS), first, first + syllables)
    return [viseme for vowel in vowels for viseme in (Viseme.DD, vowel)]


def _without_marks(word: str) -> str:
    """With no accents or apostrophes."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", word)))


def _spoken(word: str) -> list[Viseme]:
    ending = _SILENT_E.search(word)
    silent = ending.start(ending.lastindex or 0) if ending else None
    rules = (each.lastindex for each in _LETTERS.finditer(word) if each.start() != silent)
    return [viseme for rule in rules if rule for viseme in _SAID[rule - 1]]
