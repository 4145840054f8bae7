"""Cuts a line into words, and its words into sentences."""

import re
import unicodedata
from collections.abc import Container
from typing import NamedTuple

from ...english import ABBREVIATIONS
from ...vocabulary.nouns import squashed
from ...vocabulary.referents import Refusal

QUOTE, ASIDE, NAMED, OWNS = '"', "[", "{", "'s"
"""The keys of a speech, of what is in square brackets, of a name in braces, and of a possessive."""
DIRECTION = "!"
"""Begins a line that is a writer's direction, whatever else it may look like."""
LONGEST_NAME = 12  # words
LONGEST_LINE = 5000  # characters
_WORD = re.compile(
    r"""
      (?P<comment>\#.*)
    | ["\u201c\u201d\u201e\u00ab]
      (?:(?P<said>(?:\\["\u201c\u201d\u00bb]|[^"\u201c\u201d\u00bb])*)["\u201c\u201d\u00bb]
        | (?P<unclosed>.*))
    | \{(?P<named>[^{}]*)\}
    | (?<![\w.])['\u2018](?P<single>.+?)['\u2019](?!\w)
    | \[(?P<aside>[^\]]*)\]
    | (?P<owns>(?<=\w)['\u2019][sS]\b|(?<=s)['\u2019](?!\w))
    | (?P<number>(?<!\w)-?\d+(?:\.\d+)?(?!\w))
    | (?P<word>\w+(?:(?:\.(?=\d)|['\u2019](?![sS]\b))\w+)*)
    | (?P<mark>[.!?\u2026]+|[,;:)&])
    """,
    re.VERBOSE,
)
_ENDS_SPEECH = re.compile('["\u201c\u201d\u00bb]')
_ESCAPE = re.compile(rf"\\(?={_ENDS_SPEECH.pattern})")
STAGE_LETTERS = {"U": "upstage", "D": "downstage", "L": "left", "R": "right", "C": "centre"}
_GOES_ON = {"to", "and", "then", "while", "as", "at", "for", "when", "after", "before", "with"}


class Word(NamedTuple):
    key: str
    text: str
    start: int
    end: int


def words_in(line: str) -> list[Word]:
    if len(line) > LONGEST_LINE:
        raise Refusal(f"a line has more than {LONGEST_LINE:,} characters. Break it up.")
    words = []
    for match in _WORD.finditer(line):
        key, text = match[0], match[0]
        if match["comment"]:
            break
        if match["unclosed"] is not None:
            raise Refusal(f"the speech {match[0].strip()} is never closed. End it with a quote.")
        if match["said"] is not None or match["single"]:
            key, text = QUOTE, _ESCAPE.sub("", match["said"] or match["single"] or "").strip()
        elif match["named"] is not None:
            key, text = NAMED if squashed(match["named"]) else "", match["named"].strip()
        elif match["aside"] is not None:
            key, text = ASIDE, match["aside"].strip()
        elif match["owns"]:
            key = OWNS
        elif match["word"]:
            key = squashed(text)
        elif match["mark"]:
            key = {"&": "and"}.get(text, text if text in ",;:)" else ".")
        if key:
            words.append(Word(key, text, *match.span()))
    return words


def lines_of(body: str) -> list[str]:
    """Only LF, CR and CRLF end one, so they are numbered as a text editor numbers them."""
    return re.split(r"\r\n?|\n", unicodedata.normalize("NFC", body))


def quoted(speech: str) -> str:
    """As a line must hold it, for these very words to be said."""
    escaped = _ENDS_SPEECH.sub(r"\\\g<0>", speech)
    return f'"{escaped} "' if speech.endswith("\\") else f'"{escaped}"'


def with_a_stop(sentence: str) -> str:
    """That inside a speech's quotes serves for the sentence round it."""
    return sentence if sentence.endswith(('."', '!"', '?"', "]")) else f"{sentence}."


def name_at(words: list[Word], start: int, names: Container[str]) -> int:
    """How many words the longest name that starts here has, or 0."""
    if start < len(words) and words[start].key == NAMED:
        return int(squashed(words[start].text) in names)
    longest, key = 0, ""
    for count, word in enumerate(words[start : start + LONGEST_NAME], start=1):
        part = "" if word.key == QUOTE else squashed(word.text)
        if not (part or key) or word.key in {QUOTE, ASIDE, NAMED, ":"}:
            break
        key += part
        if part and key in names:
            longest = count
    return longest


def sentences_in(words: list[Word], names: Container[str]) -> list[list[Word]]:
    """Without their full stops, and without numbering such as `2)`."""
    sentences: list[list[Word]] = [[]]
    place = 0
    while place < len(words):
        word, rest, current = words[place], words[place + 1 : place + 2], sentences[-1]
        after = rest[0].key if rest else ""
        length = name_at(words, place, names)
        if word.key.isdigit() and (after == ")" or (after in {".", ":"} and not current)):
            sentences.append([])
            place += 2
        elif length < 2 and _is_an_abbreviation(words[place : place + 3], length == 1):
            current.append(word)
            place += 2
        elif length > 1 and not _is_two_sentences(words[place : place + length]):
            current += [each for each in words[place : place + length] if each.key not in ".)"]
            place += length
        else:
            if word.key == ASIDE:
                sentences += [[word], []]
            elif word.key not in {".", ")"}:
                current.append(word)
            if word.key == "." or (word.key == QUOTE and _ends_sentence(current, rest)):
                sentences.append([])
            place += 1
    return [sentence for sentence in sentences if sentence]


def _is_an_abbreviation(words: list[Word], is_a_name: bool) -> bool:
    """`Dr. Finch`, or the first letter of `R. C.` on a stage."""
    if len(words) < 3 or words[1].text != ".":
        return False
    goes_on = words[2].text in STAGE_LETTERS or words[2].text.islower()
    is_on_a_stage = words[0].text in STAGE_LETTERS and goes_on
    return is_on_a_stage or (words[0].key in ABBREVIATIONS and not is_a_name)


def _is_two_sentences(name: list[Word]) -> bool:
    """`... to the table. 2) Sit` does not name `Table 2`."""
    return name[-1].key.isdigit() and name[-2].key == "." and name[-2].end < name[-1].start


def _ends_sentence(sentence: list[Word], rest: list[Word]) -> bool:
    """Of a speech: a full stop inside the quotes serves for the sentence round them."""
    if len(sentence) == 1 or not rest or rest[0].key == QUOTE:
        return False
    return rest[0].text[0].isupper() and (
        rest[0].key not in _GOES_ON
        or rest[0].key == "then"
        or sentence[-1].text.endswith((".", "!", "?"))
    )
