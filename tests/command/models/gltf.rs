//! glTF's containers, nodes, scenes and cameras.

use std::fs;

use serde_json::{Value, json};
use tessray::{Opening, Scene};

use super::builder::Gltf;
use super::{BLACK, FRONT, assert_bounds, assert_colour, census, holding};

const WHITE: [u8; 3] = [255; 3];

#[test]
fn the_contents_tell_text_from_binary_however_it_is_saved() {
    let file = Gltf::square();
    let typed = format!("\u{feff}\r\n{}", file.text().replace(",\"", ",\r\n\t\""));
    for (name, bytes) in [("a.gltf", file.binary()), ("A.GLB", file.text().into()), ("a.gltf", typed.into())] {
        let report = census(&holding(name, bytes), name);
        assert_eq!((&report["mesh_triangles"], &report["diagnostics"]), (&json!(2), &json!([])));
        assert_bounds(&report, [[0., 0., 0.], [1., 1., 0.]]);
    }
}

#[test]
fn nodes_scale_then_turn_then_move_and_may_shear() {
    let (mut file, half) = (Gltf::square(), 0.5_f64.sqrt());
    file.json["nodes"] = json!([
        {"children": [1], "translation": [10, 0, 0], "rotation": [0, 0, half, half], "scale": [2, 3, 1]},
        {"mesh": 0, "matrix": [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]},
    ]);
    assert_bounds(&census(&file.saved(), "a.glb"), [[7., 0., 5.], [10., 4., 5.]]);
}

#[test]
fn every_placing_counts_but_a_hidden_one() {
    let mut file = Gltf::square();
    let moves = file.floats("VEC3", &[[0., 0., 0.], [3., 0., 0.], [0., 0., -2.]]);
    file.json["nodes"] = json!([
        {"children": [2]},
        {"children": [2], "translation": [0, 5, 0]},
        {"mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": moves}}}},
        {"children": [2], "translation": [99, 0, 0], "extensions": {"KHR_node_visibility": {"visible": false}}},
    ]);
    let report = census(&file.saved(), "a.glb");
    assert_eq!(report["mesh_triangles"], 12);
    assert_bounds(&report, [[0., 0., -2.], [4., 6., 0.]]);
}

#[test]
fn a_back_is_seen_through_unless_it_is_double_sided_and_a_mirrored_node_keeps_its_front() {
    for (scale, is_double, front, back) in
        [(1, false, WHITE, BLACK), (-1, false, WHITE, BLACK), (1, true, WHITE, WHITE)]
    {
        let mut file = Gltf::square();
        file.json["nodes"][0]["scale"] = json!([scale, 1, 1]);
        file.json["materials"][0]["doubleSided"] = json!(is_double);
        let folder = file.saved();
        for mode in ["hybrid", "trace", "raster"] {
            let flags = format!("a.glb --mode {mode} {FRONT}");
            assert_colour(&folder.render(&flags), (20, 10), front);
            assert_colour(&folder.render(&flags.replace("front", "back")), (20, 10), back);
        }
    }
}

#[test]
fn each_mode_makes_its_triangles_lines_or_points() {
    let expected = [[0, 0, 4], [0, 2, 0], [0, 4, 0], [0, 3, 0], [1, 0, 0], [2, 0, 0], [2, 0, 0]];
    for (mode, counts) in expected.into_iter().enumerate() {
        let mut file = Gltf::square();
        *file.primitive() = json!({"attributes": {"POSITION": 0}, "mode": mode});
        let report = census(&file.saved(), "a.glb");
        assert_eq!(["mesh_triangles", "lines", "points"].map(|key| report[key].as_u64().unwrap()), counts, "{mode}");
    }
}

#[test]
fn sparse_and_quantised_positions() {
    let mut file = Gltf::square();
    let corners = file.bytes("VEC3", &[[0, 0, 0], [255, 0, 0], [255, 51, 0], [0, 51, 0]]);
    let (which, moved) = (file.view(&[2]), file.view(&[255, 51, 102]));
    file.json["accessors"][corners]["normalized"] = json!(true);
    file.json["accessors"][corners]["sparse"] =
        json!({"count": 1, "indices": {"bufferView": which, "componentType": 5121}, "values": {"bufferView": moved}});
    file.primitive()["attributes"]["POSITION"] = json!(corners);
    assert_bounds(&census(&file.saved(), "a.glb"), [[0., 0., 0.], [1., 0.2, 0.4]]);
}

