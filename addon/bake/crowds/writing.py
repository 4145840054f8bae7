"""Writes each crowd's members as one object beside it."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ....core.perform.spooling import Columns, Spooler
from ....core.sim.populating import crowd_rows
from ....core.sim.populating.mixing import shade_members
from ....core.world.arrays import Ints
from ....core.world.chance import draw
from ....core.world.take import Take
from ....core.world.work import Progress, Work, share
from ...scene.crowds.reading import CrowdSource
from ...scene.read import Reading
from .data import Store
from .playback import TINT, Section, playback_tree
from .posing import posed_model
from .records import HIDDEN_AREA, RECORD, baked_crowds, members_of, remove_members
from .snapshots import take_snapshots
from .tinting import Tints

SPOOL_POINTS = 1 << 22


def write_crowds(scene: Any, reading: Reading, take: Take, undo: ExitStack) -> Work[list[Any]]:
    """The objects that now show the scene's crowds. The old ones stay until `finish_crowds`."""
    written = []
    for source, (crowd, rows) in zip(reading.crowds, crowd_rows(reading.stage), strict=True):
        if crowd.kept is None:
            writer = _Writer(source, take, reading, rows.start, Store(source.obj.name, undo))
            written.append((yield from writer.write(scene)))
        else:
            written.append(members_of(scene, source.obj))
    return written


def finish_crowds(scene: Any, reading: Reading, written: list[Any]) -> None:
    remove_members([each for each in baked_crowds(scene) if each not in written])
    for source, members in zip(reading.crowds, written, strict=True):
        area = source.obj
        if source.crowd.kept is None:
            members.name = _name_for(area)
            members[RECORD]["before"] = {name: getattr(area, name) for name in HIDDEN_AREA}
        if area.library is None:
            area.offbook.identity = source.crowd.character.identity
            area.offbook.identity_name = area.name
            for name, value in HIDDEN_AREA.items():
                setattr(area, name, value)


def _name_for(area: Any) -> str:
    return f"{area.name} Members"


class _Writer:
    def __init__(
        self, source: CrowdSource, take: Take, reading: Reading, first_row: int, store: Store
    ) -> None:
        self._source, self._take, self._store, self._first_row = source, take, store, first_row
        self._seed, self._scale = reading.stage.seed, reading.scale
        self._tints = Tints(store)
        rows = slice(first_row, first_row + source.crowd.rows)
        present = take.present
        self._present = np.ones_like(take.heading[:, rows]) if present is None else present[:, rows]
        self._models = np.where(self._present.any(axis=0), take.model[rows], -1)
        most = int(np.bincount(self._models + 1)[1:].max(initial=1))
        self._spool_steps = max(SPOOL_POINTS // most - 1, 1)

    def write(self, scene: Any) -> Work[Any]:
        area, take = self._source.obj, self._take
        models = np.unique(self._models[self._models >= 0]).tolist()
        sections = {}
        for done, model in enumerate(models):
            writing = self._section(model, np.flatnonzero(self._models == model))
            sections[model] = yield from share(
                writing, done / len(models), (done + 1) / len(models)
            )
        tree = playback_tree(self._store, list(sections.values()), take.clock, self._spool_steps)

        members = self._store.keep(bpy.data.objects.new(_name_for(area), self._store.mesh("Stand")))
        members.modifiers.new("Offbook Crowd", "NODES").node_group = tree
        members.offbook.role = "IGNORE"
        members.lock_location = members.lock_rotation = members.lock_scale = (True, True, True)
        members[RECORD] = self._record(sections)
        _home_for(scene, area).objects.link(members)
        return members

    def _record(self, sections: dict[int, Section]) -> dict[str, Any]:
        models = self._source.crowd.models
        return {
            "crowd": self._source.obj,
            "identity": self._source.crowd.character.identity,
            "rows": self._source.crowd.rows,
            "clock": vars(self._take.clock),
            "scale": self._scale,
            "tilts": self._take.tilt is not None,
            "purposes": "\n".join(self._take.purposes),
            "before": {},
            "sections": {
                str(model): {
                    "members": section.members,
                    "body": (models[model].radius, models[model].height),
                    "spools": {
                        str(number * self._spool_steps): spool
                        for number, spool in enumerate(section.spools)
                    },
                }
                for model, section in sections.items()
            },
        }

    def _section(self, model: int, spawns: Ints) -> Work[Section]:
        store, crowd, actor = self._store, self._source.crowd, self._source.actors[model]
        rows, identities = self._first_row + spawns, crowd.identities[spawns]
        sizes, chance = crowd.sizes(self._seed)[spawns], draw(self._seed, identities, "phase", 2)
        spooler = Spooler(self._take, rows, actor.repertoire, sizes, chance)
        spools = yield from self._spools(spooler)

        library = spooler.player.reels.library()
        mesh, snapshots = yield from take_snapshots(store, actor, library.snapshots)
        mesh.vertices.foreach_set("co", snapshots[0].ravel())
        starts = self._take.position[self._present[:, spawns].argmax(axis=0), rows]
        variation = self._source.obj.offbook.colour_variation
        if variation:
            self._tints.apply(mesh)
        tint = {TINT: variation * shade_members(self._seed, identities, starts)}
        return Section(
            posed_model(store, mesh, snapshots, library),
            store.table("Reels", first=library.first, poses=library.poses),
            # Renderers follow an instance from frame to frame by its id, to blur it.
            store.table("Members", id=spawns, size=sizes / self._scale, **tint),
            spools,
        )

    def _spools(self, spooler: Spooler) -> Work[list[Any]]:
        spools, steps = [], self._take.clock.steps
        held: list[Columns] = []
        for step, columns in enumerate(spooler.steps()):
            yield Progress("Writing the crowd", step / steps)
            held.append(columns)
            if len(held) > self._spool_steps or step == steps - 1:
                whole = {name: np.concatenate([each[name] for each in held]) for name in columns}
                whole["position"] /= self._scale
                if not whole["doing"].any():
                    del whole["doing"]
                spools.append(self._store.table("Spool", **whole))
                held = [columns]
        return spools


def _home_for(scene: Any, area: Any) -> Any:
    """Where its last members were, if the animator has filed them, and else beside the crowd."""
    homes = (members_of(scene, area) or area).users_collection
    usable = {scene.collection, *scene.collection.children_recursive}
    local = [
        each for each in homes if each in usable and not (each.library or each.override_library)
    ]
    return next((each for each in local if not each.hide_render), scene.collection)
