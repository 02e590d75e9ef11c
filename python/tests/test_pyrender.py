import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from numpy.testing import assert_allclose, assert_array_equal
from stock import HALVES, SQUARE, at, turn

from tessray import pyrender
from tessray.pyrender import GLTF, RenderFlags

FRONT = np.tile((0.0, 0, 1), (4, 1))


def stage(*things, camera=None, pose=None, **options):
    """A unit at z = 0 is ten pixels, and the origin lies on the centre of row 20 and column 30."""
    scene = pyrender.Scene(**options)
    scene.add(camera or pyrender.IntrinsicsCamera(50, 50, 30.5, 20.5), pose=at(0, 0, 5) if pose is None else pose)
    for thing in things:
        thing, placed = thing if isinstance(thing, tuple) else (thing, None)
        scene.add(thing, pose=placed)
    return scene


def square(normals=FRONT, color_0=None, **values):
    material = pyrender.MetallicRoughnessMaterial(**values)
    return pyrender.Mesh(
        [pyrender.Primitive(SQUARE * 1.25, normals, color_0=color_0, indices=HALVES, material=material)]
    )


def drawn(scene, flags=0, **more):
    return pyrender.OffscreenRenderer(61, 41).render(scene, flags, **more)


def reflected(base, metallic, roughness, normal, view, light):
    halfway = (view + light) / np.linalg.norm(view + light)
    lit, seen = max(normal @ light, 1e-3), abs(normal @ view)
    f0 = 0.04 * (1 - metallic) + metallic * base
    fresnel = f0 + (1 - f0) * (1 - view @ halfway) ** 5
    k = (roughness + 1) ** 2 / 8
    masking = np.prod([x / (x * (1 - k) + k) for x in (lit, seen)])
    spread = roughness**4 / (np.pi * ((normal @ halfway) ** 2 * (roughness**4 - 1) + 1) ** 2)
    return lit * (
        (1 - fresnel) * 0.96 * (1 - metallic) * base / np.pi + fresnel * masking * spread / (4 * lit * seen + 1e-3)
    )


@pytest.mark.parametrize(("metallic", "roughness"), [(0.0, 1.0), (0.2, 0.8), (1.0, 0.5)])
def test_light_follows_pyrenders_formula(metallic, roughness):
    base, tint, glow = np.array([0.8, 0.5, 0.3]), np.array([1, 0.5, 0.9]), np.array([0.0, 0.2, 0.4])
    mesh = square(
        color_0=tint, baseColorFactor=base, metallicFactor=metallic, roughnessFactor=roughness, emissiveFactor=glow
    )
    scene = stage(mesh, (pyrender.PointLight(intensity=20.0), at(3, 0, 4)), ambient_light=[0.1] * 3)
    z = np.array([0, 0, 1.0])
    light = 20 / 25 * reflected(base, metallic, roughness, z, z, np.array([0.6, 0, 0.8])) + 0.1 * base + glow**2
    color, depth = drawn(scene)
    assert_allclose(color[20, 30], 255 * (light * tint) ** (1 / 2.2), atol=0.6)
    assert depth[20, 30] == pytest.approx(5) and depth[0, 0] == 0 and (color[0, 0] == 255).all()


def test_a_back_is_culled_or_lit_as_its_front_is():
    behind, sun = np.diag([-1.0, 1, -1, 1]), pyrender.DirectionalLight(intensity=2.0)
    front = drawn(stage(square(metallicFactor=0.0), sun))[0][20, 30]
    assert not drawn(stage((square(), behind)))[1].any()
    assert not drawn(stage((square(), np.diag([-1.0, 1, 1, 1]))))[1].any()
    assert not drawn(stage((square(doubleSided=True), behind)), RenderFlags.DEPTH_ONLY).any()
    two_sided = (square(metallicFactor=0.0, doubleSided=True), behind)
    assert (drawn(stage(two_sided, sun))[0][20, 30] < 15).all()
    assert_array_equal(drawn(stage(square(None, metallicFactor=0.0), sun))[0][20, 30], front)


def test_blending_takes_all_four_channels_in_order_of_depth():
    panes = [
        (square(baseColorFactor=color, alphaMode="BLEND"), at(0, 0, z))
        for z, color in ((0, (0.0, 1, 0, 0.5)), (1, (1.0, 0, 0, 0.5)))
    ]
    flags, clear_blue = RenderFlags.FLAT | RenderFlags.RGBA, [0.0, 0, 1, 0]
    assert_allclose(drawn(stage(*panes, bg_color=clear_blue), flags)[0][20, 30], (127.5, 63.75, 63.75, 95.6), atol=0.6)
    opaque = square(baseColorFactor=(1.0, 0, 0, 0.2))
    assert_array_equal(drawn(stage(opaque, bg_color=clear_blue), flags)[0][20, 30], (255, 0, 0, 51))


def test_each_kind_of_light_has_its_flag_for_shadows():
    blind = (square(doubleSided=True), at(1.5, 0, 1.5, np.eye(3) / 4))
    lamp = at(3, 0, 3, np.array([[1, 0, 1], [0, 2**0.5, 0], [-1, 0, 1]]) / 2**0.5)
    kinds = {
        pyrender.DirectionalLight: RenderFlags.SHADOWS_DIRECTIONAL,
        pyrender.SpotLight: RenderFlags.SHADOWS_SPOT,
        pyrender.PointLight: RenderFlags.SHADOWS_POINT,
    }
    for kind, flag in kinds.items():
        scene = stage(square(metallicFactor=0.0), blind, (kind(intensity=9.0), lamp))
        assert drawn(scene, flag)[0][20, 30, 0] == 0
        assert drawn(scene, RenderFlags.SHADOWS_ALL - flag)[0][20, 30, 0] > 80


