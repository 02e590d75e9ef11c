//! Folders, pipes and links, and what must never be written over.

use std::fs::{self, File, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use crate::folder::{BALL, CUBE, Folder, stderr_of};

#[test]
fn a_folder_gives_its_files_in_byte_order_and_their_places() {
    let folder = Folder::new();
    let names = ["lib/B.OBJ", "lib/a-b/c.obj", "lib/a.obj", "lib/a/deep/d#.obj"];
    names
        .iter()
        .chain(&["lib/.e.obj", "lib/.git/f.obj", "lib/g.mtl", "far/h.obj"])
        .for_each(|name| folder.write(name, CUBE));
    symlink("../far", folder.path("lib/link")).unwrap();
    assert!(folder.reports("check lib", 0).iter().map(|report| report["file"].as_str().unwrap()).eq(names));
    assert!(folder.run("lib ball.rt --size 8 -o out/{rel}/{name}.{ext}.png", 0).contains("5 drawn"));
    for name in names.map(|name| &name[4..]).into_iter().chain(["ball.rt"]) {
        assert_eq!(folder.picture(&format!("out/{name}.png")).dimensions(), (8, 8));
    }
    assert!(folder.run("out -o none.png", 1).contains("folder"));
}

#[test]
fn update_draws_only_what_is_older_than_its_input() {
    let folder = Folder::new();
    for (name, seconds) in [("a.obj", 5), ("a.png", 4), ("b.obj", 5), ("b.png", 5), ("c.obj", 5)] {
        folder.write(name, CUBE);
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + seconds);
        File::options().write(true).open(folder.path(name)).unwrap().set_modified(time).unwrap();
    }
    assert!(folder.run("a.obj b.obj c.obj --update --size 8 -o {name}.png", 0).contains("2 drawn, 1 skipped"));
    assert_eq!(fs::read_to_string(folder.path("b.png")).unwrap(), CUBE);
}

#[test]
fn standard_output_has_the_frames_one_after_another() {
    let folder = Folder::new();
    let turn = "ball.rt ball.rt --size 8x6 --turntable 2 --format ppm";
    folder.run(&format!("{} -o #.png", &turn[8..]), 0);
    let files = ["1.png", "2.png", "1.png", "2.png"].map(|name| fs::read(folder.path(name)).unwrap());
    assert!(files[0].starts_with(b"P6") && folder.printed(&format!("{turn} -o -"), 0) == files.concat());
    assert!(folder.printed("ball.rt -o -", 0).starts_with(b"\x89PNG"));

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(stderr_of(folder.command(&format!("{turn} -o -")).stdout(writer), 0), "");
}

#[test]
fn standard_input_is_read_as_its_file_is() {
    let folder = Folder::new();
    folder.write("cube.obj", CUBE);
    folder.write("set.rt", &format!("{BALL}obj cube.obj 1,0,0\n"));
    for (name, format) in [("set.rt", "rt"), ("cube.obj", ".OBJ")] {
        let mut command = folder.command(&format!("- --input-format {format} --size 40 --deny-warnings -o piped.ppm"));
        stderr_of(command.stdin(File::open(folder.path(name)).unwrap()), 0);
        assert!(folder.picture("piped.ppm") == folder.render(&format!("{name} --size 40")));
    }
    assert!(folder.run("- -o none.png", 2).contains("--input-format"));
}

#[test]
fn a_file_called_dash_is_not_standard_output() {
    let folder = Folder::new();
    folder.write("-", BALL);
    for flags in ["", "--sheet 1"] {
        assert!(folder.printed(&format!("./- --input-format rt {flags} -o -"), 0).starts_with(b"\x89PNG"));
    }
}

