"""The skeleton map: which of a rig's bones are a humanoid's pelvis, spine, limbs and head."""
