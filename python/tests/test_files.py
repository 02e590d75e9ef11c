import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from stock import EVERY, FRONT, ROOT, assert_same, at, command, holding, mixed

import tessray


@pytest.mark.parametrize("file", ["scenes/mesh.rt", "scenes/studio.rt", "scenes/gallery.in", "meshes/gem.obj"])
def test_one_call_gives_the_commands_arrays(file):
    command(ROOT / file, "--size", "40x30", "--frames", 1, "--passes", ",".join(EVERY), "-o", "{pass}.npy")
    frame = tessray.render(ROOT / file, EVERY, size=(40, 30))
    assert frame.depth.any()
    for name in EVERY:
        assert_array_equal(np.load(f"{name}.npy"), getattr(frame, name), strict=True)


@pytest.mark.parametrize("file", ["mesh.rt", "studio.rt", "still-life.rt", "cornell.rt"])
def test_a_loaded_scene_is_whole_without_its_files(file):
    for folder in ("scenes", "meshes", "textures"):
        shutil.copytree(ROOT / folder, Path("own", folder))
    path = Path("own/scenes", file)
    path.write_text("".join(line for line in path.open() if not line.startswith("R ")) + "\nR 40 30\n")
    want, packed = tessray.render(path, EVERY), pickle.dumps(tessray.Scene.load(path))
    shutil.rmtree("own")
    scene = pickle.loads(packed)
    assert_same(scene.render(scene.cameras[0], EVERY), want)


def test_a_model_with_z_up_keeps_its_coordinates():
    trimesh.creation.box((1, 2, 4), at(5, 6, 7)).export("tower.stl")
    assert_allclose(tessray.Scene.load("tower.stl").bounds, [(4.5, 5, 5), (5.5, 7, 9)])
    frame = tessray.render("tower.stl", ("positions", "normals"), size=(40, 40))
    on_top = frame.normals[..., 2] > 0.99
    assert on_top.any()
    assert_allclose(frame.positions[on_top][:, 2], 9, atol=1e-4)

    command(
        "tower.stl", "--views", 2, "--size", "30x30", "--passes", "depth", "-o", "#.npy", "--save-cameras", "all.json"
    )
    frames = json.loads(Path("all.json").read_text())["frames"]
    for camera, saved in zip(tessray.load_cameras("all.json"), frames, strict=True):
        assert_allclose(
            holding("tower.stl").render(camera, "depth").depth, np.load(saved["depth_file_path"]), atol=1e-4
        )


def test_a_model_of_several_parts_can_be_deformed():
    parts = trimesh.Scene()
    for pose in (at(-1, 0, 0, np.diag([-1, 1, 2])), at(1, 0, 0)):
        parts.add_geometry(trimesh.creation.box(), transform=pose)
    parts.export("pair.glb")
    mesh = tessray.Mesh.load("pair.glb")
    scene = holding(mesh)
    assert len(mesh.faces) == 24
    mesh.update(mesh.vertices + (0, 0, 1))
    frame = scene.render(FRONT, EVERY)
    assert_allclose(frame.depth[20, [15, 45]], (3, 3.5), atol=1e-5)
    corners = mesh.vertices[mesh.faces[frame.triangles[20, 15]]]
    assert_allclose(frame.barycentrics[20, 15] @ corners, frame.positions[20, 15], atol=1e-5)


def test_faults_are_told_by_file_and_line():
    with pytest.raises(FileNotFoundError, match="nothing.obj"):
        tessray.Mesh.load("nothing.obj")
    Path("bad.rt").write_text("C 0,0,5 0,0,-1 60\n\nsp 0,0,x 1 255,0,0\n")
    with pytest.raises(tessray.LoadError, match="bad.rt:3"):
        tessray.render("bad.rt")
    with pytest.raises(tessray.LoadError, match="bad.rt"):
        tessray.Phong(texture="bad.rt")
    Path("lost.rt").write_text("A 1 9,9,9\nC 0,0,5 0,0,-1 60\nL 0,0,9 1\nsp 0,0,0 1 9,9,9\nobj lost.obj\n")
    with pytest.warns(tessray.LoadWarning, match="lost.obj") as caught:
        tessray.Scene.load("lost.rt")
    assert caught[0].filename == __file__


def test_a_frame_saves_what_the_format_holds():
    frame = mixed().render(FRONT, ("rgb", "rgba", "linear"))
    for name, want in (("deep/a.png", frame.rgba), ("a.ppm", frame.rgb)):
        frame.save(name)
        assert_array_equal(Image.open(name), want)
    frame.save("a.exr")
    assert Path("a.exr").read_bytes().startswith(b"\x76\x2f\x31\x01")
    for name in ("a.txt", "b.hdr"):
        with pytest.raises(ValueError, match="path"):
            mixed().render(FRONT).save(name)
