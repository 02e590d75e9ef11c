//! The real binary, run as a user would run it.

mod check;
mod compare;
mod data_sets;
#[cfg(all(unix, feature = "window"))]
mod examples;
mod explain;
#[cfg(unix)]
mod files;
mod folder;
mod formats;
mod frames;
mod info;
#[cfg(target_os = "linux")]
mod interrupt;
mod manual;
mod models;
mod physical;
mod placing;
mod previews;
mod reading;
mod regions;
mod repeatable;
mod scripts;
mod several;
mod staging;
mod stl_and_ply;
#[cfg(feature = "window")]
mod window;

use std::fs;
use std::path::Path;

use folder::{BALL, Folder, stderr_of};

#[test]
fn output_names_are_numbered_and_their_folders_made() {
    let folder = Folder::new();
    folder.run("ball.rt -o new/deep/frame-###.png", 0);
    assert_eq!(folder.picture("new/deep/frame-001.png").dimensions(), (96, 64));
    folder.write("new/take#2.v1.rt", BALL);
    folder.run("new/take#2.v1.rt --save", 0);
    assert_eq!(folder.names(), ["ball.rt", "new", "take#2.v1.bmp"]);
    let permissions = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    assert_eq!(permissions("take#2.v1.bmp"), permissions("ball.rt"));
}

#[test]
fn a_faulty_line_is_located_and_the_earlier_picture_kept() {
    let folder = Folder::new();
    folder.write("bad.rt", &format!("teapot 1\n{BALL}sp 0,0,0 wide 1,2,3\n"));
    folder.write("kept.png", "earlier");
    let report = folder.run("bad.rt -o kept.png", 1);
    let places = ["Error\n", "bad.rt:7", "sp 0,0,0 wide 1,2,3", "^^^^", "bad.rt:1"].map(|text| report.find(text));
    assert!(places[0] == Some(0) && places.is_sorted(), "{report}");
    assert_eq!(fs::read_to_string(folder.path("kept.png")).unwrap(), "earlier");
    assert_eq!(folder.names(), ["bad.rt", "ball.rt", "kept.png"]);
}

#[test]
fn a_warning_is_shown_unless_quiet_and_the_picture_is_drawn() {
    let folder = Folder::new();
    folder.write("gap.rt", &format!("{BALL}obj absent.obj\n"));
    let report = folder.run("gap.rt -o out.png", 0);
    assert!(report.starts_with("warning") && report.contains("gap.rt:6"), "{report}");
    assert_eq!(folder.run("gap.rt -o out.png --quiet", 0), "");
}

#[test]
fn failures_give_status_1_and_leave_nothing_behind() {
    let folder = Folder::new();
    fs::create_dir(folder.path("taken.png")).unwrap();
    for (args, says) in [
        ("absent.rt -o out.png", "absent.rt"),
        ("ball.rt -o taken.png", "taken.png"),
        ("ball.rt -o ball.rt/out.png", "out.png"),
    ] {
        let report = folder.run(args, 1);
        assert!(report.starts_with("Error\n") && report.contains(says), "{report}");
        assert_eq!(folder.names(), ["ball.rt", "taken.png"]);
    }
}

#[test]
fn bad_usage_gives_status_2_and_names_the_limit() {
    let folder = Folder::new();
    for (args, says) in [
        ("", "Usage"),
        ("-o out.png", "FILE"),
        ("absent.rt -o out.tiff", ".png"),
        ("ball.rt -o out.png --save", "--save"),
        ("ball.rt --save --size 60000x60000", "2^28"),
        ("ball.rt --save --size 0x10", "65,536"),
        ("ball.rt --save --samples 0", "65,536"),
        ("ball.rt --save --segments 2049", "2,048"),
        ("ball.rt --save --camera 2", "no camera 2"),
        ("ball.rt --save --crease nan", "180"),
        ("ball.rt --save --background 1,2,256", "255"),
        ("ball.rt --save --bounces 65537", "65,536"),
        ("ball.rt --save --exposure -65", "-64"),
        ("ball.rt --save --clamp 0", "above 0"),
        ("ball.rt --save --falloff=-1", "above 0"),
        ("ball.rt --save --view sideways", "wireframe"),
        ("bench ball.rt --frames 0", "100,000"),
    ] {
        let report = folder.run(args, 2);
        assert!(report.contains(says), "{report}");
    }
    assert_eq!(folder.names(), ["ball.rt"]);
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let folder = Folder::new();
    folder.write("odd.rt", &format!("{BALL}sp \x1b[2J\x07\u{9b} 2 255,0,0\n"));
    for (args, status) in [("odd.rt --save", 1), ("a\x07\u{9b}.rt --save", 1), ("ball.rt --size \x07\u{9b}", 2)] {
        let report = folder.run(args, status);
        assert!(report.contains(r"\u{9b}") && !report.contains(|c: char| c.is_control() && c != '\n'), "{report:?}");
    }
}

