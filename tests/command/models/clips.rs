//! Clips, skins and morph targets.

use serde_json::json;
use tessray::Opening;

use super::builder::Gltf;
use super::{assert_bounds, census, holding};

/// Adds the clip "Go", with keys at 1 and 3 seconds.
fn animate(file: &mut Gltf, node: usize, path: &str, interpolation: &str, output: usize) {
    let sampler =
        json!({"input": file.floats("SCALAR", &[[1.], [3.]]), "output": output, "interpolation": interpolation});
    let channel = json!({"sampler": 0, "target": {"node": node, "path": path}});
    file.json["animations"] = json!([{"name": "Go", "samplers": [sampler], "channels": [channel]}]);
}

fn sliding(interpolation: &str, keys: &[f32]) -> Gltf {
    let mut file = Gltf::square();
    let output = file.floats("VEC3", &keys.iter().map(|&x| [x, 0., 0.]).collect::<Vec<_>>());
    animate(&mut file, 0, "translation", interpolation, output);
    file
}

fn square_at(x: f64) -> [[f64; 3]; 2] {
    [[x, 0., 0.], [x + 1., 1., 0.]]
}

#[test]
fn each_interpolation_between_keys_and_beyond_them() {
    // Halfway, Hermite's curve is the mean of the values plus an eighth of the span times the tangents' difference.
    let cases: [(&str, &[f32], f64); 3] =
        [("STEP", &[2., 6.], 2.), ("LINEAR", &[2., 6.], 4.), ("CUBICSPLINE", &[9., 2., 3., -1., 6., 9.], 5.)];
    for (interpolation, keys, halfway) in cases {
        let folder = sliding(interpolation, keys).saved();
        for (flags, x) in [("", 0.), ("--animation Go", 2.), ("--time 2", halfway), ("--animation 1 --time 9", 6.)] {
            assert_bounds(&census(&folder, &format!("a.glb {flags}")), square_at(x));
        }
        assert_eq!(census(&folder, "a.glb")["animations"], json!([{"name": "Go", "seconds": 3.0}]));
    }
}

#[test]
fn a_rotation_takes_the_shorter_way_at_an_even_pace() {
    let (mut file, half) = (Gltf::square(), 0.5_f32.sqrt());
    let output = file.floats("VEC4", &[[0., 0., 0., 1.], [0., 0., -half, -half]]);
    animate(&mut file, 0, "rotation", "LINEAR", output);
    let (sin, cos) = 22.5_f64.to_radians().sin_cos();
    assert_bounds(&census(&file.saved(), "a.glb --time 1.5"), [[-sin, 0., 0.], [cos, sin + cos, 0.]]);
}

#[test]
fn a_morph_applies_before_the_skin_whose_weights_are_scaled_to_one() {
    let mut file = Gltf::square();
    file.primitive()["targets"] = json!([{"POSITION": file.floats("VEC3", &[[0., 0., 2.]; 4])}]);
    file.primitive()["attributes"]["JOINTS_0"] = json!(file.bytes("VEC4", &[[0, 1, 0, 0]; 4]));
    file.primitive()["attributes"]["WEIGHTS_0"] = json!(file.floats("VEC4", &[[3., 1., 0., 0.]; 4]));
    file.json["skins"] = json!([{"joints": [1, 2]}]);
    file.json["nodes"] =
        json!([{"mesh": 0, "skin": 0, "weights": [0.5], "translation": [99, 0, 0]}, {}, {"scale": [1, 1, 5]}]);
    let output = file.floats("VEC3", &[[0., 0., 0.], [8., 0., 0.]]);
    animate(&mut file, 2, "translation", "LINEAR", output);
    assert_bounds(&census(&file.saved(), "a.glb"), [[0., 0., 2.], [1., 1., 2.]]);
    assert_bounds(&census(&file.saved(), "a.glb --time 3"), [[2., 0., 2.], [3., 1., 2.]]);
}

#[test]
fn a_clip_is_drawn_frame_by_frame_in_one_framing() {
    let folder = sliding("LINEAR", &[0., 4.]).saved();
    let flags = "a.glb --animate --fps 2 --look front --ortho --size 100x40 --samples 1";
    folder.run(&format!("{flags} -o f#.png"), 0);
    assert_eq!(folder.names().iter().filter(|name| name.ends_with(".png")).count(), 6);
    let lefts = [1, 3, 4, 6].map(|frame| {
        let picture = folder.picture(&format!("f{frame}.png"));
        (0..100).find(|&x| picture[(x, 20)].0 != [0; 3]).unwrap() as f64
    });
    let step = lefts[2] - lefts[1];
    assert!(lefts[0] == lefts[1] && step > 15.0 && (lefts[3] - lefts[2] - 2.0 * step).abs() <= 2.0, "{lefts:?}");
    folder.run(&format!("{flags} --frames 4 -o one#.png"), 0);
    assert!(folder.picture("one4.png") == folder.picture("f4.png"));
}

#[test]
fn a_line_of_a_scene_plays_on_from_its_own_time() {
    let folder = sliding("LINEAR", &[0., 4.]).saved();
    folder.write("a.rt", "A 1 255,255,255\nC 0,0,9 0,0,-1 60\nobj a.glb animation=Go time=1.5\n");
    assert_bounds(&census(&folder, "a.rt"), square_at(1.));
    assert_bounds(&census(&folder, "a.rt --time 1"), square_at(3.));
}

#[test]
fn a_missing_clip_or_flags_at_odds_are_bad_usage() {
    let folder = sliding("LINEAR", &[0., 4.]).saved();
    assert!(folder.run("a.glb --animation Run -o a.png", 2).contains("Go"));
    for flags in ["--animate --time 1", "--animate --turntable 4", "--animate --camera all", "--point-size 0.1"] {
        folder.run(&format!("a.glb {flags} -o f#.png"), 2);
    }
    assert_bounds(&census(&Gltf::square().saved(), "a.glb --time 2"), square_at(0.));
}

#[test]
fn the_library_poses_a_model_again() {
    let bytes = sliding("LINEAR", &[0., 4.]).binary();
    let (mut scene, _) = Opening::default().animation("Go").time(2.0).open_bytes("a.glb", bytes, |_| None).unwrap();
    assert_eq!(scene.animations(0).collect::<Vec<_>>(), [("Go", 3.0)]);
    assert_eq!(scene.bounds(), Some(square_at(2.)));
    scene.set_time(2.5).unwrap();
    assert_eq!(scene.bounds(), Some(square_at(3.)));
    assert!(scene.set_time(f64::NAN).is_err());
}

#[test]
fn a_rig_with_every_part_is_counted() {
    let report = census(&holding("rig.gltf", include_bytes!("rig.gltf")), "rig.gltf --time 0.5");
    let counts =
        [&report["mesh_triangles"], &report["lines"], &report["counts"]["cameras"], &report["counts"]["lights"]];
    assert_eq!(counts, [2, 16, 1, 1]);
}
