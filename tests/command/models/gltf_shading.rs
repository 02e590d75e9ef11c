//! glTF's lights and material extensions, on a square that is seen from straight ahead.

use std::f32::consts::PI;

use image::ImageFormat;
use serde_json::{Value, json};

use super::builder::Gltf;
use super::{census, stripes};
use crate::physical::{assert_light, light_of};

fn square(material: Value) -> Gltf {
    let mut file = Gltf::square();
    file.json["materials"][0] = material;
    file
}

fn matte() -> Value {
    json!({"pbrMetallicRoughness": {"metallicFactor": 0}, "extensions": {"KHR_materials_specular": {"specularFactor": 0}}})
}

/// With its node's other keys.
fn lit_by(mut file: Gltf, light: Value, mut node: Value) -> Gltf {
    file.json["extensions"] = json!({"KHR_lights_punctual": {"lights": [light]}});
    node["extensions"] = json!({"KHR_lights_punctual": {"light": 0}});
    file.json["nodes"].as_array_mut().unwrap().push(node);
    file
}

/// The mean light in the middle of the square.
#[track_caller]
fn shown(file: &Gltf, flags: &str) -> [f32; 3] {
    light_of(&file.saved(), &format!("a.glb --eye 0.5,0.5,10 --target 0.5,0.5,0 --fov 0.1 --size 8x8 {flags}"))
}

#[test]
fn a_bare_model_is_physical_unless_phong_is_asked_for() {
    let file =
        square(json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [0.5, 0.5, 0.5]}));
    let middle = |flags: &str| file.saved().render(&format!("a.glb --look front --size 9x9 {flags}"))[(4, 4)][0];
    // The neutral curve takes 0.04 off, and a black metal reflects nothing from the front.
    assert_eq!([middle(""), middle("--tone none")], [181, 188]);
    assert!(middle("--materials phong") > 195);
    assert_light(shown(&file, "--exposure 2"), [2.0; 3], 0.01);
}

#[test]
fn lights_are_in_lux_and_candela() {
    let above = json!({"translation": [0.5, 0.5, 2]});
    let cases = [
        (json!({"type": "directional", "intensity": 2, "color": [1, 0.5, 0]}), [2.0, 1.0, 0.0]),
        (json!({"type": "point", "intensity": 8}), [2.0; 3]),
        (json!({"type": "point", "intensity": 8, "range": 4}), [2.0 * 15.0 / 16.0; 3]),
        (json!({"type": "spot", "intensity": 8, "spot": {}}), [2.0; 3]),
        (json!({"type": "point", "intensity": -8, "color": [9, -1, 1], "range": -1}), [0.0; 3]),
    ];
    for (light, lux) in cases {
        for mode in ["hybrid", "raster", "path"] {
            let found = shown(
                &lit_by(square(matte()), light.clone(), above.clone()),
                &format!("--environment none --mode {mode} --samples 2"),
            );
            assert_light(found, lux.map(|lux| lux / PI), 0.005);
        }
    }
}

#[test]
fn lights_that_would_blind_are_metered() {
    for (generator, lux, flags, expected) in [
        ("other", 150.0, "", 150.0),
        ("other", 5e4, "", PI),
        ("Khronos glTF Blender I/O", 1366.0, "", 2.0),
        ("Khronos glTF Blender I/O", 40.0, "", PI),
        ("Khronos glTF Blender I/O", 40.0, "--light-strength 0.5", 20.0),
    ] {
        let mut file = lit_by(square(matte()), json!({"type": "directional", "intensity": lux}), json!({}));
        file.json["asset"]["generator"] = generator.into();
        assert_light(shown(&file, &format!("--environment none {flags}")), [expected / PI; 3], 0.005 * expected);
        assert_eq!(census(&file.saved(), "a.glb")["diagnostics"].to_string().contains("scaled by"), expected != lux);
    }
}

