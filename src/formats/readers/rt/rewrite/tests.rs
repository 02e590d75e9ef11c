use std::fs;

use nalgebra::Rotation3;

use super::*;
use crate::formats::{Content, Reading, open};
use crate::scene::{Description, Edit, Item, Vector};

const CAMERA: &str = "C 0,0,9 0,0,-1 60";

fn read(file: &[u8], reading: &Reading) -> Description {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    fs::write(folder.path().join("a.rt"), file).unwrap();
    match open(&folder.path().join("a.rt"), reading).content {
        Some(Content::Scene(scene)) => std::sync::Arc::unwrap_or_clone(scene),
        _ => panic!("unreadable: {}", String::from_utf8_lossy(file)),
    }
}

/// The file with edits made to the item on a line, and the item's pose after them.
fn edited(file: &[u8], line: usize, edits: &[Edit], reading: &Reading) -> (Vec<u8>, Pose) {
    let (scene, from_base) = (read(file, reading), reading.cylinders_from_base);
    let before = scene.pose(scene.item_on_line(line).unwrap());
    let after = edits.iter().fold(before.clone(), |pose, &edit| pose.edited(edit, from_base));
    (rewrite(file, &[(line, Change { before, after: after.clone() })].into(), from_base).unwrap(), after)
}

#[track_caller]
fn assert_becomes(line: &str, edits: &[Edit], expected: &str, reading: &Reading) {
    let (file, _) = edited(format!("{line}\n{CAMERA}").as_bytes(), 1, edits, reading);
    assert_eq!(String::from_utf8(file).unwrap(), format!("{expected}\n{CAMERA}"));
}

fn shift(x: f64, y: f64, z: f64) -> Edit {
    Edit::Move(Vector::new(x, y, z))
}

fn turn(axis: usize, degrees: f64) -> Edit {
    Edit::Turn(Rotation3::from_axis_angle(&Vector::ith_axis(axis), degrees.to_radians()))
}

#[test]
fn only_the_edited_numbers_change() {
    let (grow, right) = (Edit::Grow(1), shift(0.1, 0.0, 0.0));
    for (line, edits, expected) in [
        ("SP  0.2,1.0,+0\t3.0  9,9,9 # 3.0", &[right][..], "SP  0.3,1.0,+0\t3.0  9,9,9 # 3.0"),
        ("sp 1.0, 2.0, 3.0, 2 9,9,9", &[shift(0.0, -2.0, 0.0), grow], "sp 1.0, 0, 3.0, 2.2 9,9,9"),
        ("sp reflect=0.5 1e0,0,0 2.00 9,9,9", &[grow], "sp reflect=0.5 1e0,0,0 2.2 9,9,9"),
        ("sp 1.00,0,0 2.00 9,9,9", &[grow, right, Edit::Grow(-1), shift(-0.1, 0.0, 0.0)], "sp 1.00,0,0 2.00 9,9,9"),
        ("sp 1000000.125,0,0 0.001 9,9,9", &[shift(1e-4, 0.0, 0.0)], "sp 1000000.1251,0,0 0.001 9,9,9"),
        ("pl 0,0,0 0,5,0.0 9,9,9", &[right], "pl 0.1,0,0 0,5,0.0 9,9,9"),
        ("pl 0,0,0 0,5,0.0 9,9,9", &[turn(2, 30.0)], "pl 0,0,0 -0.5,0.866025,0.0 9,9,9"),
        ("cy 0,0,0 0,1,0 9,9,9 2.0 4.0", &[Edit::Heighten(1)], "cy 0,0,0 0,1,0 9,9,9 2.0 4.4"),
        ("co 0,1.0,0 0,-1,0 2 4 9,9,9", &[grow, turn(0, 90.0)], "co 0,1.0,0 0,0,-1 2.2 4.4 9,9,9"),
        ("tr -1,0,0 1,0,0 0,3,0 9,9,9", &[grow], "tr -1.1,-0.1,0 1.1,-0.1,0 0,3.2,0 9,9,9"),
        ("l 1,2,3 .8", &[Edit::Grow(-1); 3], "l 1,2,3 0.65"),
        ("c 1,2,3 0,0,2 70 aperture=1", &[grow], "c 1,2,3 0,0,2 75 aperture=1"),
    ] {
        assert_becomes(line, edits, expected, &Reading::default());
    }
}

