"""The sequencer's strips, whose ends Blender 5 has renamed."""


def frames_of(strip):
    if hasattr(strip, "left_handle"):
        return range(strip.left_handle, strip.right_handle)
    return range(strip.frame_final_start, strip.frame_final_end)


def content_start(strip):
    return strip.content_start if hasattr(strip, "content_start") else strip.frame_start
