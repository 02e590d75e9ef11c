#!/usr/bin/env python3
"""What tessray alone takes for the benchmark scenes, where the Embree program has nothing to set beside it."""

from __future__ import annotations

import argparse
import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from compare import DEFAULT_BINARY, PLANS, cached_scene

SIZE = ("--size", "1920x1080")
ONE = ("--samples", "1")
ROUNDS = 3


def frame_ms(binary: Path, scene: Path, frames: int, *flags: str) -> float:
    command = [str(binary), "bench", str(scene), *SIZE, "--frames", str(frames), *flags]
    return median(float(json.loads(subprocess.check_output(command))["frame_ms"]) for _ in range(ROUNDS))


def serial_share(binary: Path, scene: Path, picture: Path) -> float:
    """Of a whole run to a PNG file on two threads: the time for which one is idle, over the processor time used."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run([str(binary), str(scene), *SIZE, "--threads", "2", "--quiet", "-o", str(picture)], check=True)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    used = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return (2 * wall - used) / used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tessray", type=Path, metavar="BIN", default=DEFAULT_BINARY)
    binary = parser.parse_args().tessray.resolve()
    os.environ.pop("SMOOTH_SHADING", None)
    print("| Scene | First frame | Later frames | First, anti-aliased | Later, anti-aliased | Serial share |")
    print("|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, plan in PLANS.items():
            scene = cached_scene(name, 1, 1)
            times = [frame_ms(binary, scene, frames, *flags) for flags in (ONE, ()) for frames in (1, plan.frames)]
            share = median(serial_share(binary, scene, Path(scratch) / "picture.png") for _ in range(ROUNDS))
            print(f"| *{name}* | " + " | ".join(f"{time:.1f}" for time in times) + f" | {share:.0%} |", flush=True)


if __name__ == "__main__":
    main()
