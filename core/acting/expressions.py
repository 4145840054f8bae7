"""Faces that go with actions, in ARKit's shapes."""

SMILING = {"mouthSmile": 1.0, "cheekSquint": 0.6, "eyeSquint": 0.3, "browOuterUp": 0.2}
LAUGHING = SMILING | {"jawOpen": 0.55, "eyeSquint": 0.9, "mouthUpperUp": 0.4}
FROWNING = {"browDown": 1.0, "mouthFrown": 0.7, "mouthPress": 0.4}
WEEPING = {"browInnerUp": 1.0, "mouthFrown": 1.0, "eyeBlink": 0.9, "jawOpen": 0.2}
DOUBTING = {"browInnerUp": 0.7, "browOuterUp": 0.8, "mouthFrown": 0.7}
GASPING = {"jawOpen": 0.6, "eyeWide": 1.0, "browInnerUp": 0.9, "browOuterUp": 0.9}
WINCING = {"eyeBlink": 1.0, "browDown": 0.7, "mouthStretch": 0.8, "noseSneer": 0.6, "jawOpen": 0.2}
STRAINING = {"browDown": 0.7, "mouthStretch": 0.6, "eyeSquint": 0.6}
EYES_SHUT = {"eyeBlink": 1.0}
