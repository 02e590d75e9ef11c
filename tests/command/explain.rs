//! The notes on why a picture is black, and `tessray probe`.

use serde_json::{Value, json};

use crate::check::{reports, stdout_of};
use crate::folder::Folder;

const CAMERA: &str = "C 0,0,5 0,0,-1 60";
const LIGHT: &str = "L 3,4,6 0.8";

/// The camera is on line 1, the light on line 2, a ball at the origin on line 3, and the rest follows.
fn write_scene(folder: &Folder, camera: &str, light: &str, rest: &str) {
    folder.write("a.rt", &format!("{camera}\n{light}\nsp 0,0,0 2 255,0,0\n{rest}\nA 0 255,255,255\nR 32 24\n"));
}

fn diagnostics(folder: &Folder) -> Vec<Value> {
    reports(folder, "a.rt", 0)[0]["diagnostics"].as_array().unwrap().clone()
}

#[test]
fn a_black_picture_is_explained_by_check_and_after_drawing() {
    let folder = Folder::new();
    for (camera, light, rest, line, says) in [
        ("C 0,0,5 0,0,1 60", LIGHT, "", 1, "the direction 0,0,-1 looks toward"),
        ("C 0,0,0.5 0,0,1 60", LIGHT, "", 1, "shut inside the sphere on line 3"),
        (CAMERA, LIGHT, "cy 0,0,5 0,1,0 1 1 9,9,9", 1, "shut inside the cylinder on line 4"),
        (CAMERA, "L 0,0,2 1", "pl 0,0,4 0,0,1 9,9,9", 1, "the plane on line 4 stands between"),
        (CAMERA, "L 0,0.5,0 1", "", 2, "shut inside the sphere on line 3"),
        (CAMERA, LIGHT, "pl 0,3,0 0,1,0 99,99,99", 2, "behind the plane on line 4"),
        (CAMERA, "L 3,4,6 0", "", 2, "dark"),
        (CAMERA, "L 0,0,-3 1", "", 1, "the light is behind them"),
    ] {
        write_scene(&folder, camera, light, rest);
        let note = &diagnostics(&folder)[0];
        assert!(note["severity"] == "note" && note["line"] == line, "{note}");
        assert!(note["message"].as_str().unwrap().contains(says), "{note}");
        let report = folder.run("a.rt -o out.ppm", 0);
        assert!(folder.picture("out.ppm").iter().all(|&level| level == 0) && report.contains(says), "{report}");
        assert_eq!(folder.run("a.rt -o out.ppm --quiet", 0), "");
    }
}

#[test]
fn flat_shapes_may_be_edge_on_or_behind_the_camera() {
    let folder = Folder::new();
    for (object, says) in [
        ("pl 0,0,0 0,1,0", "this plane is seen exactly edge-on"),
        ("sq 0,0,0 1,0,0 2", "this square is seen exactly edge-on"),
        ("tr 0,0,0 1,1,0 0,0,1", "this triangle is seen exactly edge-on"),
        ("pl 0,0,9 0,0,-1", "faces away from every object (the direction 0,0,1 looks"),
        ("pl 0,-1,0 0,1,0", ""),
    ] {
        folder.write("a.rt", &format!("A 1 9,9,9\n{CAMERA}\n{LIGHT}\n{object} 255,0,0"));
        let notes = diagnostics(&folder);
        assert_eq!(notes.len(), usize::from(!says.is_empty()), "{notes:?}");
        assert!(notes.iter().all(|note| note.to_string().contains(says)), "{notes:?}");
    }
}

#[test]
fn only_check_tells_of_an_object_out_of_view() {
    let folder = Folder::new();
    // At a distance of 5 the picture reaches 5 tan 30° = 2.89 to each side.
    // A ball of radius 0.2 touches its edge from 0.23 further out, and one of the 32 pixels is 0.18 wide.
    for (ball, says) in [
        ("0,0,9 0.4", "behind the camera"),
        ("3.14,0,0 0.4", "beyond the edge"),
        ("3.1,0,0 0.4", ""),
        ("2,0,0 0.17", "smaller than a pixel"),
        ("2,0,0 0.19", ""),
    ] {
        write_scene(&folder, CAMERA, LIGHT, &format!("sp {ball} 9,9,9"));
        let notes = diagnostics(&folder);
        assert_eq!(notes.len(), usize::from(!says.is_empty()), "{notes:?}");
        assert!(notes.iter().all(|note| note["line"] == 4 && note.to_string().contains(says)), "{notes:?}");
        assert_eq!(folder.run("a.rt -o out.ppm", 0), "");
    }
}