#[test]
fn smooth_shading_sets_the_default_and_the_flag_overrides_it() {
    let folder = Folder::new();
    let (smooth, flat) = (folder.render("ball.rt"), folder.render("ball.rt --shading flat"));
    assert!(smooth != flat);
    for (value, flag, expected) in [
        ("0", "", &flat),
        ("Off", "", &flat),
        ("YES", "", &smooth),
        ("", "", &smooth),
        ("0", "--shading smooth", &smooth),
    ] {
        stderr_of(folder.command(&format!("ball.rt -o out.ppm {flag}")).env("SMOOTH_SHADING", value), 0);
        assert!(folder.picture("out.ppm") == *expected, "SMOOTH_SHADING={value} {flag}");
    }
    assert!(stderr_of(folder.command("ball.rt --save").env("SMOOTH_SHADING", "maybe"), 2).contains("SMOOTH_SHADING"));
}

#[test]
fn each_picture_flag_changes_the_picture() {
    let folder = Folder::new();
    folder.write("set.rt", &format!("{BALL}C 4,1,4 -1,0,-1 60\npl 0,-1,0 0,1,0 9,99,9\nsq -2,0,0 0,0,-1 1 9,9,255\n"));
    let plain = folder.render("set.rt");
    for flag in [
        "--camera 2",
        "--mode raster",
        "--samples 1",
        "--segments 5",
        "--no-shadows",
        "--cull-backfaces",
        "--specular blinn",
        "--specular none",
        "--falloff",
        "--falloff=3",
        "--view normals",
        "--view depth",
        "--view ids",
        "--view wireframe",
    ] {
        assert!(folder.render(&format!("{flag} set.rt")) != plain, "{flag}");
    }
    let path = |flag: &str| folder.render(&format!("set.rt --mode path --samples 2 {flag}"));
    let unflagged = path("");
    for flag in ["--seed 1", "--bounces 0", "--exposure -0.5", "--tone aces", "--clamp 0.1"] {
        assert!(path(flag) != unflagged, "{flag}");
    }
}

#[test]
fn bench_and_stats_report_their_figures() {
    let folder = Folder::new();
    let output = folder.command("bench ball.rt --frames 3 --threads 2 --no-shadows").output().unwrap();
    let figures: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let [load, build, frame, total] =
        ["load_ms", "build_ms", "frame_ms", "total_ms"].map(|key| figures[key].as_f64().unwrap());
    assert!(load + build + frame <= total, "{figures}");
    assert_eq!(figures["peak_rss_mb"].is_f64(), cfg!(target_os = "linux"));
    let stats = folder.run("ball.rt --save --stats --threads 3", 0);
    assert!(stats.contains("96x64") && stats.contains("threads    3"), "{stats}");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    for args in ["--help", "bench ball.rt --frames 1"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(stderr_of(folder.command(args).stdout(writer), 0), "");
    }
}

#[test]
fn a_bare_model_is_framed_and_visible_at_any_scale_and_place() {
    let folder = Folder::new();
    folder.write("black.mtl", "newmtl black\nKd 0 0 0\n");
    for (scale, offset, width, height) in [(1.0, 0.0, 300, 200), (1e-6, 0.0, 200, 400), (1e3, 1e9, 200, 200)] {
        let mut model = String::from("mtllib black.mtl\nusemtl black\n");
        // The last vertex belongs to no face.
        for corner in [[0, 0, 0], [3, 0, 0], [0, 2, 0], [0, 0, 2], [50, 0, 0]] {
            let [x, y, z] = corner.map(|along| f64::from(along) * scale + offset);
            model += &format!("v {x} {y} {z}\n");
        }
        folder.write("model.obj", &(model + "f 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"));
        let picture = folder.render(&format!("model.obj --size {width}x{height}"));
        let lit = picture.enumerate_pixels().filter(|(_, _, pixel)| pixel[0] > 10);
        let (columns, rows): (Vec<_>, Vec<_>) = lit.map(|(x, y, _)| (x, y)).unzip();
        let [across, down] = [(columns, width), (rows, height)].map(|(seen, side)| {
            let (first, end) = (*seen.iter().min().unwrap(), seen.iter().max().unwrap() + 1);
            assert!(first.abs_diff(side - end) <= 4, "off centre at scale {scale}: {first}..{end} of {side}");
            f64::from(end - first) / f64::from(side)
        });
        assert!((across.max(down) - 0.9).abs() < 0.025, "at scale {scale} it fills {across} by {down}");
    }
}

#[test]
fn every_sample_file_draws_without_a_warning() {
    let folder = Folder::new();
    for samples in ["scenes", "meshes"] {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(samples)).unwrap();
        let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
        files.retain(|file| file.extension().is_some_and(|extension| extension == "rt" || extension == "obj"));
        assert!(!files.is_empty());
        for file in files {
            assert_eq!(stderr_of(folder.command("--size 96x54 --samples 2 -o out.ppm").arg(&file), 0), "");
            let picture = folder.picture("out.ppm");
            assert!(picture.pixels().any(|pixel| *pixel != picture[(0, 0)]), "{} is blank", file.display());
        }
    }
}
