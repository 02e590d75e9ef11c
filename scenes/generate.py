#!/usr/bin/env python3
"""Writes spheres.rt beside this script."""

from colorsys import hsv_to_rgb
from math import hypot, sqrt
from pathlib import Path
from random import Random

HEAD = """\
# A field of matte, metal and glass balls under a sky, with depth of field. Written by generate.py.

A 1 74,80,92
C 0,2.3,13 0,-0.135,-1 38 aperture=0.16 focus=12.6
L -400,520,340 1 240,224,196 radius=45
background 56,104,176 216,214,210

pl 0,0,0 0,1,0 186,178,160 ks=0

sp -2.35,1,-0.7 2 222,84,52
sp 0,1,0.4 2 255,255,255 material=glass
sp 2.35,1,-0.7 2 244,214,160 material=metal
"""
HUES = (0.02, 0.07, 0.12, 0.47, 0.55, 0.61)
COUNT = 520

random = Random(11)


def colour(saturation: float, value: float) -> str:
    return ",".join(str(round(255 * part)) for part in hsv_to_rgb(random.choice(HUES), saturation, value))


def look() -> str:
    kind = random.random()
    if kind < 0.64:
        return colour(random.uniform(0.55, 0.85), random.uniform(0.7, 0.95))
    if kind < 0.86:
        return f"{colour(random.uniform(0, 0.4), 0.93)} material=metal fuzz={random.choice((0, 0, 0.1, 0.25))}"
    return f"{colour(random.choice((0, 0.25)), 1)} material=glass"


placed = [(-2.35, -0.7, 1.3), (0, 0.4, 1.3), (2.35, -0.7, 1.3)]
lines = [HEAD]
while len(lines) <= COUNT:
    z = random.uniform(-22, 7)
    x, radius = random.uniform(-1, 1) * (8 - 0.3 * z), round(random.uniform(0.12, 0.28), 2)
    # Two balls on a floor touch when they stand 2√(r₁r₂) apart.
    if all(hypot(x - a, z - b) > 2.6 * sqrt(radius * other) for a, b, other in placed):
        placed.append((x, z, radius))
        lines.append(f"sp {x:.2f},{radius},{z:.2f} {2 * radius} {look()}")
Path(__file__).with_name("spheres.rt").write_text("\n".join(lines) + "\n")
