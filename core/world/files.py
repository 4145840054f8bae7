"""The text in a file that someone saved. Parsers get it with no byte order mark, and LF only."""

import math
import re
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes

from .messages import OffbookError

UNICODE = ("utf_8", "utf_16", "utf_32")
WESTERN = "cp1252"
AUTOMATIC = "AUTO"
USUAL = (*UNICODE, "cp1251", WESTERN, "cp932")
"""What Automatic chooses among, and their order in a tie. With more, most short tables go wrong."""
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    WESTERN: "Western",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp874": "Thai",
    "cp932": "Japanese (Shift-JIS)",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Mac Roman",
}
"""Those that can be asked for. Menus number them by their places, so add to the end."""
NOT_TEXT = {
    b"%PDF": "a PDF",
    b"{\\rtf": "rich text",
    b"PK\x03\x04": "a workbook or a document",
    b"\xd0\xcf\x11\xe0": "a workbook or a document",
}
_FOREIGN_WORD = re.compile(r"\w{0,20}[^\x00-\x7f]\w{0,20}")


class Decoded(NamedTuple):
    body: str
    guess: str = ""
    """The encoding, if nothing in the file made it certain."""

    def doubt(self, name: str, setting: str) -> str:
        """A short text can pass for several encodings, so a guess must be shown to the user."""
        word = _FOREIGN_WORD.search(self.body)
        if not (self.guess and word):
            return ""
        return (
            f'"{name}" is not saved as UTF-8, so its encoding was guessed: {ENCODINGS[self.guess]}'
            f', which gives "{word[0]}". If that is wrong, set {setting}, or save it as UTF-8.'
        )


def tidied(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text).replace("\ufeff", "")


def decode(data: bytes, encoding: str = AUTOMATIC) -> Decoded | None:
    """None if the bytes are no text in that encoding."""
    tried = list(USUAL) if encoding == AUTOMATIC else [encoding]
    # No threshold, since tables and programs are so full of signs that they would count as noise.
    found = from_bytes(data, cp_isolation=tried, threshold=math.inf, preemptive_behaviour=False)
    if not data or not found:
        return None if data else Decoded("")
    matches = sorted(found, key=lambda match: tried.index(match.encoding))
    # Bytes do not make valid Unicode by chance, so that is no guess.
    if encoding != AUTOMATIC or matches[0].encoding in UNICODE:
        return Decoded(tidied(str(matches[0])))
    best = min(matches)
    return Decoded(tidied(str(best)), best.encoding)


def read_text(path: Path, largest: int, wanted: str, encoding: str = AUTOMATIC) -> Decoded:
    """`largest` is in bytes, and `wanted` is what to save it as instead, such as CSV."""
    try:
        with path.open("rb") as file:
            data = file.read(largest + 1)
    except OSError as error:
        raise OffbookError(
            f'Cannot read "{path}": {error.strerror}. Check its name and folder.'
        ) from error
    remedy = f"In the program that made it, save it as {wanted}, in UTF-8."
    for start, kind in NOT_TEXT.items():
        if data.startswith(start):
            raise OffbookError(f'"{path.name}" is not plain text, but {kind}. {remedy}')
    if len(data) > largest:
        raise OffbookError(
            f'"{path.name}" is over the limit of {largest:,} bytes. Choose another, or shorten it.'
        )
    text = decode(data, encoding)
    if text is None and encoding != AUTOMATIC:
        raise OffbookError(f'"{path.name}" is not in the encoding {ENCODINGS[encoding]}. {remedy}')
    if text is None or "\0" in text.body:
        raise OffbookError(
            f'"{path.name}" is not plain text, or its encoding cannot be told, as with UTF-16 '
            f"that has no byte order mark. {remedy}"
        )
    return text