#[test]
fn a_normal_map_follows_the_tangents_or_else_the_picture() {
    // The light comes from 45° toward +x, and the map leans 0.6 along its red.
    let turned = json!({"rotation": [0, (PI / 8.0).sin(), 0, (PI / 8.0).cos()]});
    for (tangent, toward_x) in
        [(None, 0.6), (Some([1., 0., 0., 1.]), 0.6), (Some([-1., 0., 0., 1.]), -0.6), (Some([0., 1., 0., 1.]), 0.0)]
    {
        let mut file = Gltf::square();
        file.paint(&stripes(&[[204, 128, 230, 255]], 4, ImageFormat::Png));
        file.json["materials"][0] = matte();
        file.json["materials"][0]["normalTexture"] = json!({"index": 0});
        file.primitive()["attributes"]["NORMAL"] = json!(file.floats("VEC3", &[[0., 0., 1.]; 4]));
        if let Some(tangent) = tangent {
            file.primitive()["attributes"]["TANGENT"] = json!(file.floats("VEC4", &[tangent; 4]));
        }
        let file = lit_by(file, json!({"type": "directional", "intensity": PI}), turned.clone());
        assert_light(shown(&file, "--environment none"), [(toward_x + 0.8) / 2f32.sqrt(); 3], 0.01);
    }
}

#[test]
fn under_an_even_sky_each_layer_shows_its_share() {
    let black = json!({"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0, "roughnessFactor": 0});
    let tinted = json!({"baseColorFactor": [1, 0.5, 0, 1], "metallicFactor": 0, "roughnessFactor": 0});
    let with = |core: &Value, name: &str, values: Value| json!({"pbrMetallicRoughness": core, "extensions": {format!("KHR_materials_{name}"): values}});
    for (material, expected) in [
        (json!({"pbrMetallicRoughness": black}), [0.04; 3]),
        (with(&black, "ior", json!({"ior": 3})), [0.25; 3]),
        (with(&black, "specular", json!({"specularFactor": 0.5, "specularColorFactor": [50, 2, 0]})), [0.5, 0.04, 0.0]),
        (with(&black, "clearcoat", json!({"clearcoatFactor": 1})), [0.04 + 0.96 * 0.04; 3]),
        (with(&tinted, "transmission", json!({"transmissionFactor": 1})), [1.0, 0.52, 0.04]),
        (with(&tinted, "unlit", json!({})), [1.0, 0.5, 0.0]),
    ] {
        for mode in ["hybrid", "path"] {
            assert_light(
                shown(&square(material.clone()), &format!("--environment 255,255,255 --mode {mode} --samples 64")),
                expected,
                0.012,
            );
        }
    }
}

#[test]
fn a_solid_absorbs_over_the_way_that_rays_take_inside() {
    let volume = json!({"thicknessFactor": 9, "attenuationColor": [1, 0.5, 0.25], "attenuationDistance": 0.25});
    let mut file = square(json!({"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}, "extensions": {
        "KHR_materials_transmission": {"transmissionFactor": 1}, "KHR_materials_ior": {"ior": 1}, "KHR_materials_volume": volume}}));
    // Its back is the same square, turned round, half a unit behind.
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "rotation": [0, 1, 0, 0], "translation": [1, 0, -0.5]}]);
    for mode in ["hybrid", "path"] {
        assert_light(
            shown(&file, &format!("--environment 255,255,255 --mode {mode} --samples 64")),
            [1.0, 0.25, 0.0625],
            0.01,
        );
    }
}

#[test]
fn a_mask_cuts_out_in_raster_mode_too() {
    let file = square(json!({"pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.4]}, "alphaMode": "MASK"}));
    assert_light(shown(&file, "--mode raster --background 255,0,255"), [1.0, 0.0, 1.0], 0.001);
}

#[test]
fn values_out_of_range_give_only_finite_light() {
    for value in [-1e30, 0.0, 1e-30, 1e30] {
        let colour = [value, 1.0, value];
        let material = json!({
            "pbrMetallicRoughness": {"baseColorFactor": [value, 1, 0, 1], "metallicFactor": 0.3, "roughnessFactor": value},
            "emissiveFactor": colour,
            "extensions": {
                "KHR_materials_ior": {"ior": value},
                "KHR_materials_specular": {"specularFactor": value, "specularColorFactor": colour},
                "KHR_materials_transmission": {"transmissionFactor": 0.5},
                "KHR_materials_volume": {"thicknessFactor": 1, "attenuationColor": colour, "attenuationDistance": value},
                "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": value},
                "KHR_materials_sheen": {"sheenColorFactor": colour, "sheenRoughnessFactor": value},
            },
        });
        let file = lit_by(
            square(material),
            json!({"type": "point", "intensity": value}),
            json!({"translation": [0.5, 0.5, 0]}),
        );
        for flags in ["--occlusion --floor", "--mode path --samples 4 --denoise --tone neutral"] {
            let light = shown(&file, flags);
            assert!(
                light.iter().all(|level| (0.0..f32::INFINITY).contains(level)),
                "{light:?} for {value} with {flags}"
            );
        }
    }
}
