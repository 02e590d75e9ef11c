//! Building a scene without arithmetic, and learning why it is black.

use crate::folder::{BALL, CUBE, Folder};

fn assert_near(actual: &serde_json::Value, expected: &[f64]) {
    let numbers: Vec<f64> = actual.to_string().split(['[', ']', ',']).filter_map(|part| part.parse().ok()).collect();
    assert!(
        numbers.len() == expected.len() && numbers.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-4),
        "{actual}"
    );
}

#[test]
fn a_mesh_is_stood_up_fitted_and_rested() {
    let folder = Folder::new();
    folder.write("a.obj", "v 1 1 1\nv 2 1 1\nv 1 3 1\nv 1 1 5\nf 1 2 3\nf 1 2 4\n");
    for (options, bounds) in [
        ("up=z", [11.0, 1.0, -3.0, 12.0, 5.0, -1.0]),
        ("fit=2", [9.75, -0.5, -1.0, 10.25, 0.5, 1.0]),
        ("0,0,0 2 rest=-3 fit=2 UP=Z", [9.5, -3.0, -1.0, 10.5, 1.0, 1.0]),
    ] {
        folder.write(
            "a.rt",
            &format!("A 0.2 255,255,255\nL 0,0,9 1\nC 0,0,9 0,0,0 60 at=12,0,4\nobj a.obj 10,0,0 {options}\n"),
        );
        assert_near(&folder.reports("check a.rt --deny-warnings", 0)[0]["bounds"], &bounds);
    }
    assert_near(&folder.reports("probe a.rt 0,0 --size 1", 0)[0]["ray"]["direction"], &[12.0 / 13.0, 0.0, -5.0 / 13.0]);
}

#[test]
fn a_model_becomes_a_scene_with_its_picture() {
    let folder = Folder::new();
    folder.write("in/a#.obj", &CUBE.replace("v 1 1 1", "v 2 3 1"));
    for flags in ["--size 80x60", "--size 60x80 --up z --look top --colour 200,90,20"] {
        folder.run(&format!("in/a#.obj {flags} -o out/a.rt"), 0);
        let [model, scene] =
            [format!("in/a#.obj {flags}"), "out/a.rt --deny-warnings".into()].map(|args| folder.render(&args));
        assert!(
            model.len() == scene.len()
                && model.iter().zip(scene.iter()).filter(|(a, b)| a.abs_diff(**b) > 2).count() < 30
        );
    }
    folder.run("ball.rt -o other.rt", 2);
}

#[test]
fn a_scene_refuses_the_flags_of_several_frames() {
    let folder = Folder::new();
    folder.write("a.obj", CUBE);
    for flags in ["--turntable 3", "--views 2", "--look top,iso", "--animate", "--camera all", "--sheet 2"] {
        for output in ["a.rt", "a#.rt"] {
            let report = folder.run(&format!("a.obj {flags} -o {output}"), 2);
            let flag = flags.split_whitespace().next().unwrap();
            assert!(report.contains(flag) && report.contains("one view") && !report.contains('#'), "{report}");
        }
    }
    assert_eq!(folder.names(), ["a.obj", "ball.rt"]);
}

#[test]
fn a_black_picture_gets_its_cause_from_check_and_from_drawing() {
    let folder = Folder::new();
    folder.write("cube.obj", CUBE);
    let unlit = BALL.replace("A 0.2", "A 0");
    for (name, text, says) in [
        ("a.rt", BALL.replace("255,0,0", "1,0.2,0.2"), "from 0 to 1"),
        ("a.rt", BALL.replace("255,255,255", "1,1,1"), "from 0 to 1"),
        ("a.rt", BALL.replace("255,0,0", "0,0,0"), "every object in view is black"),
        ("a.rt", unlit.replace("0.8 255,255,255", "0.8 0,255,255"), "lack this light's colour"),
        ("a.rt", unlit.replace("sp 0,0,0 2", "pl 0,4,0 0,1,0"), "lies in the plane"),
        ("a.rt", unlit.replace("0.8", "0.01"), "next to no light"),
        ("a.in", "object cube.obj\nobserver 0 0 9 0 0 0 0 .1 2 15\ndisplay\n".into(), "beyond the far plane"),
    ] {
        folder.write(name, &text);
        for args in [format!("check {name}"), format!("{name} --size 60 -o out.png")] {
            assert!(folder.run(&args, 0).contains(says), "{args}: {text}");
        }
    }
    assert_eq!(folder.run("ball.rt --size 400 -o out.png", 0), "");
}

#[test]
fn probe_gives_the_true_shape_and_a_scripts_own_projection() {
    let folder = Folder::new();
    for (shape, t, normal) in [
        ("sp 0.6,0,0 2", 4.2, [-0.6, 0.0, 0.8]),
        ("cy 0.6,0,0 0,1,0 2 2", 4.2, [-0.6, 0.0, 0.8]),
        ("cy 0.6,0,0 0,0,1 2 2", 4.0, [0.0, 0.0, 1.0]),
        ("co 0,2,0 0,-1,0 6 4", 3.5, [0.0, 0.6, 0.8]),
    ] {
        folder.write("a.rt", &BALL.replace("sp 0,0,0 2", shape));
        let exact = &folder.reports("probe a.rt 0,0 --size 1", 0)[0]["hit"]["exact"];
        assert_near(&exact["t"], &[t]);
        assert_near(&exact["normal"], &normal);
    }
    folder.write("cube.obj", CUBE);
    let observer = |planes| format!("observer 0 0 9 0 0 0 0 {planes} 45\ndisplay\n");
    folder.write("a.in", &format!("object cube.obj\n{}viewport -1 0 -1 0\n{}", observer(".1 99"), observer("2 10")));
    let rows = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, -1.25, -2.5], [0.0, 0.0, -1.0, 0.0]];
    assert_near(&folder.reports("probe a.in 9,400 --frames 2", 0)[0]["projection"], rows.as_flattened());
    folder.run("probe a.in 9,9 --frames 3", 2);
}