#[cfg(feature = "draco")]
#[test]
fn a_draco_stream_from_the_reference_encoder() {
    use base64::prelude::{BASE64_STANDARD, Engine};
    const TETRAHEDRON: &str = "RFJBQ08CAgEBAAAABAQAAwAAAS8BARAB/wAAAQAJAwAAAgEBAQAPAwEQLwEwAwBQggQAAkABAAAQAAGA/18ABAAAAAAAAP8/\
                               AAAAAAAAAAAAAAAAAAAAAIBADg==";
    let mut file = Gltf::square();
    let draco =
        json!({"bufferView": file.view(&BASE64_STANDARD.decode(TETRAHEDRON).unwrap()), "attributes": {"POSITION": 0}});
    file.json["accessors"] = json!([{"componentType": 5126, "type": "VEC3", "count": 4}, {"componentType": 5123, "type": "SCALAR", "count": 12}]);
    *file.primitive() =
        json!({"attributes": {"POSITION": 0}, "indices": 1, "extensions": {"KHR_draco_mesh_compression": draco}});
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    let report = census(&file.saved(), "a.glb");
    assert_eq!(report["mesh_triangles"], 4);
    assert_bounds(&report, [[0., 0., 0.], [2., 3., 4.]]);
}

#[cfg(feature = "meshopt")]
#[test]
fn a_meshopt_view() {
    let mut file = Gltf::square();
    // The indices 0, 1 and 2, each as its step from the last.
    let view = file.view(&[0xd1, 0, 4, 4, 0, 0, 0, 0]);
    let mut packed = file.json["bufferViews"][view].clone();
    (packed["mode"], packed["count"], packed["byteStride"]) = (json!("INDICES"), json!(3), json!(2));
    file.json["bufferViews"][view] =
        json!({"buffer": 0, "byteLength": 6, "extensions": {"EXT_meshopt_compression": packed}});
    file.json["accessors"][2] = json!({"bufferView": view, "componentType": 5123, "type": "SCALAR", "count": 3});
    let picture = file.saved().render(&format!("a.glb {FRONT}"));
    assert_colour(&picture, (30, 30), WHITE);
    assert_colour(&picture, (10, 10), BLACK);
}