#[test]
fn a_lit_room_and_a_lamp_of_glass_need_no_note() {
    let folder = Folder::new();
    for rest in ["sp 0,0,0 50 99,99,99", "sp 3,4,6 1 255,255,255 material=glass\nC 3,4,9 0,0,-1 60"] {
        write_scene(&folder, CAMERA, LIGHT, rest);
        assert_eq!(diagnostics(&folder), [] as [Value; 0]);
    }
}

/// Within an eighth of a level, since shading takes quick square roots.
#[track_caller]
fn assert_near(found: &Value, expected: &[f64]) {
    fn numbers(value: &Value) -> Vec<f64> {
        value.as_array().map_or_else(|| vec![value.as_f64().unwrap()], |all| all.iter().flat_map(numbers).collect())
    }
    let is_near = numbers(found).iter().zip(expected).all(|(a, b)| (a - b).abs() < 5e-4);
    assert!(is_near && numbers(found).len() == expected.len(), "{found} should be {expected:?}");
}

fn probed(folder: &Folder, args: &str) -> Value {
    serde_json::from_str(&stdout_of(folder, &format!("probe {args} --json"), 0)).unwrap()
}

/// The pixel 3,0 is the point (0.75, 0.25) of the image plane, so it shows (3, 1, 0).
const WALL: &str = "R 4 2\nA 0.2 255,255,255\nC 0,0,4 0,0,-1 90\nL 6,1,4 0.5\nL 3,1,8 0.3\n\
                    tr 0,0,0 6,0,0 0,4,0 255,0,102\nsp 3,1,6 1 9,9,9\n";

#[test]
fn probe_gives_the_values_of_geometry() {
    let folder = Folder::new();
    folder.write("wall.rt", WALL);
    let probe = probed(&folder, "wall.rt 3,0");
    assert_near(&probe["view"][2], &[0.0, 0.0, 1.0, -4.0]);
    assert_near(&probe["projection"][1], &[0.0, 2.0, 0.0, 0.0]);
    assert_near(&probe["corners"], &[-1.0, 0.5, 3.0, 1.0, 0.5, 3.0, -1.0, -0.5, 3.0, 1.0, -0.5, 3.0]);
    let (hit, distance) = (&probe["hit"], 26f64.sqrt());
    assert_near(&probe["ray"]["direction"], &[3.0, 1.0, -4.0].map(|part| part / distance));
    assert_eq!(hit["object"], json!({"kind": "triangle", "line": 6}));
    assert_near(&json!([hit["t"], hit["u"], hit["v"]]), &[distance, 0.5, 0.25]);
    assert_near(&json!([hit["point"], hit["normal"], hit["ambient"]]), &[3.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.2, 0.0, 0.08]);

    let (open, blocked) = (&hit["lights"][0], &hit["lights"][1]);
    let r_dot_v = (0.6 * 3.0 + 0.8 * 4.0) / distance;
    let highlight = 0.2 * 0.5 * r_dot_v.powi(64);
    assert_near(&json!([open["n_dot_l"], open["r_dot_v"], open["diffuse"]]), &[0.8, r_dot_v, 0.32, 0.0, 0.128]);
    assert_near(&open["specular"], &[highlight; 3]);
    assert_eq!([&open["blocker"], &blocked["blocker"]], [&json!(null), &json!({"kind": "sphere", "line": 7})]);
    assert_near(&json!([blocked["diffuse"], blocked["specular"]]), &[0.0; 6]);
    assert_near(&probe["colour"], &[0.52, 0.0, 0.208].map(|level| ((level + highlight) * 255.0).round()));
    assert_eq!(probe["colour"], json!(folder.render("wall.rt --samples 1")[(3, 0)].0));
}

#[test]
fn probe_tells_of_blockers_misses_and_pixels_outside() {
    let folder = Folder::new();
    folder.write("wall.rt", WALL);
    let page = stdout_of(&folder, "probe wall.rt 3,0", 0);
    assert!(page.contains("the light on line 5: the sphere on line 7 is in the way"), "{page}");
    assert!(probed(&folder, "wall.rt 0,0")["hit"].is_null());
    assert_near(&probed(&folder, "wall.rt 0,0 --left-handed")["hit"]["point"], &[3.0, 1.0, 0.0]);
    assert!(probed(&folder, "wall.rt 3,0 --no-shadows")["hit"]["lights"][1]["blocker"].is_null());
    assert!(folder.run("probe wall.rt 4,0", 2).contains("0,0 to 3,1"));
}