def test_masks_are_exact_and_leave_other_nodes_out():
    scene = stage((square(), at(0, 0, 1)))
    labels = {scene.add(square(color_0=(0.1, 0.2, 0.3))): (7, 130, 251)}
    color, depth = drawn(scene, RenderFlags.SEG, seg_node_map=labels)
    assert_array_equal(color, (depth > 0)[..., None] * (7, 130, 251))
    assert (depth > 0).sum() == 25 * 25


def test_orthographic_depth_is_what_pyrender_reads_back():
    depth = drawn(stage(square(), camera=pyrender.OrthographicCamera(9, 2.05, 1, 11)), RenderFlags.DEPTH_ONLY)
    z = 2 * (5 - 1) / (11 - 1) - 1
    assert_allclose(depth[depth > 0], 2 * 11 / (12 - z * 10), rtol=1e-6)
    assert (depth > 0).sum() == 25 * 25


def test_a_camera_of_ones_own_may_shift_mirror_and_see_behind_itself():
    class Weak(pyrender.Camera):
        def get_projection_matrix(self, width=None, height=None):
            return np.diag([-20 / width, 20 / height, -1, 1]) @ at(1, 0, 0)

    mesh = (square(doubleSided=True), at(0, 0, 0.5))
    depth = drawn(stage(mesh, camera=Weak(zfar=None), pose=np.eye(4)))[1]
    assert_array_equal(np.nonzero(depth[20])[0], np.arange(8, 33))
    assert depth[20, 20] == pytest.approx(2 * 0.05 / (1 + 0.5))


@pytest.mark.parametrize(
    ("mode", "order", "pixels"),
    [
        (GLTF.POINTS, [0, 1, 2, 3], 4),
        (GLTF.LINES, [0, 1, 2, 3], 42),
        (GLTF.LINE_STRIP, [0, 1, 2, 3], 61),
        (GLTF.LINE_LOOP, [0, 1, 2, 3], 80),
    ],
)
def test_points_and_lines_are_a_pixel_wide(mode, order, pixels):
    mesh = pyrender.Mesh([pyrender.Primitive(SQUARE, indices=order, mode=mode)])
    assert (drawn(stage(mesh))[1] > 0).sum() == pixels


def test_strips_fans_and_wires():
    for mode, order in ((GLTF.TRIANGLE_STRIP, [0, 1, 3, 2]), (GLTF.TRIANGLE_FAN, [0, 1, 2, 3])):
        assert (
            drawn(stage(pyrender.Mesh([pyrender.Primitive(SQUARE[order] * 1.25, mode=mode)])))[1] > 0
        ).sum() == 25 * 25
    box = stage(pyrender.Mesh.from_trimesh(trimesh.creation.box((2, 2, 2)), wireframe=True))
    assert_allclose(np.unique(drawn(box)[1].round(3)), (0, 4))
    assert drawn(box, RenderFlags.SKIP_CULL_FACES)[1].max() == pytest.approx(6, abs=0.01)


def test_what_is_set_shows_in_the_next_frame_and_in_copies():
    mesh = square(baseColorTexture=np.full((2, 2, 3), 255, np.uint8))
    (primitive,) = mesh.primitives
    primitive.texcoord_0 = SQUARE[:, :2]
    scene = stage(mesh)
    drawn(scene)
    primitive.positions = SQUARE + (0, 0, 1)
    primitive.material.baseColorFactor[1] = 0
    primitive.material.baseColorTexture.source = np.full((2, 2, 3), (200, 200, 100), np.uint8)
    for same in (scene, copy.deepcopy(scene), pickle.loads(pickle.dumps(scene))):
        color, depth = drawn(same, RenderFlags.FLAT)
        assert (*color[20, 30], depth[20, 30]) == pytest.approx((200, 0, 100, 4))


def test_a_node_has_its_matrix_and_its_parts():
    node = pyrender.Node(translation=(1, 2, 3), rotation=(0, 0, 0.5**0.5, 0.5**0.5), scale=(2, 3, 4))
    assert_allclose(node.matrix, at(1, 2, 3, [[0, -3, 0], [2, 0, 0], [0, 0, 4]]), atol=1e-12)
    twin = pyrender.Node(matrix=node.matrix)
    assert_allclose([*twin.rotation, *twin.scale], [*node.rotation, 2, 3, 4], atol=1e-12)
    sheared = pyrender.Node(matrix=at(0, 0, 0, turn(1) @ np.triu(-np.ones((3, 3)))))
    linear = sheared.matrix[:3, :3]
    sheared.translation[0] = 5
    assert_array_equal(sheared.matrix, at(5, 0, 0, linear))


def test_a_scene_is_a_tree():
    scene = pyrender.Scene()
    arm = scene.add(square(), "arm", at(1, 0, 0, np.eye(3) * 2))
    lamp = scene.add(pyrender.SpotLight(), pose=at(0, 1, 0), parent_name="arm")
    assert_array_equal(scene.get_pose(lamp)[:3, 3], (1, 2, 0))
    assert_array_equal(scene.bounds, [(-1.5, -2.5, 0), (3.5, 2.5, 0)])
    with pytest.raises(ValueError, match="already"):
        scene.add_node(lamp)
    with pytest.raises(ValueError, match="no camera"):
        drawn(scene)
    scene.remove_node(arm)
    assert not scene.nodes and not scene.lights and arm.children == [lamp]


def test_it_stands_in_by_name():
    program = (
        "import tessray.pyrender as own; own.install(); from pyrender.light import Light; assert Light is own.Light"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
    for call in (pyrender.Viewer, lambda: drawn(stage(), RenderFlags.FACE_NORMALS)):
        with pytest.raises(NotImplementedError, match="tessray"):
            call()
