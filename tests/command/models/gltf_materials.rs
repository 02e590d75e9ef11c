//! glTF's base colour and alpha. Half of full light is 188 in sRGB, and a quarter 137.

use image::{ImageFormat, RgbImage};
use serde_json::json;

use super::builder::Gltf;
use super::{BLACK, BLUE, FRONT, RED, assert_colour, census, red_and_blue, stripes};

#[track_caller]
fn albedo(file: &Gltf) -> RgbImage {
    file.saved().render(&format!("a.glb --deny-warnings {FRONT}"))
}

#[test]
fn factor_picture_and_vertex_colour_multiply_in_linear_light() {
    let mut file = Gltf::square();
    file.paint(&stripes(&[[255, 188, 188, 0]], 4, ImageFormat::Png));
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.5, 0.5, 1, 0.1]);
    file.primitive()["attributes"]["COLOR_0"] = json!(file.floats("VEC3", &[[0.5, 1., 1.]; 4]));
    assert_colour(&albedo(&file), (20, 10), [137, 137, 188]);
}

#[test]
fn each_wrap_mode_under_a_texture_transform() {
    // u runs from 0 to 2, so each quarter of the square is half a picture.
    for (wrap, quarters) in
        [(10497, [RED, BLUE, RED, BLUE]), (33648, [RED, BLUE, BLUE, RED]), (33071, [RED, BLUE, BLUE, BLUE])]
    {
        let mut file = Gltf::square();
        file.paint(&red_and_blue(ImageFormat::Png));
        file.json["samplers"] = json!([{"wrapS": wrap}]);
        file.json["textures"][0]["sampler"] = json!(0);
        file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
            json!({"KHR_texture_transform": {"scale": [2, 1]}});
        let picture = albedo(&file);
        [6, 15, 24, 33].into_iter().zip(quarters).for_each(|(x, colour)| assert_colour(&picture, (x, 20), colour));
    }
}

#[test]
fn a_second_set_of_coordinates_with_nearest_texels() {
    let mut file = Gltf::square();
    file.paint(&stripes(&[[255, 0, 0, 255], [0, 0, 255, 255]], 1, ImageFormat::Png));
    file.primitive()["attributes"]["TEXCOORD_1"] =
        json!(file.floats("VEC2", &[[0., 0.], [0., 1.], [1., 1.], [1., 0.]]));
    file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["texCoord"] = json!(1);
    file.json["samplers"] = json!([{"magFilter": 9728}]);
    file.json["textures"][0]["sampler"] = json!(0);
    let picture = albedo(&file);
    assert_colour(&picture, (10, 19), BLUE);
    assert_colour(&picture, (10, 20), RED);
}

#[cfg(feature = "webp")]
#[test]
fn a_webp_picture() {
    let mut file = Gltf::square();
    file.paint(&red_and_blue(ImageFormat::WebP));
    file.json["textures"] = json!([{"extensions": {"EXT_texture_webp": {"source": 0}}}]);
    assert_colour(&albedo(&file), (30, 20), BLUE);
}

#[test]
fn a_mask_cuts_below_its_cutoff_and_leaves_the_rest_opaque() {
    let mut file = Gltf::square();
    file.paint(&stripes(&[[255, 0, 0, 70], [255, 0, 0, 85]], 8, ImageFormat::Png));
    file.json["materials"][0]["alphaMode"] = json!("MASK");
    file.json["materials"][0]["alphaCutoff"] = json!(0.3);
    file.json["materials"][0]["extensions"] = json!({"KHR_materials_unlit": {}});
    for flags in ["--tone none", "--materials phong"] {
        let picture = file.saved().render(&format!("a.glb {flags} {}", FRONT.replace("albedo", "lit")));
        assert_colour(&picture, (10, 20), BLACK);
        assert_colour(&picture, (30, 20), RED);
    }
}

#[test]
fn unlit_layers_blend_in_linear_light_in_every_mode() {
    let mut file = Gltf::square();
    let unlit = |colour: [f32; 4], mode: &str| json!({"pbrMetallicRoughness": {"baseColorFactor": colour}, "alphaMode": mode, "extensions": {"KHR_materials_unlit": {}}});
    file.json["materials"] = json!([unlit([1., 0., 0., 0.25], "BLEND"), unlit([0., 0., 1., 1.], "OPAQUE")]);
    let (front, mut behind) = (file.json["meshes"][0].clone(), file.json["meshes"][0].clone());
    behind["primitives"][0]["material"] = json!(1);
    file.json["meshes"] = json!([front, behind]);
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 1, "translation": [0, 0, -1]}]);
    for mode in ["hybrid", "trace"] {
        let picture = file.saved().render(&format!("a.glb --look front --ortho --size 40x40 --mode {mode}"));
        assert_colour(&picture, (20, 10), [137, 0, 225]);
    }
}

#[test]
fn an_unknown_extension_is_a_warning_only_on_a_drawn_material() {
    for (material, warnings) in [(0, 1), (1, 0)] {
        let mut file = Gltf::square();
        file.json["materials"] = json!([{}, {}]);
        file.json["materials"][material]["extensions"] = json!({"ACME_fur": {}});
        file.json["nodes"][0]["extensions"] = json!({"ACME_sound": {}});
        assert_eq!(census(&file.saved(), "a.glb")["diagnostics"].as_array().unwrap().len(), warnings);
    }
}
