//! Several inputs in one command.

use std::fs::{self, File};

use crate::folder::{BALL, Folder, stderr_of};

/// Holds `a/one.rt`, `a/two#.rt` and `b/one.rt`, each with a background of its own.
fn with_three_scenes() -> Folder {
    let folder = Folder::new();
    for (name, red) in [("a/one.rt", 10), ("a/two#.rt", 20), ("b/one.rt", 30)] {
        fs::create_dir_all(folder.path(&name[..1])).unwrap();
        folder.write(name, &format!("{BALL}background {red},0,0\n"));
    }
    folder
}

#[test]
fn a_bad_input_among_several_is_reported_and_the_rest_are_drawn() {
    let folder = with_three_scenes();
    folder.write("bad.rt", &format!("{BALL}sp 0,0,0 wide 1,2,3\n"));
    let report = folder.run("a/one.rt bad.rt a/two#.rt absent.obj b/one.rt -o out/{dir}/{name}.png --threads 3", 1);
    assert_eq!(report.lines().filter(|line| *line == "Error").count(), 2, "{report}");
    assert!(report.contains("bad.rt:6") && report.ends_with("\n3 drawn, 0 skipped, 2 failed\n"), "{report}");
    for (name, red) in [("out/a/one.png", 10), ("out/a/two#.png", 20), ("out/b/one.png", 30)] {
        assert_eq!(folder.picture(name)[(0, 0)].0, [red, 0, 0]);
    }
    assert!(folder.picture("out/b/one.png") == folder.render("b/one.rt"));
}

#[test]
fn a_flag_that_suits_only_some_inputs_fails_only_the_others() {
    let folder = Folder::new();
    folder.write("pair.rt", &format!("{BALL}C 0,0,9 0,0,-1 60\n"));
    let report = folder.run("ball.rt pair.rt --camera 2 --save", 1);
    assert!(report.starts_with("Error\n") && report.ends_with("1 drawn, 0 skipped, 1 failed\n"), "{report}");
    assert_eq!(folder.names(), ["ball.rt", "pair.bmp", "pair.rt"]);
}

#[test]
fn two_inputs_with_one_output_are_refused_before_any_is_drawn() {
    let folder = with_three_scenes();
    folder.write("ball1.rt", BALL);
    for args in [
        "ball.rt a/one.rt -o out.png",
        "ball.rt a/one.rt b/one.rt -o {name}.png --shard 1/3",
        "a/one.rt ./b/../a/one.rt -o {dir}/{name}.png",
        "a/one.rt b/one.rt -o new/{dir}/../{name}.png",
        "ball.rt ball1.rt --turntable 11 -o {name}#.png",
    ] {
        assert!(folder.run(args, 2).contains("would both be written"), "{args}");
    }
    assert_eq!(folder.names(), ["a", "b", "ball.rt", "ball1.rt"]);
}

#[test]
fn a_list_is_read_as_people_save_it() {
    let folder = with_three_scenes();
    folder.write("with space.rt", BALL);
    let list = "\u{feff}a/two#.rt\r\n\r\n  \nwith space.rt";
    fs::write(folder.path("utf-16"), list.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    assert_eq!(folder.run("ball.rt --files-from utf-16 -o x/{name}.png", 0), "3 drawn, 0 skipped, 0 failed\n");
    folder.write("utf-8", list);
    let mut piped = folder.command("--files-from - -o x/{name}.png --skip-existing");
    assert_eq!(stderr_of(piped.stdin(File::open(folder.path("utf-8")).unwrap()), 0), "0 drawn, 2 skipped, 0 failed\n");
    assert!(folder.path("x/with space.png").exists());
    assert!(folder.run("--files-from absent -o x/{name}.png", 1).starts_with("Error\n"));
}

#[test]
fn what_exists_is_skipped_without_being_loaded() {
    let folder = Folder::new();
    for name in ["absent.png", "absent-1.png", "absent-2.png", "ball-2.png"] {
        folder.write(name, "earlier");
    }
    assert_eq!(folder.run("absent.rt ball.rt -o {name}.png --skip-existing", 0), "1 drawn, 1 skipped, 0 failed\n");
    folder.run("absent.rt ball.rt -o {name}-#.png --turntable 2 --skip-existing", 0);
    assert_eq!(fs::read_to_string(folder.path("ball-2.png")).unwrap(), "earlier");
    assert!(folder.picture("ball-1.png") == folder.picture("ball.png"));
}

#[test]
fn shards_share_the_inputs_and_draw_each_whole() {
    let folder = with_three_scenes();
    let shard =
        |share: &str| folder.run(&format!("a/one.rt a/two#.rt ball.rt -o {share}/{{name}}.png --shard {share}"), 0);
    assert_eq!(["1/2", "2/2", "4/4"].map(|share| shard(share)[..7].to_owned()), ["2 drawn", "1 drawn", "0 drawn"]);
    assert_eq!(folder.picture("2/2/ball.png").dimensions(), (96, 64));
    assert!(folder.path("1/2/two#.png").exists() && !folder.path("4").exists());
}
