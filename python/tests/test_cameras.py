import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from stock import HALVES, SQUARE, at, holding, turn

import tessray

K = np.array([[70.0, 0, 27.25], [0, 90, 21.5], [0, 0, 1]])
POSE = at(*(-6 * turn(5)[:, 2]), turn(5))


def calibrated(**more):
    return tessray.Camera.from_intrinsics(70, 90, 27.25, 21.5, size=(64, 40), convention="opencv", pose=POSE, **more)


def test_each_pixel_sees_the_point_that_opencv_projects_onto_it():
    frame = holding(tessray.Sphere(1.4)).render(calibrated(), ("positions", "depth"))
    rows, columns = np.nonzero(frame.depth)
    in_camera = (frame.positions[rows, columns] - POSE[:3, 3]) @ POSE[:3, :3]
    assert len(rows) > 500
    assert_allclose(in_camera @ K.T / in_camera[:, 2:], np.column_stack([columns, rows, rows**0]), atol=1e-3)
    assert_allclose(in_camera[:, 2], frame.depth[rows, columns], atol=1e-5)


def test_the_conventions_differ_by_half_a_pixel_and_two_axes():
    camera = calibrated()
    assert_allclose(camera.intrinsics("opencv"), K)
    assert_allclose(camera.intrinsics("opengl")[:2, 2], (27.75, 22))
    assert_allclose(camera.pose("opencv"), POSE, atol=1e-12)
    assert_allclose(camera.pose("opengl"), POSE @ np.diag([1, -1, -1, 1]), atol=1e-12)


@pytest.mark.parametrize(
    "camera", [calibrated(), tessray.Camera.orthographic(4, 3, size=(30, 40), convention="opencv", pose=POSE)]
)
def test_rays_reach_the_points_at_their_depths(camera):
    scene = holding(tessray.Box((1, 2, 1.5)))
    frame, (origins, directions) = scene.render(camera, ("depth", "positions")), camera.rays()
    seen = frame.depth > 0
    assert seen.sum() > 200
    assert_allclose((origins + directions * frame.depth[..., None])[seen], frame.positions[seen], atol=1e-5)
    assert_allclose(scene.cast(origins, directions).t[seen], frame.depth[seen], atol=1e-4)


def test_near_and_far_cut_a_slice():
    scene = tessray.Scene()
    for z in (2, 0, -2):
        scene.add(tessray.Mesh(SQUARE, HALVES), at(0, 0, z))
    for near, far, want in ((0, 9, 3), (4, 9, 5), (6, 9, 7), (4, 4.5, 0)):
        camera = tessray.Camera.look_at((0, 0, 5), (0, 0, 0), size=(9, 9), near=near, far=far)
        assert scene.render(camera, "depth").depth[4, 4] == pytest.approx(want)


def test_an_orbit_fits_the_ball_round_the_bounds():
    scene = holding(tessray.Box((2, 4, 4)), at(7, 8, 9))
    distance = 3 / np.sin(np.arctan(0.9 * np.tan(np.radians(30)) / 2))
    for angles, up, way in (((90, 0), "y", (1, 0, 0)), ((0, 90), "y", (0, 1, 0)), ((0, 0), "z", (0, -1, 0))):
        pose = scene.orbit(*angles, up=up, fov=60, size=(200, 100)).pose("opengl")
        assert_allclose(pose[:3, 2:].T, [way, np.multiply(way, distance) + (7, 8, 9)], atol=1e-9)
    assert_allclose([view.pose("opengl")[1, 2] for view in scene.views(4)], (0.75, 0.25, -0.25, -0.75))


def test_saved_cameras_are_nerfs():
    tessray.save_cameras("set/transforms.json", [calibrated()] * 2, ["a.png", Path("b.png")])
    saved = json.loads(Path("set/transforms.json").read_text())
    assert_allclose([saved[key] for key in ("fl_x", "fl_y", "cx", "cy", "w", "h")], (70, 90, 27.75, 22, 64, 40))
    assert [frame["file_path"] for frame in saved["frames"]] == ["a.png", "b.png"]
    assert_allclose(tessray.load_cameras("set/transforms.json")[1].rays(), calibrated().rays(), atol=1e-12)
    assert tessray.load_cameras("set/transforms.json", size=(32, 20))[0].intrinsics("opengl")[0, 0] == pytest.approx(35)
