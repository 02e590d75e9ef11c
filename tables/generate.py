"""Writes albedo.bin: the share of light that GGX's lobe and the sheen reflect, by roughness and angle of view.

It has 32 rows for roughnesses from 0 to 1, of 32 columns for the square root of N.V from 0 to 1. Each entry is a
little-endian word. Its lowest 11 bits are the factor of F0 and the next 11 that of F90, both from 0 to 1 (Karis 2013).
Its top 10 are the sheen's albedo, from 0 to 2.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

SIDE = 32
POINTS = 2**16
LEAST_FACING = 0.005
LEAST_SHEEN_ROUGHNESS = 0.15

# A Fibonacci lattice on the unit square.
U: Array = (np.arange(POINTS) + 0.5) / POINTS
ANGLE: Array = 2 * np.pi * (np.arange(POINTS) * (np.sqrt(5) - 1) / 2 % 1)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))


def at_heights(heights: Array) -> Array:
    radius = np.sqrt(1 - heights**2)
    return np.stack([radius * np.cos(ANGLE), radius * np.sin(ANGLE), heights], axis=-1)


def ggx(roughness: float, view: Array) -> tuple[float, float]:
    """Over the visible facets, where a ray's weight is the share of them that its light reaches too."""
    alpha = max(roughness**2, 1e-4)
    stretch = np.array([alpha, alpha, 1])
    stretched = unit(view * stretch)
    facets = unit((at_heights(1 - U * (1 + stretched[2])) + stretched) * stretch)
    cosine = facets @ view
    height = (2 * cosine * facets[:, 2] - view[2]).clip(0, 1)
    view_term = np.sqrt(view[2] ** 2 * (1 - alpha**2) + alpha**2)
    light_term = np.sqrt(height**2 * (1 - alpha**2) + alpha**2)
    weight = height * (view[2] + view_term) / (height * view_term + view[2] * light_term)
    fresnel = (1 - cosine) ** 5
    return float((weight * (1 - fresnel)).mean()), float((weight * fresnel).mean())


def sheen(roughness: float, view: Array) -> float:
    """Evenly over the hemisphere."""
    exponent = max(roughness, LEAST_SHEEN_ROUGHNESS) ** -2
    sine_squared = (1 - unit(at_heights(U) + view)[:, 2] ** 2).clip(0, 1)
    return float(((exponent + 2) * sine_squared ** (exponent / 2) * U / (4 * (U + view[2] - U * view[2]))).mean())


def entry(row: int, column: int) -> int:
    roughness = row / (SIDE - 1)
    facing = max((column / (SIDE - 1)) ** 2, LEAST_FACING)
    view = np.array([np.sqrt(1 - facing**2), 0, facing])
    of_f0, of_f90 = ggx(roughness, view)
    return round(of_f0 * 2047) | round(of_f90 * 2047) << 11 | round(min(sheen(roughness, view) / 2, 1) * 1023) << 22


if __name__ == "__main__":
    words = [entry(row, column) for row in range(SIDE) for column in range(SIDE)]
    Path(__file__).with_name("albedo.bin").write_bytes(np.array(words, "<u4").tobytes())
