"""Furniture and props, for stories' stand-ins and the samples.

Every model is in metres, stands on its origin and faces -Y. Angles are in degrees.
"""
