//! `tessray check`, for people and as JSON.

use serde_json::{Value, json};

use crate::folder::{BALL, Folder};

pub const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// Runs the command, checks its status, and gives its standard output.
#[track_caller]
pub fn stdout_of(folder: &Folder, args: &str, status: i32) -> String {
    let output = folder.command(args).output().unwrap();
    assert_eq!(output.status.code(), Some(status), "{args}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The object on each line that `check --json` prints.
#[track_caller]
pub fn reports(folder: &Folder, args: &str, status: i32) -> Vec<Value> {
    let text = stdout_of(folder, &format!("check --json {args}"), status);
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The severity, file and line of each diagnostic.
pub fn places(report: &Value) -> Value {
    let place = |it: &Value| json!([it["severity"], it["file"], it["line"]]);
    report["diagnostics"].as_array().unwrap().iter().map(place).collect()
}

#[test]
fn json_counts_what_is_kept() {
    let folder = Folder::new();
    folder.write("quad.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 50 0 0\nf 1 2 3 4\nf 1 1 1\nf 1 2 9\n");
    let lines = "obj quad.obj 0,0,0 0,0,0 2\nobj lost.obj\npl 0,-9,0 0,1,0 9,9,9\nsp 7,7,7 0 9,9,9\n";
    folder.write("a.rt", &format!("{BALL}{lines}"));
    let report = reports(&folder, "a.rt", 0).remove(0);
    let counts = json!({
        "spheres": 1, "planes": 1, "cylinders": 0, "squares": 0, "triangles": 0, "cones": 0,
        "lights": 1, "cameras": 1, "meshes": 1,
    });
    assert_eq!([&report["ok"], &report["counts"], &report["mesh_triangles"]], [&json!(true), &counts, &json!(3)]);
    assert_eq!(report["bounds"], json!([[-1.0, -1.0, -1.0], [2.0, 2.0, 1.0]]));
    let expected = [("warning", "a.rt", 9), ("warning", "a.rt", 7), ("warning", "./quad.obj", 8), ("note", "a.rt", 6)];
    assert_eq!(places(&report).to_string().replace("\\\\", "/"), json!(expected).to_string());
}

#[test]
fn each_of_many_files_gets_its_verdict_in_order() {
    let folder = Folder::new();
    folder.write("bad.rt", "sp 0,0,0 1,5 9,9,9\nA 9,9,9\n");
    folder.write("a.obj", TRIANGLE);
    let all = reports(&folder, "bad.rt ball.rt balll.rt a.obj", 1);
    assert_eq!(all.iter().map(|report| report["ok"] == true).collect::<Vec<_>>(), [false, true, false, true]);
    assert_eq!(places(&all[0]), json!([["error", "bad.rt", 1], ["error", "bad.rt", 2], ["error", "bad.rt", null]]));
    assert!(all[2].to_string().contains("did you mean `ball.rt`?") && all[2]["bounds"].is_null(), "{}", all[2]);

    let expected = "bad.rt: 3 errors\nball.rt: ok (1 sphere, 1 light, 1 camera)\n1 ok, 1 with errors\n";
    assert_eq!(stdout_of(&folder, "check bad.rt ball.rt", 1), expected);
    let report = folder.run("check bad.rt", 1);
    assert!(report.starts_with("Error\n") && report.contains("1 | sp 0,0,0 1,5 9,9,9\n  |          ^^^\n"), "{report}");
    assert_eq!(folder.names(), ["a.obj", "bad.rt", "ball.rt"]);
}

#[test]
fn errors_stop_at_twenty() {
    let folder = Folder::new();
    folder.write("bad.rt", &"sp x\n".repeat(50));
    let report = folder.run("check bad.rt", 1);
    assert!(report.matches("error:").count() == 20 && report.contains("stops at 20"), "{report}");
}

#[test]
fn strict_wants_one_edition_and_the_name_of_a_scene() {
    let folder = Folder::new();
    let current = BALL.split_once('\n').unwrap().1;
    folder.write("current.rt", current);
    folder.write("current.txt", current);
    folder.write("marked.rt", &format!("\u{feff}{current}"));
    assert_eq!(folder.run("check --strict current.rt", 0), "");
    for (file, says) in [("ball.rt", "`R` is not an element"), ("current.txt", "`.rt`"), ("marked.rt", "byte-order")] {
        assert_eq!(folder.run(&format!("check {file}"), 0), "");
        let report = folder.run(&format!("check --strict {file}"), 1);
        assert!(report.contains(says), "{report}");
    }
}

#[test]
fn a_model_with_no_usable_face_is_located() {
    let folder = Folder::new();
    folder.write("commas.obj", "v 0,0,0\nv 1,0,0\nv 0,1,0\nf 1 2 3\n");
    folder.write("a.rt", &format!("{BALL}obj commas.obj\n"));
    for (args, status) in [("check commas.obj", 1), ("check a.rt", 0)] {
        let report = folder.run(args, status);
        assert!(report.contains("commas.obj:4") && report.contains("three finite numbers"), "{report}");
    }
}

#[test]
fn json_holds_no_raw_control_character() {
    let folder = Folder::new();
    folder.write("odd.rt", &format!("{BALL}\x1b\"\\\u{9b}\x7f 1\n"));
    let text = stdout_of(&folder, "check --json odd.rt", 0);
    assert!(!text.trim_end().contains(char::is_control), "{text:?}");
    let report: Value = serde_json::from_str(&text).unwrap();
    assert!(report["diagnostics"][0]["message"].as_str().unwrap().starts_with("`\x1b\"\\\u{9b}\x7f`"));
}
