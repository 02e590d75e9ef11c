#!/usr/bin/env python3
"""Writes the sample textures beside this script. Each repeats without a seam. Needs NumPy and Pillow."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Field = NDArray[np.float64]
Paint = tuple[int, int, int] | Field

SIDE = 512
V, U = np.mgrid[:SIDE, :SIDE] / SIDE
RANDOM = np.random.default_rng(7)


def noise(across: float, down: float) -> Field:
    """Smooth noise of unit deviation, with about this many features each way."""
    cycles = np.fft.fftfreq(SIDE, 1 / SIDE)
    window = np.exp(-((cycles / across) ** 2) - (cycles[:, None] / down) ** 2)
    field: Field = np.fft.ifft2(np.fft.fft2(RANDOM.normal(size=(SIDE, SIDE))) * window).real
    return (field - float(field.mean())) / float(field.std())


def blend(first: Paint, second: Paint, share: Field) -> Field:
    start: Field = np.array(first, float)
    end: Field = np.array(second, float)
    return start + (end - start) * np.clip(share, 0, 1)[..., None]


def from_line(position: Field) -> Field:
    """The distance to the nearest whole number."""
    return abs(position - np.round(position))


def save(name: str, levels: Field) -> None:
    Image.fromarray(np.clip(levels, 0, 255).astype(np.uint8)).save(Path(__file__).with_name(name), quality=88)


def planks() -> None:
    plank = (V * 4).astype(int)
    bend = np.take_along_axis(noise(2, 7), (np.arange(SIDE) + plank * 197) % SIDE, axis=1)
    grain = 0.45 + 0.17 * np.sin(V * 420 + 6 * bend) + 0.1 * noise(5, 170) + np.array([0.1, -0.12, 0.16, -0.03])[plank]
    gap = np.clip(from_line(V * 4) * 55, 0.25, 1)
    save("planks.jpg", blend((198, 146, 96), (128, 80, 46), grain) * gap[..., None])


def bricks() -> None:
    row = (V * 12).astype(int)
    along = U * 4 + row % 2 / 2
    inset = np.minimum(from_line(along) * 3, from_line(V * 12)) + 0.008 * noise(50, 50)
    face = np.clip((inset - 0.045) * 14, 0, 1)
    shade = RANDOM.random((12, 4))[row, along.astype(int) % 4] + 0.15 * noise(25, 25)
    save("bricks.jpg", blend((150, 150, 146), blend((96, 124, 132), (62, 88, 102), shade), face * 2))
    save("bricks-bump.png", (face * 190 + 25 + 6 * noise(40, 40))[::2, ::2])


def marble() -> None:
    veins = abs(np.sin(2 * np.pi * (2 * U + V) + 1.3 * noise(4, 3) + 0.3 * noise(16, 12) + 0.08 * noise(60, 50)))
    save("marble.jpg", blend((40, 96, 84), (238, 236, 226), veins**0.45))


def glaze() -> None:
    petals = from_line(U * 12) * 1.7 + abs(V - 0.5) * 4.2
    painted = (abs(petals - 0.8) < 0.09) | (petals < 0.42) | (abs(abs(V - 0.5) - 0.3) < 0.012) | (abs(V - 0.5) > 0.36)
    save("glaze.png", blend((244, 241, 232), (34, 66, 150), painted.astype(float)))


def peel() -> None:
    save("peel-bump.png", (128 + 22 * noise(60, 34))[::2, ::2])


for texture in (planks, bricks, marble, glaze, peel):
    texture()
