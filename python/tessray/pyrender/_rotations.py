"""Between matrices and quaternions, which are x, y, z and w."""

import numpy as np

from ._attributes import Array


def mirrors(pose: Array) -> bool:
    (a, b, c, _), (d, e, f, _), (g, h, i, _), _ = pose.tolist()
    return bool(a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0)


def matrix_of(quaternion: Array) -> Array:
    x, y, z, w = (quaternion / np.linalg.norm(quaternion)).tolist()
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.asarray(np.eye(3) + 2 * w * cross + 2 * cross @ cross)


def quaternion_of(matrix: Array) -> Array:
    """Of the nearest rotation (Bar-Itzhack 2000), with w at 0 or above."""
    twist = matrix.T - matrix
    fit = np.empty((4, 4))
    fit[:3, :3] = matrix + matrix.T - np.trace(matrix) * np.eye(3)
    fit[3] = fit[:, 3] = twist[1, 2], twist[2, 0], twist[0, 1], np.trace(matrix)
    best = np.linalg.eigh(fit)[1][:, -1]
    return np.asarray(-best if best[3] < 0 else best)
