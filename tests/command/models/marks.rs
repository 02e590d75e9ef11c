//! Points and lines.

use image::RgbImage;
use serde_json::json;

use super::builder::Gltf;
use super::{GREEN, census, holding};

const VIEW: &str = "--look front --size 80x80 --samples 1";

fn count(picture: &RgbImage, colour: [u8; 3]) -> usize {
    picture.pixels().filter(|pixel| pixel.0 == colour).count()
}

/// Green vertices, the last far behind the others.
fn ply(more_header: &str, more: &str) -> String {
    format!(
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n\
         property uchar r\nproperty uchar g\nproperty uchar b\n{more_header}end_header\n\
         0 0 0 0 255 0\n1 0 0 0 255 0\n0.4 0.9 -3 0 255 0\n{more}"
    )
}

#[test]
fn a_point_is_an_unlit_square_of_one_size_at_any_distance_in_every_mode() {
    let folder = holding("a.ply", ply("", ""));
    for mode in ["hybrid", "trace", "raster"] {
        for (flag, side) in [("", 3), ("--point-size 5", 5)] {
            let picture = folder.render(&format!("a.ply --deny-warnings --mode {mode} {flag} {VIEW}"));
            assert_eq!(count(&picture, GREEN), 3 * side * side, "{mode} {flag}");
        }
    }
}

#[test]
fn edges_are_drawn_as_wide_as_asked_and_without_their_vertices() {
    let folder = holding("a.ply", ply("element edge 1\nproperty int vertex1\nproperty int vertex2\n", "0 1\n"));
    let report = census(&folder, "a.ply");
    assert_eq!([&report["lines"], &report["points"]], [1, 0]);
    let picture = folder.render(&format!("a.ply --ortho --line-width 4 {VIEW}"));
    assert_eq!((0..80).filter(|&y| picture[(40, y)].0 == GREEN).count(), 4);
}

#[test]
fn an_obj_or_an_off_shows_marks_only_if_it_has_no_faces() {
    let corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (name, text, counts, warnings) in [
        ("a.obj", corners.to_owned(), [3, 0], 1),
        ("a.obj", format!("{corners}l 1 2 3\np -1\n"), [1, 2], 1),
        ("a.obj", format!("{corners}l 1 2 3\nf 1 2 3\n"), [0, 0], 0),
        ("a.off", format!("OFF 3 0 0\n{}", corners.replace("v ", "")), [3, 0], 0),
    ] {
        let report = census(&holding(name, &text), name);
        assert_eq!([&report["points"], &report["lines"]], counts, "{text}");
        assert_eq!(report["diagnostics"].as_array().unwrap().len(), warnings, "{text}");
    }
}

#[test]
fn a_point_is_hidden_behind_a_face_and_casts_no_shadow_on_it() {
    let draw = |depth: f32| {
        let mut file = Gltf::square();
        let attributes = json!({"POSITION": file.floats("VEC3", &[[0.5, 0.5, depth]]), "COLOR_0": file.floats("VEC3", &[[0., 1., 0.]])});
        file.json["meshes"][0]["primitives"] = json!([file.primitive().clone(), {"attributes": attributes, "mode": 0}]);
        let folder = file.saved();
        folder.write("a.rt", "A 0.1 255,255,255\nC 0.5,0.5,2 0,0,-1 40\nL 2,0.5,2 0.7\nobj a.glb\n");
        folder.render("a.rt --size 80x80 --samples 1 --point-size 6")
    };
    let (behind, before) = (draw(-0.2), draw(0.2));
    assert_eq!((count(&behind, GREEN), count(&before, GREEN)), (0, 36));
    assert!(before.pixels().zip(behind.pixels()).all(|(a, b)| a.0 == GREEN || a[0].abs_diff(b[0]) <= 1));
}

#[test]
fn splats_show_their_base_colour() {
    let names =
        ["x", "y", "z", "nx", "ny", "nz", "f_dc_0", "f_dc_1", "f_dc_2"].map(|name| format!("property float {name}\n"));
    let rows = "0 0 0 0 0 0 9 -9 0.3545\n1 1 0 0 0 0 9 -9 0.3545\n";
    let folder =
        holding("a.ply", format!("ply\nformat ascii 1.0\nelement vertex 2\n{}end_header\n{rows}", names.concat()));
    assert_eq!(count(&folder.render(&format!("a.ply {VIEW}")), [255, 0, 153]), 18);
}
