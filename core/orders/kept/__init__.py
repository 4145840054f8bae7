"""The interactions of characters who follow their keys: heroes, and the locked or polished."""
