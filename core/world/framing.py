"""Whether a file that Blender wrote goes on to its end, told from its format's framing."""

import mmap
import struct
from collections.abc import Callable
from pathlib import Path

Bytes = mmap.mmap

BLEND_BLOCK_SIZES = (24, 32)  # of the last block, before and from Blender 5
ZSTD_SEEK_TABLE_END = b"\xb1\xea\x92\x8f"
FBX_END = bytes.fromhex("f85a8c6adef5d97eece90ce3758f290b")
PNG_END = b"IEND\xaeB`\x82"
JPEG_END = b"\xff\xd9"
OGAWA_CLOSED = b"Ogawa\xff"
OGAWA_CHILD, USD_SECTION = 8, 32  # bytes


def is_whole(path: Path) -> bool:
    """Other kinds of file are written by Python, which raises an error if it falls short."""
    check = _CHECKS.get(path.suffix.lower())
    if check is None:
        return True
    if not path.stat().st_size:
        return False
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        try:
            return check(data)
        except (struct.error, OverflowError):  # it points past its own end
            return False


def _number(data: Bytes, layout: str, at: int) -> int:
    return int(struct.unpack_from(layout, data, at)[0])


def _ends_with(data: Bytes, ending: bytes) -> bool:
    return data[-len(ending) :] == ending


def _blend(data: Bytes) -> bool:
    is_closed = any(data[-size:].startswith(b"ENDB") for size in BLEND_BLOCK_SIZES)
    return is_closed or _ends_with(data, ZSTD_SEEK_TABLE_END)


def _ends_in_a_table(data: Bytes, pointer: int, row: int) -> bool:
    """The header points at a count of rows, which are the last thing written."""
    start = _number(data, "<Q", pointer)
    return start > pointer and start + 8 + row * _number(data, "<Q", start) <= len(data)


def _mp4(data: Bytes) -> bool:
    """Boxes from end to end, one of which is the index."""
    at, kinds = 0, set()
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        size = _number(data, ">Q", at + 8) if size == 1 else size
        if not size:  # it was never closed
            return False
        at += size
        kinds.add(kind)
    return at == len(data) and b"moov" in kinds


_CHECKS: dict[str, Callable[[Bytes], bool]] = {
    ".blend": _blend,
    ".glb": lambda data: _number(data, "<I", 8) == len(data),
    ".fbx": lambda data: _ends_with(data, FBX_END),
    ".abc": lambda data: data[:6] == OGAWA_CLOSED and _ends_in_a_table(data, 8, OGAWA_CHILD),
    ".usdc": lambda data: _ends_in_a_table(data, 16, USD_SECTION),
    ".png": lambda data: _ends_with(data, PNG_END),
    ".jpg": lambda data: _ends_with(data, JPEG_END),
    ".mp4": _mp4,
}
