"""The cognitive camera of Funge, Tu and Terzopoulos: a CML program films, tick by tick."""

from .rigging import Rig
from .running import run_program

__all__ = ["Rig", "run_program"]
