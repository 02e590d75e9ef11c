import numpy as np
import pytest
from stock import EVERY, FRONT, HALVES, SQUARE, assert_same, at, holding, mixed

import tessray as t

CALLS = {
    t.Mesh: {
        "vertices": SQUARE,
        "faces": HALVES,
        "normals": SQUARE,
        "uv": SQUARE[:, :2],
        "colors": np.ones((4, 3)),
        "crease": 30,
    },
    t.Points: {"positions": SQUARE, "colors": (1, 0, 0), "size": 2},
    t.Lines: {"segments": SQUARE.reshape(2, 2, 3), "colors": 0.5, "width": 2},
    t.Cone: {"radius": 1, "height": 2},
    t.Box: {"extents": (1, 2, 3)},
    t.Phong: {"color": 1, "texture": np.ones((2, 2)), "kd": 1, "ks": 0, "shininess": 3, "reflect": 0},
    t.MetallicRoughness: {"metallic": 1, "roughness": 1, "emissive": 0, "normal_texture": np.ones((1, 1, 3))},
    t.SpotLight: {"position": (0, 0, 0), "direction": (0, 0, 1), "intensity": 2, "color": 1, "inner": 3, "outer": 9},
    t.Environment: {"source": 0.5, "strength": 1, "rotation": 5},
    t.Camera.look_at: {"eye": (0, 0, 1), "target": (0, 0, 0), "up": (0, 1, 0), "fov": 9, "size": (4, 4), "near": 1},
    t.Camera.from_intrinsics: {
        "fx": 9,
        "fy": 9,
        "cx": 1,
        "cy": 1,
        "size": (4, 4),
        "convention": "opencv",
        "pose": None,
    },
    t.Scene: {"lights": [], "ambient": 0, "environment": None, "background": 0},
    t.Scene().add: {"geometry": t.Plane(), "pose": None, "material": None, "id": 3},
    t.Scene().orbit: {"azimuth": 0, "elevation": 0, "up": "z", "fov": 9, "size": (4, 4)},
    t.Scene().cast: {"origins": (0, 0, 0), "directions": (0, 0, 1), "threads": 1},
    t.Scene().render: {
        "camera": FRONT,
        "passes": "rgb",
        "mode": "path",
        "samples": 1,
        "bounces": 1,
        "exposure": 0,
        "tone": "aces",
        "materials": "pbr",
        "seed": 1,
        "threads": 1,
    },
}
NONSENSE = [object(), 1j, float("nan"), 10**400, [[1], [2, 3]], np.zeros((2, 1, 5, 7)), {"a": 1}, b"x"]


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.__name__)
def test_nonsense_is_refused_by_the_arguments_name(call):
    good = CALLS[call]
    call(**good)
    for name in good:
        for nonsense in NONSENSE:
            with pytest.raises((TypeError, ValueError), match=name):
                call(**good | {name: nonsense})


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ("faces.*not 4", lambda: t.Mesh(SQUARE, HALVES + 1)),
        ("color.*uint8", lambda: t.Unlit((255, 0, 0))),
        ("pose.*transposed", lambda: holding(t.Plane(), at(1, 2, 3).T)),
        ("pose.*only turn and move", lambda: FRONT.with_pose(np.diag([1, 1, -1, 1]), "opengl")),
        ("size", lambda: t.Camera.look_at((0, 0, 1), (0, 0, 0), size=(40_000, 40_000))),
        ("denoise", lambda: t.Scene().render(FRONT, denoise=True)),
        (
            "cameras.*orthographic",
            lambda: t.save_cameras("a.json", [t.Camera.orthographic(1, size=(4, 4), convention="opengl")]),
        ),
    ],
)
def test_a_wrong_value_is_explained(words, call):
    with pytest.raises(ValueError, match=words):
        call()


@pytest.mark.parametrize("kind", [t.Camera, t.Geometry, t.Light, t.Material])
def test_a_class_that_cannot_be_called_names_those_that_can(kind):
    with pytest.raises(TypeError, match=f"a {kind.__name__} "):
        kind()


def test_a_refused_change_changes_nothing():
    scene = mixed()
    want, first = scene.render(FRONT, EVERY), scene.instances[0]
    for change in (
        lambda: first.geometry.update(first.geometry.vertices * np.nan),
        lambda: setattr(first, "pose", np.zeros((4, 4))),
        lambda: setattr(first, "id", 0),
        lambda: setattr(scene, "ambient", 2),
        lambda: scene.add(t.Plane(), np.zeros((4, 4))),
    ):
        with pytest.raises(ValueError):
            change()
    assert_same(scene.render(FRONT, EVERY), want)
    assert scene.add(t.Plane()).id == 5


def test_arrays_of_any_layout_are_copied():
    want = holding(t.Mesh(SQUARE, HALVES)).render(FRONT, EVERY)
    vertices, faces = np.asfortranarray(SQUARE, ">f4"), HALVES.astype("u1").repeat(2, axis=1)[:, ::2]
    mesh = t.Mesh(vertices, faces)
    vertices[:], faces[:] = 0, 0
    assert_same(holding(mesh).render(FRONT, EVERY), want)


@pytest.mark.parametrize(
    "nothing", [t.Mesh([], []), t.Mesh(SQUARE, []), t.Points([]), t.Points([[np.inf] * 3]), t.Lines([])]
)
def test_nothing_can_be_drawn(nothing):
    scene = holding(nothing)
    assert scene.bounds is None and not scene.render(FRONT, EVERY).rgba.any()
