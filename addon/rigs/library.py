"""The clip library: a folder, named in the preferences, from which every humanoid borrows.

Each file is read once. What was found is kept in the add-on's own user folder.
"""

import hashlib
import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from ...core.perform.library.classing import Traits, assign_purposes, traits_of
from ...core.perform.library.cleaning import playable
from ...core.perform.library.reference import ReferenceMotion
from ...core.world.clips import GAITS, MATCHED, TRANSITIONS, Clip
from ...core.world.messages import OffbookError
from ...core.world.saving import saving
from ...core.world.work import Progress, Work
from .borrowing import Loan
from .clip_files import MOST_FILES, files_in, read_clips, unused_name

ADD_ON = __name__.rpartition(".addon.")[0]
INDEX_FORMAT = 1
SAME_POSE = 0.99  # the dot product of a joint's first and last turns, in a clip that loops


@dataclass(frozen=True)
class Library:
    """Its clips' purposes, and the files in which they are kept, the best of each class first."""

    clips: tuple[tuple[str, Path], ...] = ()

    def loans(self) -> dict[str, Loan]:
        first = dict(reversed(self.clips))
        return {p: _loan(p, file) for p, file in first.items() if p not in TRANSITIONS}

    def locomotion(self) -> list[ReferenceMotion]:
        """Nothing, unless it has some start, stop or turn to join them with."""
        if not any(purpose in TRANSITIONS for purpose, _ in self.clips):
            return []
        return [load(file) for purpose, file in self.clips if purpose in MATCHED]


def preferences() -> Any:
    context: Any = bpy.context
    addon = context.preferences.addons.get(ADD_ON)
    return addon and addon.preferences


def current_library() -> Library:
    """As it was last indexed."""
    settings = preferences()
    if not (settings and settings.library and settings.library == settings.indexed):
        return Library()
    rows = ((" ".join(row.purpose.lower().split()), kept_in(row)) for row in settings.clips)
    return Library(tuple((purpose, file) for purpose, file in rows if purpose and file.is_file()))


def kept_in(row: Any) -> Path:
    return _index_folder() / f"{row.key}.npz"


@lru_cache(maxsize=MOST_FILES)
def load(file: Path) -> ReferenceMotion:
    return ReferenceMotion.from_bytes(file.read_bytes())


def index_library(retries: bool = False) -> Work[None]:
    """Bring the list up to date with the folder. It `retries` files that could not be used."""
    settings = preferences()
    if not (settings and settings.library):
        return
    folder = Path(bpy.path.abspath(settings.library))
    if not folder.is_dir():
        raise OffbookError(
            f'The Clip Library, "{folder}", is not there. In Offbook\'s preferences, choose '
            "another folder or empty the field."
        )
    files = {_key_of(file): file for file in files_in([folder])}
    lacking = {r.source for r in settings.clips if (not kept_in(r).is_file() if r.key else retries)}
    listed = {row.source for row in settings.clips} - lacking
    if listed == files.keys() and not lacking and settings.indexed == settings.library:
        return
    rows: dict[str, dict[str, Any]] = {}
    for done, (source, file) in enumerate(files.items()):
        yield Progress("Indexing the clip library", done / len(files))
        known = [row for row in settings.clips if row.source == source]
        for row in map(_values_of, known) if source in listed else _indexed(source, file):
            rows[unused_name(row["name"], rows)] = row
    _list(settings, rows)
    settings.indexed = settings.library


def prefer(name: str) -> None:
    """Keep a clip first in its class, however the folder changes."""
    settings = preferences()
    purpose = {name: settings.clips[name].purpose}
    settings.corrections = json.dumps(purpose | _corrections(settings) | purpose)


def _corrections(settings: Any) -> dict[str, str]:
    """Purposes by name, the preferred first. They outlast a visit to another folder."""
    earlier: dict[str, str] = json.loads(settings.corrections)
    rows = (row for row in settings.clips if row.purpose != row.found or row.name in earlier)
    return earlier | {row.name: row.purpose for row in rows}


def _list(settings: Any, rows: dict[str, dict[str, Any]]) -> None:
    corrected = _corrections(settings)
    settings.corrections = json.dumps(corrected)
    traits = {n: Traits(row["kind"], row["unsteadiness"]) for n, row in rows.items() if row["key"]}
    purposes = assign_purposes(traits)
    stale = {kept_in(row) for row in settings.clips if row.key}
    settings.clips.clear()
    for name in dict.fromkeys(n for n in (*corrected, *purposes, *rows) if n in rows):
        row, found = settings.clips.add(), purposes.get(name, "")
        for field, value in (rows[name] | {"name": name, "found": found}).items():
            setattr(row, field, value)
        row.purpose = corrected.get(name, found)
    for file in stale - set(map(kept_in, settings.clips)):
        file.unlink(missing_ok=True)
    context: Any = bpy.context
    context.preferences.is_dirty = True


def _values_of(row: Any) -> dict[str, Any]:
    return {
        f: getattr(row, f) for f in ("name", "source", "key", "kind", "unsteadiness", "problem")
    }


def _indexed(source: str, file: Path) -> list[dict[str, Any]]:
    """A file that cannot be used is listed with the reason, and keeps no other from being used."""
    row, rows = {"name": file.stem, "source": source, "key": ""}, []
    try:
        clips = [(clip.name, clip.reference) for clip in read_clips(file) if clip.reference]
    except OffbookError as error:
        return [row | {"problem": str(error)}]
    for number, (name, motion) in enumerate(clips):
        key = f"{source}-{number}"
        with saving(_index_folder() / f"{key}.npz") as drafts:
            drafts.main.write_bytes(motion.to_bytes())
        rows.append(row | {"name": name, "key": key, **traits_of(motion)._asdict()})
    return rows or [row | {"problem": f'"{file.name}" has no animated humanoid.'}]


def _key_of(file: Path) -> str:
    about = INDEX_FORMAT, str(file), file.stat().st_size, file.stat().st_mtime_ns
    return hashlib.sha256(repr(about).encode()).hexdigest()[:32]


def _index_folder() -> Path:
    if ADD_ON.startswith("bl_ext."):
        return Path(bpy.utils.extension_path_user(ADD_ON, path="clips", create=True))
    return Path(bpy.app.tempdir)


@lru_cache(maxsize=MOST_FILES)
def _loan(purpose: str, file: Path) -> Loan:
    motion = playable(load(file), purpose)
    loops = np.abs((motion.turns[0] * motion.turns[-1]).sum(axis=1)).min() > SAME_POSE
    return Loan(Clip(purpose, motion.seconds, purpose in GAITS or bool(loops)), lambda: motion)
