"""Things to draw, whose pictures follow from geometry."""

import subprocess
import sys
from pathlib import Path

import numpy as np

import tessray

ROOT = Path(__file__).resolve().parents[2]
GEOMETRY = ("depth", "normals", "positions", "ids", "triangles", "barycentrics")
EVERY = ("rgb", "rgba", "linear", "albedo", *GEOMETRY)
SQUARE = np.array([[-1.0, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])
HALVES = np.array([[0, 1, 2], [0, 2, 3]])


def at(x, y, z, linear=None):
    pose = np.eye(4)
    pose[:3] = np.column_stack([np.eye(3) if linear is None else linear, (x, y, z)])
    return pose


def turn(seed):
    q = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    return q * np.linalg.det(q)


# A unit at z = 0 is ten pixels, and the origin lies on the centre of row 20 and column 30.
FRONT = tessray.Camera.from_intrinsics(50, 50, 30.5, 20.5, size=(61, 41), convention="opengl", pose=at(0, 0, 5))


def holding(geometry, pose=None, material=None, **lighting):
    scene = tessray.Scene(**lighting)
    scene.add(geometry, pose, material=material)
    return scene


def waves(side, phase=0.0):
    x, y = np.meshgrid(*[np.linspace(-1.5, 1.5, side)] * 2)
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    faces = np.concatenate([first + np.array([0, 1, side + 1]), first + np.array([0, side + 1, side])])
    return np.column_stack([x.ravel(), y.ravel(), 0.2 * np.sin(3 * x + phase).ravel()]), faces


def mixed():
    random = np.random.default_rng(3)
    scene = tessray.Scene(lights=[tessray.PointLight((2, 3, 4))], ambient=0.1, background=(0.2, 0.3, 0.4))
    vertices, faces = waves(20)
    mesh = tessray.Mesh(vertices, faces, uv=vertices[:, :2])
    scene.add(mesh, material=tessray.Phong(texture=random.random((4, 4, 3))))
    scene.add(mesh, at(1, 0, 1, turn(1) / 3), id=9)
    scene.add(tessray.Box((0.5, 0.4, 0.3)), at(-1, 0, 1, turn(2)))
    scene.add(tessray.Points(random.normal(size=(40, 3)), colors=random.random((40, 3))))
    return scene


def assert_same(got, want, passes=EVERY):
    assert want.depth.any()
    for name in passes:
        np.testing.assert_array_equal(getattr(got, name), getattr(want, name), name)


def command(*arguments):
    subprocess.run([sys.executable, "-m", "tessray", *map(str, arguments)], check=True)
