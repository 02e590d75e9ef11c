"""The numbers that scripts name."""

DEFAULT_Z_NEAR = 0.05
DEFAULT_Z_FAR = 100.0
DEFAULT_SCENE_SCALE = 2.0

# These two limit nothing here.
MAX_N_LIGHTS = 4
SHADOW_TEX_SZ = 2048


class RenderFlags:
    """Bits for `OffscreenRenderer.render`."""

    NONE = 0
    DEPTH_ONLY = 1 << 0
    OFFSCREEN = 1 << 1
    FLIP_WIREFRAME = 1 << 2
    ALL_WIREFRAME = 1 << 3
    ALL_SOLID = 1 << 4
    SHADOWS_DIRECTIONAL = 1 << 5
    SHADOWS_POINT = 1 << 6
    SHADOWS_SPOT = 1 << 7
    SHADOWS_ALL = SHADOWS_DIRECTIONAL | SHADOWS_POINT | SHADOWS_SPOT
    VERTEX_NORMALS = 1 << 8
    FACE_NORMALS = 1 << 9
    SKIP_CULL_FACES = 1 << 10
    RGBA = 1 << 11
    FLAT = 1 << 12
    SEG = 1 << 13


class TextAlign:
    """For the captions of pyrender's window."""

    CENTER, CENTER_LEFT, CENTER_RIGHT = range(3)
    BOTTOM_LEFT, BOTTOM_RIGHT, BOTTOM_CENTER = range(3, 6)
    TOP_LEFT, TOP_RIGHT, TOP_CENTER = range(6, 9)


class GLTF:
    """glTF's numbers for filters, wrapping and the modes of primitives."""

    NEAREST, LINEAR = range(0x2600, 0x2602)
    NEAREST_MIPMAP_NEAREST, LINEAR_MIPMAP_NEAREST, NEAREST_MIPMAP_LINEAR, LINEAR_MIPMAP_LINEAR = range(0x2700, 0x2704)
    REPEAT = 0x2901
    CLAMP_TO_EDGE = 0x812F
    MIRRORED_REPEAT = 0x8370
    POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = range(7)
