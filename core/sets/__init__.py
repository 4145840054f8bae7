"""A plain set for a scene that has none: what it needs, where each thing goes, and its walls.

Coordinates are the playing area's: metres from its middle, to stage left and upstage.
"""
