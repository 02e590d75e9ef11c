//! Orbits, lists of cameras, passes, and saved cameras.

use std::fs;

use serde_json::{Value, json};

use crate::folder::Folder;

/// A square of side 2 round (5, 6, 7) that faces −y, which is the front when z is up.
const WALL: &str = "v 4 6 6\nv 6 6 6\nv 6 6 8\nv 4 6 8\nf 1 2 3 4\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("wall.obj", WALL);
    folder
}

/// Its header, and its values as floats.
fn npy(folder: &Folder, name: &str) -> (String, Vec<f32>) {
    let bytes = fs::read(folder.path(name)).unwrap();
    let end = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert!(bytes.starts_with(b"\x93NUMPY\x01\x00") && end % 64 == 0 && bytes[end - 1] == b'\n');
    let values = bytes[end..].as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect();
    (String::from_utf8_lossy(&bytes[10..end]).trim().into(), values)
}

fn saved(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&fs::read(folder.path(name)).unwrap()).unwrap()
}

#[track_caller]
fn assert_near(got: impl IntoIterator<Item = f64>, want: &[f64]) {
    let got: Vec<f64> = got.into_iter().collect();
    assert!(got.len() == want.len() && got.iter().zip(want).all(|(a, b)| (a - b).abs() < 1e-4), "{got:?}, {want:?}");
}

#[test]
fn passes_and_saved_cameras_are_in_the_files_coordinates() {
    let folder = folder();
    let flags = "--up z --orbit 0,0 --fov 90 --size 9x9 --passes depth,positions,normals";
    folder.run(&format!("wall.obj {flags} -o set/{{pass}}.npy --save-cameras other/{{name}}.json"), 0);
    let distance = 2f64.sqrt() / 0.9f64.atan().sin();
    let middle = |name: &str, channels: usize| {
        npy(&folder, name).1.into_iter().skip(40 * channels).take(channels).map(f64::from)
    };
    assert_near(middle("set/depth.npy", 1), &[distance]);
    assert_near(middle("set/positions.npy", 3), &[5.0, 6.0, 7.0]);
    assert_near(middle("set/normals.npy", 3), &[0.0, -1.0, 0.0]);
    assert_eq!(npy(&folder, "set/normals.npy").0, "{'descr': '<f4', 'fortran_order': False, 'shape': (9, 9, 3)}");

    let file = saved(&folder, "other/wall.json");
    assert_near(["fl_x", "cy", "w"].map(|key| file[key].as_f64().unwrap()), &[4.5, 4.5, 9.0]);
    let frame = &file["frames"][0];
    assert_eq!(frame["depth_file_path"], "../set/depth.npy");
    let column = |column: usize| (0..3).map(move |row| frame["transform_matrix"][row][column].as_f64().unwrap());
    assert_near(column(1).chain(column(3)), &[0.0, 0.0, 1.0, 5.0, 6.0 - distance, 7.0]);
}

#[test]
fn saved_views_draw_the_same_pictures_again() {
    let folder = folder();
    for input in ["wall.obj --up z", "ball.rt"] {
        folder.run(&format!("{input} --views 3 --size 40x30 --shard 3/3 -o a#.png --save-cameras all.json"), 0);
        assert_eq!(saved(&folder, "all.json")["frames"].as_array().unwrap().len(), 3);
        folder.run(&format!("{input} --cameras all.json -o b#.png"), 0);
        let [first, second] = ["a3.png", "b3.png"].map(|name| folder.picture(name).into_raw());
        assert!(first.iter().any(|&level| level > 30) && !folder.path("a1.png").exists());
        assert!(first.iter().zip(&second).filter(|(a, b)| a.abs_diff(**b) > 1).count() < 10);
    }
}

#[test]
fn a_frames_own_keys_come_before_the_files() {
    let folder = folder();
    let pose = json!([[1, 0, 0, 5], [0, 0, -1, 2], [0, 1, 0, 7], [0, 0, 0, 1]]);
    let frames =
        json!([{"transform_matrix": pose}, {"transform_matrix": pose, "fl_x": 8, "cx": 2, "w": 12, "k1": 0.1}]);
    let file = json!({"camera_angle_x": std::f64::consts::FRAC_PI_2, "w": 8, "h": 8, "frames": frames});
    folder.write("in.json", &format!("\u{feff}{file}\r\n"));
    assert!(folder.run("wall.obj --cameras in.json --passes depth -o #.png", 0).contains("distortion"));
    for (name, columns) in [("1.png", 3..5), ("2.png", 0..4)] {
        let depths = image::open(folder.path(name)).unwrap().into_luma16();
        for x in 0..depths.width() {
            assert_eq!(depths[(x, 4)].0, [if columns.contains(&x) { 4000 } else { 0 }], "{name} at {x}");
        }
    }
    assert!(folder.run("wall.obj --cameras in.json --passes depth --depth-scale 1e5 -o #.png", 0).contains("65,535"));
}

#[test]
fn a_faulty_list_is_named_with_its_fault() {
    let folder = folder();
    let pose = "[[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]";
    for (text, words) in [
        ("{\n\"frames\": [,]}".into(), "in.json:2"),
        (r#"{"frames": []}"#.into(), "no `frames`"),
        (format!(r#"{{"frames": [{{"transform_matrix": {pose}}}]}}"#), "frames[0] has neither"),
        (format!(r#"{{"fl_x": -1, "frames": [{{"transform_matrix": {pose}}}]}}"#), "focal length"),
        (
            format!(r#"{{"fl_x": 9, "frames": [{{"transform_matrix": {}}}]}}"#, pose.replacen('1', "-1", 1)),
            "more than turn",
        ),
    ] {
        folder.write("in.json", &text);
        assert!(folder.run("wall.obj --cameras in.json -o #.png", 1).contains(words), "{text}");
    }
}

#[test]
fn skipping_waits_for_every_pass() {
    let folder = folder();
    let job = "ball.rt --passes rgb,ids -o {pass}.png --skip-existing";
    folder.write("rgb.png", "");
    folder.run(job, 0);
    assert_eq!(image::open(folder.path("ids.png")).unwrap().into_luma16()[(48, 32)].0, [1]);
    folder.write("rgb.png", "");
    folder.run(job, 0);
    assert!(fs::read(folder.path("rgb.png")).unwrap().is_empty());
}

#[test]
fn bad_usage_writes_nothing() {
    let folder = folder();
    for flags in [
        "--orbit 1 -o a.png",
        "--orbit 1,2 --eye 1,2,3 -o a.png",
        "--views 2 --turntable 2 -o a#.png",
        "--views 2 --animate -o a#.png",
        "--fov 30 -o a.png",
        "--passes rgb,depth -o a.png",
        "--passes triangles -o a.png",
        "--passes depth -o a.gif",
        "--look front,top --sheet 2 -o a.npy",
        "--passes depth --shard 1/2 -o a.png",
        "--ortho -o a.png --save-cameras a.json",
        "ball.rt -o {name}.png --save-cameras a.json",
    ] {
        folder.run(&format!("wall.obj {flags}"), 2);
        assert_eq!(folder.names(), ["ball.rt", "wall.obj"], "{flags}");
    }
}