fn two_scenes() -> Gltf {
    let mut file = Gltf::square();
    file.json["nodes"] = json!([{"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0]}]);
    file.json["scenes"] = json!([{"nodes": [0], "name": "Hall"}, {"nodes": [1]}]);
    file.json["scene"] = json!(1);
    file
}

#[test]
fn a_scene_is_chosen_by_the_file_a_flag_an_option_or_the_library() {
    let (folder, first) = (two_scenes().saved(), [[0., 0., 0.], [1., 1., 0.]]);
    assert_bounds(&census(&folder, "a.glb"), [[5., 0., 0.], [6., 1., 0.]]);
    assert_bounds(&census(&folder, "a.glb --scene 1"), first);
    folder.write("a.rt", "A 1 255,255,255\nC 0,0,9 0,0,-1 60\nobj a.glb scene=1\n");
    assert_bounds(&census(&folder, "a.rt"), first);
    assert_eq!(Opening::default().scene(0).open(folder.path("a.glb")).unwrap().0.bounds(), Some(first));
    assert!(folder.run("a.glb --scene 3 -o a.png", 2).contains("Hall"));
    assert!(Opening::default().scene(2).open(folder.path("a.glb")).is_err());
}

#[test]
fn a_cameras_angle_or_height_spans_the_picture() {
    let mut file = Gltf::square();
    file.json["cameras"] = json!([
        {"type": "perspective", "perspective": {"yfov": std::f64::consts::FRAC_PI_2, "aspectRatio": 9}},
        {"type": "orthographic", "orthographic": {"ymag": 2, "xmag": 9}},
    ]);
    file.json["nodes"] = json!([
        {"mesh": 0}, {"camera": 0, "translation": [0, 0, 2]}, {"camera": 1, "translation": [0, 0, 7]},
        {"camera": 0, "translation": [0, 0, -2]},
    ]);
    let folder = file.saved();
    for camera in [1, 2] {
        // Four units span 40 pixels, and the square's corner is on the axis.
        let picture = folder.render(&format!("a.glb --camera {camera} --size 60x40 --samples 1 --view albedo"));
        for (x, y, pixel) in picture.enumerate_pixels() {
            assert_eq!(pixel.0 == WHITE, (30..40).contains(&x) && (10..20).contains(&y), "{camera}: {x},{y}");
        }
    }
    let note = folder.run("a.glb --camera 3 --size 60x40 -o a.png", 0);
    assert!(note.contains("faces away") && !note.contains("a.glb:") && !note.contains("glTF"), "{note}");
    folder.run("a.glb --camera 4 -o a.png", 2);
    folder.run("a.glb --camera 1 --look top -o a.png", 2);
}

#[test]
fn faults_name_their_part() {
    let cases: [(&str, Value, &str); 8] = [
        ("/asset/version", json!("1.0"), "1.0"),
        ("/nodes/0", json!({"mesh": 7}), "meshes[7]"),
        ("/nodes", json!([{"children": [1]}, {"mesh": 0, "children": [1]}]), "nodes[1]"),
        ("/accessors/0/count", json!(5), "accessors[0]"),
        ("/accessors/0/count", json!("many"), "accessors[0]"),
        ("/accessors/0", json!({"componentType": 5126, "type": "VEC3", "count": 200_000_000}), "accessors[0]"),
        ("/bufferViews/0/byteLength", json!(1_u64 << 62), "bufferViews[0]"),
        ("/extensionsRequired", json!(["ACME_hair"]), "ACME_hair"),
    ];
    for (pointer, value, part) in cases {
        let mut file = Gltf::square();
        file.json["extensionsRequired"] = json!([]);
        *file.json.pointer_mut(pointer).unwrap() = value;
        let report = file.saved().run("check a.glb", 1);
        assert!(report.contains(part) && report.contains("a.glb"), "{pointer}: {report}");
    }
    let whole = Gltf::square().binary();
    for length in (0..whole.len()).step_by(7) {
        assert!(Scene::from_bytes("a.glb", &whole[..length], |_| None).is_err(), "{length}");
    }
}

#[test]
fn nodes_that_double_at_each_level_are_refused_before_they_are_placed() {
    let mut file = Gltf::square();
    file.json["nodes"] = (1..40).map(|next| json!({"children": [next, next]})).chain([json!({"mesh": 0})]).collect();
    let report = file.saved().run("check a.glb", 1);
    assert!(report.contains("10"), "{report}");
}

#[test]
fn a_picture_is_sought_by_its_path_and_never_fetched() {
    for (uri, is_found) in [("red%20blue.png", true), ("RED BLUE.PNG", true), ("https://localhost/red blue.png", false)]
    {
        let mut file = Gltf::square();
        file.paint(&[]);
        file.json["images"] = json!([{"uri": uri}, {"uri": "unused.png"}]);
        let folder = file.saved();
        fs::write(folder.path("red blue.png"), super::red_and_blue(image::ImageFormat::Png)).unwrap();
        assert_eq!(census(&folder, "a.glb")["diagnostics"].as_array().unwrap().len(), usize::from(!is_found));
        assert_colour(&folder.render(&format!("a.glb {FRONT}")), (10, 20), if is_found { super::RED } else { WHITE });
    }
}

#[test]
fn mangled_files_are_opened_or_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let clean = include_bytes!("rig.gltf");
    let digits: Vec<usize> = (0..clean.len()).filter(|&at| clean[at].is_ascii_digit()).collect();
    let opened = (0..600).filter(|_| {
        let mut bytes = clean.to_vec();
        (0..2).for_each(|_| bytes[*random.choice(&digits).unwrap()] = random.u8(b'0'..=b'9'));
        Opening::default().time(0.4).open_bytes("a.gltf", bytes, |_| None).is_ok()
    });
    assert!((50..550).contains(&opened.count()));
}
