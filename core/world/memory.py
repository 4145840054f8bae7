"""How much memory a bake may take on this computer."""

import ctypes
import os
import sys
from contextlib import suppress
from pathlib import Path

from .messages import OffbookError

SHARE = 0.8  # of what there is; the rest is for the system, and for the scene itself
GIGABYTE = 1 << 30
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def most_bytes() -> int:
    return int(SHARE * min(_limits()))


def check_memory(needed: float, doing: str, remedy: str, subject: str = "") -> None:
    """Refuse, before any work is done, what would not fit."""
    if needed > (most := most_bytes()):
        raise OffbookError(
            f"{doing} would need about {needed / GIGABYTE:,.1f} GB of memory, and the limit on "
            f"this computer is {most / GIGABYTE:,.1f} GB. {remedy}",
            subject,
        )


if sys.platform == "win32":

    def _limits() -> list[int]:
        # A MEMORYSTATUSEX begins with its own size, and its second word is all the memory.
        status = (ctypes.c_uint64 * 8)(64)
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return [int(status[1])]

else:
    import resource

    def _limits() -> list[int]:
        """The computer's memory, and whatever less a farm allows this job."""
        limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
        limits += [resource.getrlimit(k)[0] for k in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
        for path in _CONTAINER_LIMITS:
            with suppress(OSError, ValueError):  # there is no such file, or it says "max"
                limits.append(int(Path(path).read_bytes()))
        return [each for each in limits if each > 0]
