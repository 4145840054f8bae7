"""What is printed before a play begins: its title and its cast list."""

import re
from collections.abc import Container

from ....vocabulary.nouns import squashed
from ...model import Billing
from .outline import Line, heading_in, is_an_ending

LONGEST_TITLE, LONGEST_BILLED_NAME, LONGEST_BILLING = 8, 6, 24  # words
_BEFORE_NOTE = re.compile(r" ?(?:[,:(\[]|\.{2,}|(?:\. ){2,}|--|[\u2013\u2014]| - )[ .]*")
_NO_TITLE = re.compile(
    r"by\b|(?:a|an) .*\b(?:acts?|play|comedy|drama|tragedy|farce)\b|contents|preface|intro", re.I
)


def is_like_a_title(line: Line) -> bool:
    words = line.text.rstrip(".").split()
    if not line.gap or len(words) > LONGEST_TITLE or re.search(r"[(\[:!?]|\w\w{3}\. ", line.text):
        return False
    if is_an_ending(line.text) or heading_in(line.text):
        return False
    is_shown = line.text.isupper() or (line.gap > 1 and line.text[-1].isalnum())
    return is_shown and any(map(str.isalpha, line.text))


def title_in(lines: list[Line], speakers: Container[str]) -> str:
    """The last of those that stand most apart, since a table of contents comes first."""
    titles = [line for line in lines if is_like_a_title(line) and not _NO_TITLE.match(line.text)]
    titles = [line for line in titles if line.gap > 2 or squashed(line.text) not in speakers]
    widest = max((line.gap for line in titles), default=0)
    apart = [line for line in titles if line.gap >= min(widest, 3)]
    return apart[-1 if widest > 2 else 0].text.rstrip(".") if apart else ""


def billings_in(lines: list[Line]) -> list[Billing]:
    """Every line that could be one. Those that name no speaker do no harm."""
    billings = []
    for line in lines:
        name, *note = _BEFORE_NOTE.split(line.text.lstrip("*- "), maxsplit=1)
        is_brief = len(line.text.split()) <= LONGEST_BILLING
        if is_brief and name[:1].isalpha() and len(name.split()) <= LONGEST_BILLED_NAME:
            billings.append(Billing(name.rstrip("."), "".join(note).rstrip(".)] ")))
    return billings
