"""What each member wears and carries. Those who are alike in all of it share one mesh."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from ....core.perform.crowd.carrying import PLACES, RAISED, Hold
from ....core.sim.populating.teams import team_colours
from ....core.world.arrays import Floats, Ints
from ....core.world.chance import draw
from ....core.world.messages import OffbookError
from ...scene.crowds.actors import Actor, Wardrobe
from ...scene.crowds.props import Prop
from ...scene.crowds.reading import CrowdSource
from .tinting import Colour

MOST_OUTFITS = 400
LEAST_LOOKS = 3  # of the built-in people, for each team with each set of props
NOTHING = -1


class Body(NamedTuple):
    actor: Actor
    """From whose snapshots it is posed."""
    look: int
    wardrobe: Wardrobe | None

    @classmethod
    def of(cls, cast: list[Actor], look: int) -> "Body":
        wardrobe = cast[0].wardrobe
        return cls(wardrobe.whole if wardrobe else cast[look], look, wardrobe)


class Outfit(NamedTuple):
    body: Body
    rider: Body | None
    """It is the rider who wears the colour and carries the props, if there is one."""
    team: Colour | None
    props: tuple[Prop, ...]

    @property
    def actor(self) -> Actor:
        return self.body.actor

    @property
    def carries(self) -> bool:
        return bool(self.props) and self.rider is None

    @property
    def raised(self) -> frozenset[Hold]:
        return frozenset(prop.hold for prop in self.props if prop.hold in RAISED and self.carries)


class Dressed(NamedTuple):
    outfits: list[Outfit]
    worn: Ints
    """For each member, its outfit."""

    @property
    def order(self) -> Ints:
        """In which members are stored. Blender instances neighbours in a table the quickest."""
        return np.argsort(self.worn, kind="stable")

    @property
    def places(self) -> Ints:
        """Each member's, in that order."""
        return np.argsort(self.order)


def dress(
    source: CrowdSource,
    props: list[Prop],
    riders: list[Actor],
    models: Ints,
    spawns: Ints,
    seed: int,
) -> Dressed:
    """For some members. `models` are all the crowd's."""
    crowd, wardrobe = source.crowd, source.actors[0].wardrobe
    colours, team = team_colours(crowd, seed), np.zeros(len(spawns), dtype=int)
    teams: list[Colour | None] = [None]
    if colours is not None:
        _, first, team = _kinds(colours[spawns].T)
        teams = [tuple(each) if each[3] else None for each in colours[spawns[first]].tolist()]
    carried = _carried(source.obj, props, crowd.identities[spawns], seed)
    bearers, bearer = source.actors, models[spawns]
    if riders:
        weights = [each.weight for each in riders]
        bearers, bearer = riders, _drawn(weights, draw(seed, crowd.identities[spawns], "rider"))
    carried[:, ~np.array([each.clip_set.is_person for each in bearers])[bearer]] = NOTHING
    looks = (wardrobe.deal(models) if wardrobe else models)[spawns]
    kits, _, kit = _kinds([team, *carried])
    if wardrobe and (dealt := int(looks.max()) + 1) < len(spawns):
        # Each outfit slows playback, so the looks are shared out among the kits.
        each_has = min(max(dealt // kits, LEAST_LOOKS), dealt)
        looks = (looks % each_has + each_has * kit) % dealt
    count, first, worn = _kinds([kit, looks, bearer * bool(riders)])
    if count > MOST_OUTFITS:
        name = source.obj.name
        raise OffbookError(
            f'The models, teams and props of "{name}" come in {count:,} combinations, and the '
            f"limit is {MOST_OUTFITS}. Use fewer props, or split it into several crowds.",
            name,
        )
    outfits = [
        Outfit(
            Body.of(source.actors, int(looks[member])),
            Body.of(riders, int(bearer[member])) if riders else None,
            teams[team[member]],
            tuple(props[each] for each in carried[:, member] if each != NOTHING),
        )
        for member in first
    ]
    return Dressed(outfits, worn)


def _carried(area: Any, props: list[Prop], identities: Ints, seed: int) -> Ints:
    """By place on the body and member: one of the props, or NOTHING."""
    places = list(dict.fromkeys(PLACES[prop.hold] for prop in props))
    carried = np.full((len(places), len(identities)), NOTHING)
    for row, place in zip(carried, places, strict=True):
        choices = np.flatnonzero([PLACES[prop.hold] == place for prop in props])
        drawn = _drawn(
            [props[each].weight for each in choices], draw(seed, identities, f"prop {place}")
        )
        carries = draw(seed, identities, "carrier")[:, 0] < area.offbook.prop_share
        row[carries] = choices[drawn[carries]]
    return carried


def _drawn(weights: list[float], chance: Floats) -> Ints:
    ends = np.cumsum(weights)
    return np.searchsorted(ends, chance[:, 0] * ends[-1], side="right")


def _kinds(columns: Iterable[Any]) -> tuple[int, Ints, Ints]:
    """Sorts members by some columns: the number of kinds, each kind's first, and their kinds."""
    kind: Any = 0
    for column in columns:
        values, which = np.unique(column, return_inverse=True)
        _, first, kind = np.unique(
            kind * len(values) + which, return_index=True, return_inverse=True
        )
    return len(first), first, kind
