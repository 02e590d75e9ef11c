import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose
from stock import EVERY, FRONT, HALVES, SQUARE, assert_same, at, holding, mixed, waves

import tessray


def test_every_instance_in_every_scene_follows_its_mesh():
    mesh = tessray.Mesh(*waves(12))
    scenes = [holding(mesh), holding(mesh, at(0, 0, 1), tessray.Unlit())]
    scenes[0].render(FRONT)
    mesh.update(waves(12, 2)[0])
    fresh = tessray.Mesh(*waves(12, 2))
    for scene, want in zip(scenes, [holding(fresh), holding(fresh, at(0, 0, 1), tessray.Unlit())], strict=True):
        for name in ("depth", "normals", "linear"):
            assert_allclose(
                getattr(scene.render(FRONT, name), name), getattr(want.render(FRONT, name), name), atol=1e-4
            )
    assert_allclose(mesh.vertices, fresh.vertices)


def test_instances_are_set_hidden_and_removed():
    scene, square = tessray.Scene(), tessray.Mesh(SQUARE, HALVES)
    front, middle, back = (scene.add(square, at(0, 0, z)) for z in (1, 0, -1))

    def seen():
        frame = scene.render(FRONT, ("ids", "depth"))
        return frame.ids[20, 30], round(float(frame.depth[20, 30]), 4)

    assert seen() == (1, 4)
    scene.remove(front)
    assert seen() == (2, 5)
    middle.visible = False
    back.id = 77
    assert seen() == (77, 6)
    back.pose = at(0, 0, 3)
    assert seen() == (77, 2)
    assert scene.instances == (middle, back) and scene.add(square).id == 4
    with pytest.raises(ValueError, match="no longer"):
        front.pose = None


def test_a_material_picks_the_model_only_while_it_is_there():
    scene = holding(tessray.Sphere(1), lights=[tessray.SunLight((0, 0, -1))])
    before, (ball,) = scene.render(FRONT, EVERY), scene.instances
    ball.material = tessray.MetallicRoughness()
    assert_same(scene.render(FRONT, EVERY), scene.render(FRONT, EVERY, materials="pbr"))
    ball.material = None
    assert_same(scene.render(FRONT, EVERY), before)


def test_the_list_of_lights_may_be_changed_in_place():
    scene = holding(tessray.Mesh(SQUARE, HALVES), material=tessray.Phong(kd=1, ks=0), ambient=0.2)
    levels = [scene.render(FRONT).rgb[20, 30, 0]]
    scene.lights.append(tessray.SunLight((0, 0, -1), 0.4))
    assert [*levels, scene.render(FRONT).rgb[20, 30, 0]] == [51, 153]


def test_a_copy_has_instances_of_its_own():
    scene = mixed()
    want = scene.render(FRONT, EVERY)
    for twin in (copy.copy(scene), copy.deepcopy(scene)):
        assert_same(twin.render(FRONT, EVERY), want)
        twin.instances[0].visible = False
        twin.lights.clear()
        assert not np.array_equal(twin.render(FRONT, "depth").depth, want.depth)
    assert_same(scene.render(FRONT, EVERY), want)


def test_values_are_immutable_and_compare_by_their_arguments():
    assert tessray.Phong(0.5) == tessray.Phong((0.5, 0.5, 0.5, 1)) != tessray.Phong(0.5, ks=0)
    assert len({tessray.Sphere(1), tessray.Sphere(1.0), tessray.SunLight((0, 1, 0))}) == 2
    with pytest.raises(AttributeError, match="immutable"):
        tessray.Phong().kd = 1
