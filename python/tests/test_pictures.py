import io

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from PIL import Image
from stock import EVERY, FRONT, GEOMETRY, HALVES, SQUARE, assert_same, at, holding, mixed, turn, waves

import tessray

WALL = tessray.Mesh(SQUARE * 4, HALVES)


def test_faces_and_weights_give_the_points():
    (vertices, faces), pose = waves(40), at(0.2, 0, 0, np.diag([-1, 0.8, 2]))
    frame = holding(tessray.Mesh(vertices, faces), pose).render(FRONT, GEOMETRY)
    seen = frame.ids == 1
    points = np.einsum("nc,nck->nk", frame.barycentrics[seen], vertices[faces[frame.triangles[seen]]])
    assert_allclose(points @ pose[:3, :3].T + pose[:3, 3], frame.positions[seen], atol=1e-5)
    slope = 1.2 * np.cos(3 * points[:, 0])
    inner = np.abs(points[:, 0]) < 1.3
    assert_allclose((frame.normals[seen][:, 0] / frame.normals[seen][:, 2])[inner], slope[inner], atol=0.04)


@pytest.mark.parametrize("mode", ["hybrid", "trace"])
@pytest.mark.parametrize(("size", "reach"), [(1, 0), (3, 1)])
def test_points_are_squares_that_keep_their_numbers(mode, size, reach):
    points = tessray.Points([[np.nan] * 3, [0, 0, 0], [0, 0, 1], [1, 0.5, 0]], colors=np.eye(4)[:, 1:], size=size)
    scene = holding(points)
    frame, want = scene.render(FRONT, EVERY, mode=mode, samples=1), np.full((41, 61), -1)
    want[20 - reach : 21 + reach, 30 - reach : 31 + reach] = 2
    want[15 - reach : 16 + reach, 40 - reach : 41 + reach] = 3
    assert_array_equal(frame.triangles, want)
    assert_array_equal(frame.rgb[[20, 15], [30, 40]], [(0, 255, 0), (0, 0, 255)])
    assert_allclose(frame.depth[[20, 15], [30, 40]], (4, 5), rtol=1e-6)
    assert_allclose(frame.normals[15, 40], (0, 0, 1), atol=1e-6)
    assert not frame.barycentrics.any() and np.isinf(scene.cast((0, 0, 5), (0, 0, -1)).t)


def test_lines_have_their_own_width():
    scene = holding(tessray.Lines([[[-2, 1, 0], [2, 1, 0]]], width=5))
    scene.add(tessray.Lines([[[-2, -1, 0], [2, -1, 0]]]))
    assert_array_equal(np.bincount(scene.render(FRONT, "ids").ids[:, 30])[1:], (5, 1))


@pytest.mark.parametrize(
    ("shape", "depth"),
    [
        (tessray.Sphere(2), 3),
        (tessray.Box((1, 1, 3)), 3.5),
        (tessray.Cylinder(1, 1), 4.5),
        (tessray.Cone(1, 4), 3),
        (tessray.Plane(), 5),
    ],
)
def test_shapes_lie_round_the_origin(shape, depth):
    frame = holding(shape).render(FRONT, GEOMETRY)
    assert frame.depth[20, 30] == pytest.approx(depth, abs=0.02)
    assert (frame.triangles == -1).all()


def test_phong_takes_a_ratio_and_pbr_gltfs_intensity():
    lamp = {"lights": [tessray.PointLight((0, 0, 2), 0.8, color=(1, 0.5, 0.25))]}
    phong = holding(WALL, material=tessray.Phong(0.5, kd=1, ks=0), ambient=0.1, **lamp).render(FRONT, "linear")
    assert_allclose(phong.linear[20, 30], 0.5 * (0.1 + 0.8 * np.array([1, 0.5, 0.25])), atol=1e-3)
    matte = tessray.MetallicRoughness(0.5, roughness=1)
    pbr = holding(WALL, material=matte, background=1.0, **lamp).render(FRONT, "linear")
    assert_allclose(pbr.linear[20, 30], 0.5 / np.pi * 0.8 / 4 * np.array([1, 0.5, 0.25]), rtol=0.06)


@pytest.mark.parametrize("materials", ["phong", "pbr"])
def test_a_scene_with_no_light_looks_alike_from_all_sides(materials):
    ball = holding(tessray.Sphere(1))
    first, *others = (frame.rgb.astype(int) for frame in ball.render(ball.views(4, size=(33, 33)), materials=materials))
    assert first[16, 16].min() > 100
    assert max(np.abs(other - first).mean() for other in others) < 1


def test_an_environment_shows_only_if_it_is_the_background():
    scene = holding(tessray.Sphere(1), environment=tessray.Environment(np.full((4, 8, 3), 0.25), 2))
    assert_allclose(scene.render(FRONT, "linear").linear[0, 0], 0)
    scene.background = "environment"
    assert_allclose(scene.render(FRONT, "linear").linear[0, 0], 0.5, rtol=0.01)


def test_row_zero_of_a_texture_is_its_top():
    texture = np.zeros((32, 32, 3), np.uint8)
    texture[:16, :, 0] = texture[:, 16:, 1] = 255
    uv, corners = (SQUARE[:, :2] + 1) / 2, ([15, 15, 25, 25], [25, 35, 25, 35])
    scene = holding(tessray.Mesh(SQUARE, HALVES, uv=uv), material=tessray.Unlit(texture=texture))
    want = [(255, 0, 0), (255, 255, 0), (0, 0, 0), (0, 255, 0)]
    assert_array_equal(scene.render(FRONT).rgb[corners], want)
    visual = trimesh.visual.TextureVisuals(uv, image=Image.fromarray(texture))
    assert_array_equal(
        holding(trimesh.Trimesh(SQUARE, HALVES, visual=visual)).render(FRONT, "albedo").albedo[corners], want
    )


def test_alpha_is_straight():
    square = holding(tessray.Mesh(SQUARE, HALVES), at(0, 0, 0), tessray.Unlit((0.2, 0.4, 1)), background=1.0)
    rgba = square.render(FRONT, "rgba").rgba
    assert_allclose(rgba[20, 40], (51, 102, 255, 128), atol=1)
    assert rgba[..., 3].sum() / 255 == pytest.approx(400, abs=1)


def test_a_list_of_cameras_gives_what_each_would_alone():
    scene = mixed()
    cameras = [tessray.Camera.look_at(4 * turn(seed)[0], (0, 0, 0), size=(20 + 9 * seed, 30)) for seed in range(5)]
    for camera, frame in zip(cameras, scene.render(cameras, EVERY, threads=3), strict=True):
        assert_same(frame, scene.render(camera, EVERY, threads=1))


@pytest.mark.parametrize("name", EVERY)
def test_any_pass_shows_in_a_notebook(name):
    frame = mixed().render(FRONT, name)
    array, picture = getattr(frame, name), np.array(Image.open(io.BytesIO(frame._repr_png_())))
    assert array.flags.writeable and array.flags.c_contiguous
    assert picture.shape[:2] == (41, 61) and len(np.unique(picture)) > 4
    with pytest.raises(AttributeError, match="passes="):
        getattr(frame, "depth" if name == "rgb" else "rgb")


def test_a_line_is_at_the_depth_of_its_axis():
    depth = holding(tessray.Lines([[[-1, 0, 3], [4, 0, -3]]], width=5)).render(FRONT, "depth").depth
    assert_allclose(1 / depth[20, 5:56], np.linspace(1 / 2, 1 / 8, 51), rtol=2e-3)
