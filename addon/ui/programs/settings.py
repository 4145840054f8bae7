"""The values of a program's parameters. Their names are stored in users' files."""

from typing import Any

import bpy
from bpy.props import (
    BoolProperty,
    CollectionProperty,
    FloatProperty,
    IntProperty,
    PointerProperty,
    StringProperty,
)

from ....core.minds.cml.language import Parameter, ParameterKind
from ....core.takes.learning import FEWEST_TRIALS, MOST_TRIALS
from ...scene.programs import field_of, parameters_of, setting_for
from ..options import FIXED, HIDDEN, LENGTH, LIST

LARGEST_WHOLE = 2**31 - 1


class OffbookProgramSetting(bpy.types.PropertyGroup):
    """One parameter's value. It has the parameter's name, and uses the field of its kind."""

    kind: StringProperty(**HIDDEN)
    number: FloatProperty(name="Number", description="A number that the program uses", **FIXED)
    whole: IntProperty(name="Count", description="A whole number that the program uses", **FIXED)
    length: FloatProperty(name="Distance", description="A distance that the program uses", **LENGTH)
    seconds: FloatProperty(
        name="Time",
        description="A time that the program uses",
        min=0,
        subtype="TIME_ABSOLUTE",
        unit="TIME_ABSOLUTE",
        **FIXED,
    )
    flag: BoolProperty(name="On", description="A switch that the program uses", **FIXED)
    thing: PointerProperty(
        name="Object", description="An object that the program uses", type=bpy.types.Object, **FIXED
    )
    group: StringProperty(
        name="Who", description='A noun or a name, or several, as in "shark or eel"', **FIXED
    )


class ProgramSettings:
    program_settings: CollectionProperty(
        name="Parameters",
        description="The values of its program's parameters",
        type=OffbookProgramSetting,
        **LIST,
    )
    learn_trials: IntProperty(
        name="Trials",
        description="How many times Learn Table watches the program. A quarter test the table",
        default=12,
        min=FEWEST_TRIALS,
        max=MOST_TRIALS,
        **FIXED,
    )
    learn_seconds: FloatProperty(
        name="Length",
        description="How long each of Learn Table's trials lasts, unless the shot is shorter",
        default=20,
        min=1,
        subtype="TIME_ABSOLUTE",
        unit="TIME_ABSOLUTE",
        **FIXED,
    )
    learned_table: PointerProperty(
        name="Learned Table",
        description="The table that was last learned from its program",
        type=bpy.types.Text,
        **FIXED,
    )


def add_missing_settings(settings: Any, scale: float) -> None:
    """Give each of the program's parameters a setting, at its default. Raises CmlError."""
    for parameter in parameters_of(settings.program):
        if setting_for(settings, parameter) is None:
            setting = settings.program_settings.get(parameter.name)
            setting = setting or settings.program_settings.add()
            setting.name, setting.kind = parameter.name, parameter.kind.value
            if parameter.default is not None:
                setattr(setting, field_of(parameter), _default(parameter, scale))


def _default(parameter: Parameter, scale: float) -> Any:
    match parameter.kind:
        case ParameterKind.THING:
            return bpy.data.objects.get(parameter.default)
        case ParameterKind.LENGTH:
            return parameter.default / scale
        case ParameterKind.WHOLE:
            return max(-LARGEST_WHOLE, min(parameter.default, LARGEST_WHOLE))
    return parameter.default
