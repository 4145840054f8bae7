"""Crowds, and the casts that they draw from."""
