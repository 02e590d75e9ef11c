//! Scenes as people save them, the flags that change how they are read, and the limits on reading.

use std::fs;

use image::RgbImage;
use serde_json::json;

use crate::check::{TRIANGLE, places, reports};
use crate::folder::{BALL, Folder, stderr_of};

const SET: &str = "R 96 64\nA 0.2 255,255,255\nC 1,2,7 0,-0.2,-1 60\nL 3,4,6 0.8\npl 0,-1,0 0,1,0 9,200,9\n";
const TOWER: &str = "cy -1,0.5,0 0,1,0 1 3 255,99,0\n";

fn drawn(folder: &Folder, scene: &str, flags: &str) -> RgbImage {
    folder.write("drawn.rt", scene);
    folder.render(&format!("drawn.rt --samples 1 {flags}"))
}

#[track_caller]
fn assert_alike(a: &RgbImage, b: &RgbImage) {
    let apart = a.iter().zip(b.iter()).filter(|(a, b)| a.abs_diff(**b) > 1).count();
    assert!(a.dimensions() == b.dimensions() && apart <= 6, "{apart} levels differ");
}

#[test]
fn a_scene_gives_one_picture_however_it_is_saved() {
    let folder = Folder::new();
    let plain = format!("{SET}{TOWER}");
    let (expected, marked) = (drawn(&folder, &plain, ""), format!("\u{feff}{plain}"));
    fs::create_dir(folder.path("mes scènes")).unwrap();
    for (case, text) in [
        ("UTF-8 mark", marked.clone().into_bytes()),
        ("UTF-16 LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("Latin-1 comment", [b"# \xe9t\xe9\n", plain.as_bytes()].concat()),
        ("CRLF", plain.replace('\n', "\r\n").into()),
        ("CR", plain.replace('\n', "\r").into()),
        ("tabs", plain.replace(' ', "\t").into()),
        ("no-break spaces", plain.replace(' ', "\u{a0}").into()),
        ("capitals", plain.to_uppercase().into()),
        ("no last line end", plain.trim_end().into()),
    ] {
        fs::write(folder.path("mes scènes/été 1.RT"), text).unwrap();
        assert_eq!(stderr_of(folder.command("--samples 1 -o out.ppm").arg("mes scènes/été 1.RT"), 0), "", "{case}");
        assert!(folder.picture("out.ppm") == expected, "{case}");
    }
}

#[test]
fn a_scene_that_takes_liberties_is_drawn_as_its_tidy_twin() {
    let folder = Folder::new();
    let loose = "A 1 0,0,255\nr 96 64\nR wide\na .2 255, 255, 999,\nc 1,2,7 0,-1,-5 60\nc 0,0,0 1,0,0 9\nl 3,4,+6 8e-1\n\
                 pl 0,-1,0 0,0,0 wet 9,200,9 0.5\ncy -1,.5,0 0,9,0 255,99,-1 1. 3\nsp 0,0,0 0 9,9,9\nvase 0,0,0 2\n\
                 cn 1,1,0 0,-2,0 1 2 0,0,255\ntri 2,0,0 3,0,0 2,2,0 255,255,0";
    let tidy = format!("{SET}{TOWER}co 1,1,0 0,-1,0 1 2 0,0,255\ntr 2,0,0 3,0,0 2,2,0 255,255,0");
    assert_alike(&drawn(&folder, loose, ""), &drawn(&folder, &tidy, ""));
}

#[test]
fn other_authors_readings_need_no_edit() {
    let (folder, scene) = (Folder::new(), format!("{SET}{TOWER}"));
    let usual = drawn(&folder, &scene, "");
    for mode in ["hybrid", "trace"] {
        let flipped = drawn(&folder, &scene, &format!("--left-handed --mode {mode}"));
        assert_alike(&image::imageops::flip_horizontal(&flipped), &usual);
    }
    let from_base = scene.replace("-1,0.5,0", "-1,-1,0");
    assert_alike(&drawn(&folder, &from_base, "--cylinder-origin base"), &usual);
    let upright = 2.0 * (30f64.to_radians().tan() * 64.0 / 96.0).atan().to_degrees();
    assert_alike(&drawn(&folder, &scene.replace(" 60\n", &format!(" {upright}\n")), "--fov-axis vertical"), &usual);
}

#[test]
fn a_denied_warning_leaves_no_picture_but_a_note_does() {
    let folder = Folder::new();
    folder.write("gap.rt", &format!("{BALL}obj absent.obj\n"));
    let report = folder.run("gap.rt -o out.png --deny-warnings --quiet", 1);
    assert!(report.starts_with("Error\n") && report.contains("gap.rt:6"), "{report}");
    assert_eq!(places(&reports(&folder, "gap.rt --deny-warnings", 1)[0])[0], json!(["error", "gap.rt", 6]));
    assert_eq!(folder.names(), ["ball.rt", "gap.rt"]);
    folder.write("cone.rt", &format!("{BALL}co 0,0,99 0,1,0 1 1 9,9,9\n"));
    assert!(folder.run("check cone.rt --deny-warnings", 0).starts_with("note"));
}

#[test]
fn a_file_outside_the_root_is_told_of_as_if_it_were_missing() {
    let folder = Folder::new();
    fs::create_dir(folder.path("in")).unwrap();
    let outside = [
        ("out.obj", TRIANGLE),
        ("out.mtl", "newmtl a"),
        ("out.ppm", "P3 1 1 255 0 0 0\n"),
        ("map.ppm", "P3 1 1 9 0 0 0\n"),
    ];
    outside.iter().for_each(|(name, text)| folder.write(name, text));
    folder.write("in/a.obj", &format!("mtllib ../out.mtl\nmtllib a.mtl\nusemtl b\n{TRIANGLE}"));
    folder.write("in/a.mtl", "newmtl b\nmap_Kd ../map.ppm");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../out.obj", folder.path("in/link.obj")).unwrap();
    let link = if cfg!(unix) { "obj link.obj" } else { "" };
    folder.write("in/a.rt", &format!("{BALL}obj out.obj\nobj a.obj\nsp 0,0,0 1 9,9,9 texture=../out.ppm\n{link}"));
    folder.run("check in/a.rt --deny-warnings", 0);

    let confined = reports(&folder, "in/a.rt --root in", 0);
    assert_eq!(confined[0]["counts"]["meshes"], 1);
    outside.iter().for_each(|(name, _)| fs::remove_file(folder.path(name)).unwrap());
    assert_eq!(confined, reports(&folder, "in/a.rt --root in", 0));
    assert!(folder.run("check in/a.rt --root absent", 2).contains("--root"));
}

#[cfg(unix)]
#[test]
fn a_file_past_its_limit_is_refused_unread() {
    let folder = Folder::new();
    // The files are sparse, and take no room.
    for (name, bytes) in [("big.rt", 256 << 20), ("big.mtl", 256 << 20), ("big.obj", 16 << 30)] {
        fs::File::create(folder.path(name)).unwrap().set_len(bytes + 1).unwrap();
    }
    folder.write("painted.obj", &format!("mtllib big.mtl\n{TRIANGLE}"));
    folder.write("placed.rt", &format!("{BALL}obj big.obj\n"));
    for (file, status, says) in
        [("big.rt", 1, "256 MiB"), ("big.obj", 1, "16 GiB"), ("painted.obj", 0, "256 MiB"), ("placed.rt", 0, "16 GiB")]
    {
        let report = folder.run(&format!("check {file}"), status);
        assert!(report.contains(says), "{report}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_picture_too_large_for_the_memory_is_an_error() {
    let folder = Folder::new();
    // The last two have room for the picture itself, but not for the work on it.
    for args in ["out.bmp --size 16000x16000", "out.exr --size 4000x4000", "out.png --size 8000x8000 --mode path"] {
        let script = format!("ulimit -d 400000 && exec \"$0\" ball.rt --threads 1 -o {args}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_tessray")]).current_dir(folder.path(""));
        let report = stderr_of(&mut shell, 1);
        assert!(report.starts_with("Error\n") && report.contains("not enough memory"), "{report}");
        assert_eq!(folder.names(), ["ball.rt"]);
    }
}
