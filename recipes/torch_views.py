#!/usr/bin/env python3
"""Feeds PyTorch with views of a model, which a DataLoader's workers draw as they are wanted."""

import argparse
from pathlib import Path

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

import tessray

Item = dict[str, torch.Tensor]


class Views(Dataset[Item]):
    """The scene is loaded once. Forked workers inherit it, and spawned ones get it pickled."""

    def __init__(self, model: Path, count: int, side: int = 128) -> None:
        self.scene = tessray.Scene.load(model)
        self.count = count
        self.size = side, side

    def __len__(self) -> int:
        return self.count

    def __getitem__(self, index: int) -> Item:
        azimuth, elevation = np.random.default_rng(index).uniform((0, -30), (360, 60))
        camera = self.scene.orbit(azimuth, elevation, size=self.size)
        # The workers fill the cores already.
        frame = self.scene.render(camera, ("rgb", "depth"), threads=1)
        return {
            "rgb": torch.from_numpy(frame.rgb).permute(2, 0, 1),
            "depth": torch.from_numpy(frame.depth),
            "pose": torch.from_numpy(camera.pose("opencv")),
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("--workers", type=int, default=2)
    args = parser.parse_args()
    for batch in DataLoader(Views(args.model, 64), batch_size=16, num_workers=args.workers):
        print(f"{tuple(batch['rgb'].shape)}, mean depth {batch['depth'][batch['depth'] > 0].mean():.4f}")


if __name__ == "__main__":
    main()
