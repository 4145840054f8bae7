"""Recognises a humanoid skeleton, and names its bones as the built-in person's are named."""

from itertools import groupby
from typing import Any

from .names import body_part, words

_ENDS = {"Head": {"head"}, "Hand": {"hand", "wrist"}, "Foot": {"foot", "ankle"}}
_HELPER_WORDS = {"twist", "roll", "ik", "pole", "target"}
MOST_TOES = 2
STANDS_STRAIGHT = 0.85  # the cosine between the legs and the trunk of one who stands upright


def map_humanoid(armature: Any) -> dict[str, Any] | None:
    """The pose bones by their role. Only hands and feet need to be named."""
    bones = [bone for bone in armature.pose.bones if not _is_helper(bone)]
    roles = {
        f"{role}.{side}": _named(bones, role, side) for role in ("Hand", "Foot") for side in "LR"
    }
    if None in roles.values() or not (chest := _common_ancestor(roles["Hand.L"], roles["Hand.R"])):
        return None
    roles["Head"] = _named(bones, "Head", "") or _head_above(chest, roles)
    hips = roles["Head"] and _common_ancestor(roles["Foot.L"], roles["Foot.R"], roles["Head"])
    if hips is None:
        return None
    for side in "LR":
        leg = _unsplit(_between(roles[f"Foot.{side}"], hips))
        arm = _unsplit(_between(roles[f"Hand.{side}"], chest))
        if len(leg) < 2 or len(arm) < 2:
            return None
        limbs = [*zip(("Shin", "Thigh"), leg, strict=False)]
        limbs += zip(("Forearm", "UpperArm", "Shoulder"), arm, strict=False)
        toes = [bone for bone in roles[f"Foot.{side}"].children if "heel" not in words(bone.name)]
        # To bend one toe of five would look worse than to bend none.
        if 0 < len(toes) <= MOST_TOES:
            limbs.append(("Toe", toes[0]))
        roles |= {f"{role}.{side}": bone for role, bone in limbs}

    # Some skeletons hang their thighs from the first bone of the spine.
    seat = _common_ancestor(roles["Foot.L"], roles["Foot.R"])
    roles |= dict(zip(("Spine",), reversed(_between(chest, seat)), strict=False))
    roles |= dict(zip(("Neck",), reversed(_between(roles["Head"], chest)), strict=False))
    roles |= {"Hips": hips} if chest == hips else {"Hips": hips, "Chest": chest}
    obeys_keys = all(_obeys_keys(bone) for bone in roles.values())
    return roles if obeys_keys and _stands_upright(roles) else None


def _named(bones: list[Any], role: str, side: str) -> Any:
    names = {(word, side) for word in _ENDS[role]}
    return next((bone for bone in bones if body_part(bone.name) in names), None)


def _head_above(chest: Any, roles: dict[str, Any]) -> Any:
    """The longest bone beyond the chest that has no side, as on Rigify's metarig."""
    feet = (roles["Foot.L"].bone.head_local + roles["Foot.R"].bone.head_local) / 2
    up = chest.bone.head_local - feet
    above = [
        each
        for each in chest.children_recursive
        if not body_part(each.name)[1] and up.dot(each.bone.head_local - chest.bone.head_local) > 0
    ]
    return max(above, key=lambda each: each.bone.length, default=None)


def _unsplit(limb: list[Any]) -> list[Any]:
    """Where both parts of a limb are split, as in `upperleg01` and `02`, the first of each."""
    runs = [list(run) for _, run in groupby(limb, key=lambda bone: words(bone.name))]
    is_split = len(runs) > 1 and min(len(runs[0]), len(runs[1])) > 1
    return [run[-1] for run in runs] if is_split else limb


def _obeys_keys(bone: Any) -> bool:
    """A limit leaves a bone to its keys, and any other constraint may take it over."""
    return all(each.type.startswith("LIMIT_") or not each.enabled for each in bone.constraints)


def _is_helper(bone: Any) -> bool:
    return not _HELPER_WORDS.isdisjoint(words(bone.name))


def _common_ancestor(first: Any, *others: Any) -> Any:
    shared = (
        bone
        for bone in first.parent_recursive
        if all(bone in other.parent_recursive for other in others)
    )
    return next(shared, None)


def _between(end: Any, start: Any) -> list[Any]:
    """The bones between two, from the end inwards."""
    ancestors = end.parent_recursive
    chain = ancestors[: ancestors.index(start)] if start in ancestors else []
    return [bone for bone in chain if not _is_helper(bone)]


def _stands_upright(roles: dict[str, Any]) -> bool:
    at = {role: bone.bone.head_local for role, bone in roles.items()}
    hips = (at["Thigh.L"] + at["Thigh.R"]) / 2
    legs = hips - (at["Foot.L"] + at["Foot.R"]) / 2
    return bool(legs.normalized().dot((at["Head"] - hips).normalized()) > STANDS_STRAIGHT)
