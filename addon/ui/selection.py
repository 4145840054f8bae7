"""The link between what is selected and what the panels and operators act on."""

from typing import Any

from ..baked.crowds import RECORD, crowd_of
from ..scene.roles import CHARACTER_ROLES, Roles, ancestors


def select_only(context: Any, obj: Any) -> None:
    layer = context.view_layer
    if obj.name not in layer.objects or context.mode != "OBJECT":
        return
    for other in layer.objects.selected[:]:
        other.select_set(False)
    obj.select_set(True)
    layer.objects.active = obj


def select_character(context: Any, obj: Any, member: int) -> None:
    """With a number from 1, that member of a crowd is picked too."""
    select_only(context, obj)
    if member:
        context.scene.offbook.picked_member = member


def active_holder(context: Any) -> tuple[Any, str]:
    """The object whose settings apply to the active one, and its role."""
    if context.object is None:
        return None, "AUTO"
    if RECORD in context.object and (crowd := crowd_of(context.object)):
        return crowd, crowd.offbook.role
    roles = _roles_round(context)
    return roles.holder(context.object), roles.role(context.object)


def active_root(context: Any) -> Any:
    """The top of the active character."""
    return _roles_round(context).root_of.get(context.object, context.object)


def active_agent(context: Any) -> Any:
    holder, role = active_holder(context)
    return holder if role in {"AGENT", "CROWD"} else None


def selected_holders(context: Any, as_characters: bool) -> list[Any]:
    """One object for each selected thing, however many of a character's pieces are selected."""
    roles = Roles(context.scene)
    selected = [crowd_of(obj) if RECORD in obj else obj for obj in context.selected_objects]
    selected = [obj for obj in selected if obj and obj.library is None]
    wholes = [
        roles.holder(obj)
        if roles.role(obj) in CHARACTER_ROLES
        else roles.whole_of(obj)
        if as_characters
        else obj
        for obj in selected
    ]
    return [obj for obj in dict.fromkeys(wholes) if not set(ancestors(obj)) & set(wholes)]


def _roles_round(context: Any) -> Roles:
    """Panels ask at every redraw, so only the active object's own family is looked at."""
    top = [context.object, *ancestors(context.object)][-1]
    return Roles(context.scene, [top, *top.children_recursive])
