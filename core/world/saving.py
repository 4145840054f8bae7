"""The one way that Offbook saves a file: beside its target, then checked, then renamed."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from .framing import is_whole
from .messages import OffbookError

MB = 1e6
DRAFT = ".offbook-"
REMEDY = "Any earlier file is as it was. Check that the disk has room, or choose another folder."


class Drafts:
    """A file that is being saved, and its side files. They arrive together or not at all."""

    def __init__(self, target: Path, folder: Path) -> None:
        self.home, self._folder = target.parent, folder
        self._targets: dict[Path, Path] = {}
        self.main = self.side_file(Path(target.name))
        """Where to write it: under its own name, in a hidden folder beside the target."""

    def side_file(self, place: Path) -> Path:
        """`place` is from the main file's folder. It is not checked, so Python must write it."""
        draft, target = self._folder / place, self.home / place
        if target.exists() and not target.is_file():
            raise OSError(f'"{target.name}" is a folder or a device')
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError(f'"{target.name}" is read-only')
        draft.parent.mkdir(exist_ok=True)
        self._targets[draft] = target
        return draft

    def check(self) -> None:
        check_written(self.main)
        for draft in self._targets:
            # A network drive may not own up to being full until now.
            with draft.open("rb+") as file:
                os.fsync(file.fileno())

    def rename(self) -> None:
        """The main file is last, so that it never names a side file that is not there."""
        for draft, target in reversed(self._targets.items()):
            target.parent.mkdir(exist_ok=True)
            with suppress(OSError):  # there is no earlier file, or this disk has no permissions
                shutil.copymode(target, draft)
            draft.replace(target)


@contextmanager
def saving(target: Path, backup: Path | None = None) -> Iterator[Drafts]:
    """If the block fails or is stopped, what was there stays. An OSError becomes a refusal.

    With `backup`, the earlier file is kept under that name.
    """
    # Not a TemporaryDirectory, whose files only their owner could read on Windows.
    folder = target.with_name(DRAFT + secrets.token_hex(4))
    try:
        with ExitStack() as tidying:
            folder.mkdir()
            tidying.callback(shutil.rmtree, folder, ignore_errors=True)
            drafts = Drafts(target, folder)
            yield drafts
            drafts.check()
            if backup and target.is_file():
                target.replace(backup)
                tidying.callback(_restore, backup, target)
            drafts.rename()
    except OSError as error:
        reason = (error.strerror or str(error)).rstrip(".")
        raise OffbookError(f'"{target}" was not saved: {reason}. {REMEDY}') from error


def check_written(path: Path) -> None:
    """Blender's writers can run out of room and still report success."""
    if not path.is_file() or not is_whole(path):
        # Drafts and scratch files are each in a folder of their own, which is about to go.
        where = path.absolute().parents[1]
        raise OSError(f'only a part could be written in "{where}", as on a full disk')


def check_room(draft: Path, size: int) -> None:
    """For a writer that must not run out of room. `size` is in bytes."""
    free = shutil.disk_usage(draft.parent).free
    if free < size:
        raise OSError(f"it needs up to {size / MB:,.1f} MB, and {free / MB:,.1f} MB are free")
    with draft.open("wb") as file:
        file.truncate(size)  # which fails if the disk or the account limits a file's size
    draft.unlink()


@contextmanager
def blender_writing() -> Iterator[None]:
    """Blender raises RuntimeError for a file that it cannot write."""
    try:
        yield
    except RuntimeError as error:
        lines = [line for line in str(error).splitlines() if line and "Location:" not in line]
        raise OSError(lines[-1].removeprefix("Error: ")) from error


def _restore(backup: Path, target: Path) -> None:
    if not target.exists():
        backup.replace(target)
