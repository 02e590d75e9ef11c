//! What the library offers of glTF's model: environments, metals, the floor, and a model's own lights.

use std::path::Path;

use tessray::{Camera, Environment, Light, Material, Materials, Object, Opening, Scene, Settings};

/// The light at the origin, as it is seen from `eye`.
fn light_at_origin(scene: &Scene, eye: [f64; 3]) -> [f32; 4] {
    let camera = Camera::new(eye, eye.map(|at| -at), 1.0);
    scene.render(&camera, &Settings::default().size(9, 9).samples(1).floats(true)).unwrap().floats()[4 * 9 + 4]
}

#[test]
fn a_polished_metal_tints_the_environment() {
    let eye = [0.0, 0.0, 5.0];
    let red_metal = Material::matte([255, 0, 0]).metallic(1.0).roughness(0.0);
    let scene = Scene::builder()
        .camera(Camera::new(eye, [0.0, 0.0, -1.0], 40.0))
        .environment(Environment::even([255; 3]).strength(0.5))
        .object(Object::sphere([0.0; 3], 1.0).material(red_metal))
        .build()
        .unwrap();
    let [red, green, ..] = light_at_origin(&scene, eye);
    assert_eq!(scene.materials(), Materials::Pbr);
    assert!((red - 0.5).abs() < 0.02 && green < 0.02, "{red}, {green}");
}

#[test]
fn a_floor_shows_only_the_shadow_on_it() {
    let mut scene = Scene::default();
    scene.set_background([255; 3], [255; 3]);
    scene.set_environment(Environment::even([0; 3])).unwrap();
    scene.set_floor(Some(0.0)).unwrap();
    scene.add(Object::sphere([0.0, 3.0, 0.0], 1.0)).unwrap();
    for (sunlight, expected) in [([0.0, -1.0, 0.0], 0.0), ([1.0, -1.0, 0.0], 1.0)] {
        scene.set_lights([Light::sun(sunlight, 1.0)]).unwrap();
        let [red, ..] = light_at_origin(&scene, [0.0, 2.0, 5.0]);
        assert!((red - expected).abs() < 0.02, "{red} under {sunlight:?}");
    }
    assert!(scene.set_floor(Some(f64::NAN)).is_err());
}

#[test]
fn a_models_own_lights_are_multiplied_by_their_strength() {
    // A triangle round the origin, which faces a sun.
    const MODEL: &str = r#"{
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_lights_punctual"],
        "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 1}]}},
        "scene": 0,
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"mesh": 0}, {"extensions": {"KHR_lights_punctual": {"light": 0}}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [-1, -1, 0], "max": [1, 1, 0]}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "a.bin", "byteLength": 36}]
    }"#;
    let corners = |_: &Path| Some([-1f32, -1.0, 0.0, 1.0, -1.0, 0.0, 0.0, 1.0, 0.0].map(f32::to_le_bytes).concat());
    let [none, once, thrice] = [0.0, 1.0, 3.0].map(|strength| {
        let opening = Opening::default().staged(false).light_strength(strength);
        let (scene, _) = opening.open_bytes("a.gltf", MODEL, corners).unwrap();
        light_at_origin(&scene, [0.0, 0.0, 5.0])[0]
    });
    assert!(once - none > 0.02 && ((thrice - none) / (once - none) - 3.0).abs() < 0.01, "{none}, {once}, {thrice}");
}
