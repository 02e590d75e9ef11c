"""A camera's matrices, as a native camera and the depths that pyrender would read back."""

import numpy as np

from .. import _native
from ._attributes import Array
from .camera import Camera


class View:
    def __init__(self, camera: Camera, pose: Array, size: tuple[int, int]) -> None:
        projection = np.asarray(camera.get_projection_matrix(width=size[0], height=size[1]), np.float64)
        self.clip_from_world = projection @ np.linalg.inv(pose)
        self.native = _native.Camera.from_clip_matrix(self.clip_from_world)
        self.eye = pose[:3, 3].tolist()
        self._own_pose, (focal, _), *_ = self.native.numbers(size)
        self.is_mirrored = focal < 0
        self._planes = camera.znear, camera.zfar

    def as_read_back(self, depth: Array) -> Array:
        """pyrender takes any projected depth for that of a perspective camera with these planes."""
        # Along the native camera's axis, z and w are each a start plus a slope times the depth.
        (z_slope, z_start), (w_slope, w_start) = ((self.clip_from_world[2:] @ self._own_pose)[:, 2:] * (-1, 1)).tolist()
        near, far = self._planes
        product, total, gap = (2 * near, 1, 1) if far is None else (2 * near * far, far + near, far - near)
        above = product * w_start, product * w_slope
        below = total * w_start - gap * z_start, total * w_slope - gap * z_slope

        # For such a camera that is the depth itself.
        slack = 1e-6 * abs(below[0])
        if abs(above[1] - below[0]) <= slack and abs(above[0]) <= slack * near and abs(below[1]) * 1e6 <= slack:
            return depth
        seen = depth[depth > 0].astype(np.float64)
        depth[depth > 0] = (above[0] + above[1] * seen) / (below[0] + below[1] * seen)
        return depth
