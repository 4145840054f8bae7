"""Makes the name of an object from what a script calls someone or something."""

import re
from collections.abc import Container
from itertools import count

from ..vocabulary.nouns import squashed

LONGEST_NAME = 44  # bytes. Blender 4 keeps 63, and adds to a name, as a stand-in's parts do.
MOST_WORDS = 10
_ARTICLE = re.compile(r"^(?:the|an?)\s+(?=\w)", re.I)
_WORD = re.compile(r"\w+(?:['\u2019]\w+)*")
_KEEPS_ITS_CAPITALS = re.compile(r"[IVX]{2,}|TV|.*\d.*")
_PREFIX = re.compile(r"(?i:[od]['\u2019]|mc)(?=\w)")


def without_article(typed: str) -> str:
    return _ARTICLE.sub("", typed)


def key_of(typed: str) -> str:
    """The same however a name is typed."""
    return squashed(without_article(typed))


def name_from(typed: str, otherwise: str) -> str:
    """`THE O'BRIEN'S MAN` is `O'Brien's Man`, `MRS. McCOY` is `Mrs McCoy`, and `R2-D2` stays."""
    bare = re.sub(
        r'[{}\[\]"\u201c\u201d\u201e\u00ab\u00bb\\]|\.(?!\d)', " ", without_article(typed)
    )
    name = " ".join(titled(bare).replace("\u2019", "'").split()[:MOST_WORDS])
    return shortened(name) if squashed(shortened(name)) else otherwise


def shortened(name: str) -> str:
    if len(name.encode()) <= LONGEST_NAME:
        return name
    kept = name.encode()[:LONGEST_NAME].decode(errors="ignore")
    return kept.rpartition(" ")[0] or kept


def titled(text: str) -> str:
    def capitalised(match: re.Match[str]) -> str:
        word = match[0]
        if _KEEPS_ITS_CAPITALS.fullmatch(word.upper()) and not word.istitle():
            return word.upper()
        if prefix := _PREFIX.match(word):
            return prefix[0].capitalize() + word[prefix.end() :].capitalize()
        return word.capitalize() if word.isupper() or word.islower() else word

    return _WORD.sub(capitalised, text)


def numbered(name: str, taken: Container[str]) -> str:
    """`taken` has squashed names, as when a radio speaks or a room is called Tom."""
    tried = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(each for each in tried if squashed(each) not in taken)
