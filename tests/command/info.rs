//! `tessray info`.

use serde_json::json;

use crate::folder::{CUBE, Folder};

#[test]
fn a_cube_and_its_defects_are_counted() {
    let folder = Folder::new();
    let inward: String = CUBE
        .lines()
        .map(|line| match line.strip_prefix("f ") {
            Some(corners) => format!("f {}\n", corners.chars().rev().collect::<String>()),
            None => format!("{line}\n"),
        })
        .collect();
    let sound = json!({
        "triangles": 12, "vertices": 8, "size": [1.0, 1.0, 1.0], "area": 6.0, "shells": 1,
        "open_edges": 0, "crowded_edges": 0, "flipped_edges": 0, "inside_out": false,
    });
    for (text, changes, is_watertight) in [
        (CUBE.to_owned(), json!({}), true),
        (inward, json!({"inside_out": true}), true),
        (CUBE.replace("f 5 6 7 8\n", ""), json!({"triangles": 10, "area": 5.0, "open_edges": 4}), false),
        (CUBE.replace("f 5 6 7 8", "f 8 7 6 5"), json!({"flipped_edges": 4}), false),
        (CUBE.replace("f 5 6 7 8", "v 0 0 1\nv 9 9 9\nf 9 6 7 8\nf 5 9 10"), json!({"triangles": 13}), true),
        (
            format!("{CUBE}v 0 -1 0\nf 1 2 9\n"),
            json!({"triangles": 13, "vertices": 9, "size": [1.0, 2.0, 1.0], "area": 6.5, "open_edges": 2, "crowded_edges": 1}),
            false,
        ),
    ] {
        folder.write("a.obj", &text);
        let facts = &folder.reports("info a.obj", 0)[0];
        for (key, usual) in sound.as_object().unwrap() {
            assert_eq!(&facts[key], changes.get(key).unwrap_or(usual), "{key} of {text}");
        }
        assert_eq!(facts["watertight"], is_watertight);
        assert_eq!(facts["volume"].as_f64().map(|volume| (volume - 1.0).abs() < 1e-12), is_watertight.then_some(true));
    }
}

#[test]
fn a_bad_file_has_its_line_too_and_a_defect_its_sentence() {
    let folder = Folder::new();
    folder.write("open.obj", &CUBE.replace("f 5 6 7 8\n", ""));
    assert!(
        folder
            .reports("info absent.stl ball.rt open.obj", 1)
            .iter()
            .map(|it| it["ok"].as_bool())
            .eq([false, false, true].map(Some))
    );
    assert!(String::from_utf8(folder.printed("info open.obj", 0)).unwrap().contains("4 edges have only one face"));
}

#[test]
fn a_folder_of_scenes_is_said_to_hold_no_model() {
    let folder = Folder::new();
    folder.write("scenes/ball.rt", crate::folder::BALL);
    assert!(folder.run("info scenes", 1).contains("holds no model"));
}