#[test]
fn a_mesh_line_gains_the_fields_that_it_lacks() {
    for (line, edit, expected) in [
        ("obj a.obj # bare", shift(0.0, 2.0, 0.0), "obj a.obj 0,2,0 # bare"),
        ("obj \"a.obj\" reflect=1", Edit::Grow(1), "obj \"a.obj\" 0,0,0 0,0,0 1.1 reflect=1"),
        ("obj a.obj 1.0,2,3", turn(1, 120.0), "obj a.obj 1.0,2,3 0,120,0"),
        ("obj a.obj 2", turn(0, 100.0), "obj a.obj 0,0,0 100,0,0 2"),
        ("obj a.obj 0,0,0 0,450,0 1,2,-1 9,9,9", Edit::Grow(1), "obj a.obj 0,0,0 0,450,0 1.1,2.2,-1.1 9,9,9"),
        ("obj 1,2,3 0,0,0 255,0,0 a.obj", Edit::Grow(1), "obj 1,2,3 0,0,0 1.1 255,0,0 a.obj"),
    ] {
        assert_becomes(line, &[edit], expected, &Reading::default());
    }
}

#[test]
fn other_readings_keep_the_numbers_as_their_authors_mean_them() {
    let reading = Reading { cylinders_from_base: true, left_handed: true, ..Reading::default() };
    let line = "cy 0.10,0.20,0.30 0,1,0 2 4 9,9,9";
    assert_becomes(line, &[Edit::Heighten(1), turn(2, 90.0)], "cy 0.10,0.20,0.30 -1,0,0 2 4.4 9,9,9", &reading);
    assert_becomes(line, &[shift(1.0, 0.0, 0.0)], "cy 1.1,0.20,0.30 0,1,0 2 4 9,9,9", &reading);
}

#[test]
fn the_encoding_and_the_line_ends_stay() {
    let text = |size: &str| format!("# é 🙂\r{CAMERA}\r\n\nsp\u{a0}0,0,0 {size} 9,9,9 # ü\r\ntorus 1");
    let utf16 = |text: String, to_bytes: fn(u16) -> [u8; 2]| -> Vec<u8> {
        // A lone surrogate has no UTF-8 form, and must survive all the same.
        [0xfeff, u16::from(b'#'), 0xd800].into_iter().chain(text.encode_utf16()).flat_map(to_bytes).collect()
    };
    let encodings: [&dyn Fn(String) -> Vec<u8>; 4] = [
        &|text| format!("\u{feff}{text}").into_bytes(),
        &|text| [b"#\xe9\xff", text.as_bytes()].concat(),
        &|text| utf16(text, u16::to_le_bytes),
        &|text| utf16(text, u16::to_be_bytes),
    ];
    for encode in encodings {
        assert_eq!(edited(&encode(text("2")), 4, &[Edit::Grow(1)], &Reading::default()).0, encode(text("2.2")));
    }
}

#[test]
fn a_saved_line_reads_back_as_the_edited_pose() {
    let lines = [
        "sp 1,2,3 4 9,9,9",
        "sq 1,2,3 1,2,2 4 9,9,9",
        "cy 1,2,3 0,1,1 4 5 9,9,9",
        "co 1,2,3 0,0,0 4 5 9,9,9",
        "tr 0,0,0 1,0,0 0,1,5 9,9,9",
        "obj a.obj",
        "obj 2 a.obj",
        "obj 1,2,3 2 a.obj",
        "obj a.obj 1,2,3 90,40,10 1,2,3 9,9,9",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for line in lines.iter().cycle().take(180) {
        let reading = Reading { cylinders_from_base: random.bool(), ..Reading::default() };
        let edits = [(); 3].map(|()| match random.u8(..4) {
            0 => shift(random.f64(), 0.0, -random.f64()),
            1 => turn(random.usize(..3), 15.0 * f64::from(random.i8(-12..12))),
            2 => Edit::Grow(random.i32(-3..4)),
            _ => Edit::Heighten(random.i32(-3..4)),
        });
        let file = format!("{line}\n{CAMERA}").into_bytes();
        let (saved, pose) = edited(&file, 1, &edits, &reading);
        let (mut expected, actual) = (read(&file, &reading), read(&saved, &reading));
        expected.objects[0] = pose.given_to(&expected.objects[0]).unwrap();
        let [expected, actual] = [expected, actual].map(|scene| {
            let (matrix, bounds) = (scene.objects[0].world_from_unit().matrix(), scene.bounds_of(Item::Object(0)));
            // A round shape's roll about its axis is free.
            let across = if scene.objects[0].shape.name() == "mesh" { matrix.column(0) } else { matrix.column(3) };
            [across.xyz(), matrix.column(2).xyz(), matrix.column(3).xyz(), bounds.centre().coords]
        });
        let error = (0..4).map(|at| (expected[at] - actual[at]).amax()).fold(0.0, f64::max);
        assert!(error < 1e-4, "{line} after {edits:?}: {}", String::from_utf8_lossy(&saved));
    }
}
