"""The text in a file that someone saved."""

import codecs


def decode(data: bytes) -> str:
    """In any of the encodings that editors and spreadsheets save."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
