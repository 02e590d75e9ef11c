"""What takes a window or OpenGL itself."""


class Viewer:
    def __init__(self, *_: object, **__: object) -> None:
        raise NotImplementedError("there is no Viewer: draw with OffscreenRenderer, or open a file with `tessray FILE`")


class Renderer:
    def __init__(self, *_: object, **__: object) -> None:
        raise NotImplementedError("there is no OpenGL Renderer: draw with OffscreenRenderer, or with tessray.Scene")
