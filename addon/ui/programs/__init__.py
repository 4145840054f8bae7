"""The Program panel: a preset, its parameters, and what the character was thinking."""
