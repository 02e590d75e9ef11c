//! FBX.

use serde_json::json;

use super::{FRONT, assert_bounds, assert_colour, census, holding};

const SLIDE: &str = include_str!("slide.fbx");

#[test]
fn a_model_is_scaled_to_metres_posed_and_coloured_without_its_hidden_node() {
    let folder = holding("a.FBX", SLIDE);
    let report = census(&folder, "a.FBX --time 0.5");
    assert_bounds(&report, [[1., 0., 0.], [2., 1., 0.]]);
    assert_eq!(report["animations"], json!([{"name": "Slide", "seconds": 1.0}]));
    assert_colour(&folder.render(&format!("a.FBX {FRONT}")), (20, 10), [204, 102, 51]);
}

#[test]
fn another_kind_of_file_or_a_cut_one_is_an_error() {
    for text in ["<html></html>", "", &SLIDE[..SLIDE.find("PolygonVertexIndex").unwrap()]] {
        assert!(holding("a.fbx", text).run("check a.fbx", 1).contains("a.fbx"));
    }
}
