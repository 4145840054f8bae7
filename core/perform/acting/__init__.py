"""Fits actions, gestures, feelings and grasps to each humanoid, over the pose its clips give it."""
