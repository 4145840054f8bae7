"""Parts that the samples are built from.

Every part is in metres, stands on its origin and faces -Y. Angles are in degrees.
"""