#[test]
fn a_link_is_written_through_and_its_file_keeps_its_permissions() {
    let folder = Folder::new();
    folder.write("real.ppm", "earlier");
    fs::set_permissions(folder.path("real.ppm"), Permissions::from_mode(0o640)).unwrap();
    symlink("real.ppm", folder.path("link.ppm")).unwrap();
    folder.run("ball.rt -o link.ppm", 0);
    assert!(folder.path("link.ppm").is_symlink());
    assert_eq!(folder.path("real.ppm").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(folder.printed("ball.rt --format ppm -o /dev/stdout", 0), fs::read(folder.path("real.ppm")).unwrap());
}

#[test]
fn no_output_replaces_a_file_that_the_run_reads() {
    let folder = Folder::new();
    folder.run("ball.rt --size 4 -o a.png", 0);
    let texture = fs::read(folder.path("a.png")).unwrap();
    folder.write("m.mtl", "newmtl m\nmap_Kd a.png\n");
    folder.write("a.obj", CUBE);
    folder.write("b.obj", &format!("mtllib m.mtl\nusemtl m\n{CUBE}"));
    for args in [
        "b.obj -o a.png",
        "a.obj b.obj --threads 1 -o {dir}/{name}.png",
        "b.obj --sheet 1 -o a.png",
        "compare ball.rt a.png -o a.png",
    ] {
        assert!(
            folder
                .run(&format!("{args}{}", if args.starts_with("compare") { "" } else { " --size 8" }), 1)
                .contains("reads it")
        );
        assert_eq!(fs::read(folder.path("a.png")).unwrap(), texture, "{args}");
    }
    folder.run("ball.rt --format png -o ball.rt", 1);
    assert_eq!(fs::read_to_string(folder.path("ball.rt")).unwrap(), BALL);
}

#[test]
fn what_cannot_be_written_is_refused_before_it_is_drawn() {
    let folder = Folder::new();
    folder.write("cube.obj", CUBE);
    // Each of these would take hours to draw.
    for (args, status, says) in [
        ("ball.rt --size 4000 -o ball.rt/out.png", 1, "cannot write"),
        ("ball.rt --size 65501x100 -o out.jpg", 2, "65,500"),
        ("ball.rt --size 65536x100 -o out.gif", 2, "65,535"),
        ("cube.obj --turntable 10 --shard 1/2 -o out.gif", 2, "animation"),
        ("cube.obj --turntable 1000 --sheet 10 --size 1000 -o out.png", 2, "sheet"),
    ] {
        assert!(folder.run(&format!("{args} --mode path --samples 65536"), status).contains(says), "{args}");
    }
    assert_eq!(folder.names(), ["ball.rt", "cube.obj"]);
}

#[test]
fn merging_into_floats_warns() {
    let folder = Folder::new();
    folder.run("ball.rt --shard 1/1 -o part.png", 0);
    assert!(folder.run("merge part.png -o whole.exr", 0).contains("8 bits"));
}

#[test]
fn a_file_of_another_kind_gets_one_error_that_names_it() {
    let folder = Folder::new();
    for (name, bytes, says) in [
        ("a.stp", &b"ISO-10303-21;\nHEADER;\n"[..], "STEP"),
        ("b.glb", b"version https://git-lfs.github.com/spec/v1\n", "LFS"),
        ("c.obj", b"\x1f\x8b\x08\0\0\0\0\0", "compressed"),
        ("d", &[1; 200], "binary"),
    ] {
        fs::write(folder.path(name), bytes).unwrap();
        let report = folder.run(&format!("{name} -o out.png"), 1);
        assert!(report.contains(says) && report.contains(".stl") && report.matches("error").count() == 1, "{report}");
    }
}

#[test]
fn idle_flags_and_unknown_words_get_notes() {
    let folder = Folder::new();
    let report = folder.run("ball.rt --ortho --exposure 1 --segments 9 --deny-warnings -o C{#}{nmae}-#.png", 0);
    assert!(
        ["--ortho", "--exposure", "{nmae}"].iter().all(|word| report.contains(word)) && !report.contains("--segments")
    );
    assert!(folder.path("C#{nmae}-1.png").exists());
}

#[test]
fn a_flag_that_the_mode_cannot_serve_gets_a_note() {
    let folder = Folder::new();
    folder.write("cube.obj", crate::folder::CUBE);
    for (mode, idle) in [("hybrid", [false, false]), ("raster", [true, true]), ("path", [false, true])] {
        let report = folder.run(&format!("cube.obj --floor --occlusion --mode {mode} --size 8 -o out.png"), 0);
        assert_eq!(["--floor", "--occlusion"].map(|flag| report.contains(&format!("{flag} has no effect"))), idle);
    }
}

#[test]
fn an_optional_value_after_a_space_is_named_unless_it_is_a_file() {
    let folder = Folder::new();
    for words in ["--edges 255,0,0", "--falloff 3", "--occlusion 2", "--terminal kitty"] {
        assert!(folder.run(&format!("ball.rt {words} -o out.png"), 2).contains(&words.replace(' ', "=")));
    }
    assert!(folder.run("--edges absent.rt -o out.png", 1).contains("does not exist"));
    folder.write("3", BALL);
    folder.run("--falloff 3 -o out.png", 0);
}

#[test]
fn check_tells_only_what_it_is_asked() {
    let folder = Folder::new();
    folder.write("bad/a.rt", "sp wide\n");
    folder.write("odd.rt", &format!("{BALL}torus\n"));
    assert_eq!(folder.run("check --quiet odd.rt", 0), "");
    assert!(folder.printed("check --expect-errors bad", 0).is_empty());
    assert!(folder.printed("check --expect-errors bad ball.rt", 1).starts_with(b"ball.rt: ok"));
    assert!(folder.run("check --expect-errors bad absent.rt", 1).contains("absent.rt"));
}

#[test]
fn a_part_is_refused_if_its_scene_changes_while_it_loads() {
    let folder = Folder::new();
    folder.write("a.rt", &format!("{BALL}obj a.obj\n"));
    folder.write("a.obj", &CUBE.repeat(20_000));
    let mut child = folder.command("a.rt --shard 1/2 -o part.png").stderr(Stdio::piped()).spawn().unwrap();
    let mut scene = File::options().append(true).open(folder.path("a.rt")).unwrap();
    while child.try_wait().unwrap().is_none() {
        writeln!(scene).unwrap();
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(String::from_utf8(child.wait_with_output().unwrap().stderr).unwrap().contains("a.rt has changed"));
    assert!(!folder.path("part.png").exists());
}
