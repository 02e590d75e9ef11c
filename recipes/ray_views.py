#!/usr/bin/env python3
"""Turns a folder of models into a multi-view data set, with one Ray task for each model.

Each gets a folder of pictures, depths and a transforms.json. Those that have that file are skipped, so a run that was
stopped can be started again. A bad model is reported, and the others go on.
"""

import argparse
import os
import sys
from pathlib import Path

import numpy as np

import tessray

FORMATS = {".glb", ".gltf", ".obj", ".stl", ".ply", ".3mf", ".fbx", ".off"}


def draw_views(model: Path, folder: Path, views: int, side: int, threads: int | None = None) -> None:
    scene = tessray.Scene.load(model)
    cameras = scene.views(views, up="z" if model.suffix.lower() in (".stl", ".3mf") else "y", size=(side, side))
    pictures = [f"{number:03}.png" for number in range(views)]
    for camera, picture in zip(cameras, pictures, strict=True):
        frame = scene.render(camera, ("rgba", "depth"), threads=threads)
        frame.save(folder / picture)
        np.save((folder / picture).with_suffix(".npy"), frame.depth)
    # It comes last, and whole or not at all, so it marks the model as done.
    tessray.save_cameras(folder / "transforms.json", cameras, pictures)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path, help="a folder, which is searched with its subfolders")
    parser.add_argument("output", type=Path)
    parser.add_argument("--views", type=int, default=24)
    parser.add_argument("--side", type=int, default=512, help="of the pictures, in pixels")
    parser.add_argument("--address", help="of a cluster whose nodes share both folders; by default it starts its own")
    args = parser.parse_args()

    root = args.models.resolve()
    models = sorted(path for path in root.rglob("*") if path.suffix.lower() in FORMATS)
    folders = {model: args.output.resolve() / model.relative_to(root) for model in models}
    to_do = [model for model in models if not (folders[model] / "transforms.json").exists()]

    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    import ray

    if args.address:
        ray.init(args.address)
    else:
        ray.init("local", include_dashboard=False, _node_ip_address="127.0.0.1")

    # Ray runs a task again if its worker dies, but not if it raises.
    task = ray.remote(num_cpus=1, max_retries=3)(draw_views)
    running = {task.remote(model, folders[model], args.views, args.side, 1): model for model in to_do}
    failed = 0
    for job, model in running.items():
        try:
            ray.get(job)
        except ray.exceptions.RayError as error:
            print(f"{str(model)!r}: {getattr(error, 'cause', error)!r}", file=sys.stderr)
            failed += 1
    print(f"{len(to_do) - failed} drawn, {len(models) - len(to_do)} skipped, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
