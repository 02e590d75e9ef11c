#!/usr/bin/env python3
"""Writes the sample meshes beside this script. Each stands on y = 0."""

from collections.abc import Mapping, Sequence
from math import cos, hypot, sin, tau
from pathlib import Path

Vector = Sequence[float]
Face = Sequence[int]


def cross(a: Vector, b: Vector) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(v: Vector) -> Vector:
    return tuple(x / hypot(*v) for x in v)


def ring(radius: float, y: float, count: int, phase: float = 0.0) -> list[Vector]:
    angles = (tau * (i + phase) / count for i in range(count))
    return [(radius * sin(a), y, radius * cos(a)) for a in angles]


def bands(rings: int, sides: int, closed: bool = False) -> list[Face]:
    """Quads between consecutive rings of `sides` vertices."""

    def at(i: int, j: int) -> int:
        return i % rings * sides + j % sides

    return [
        (at(i, j), at(i, j + 1), at(i + 1, j + 1), at(i + 1, j))
        for i in range(rings if closed else rings - 1)
        for j in range(sides)
    ]


def write(name: str, header: str, vertices: Sequence[Vector], parts: Mapping[str, Sequence[Face]]) -> None:
    """`parts` maps a statement, such as `s 1`, to the faces that follow it."""
    floor = min(y for _, y, _ in vertices)
    lines = [header] + [f"v {x:z.4f} {y - floor:z.4f} {z:z.4f}" for x, y, z in vertices]
    for statement, faces in parts.items():
        lines += [statement] + ["f " + " ".join(str(i + 1) for i in face) for face in faces]
    Path(__file__).with_name(name).write_text("\n".join(lines) + "\n")


def knot(steps: int = 270, sides: int = 20, thickness: float = 0.19) -> None:
    def centre(t: float) -> Vector:
        radius = 0.72 + 0.3 * cos(5 * t)
        return (radius * sin(2 * t), -radius * cos(2 * t), 0.3 * sin(5 * t))

    vertices = []
    for t in (tau * i / steps for i in range(steps)):
        along = [b - a for a, b in zip(centre(t - 1e-4), centre(t + 1e-4))]
        u = unit(cross(along, (0, 0, 1)))
        v = unit(cross(along, u))
        for a in (tau * j / sides for j in range(sides)):
            vertices.append([c + thickness * (p * cos(a) + q * sin(a)) for c, p, q in zip(centre(t), u, v)])
    write("knot.obj", "# A (2, 5) torus knot.", vertices, {"s 1": bands(steps, sides, closed=True)})


def vase(name: str, header: str, sides: int, style: str) -> None:
    profile = [(0.30, 0), (0.42, 0.16), (0.56, 0.42), (0.65, 0.7), (0.67, 0.95), (0.6, 1.18), (0.45, 1.36),
               (0.29, 1.5), (0.22, 1.66), (0.24, 1.82), (0.34, 1.96), (0.33, 2.0), (0.27, 1.97), (0.17, 1.7)]  # fmt: skip
    vertices = [v for i, (radius, y) in enumerate(profile) for v in ring(radius, y, sides, i / 2)]
    faces = [face for a, b, c, d in bands(len(profile), sides) for face in ((a, b, d), (b, c, d))]
    caps = [range(sides - 1, -1, -1), range(len(vertices) - sides, len(vertices))]
    write(name, header, vertices, {style: faces, "s 0": caps})


def gem(sides: int = 12) -> None:
    layers = [(0.5, 0.5, 0.5), (1, 0.9, 0), (1, 0.95, 0), (0.84, 1.16, 0.5), (0.56, 1.3, 0)]
    vertices = [v for radius, y, phase in layers for v in ring(radius, y, sides, phase)] + [(0, 0, 0)]

    def at(layer: int, j: int) -> int:
        return layer * sides + j % sides

    pavilion: list[Face] = []
    girdle: list[Face] = []
    crown: list[Face] = []
    for j in range(sides):
        pavilion += [(len(vertices) - 1, at(0, j + 1), at(0, j)), (at(0, j), at(1, j + 1), at(1, j))]
        pavilion += [(at(0, j), at(0, j + 1), at(1, j + 1))]
        girdle += [(at(1, j), at(1, j + 1), at(2, j + 1), at(2, j))]
        crown += [(at(2, j), at(2, j + 1), at(3, j)), (at(2, j + 1), at(3, j + 1), at(3, j))]
        crown += [(at(3, j), at(3, j + 1), at(4, j + 1)), (at(3, j), at(4, j + 1), at(4, j))]
    pale = [face for i, face in enumerate(crown) if i % 2] + [[at(4, j) for j in range(sides)]]
    parts = {"usemtl deep": pavilion, "usemtl clear": crown[::2], "usemtl pale": pale + girdle}
    write("gem.obj", "# A cut gem.\nmtllib gem.mtl\ns off", vertices, parts)


knot()
vase("vase.obj", "# A coarse vase, in one smoothing group.", 18, "s 1")
vase("vase-faceted.obj", "# The triangles of vase.obj, with smoothing off.", 18, "s off")
gem()
