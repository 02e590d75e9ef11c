//! Regions, shards of rows, and `merge`.

use std::fs;
use std::path::Path;

use image::imageops::crop_imm;

use crate::folder::{BALL, Folder};

const SET: &str = "pl 0,-1,0 0,1,0 90,90,200 reflect=0.3\nL -3,5,0 0.3 255,255,255 radius=1\nobj fin.obj\n";
const FIN: &str = "v 1 -1 0\nv 2 -1 0\nv 2 1 -1\nf 1 2 3\n";

fn with_a_set() -> Folder {
    let folder = Folder::new();
    folder.write("set.rt", &format!("{BALL}{SET}"));
    folder.write("fin.obj", FIN);
    folder
}

#[test]
fn regions_are_crops_and_join_into_the_whole_in_every_mode() {
    let folder = with_a_set();
    let rgba = |name: &str| image::open(folder.path(name)).unwrap().into_rgba8();
    // They overlap, cut through tiles, and come in no order.
    let regions = [[0, 70, 201, 71], [130, 0, 70, 77], [0, 0, 131, 70], [200, 0, 1, 70]];
    for flags in ["", "--mode raster --background transparent", "--mode trace --samples 3", "--mode path --samples 2"] {
        let draw = |more: &str| folder.run(&format!("set.rt --size 201x141 {flags} {more}"), 0);
        draw("-o whole.png");
        let whole = rgba("whole.png");
        for (index, [x, y, width, height]) in regions.into_iter().enumerate() {
            draw(&format!("--region {x},{y},{width},{height} --threads {} -o {index}.png", index + 1));
            assert!(rgba(&format!("{index}.png")) == crop_imm(&whole, x, y, width, height).to_image(), "{flags}");
        }
        draw("--region 130,70,30,9 -o crop.bmp");
        assert!(rgba("crop.bmp") == crop_imm(&whole, 130, 70, 30, 9).to_image(), "{flags}");
        for name in
            ["out.png", "out.bmp", "out.ppm"].into_iter().take(if flags.contains("transparent") { 2 } else { 3 })
        {
            folder.run(&format!("merge 0.png 1.png 2.png 3.png -o {name}"), 0);
            assert!(rgba(name) == whole, "{flags} {name}");
        }
    }
}

#[test]
fn shards_of_rows_join_wherever_their_scene_lay() {
    let folder = with_a_set();
    fs::create_dir(folder.path("copy")).unwrap();
    folder.write("copy/renamed.rt", &format!("{BALL}{SET}"));
    folder.write("copy/fin.obj", FIN);
    for (share, input) in
        [(1, "set.rt"), (2, "copy/renamed.rt --threads 1"), (3, "./set.rt --size 96x64 --deny-warnings")]
    {
        assert_eq!(folder.run(&format!("{input} --shard {share}/3 -o {share}.png"), 0), "");
    }
    assert_eq!(["1.png", "2.png", "3.png"].map(|name| folder.picture(name).height()), [22, 21, 21]);
    assert!(folder.render("merge 3.png 1.png 2.png") == folder.render("set.rt"));
    folder.run("set.rt --shard 65/65 -o empty.png", 0);
    assert!(!folder.path("empty.png").exists());
}

#[test]
fn a_gap_or_a_part_that_does_not_belong_is_refused() {
    let folder = with_a_set();
    let refused = |parts: &str, says: &str| {
        let names = folder.names();
        let report = folder.run(&format!("merge {parts} -o out.png"), 1);
        assert!(report.starts_with("Error\n") && report.contains(says), "{report}");
        assert_eq!(folder.names(), names);
    };
    let draw = |flags: &str, share: u32| folder.run(&format!("set.rt --shard {share}/2 -o {share}.png {flags}"), 0);
    draw("--turntable 4 --frames 2", 1);
    refused("1.png 1.png", "0,32,96,32");
    for (flags, says) in [
        ("--turntable 4 --frames 3", "frame 3, not 2"),
        ("--turntable 4 --frames 2 --size 96x65", "96x65"),
        ("--turntable 5 --frames 2", "other flags"),
        ("--turntable 4 --frames 2 --seed 1", "other flags"),
        ("--turntable 4 --frames 2 --left-handed", "other flags"),
        ("--turntable 4 --frames 2 --crease 9", "other flags"),
    ] {
        draw(flags, 2);
        refused("1.png 2.png", says);
    }
    draw("", 1);
    draw("", 2);
    let part = fs::read(folder.path("2.png")).unwrap();
    for length in [part.len() / 2, part.len() - 13] {
        fs::write(folder.path("cut.png"), &part[..length]).unwrap();
        refused("1.png cut.png", "cut.png");
    }
    folder.run("set.rt -o whole.png", 0);
    refused("1.png 2.png whole.png", "no record");
    refused("1.png set.rt", "set.rt");
    folder.write("fin.obj", &FIN.replace("2 1 -1", "2 1 -2"));
    draw("", 2);
    refused("1.png 2.png", "a file that the scene names");
}

#[test]
fn a_part_may_be_of_a_picture_too_large_for_one_process() {
    let folder = Folder::new();
    folder.run("ball.rt --size 60000x60000 --region 30000,30000,3,2 -o middle.png", 0);
    assert!(folder.picture("middle.png")[(2, 1)][0] > 150);
    for (args, says) in [
        ("--size 60000x60000 --shard 1/2 -o out.png", "2^28"),
        ("--region 90,0,7,1 -o out.png", "96x64"),
        ("--region 4294967295,0,2,1 -o out.png", "96x64"),
        ("--region 0,0,0,1 -o out.png", "above 0"),
        ("--shard 0/2 -o out.png", "K/N"),
        ("--shard 1/2 -o out.jpg", ".png"),
    ] {
        let report = folder.run(&format!("ball.rt {args}"), 2);
        assert!(report.contains(says), "{report}");
    }
    assert_eq!(folder.names(), ["ball.rt", "middle.png"]);
}

/// Never draw these files again: they stand for those that users keep.
#[test]
fn region_files_of_format_1_still_join() {
    let (folder, kept) = (Folder::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/command/format-1"));
    for name in ["left.png", "right.png"] {
        fs::copy(kept.join(name), folder.path(name)).unwrap();
    }
    let whole = folder.render("merge right.png left.png");
    assert_eq!(whole.dimensions(), (12, 8));
    assert!(crop_imm(&whole, 0, 0, 5, 8).to_image() == folder.picture("left.png"));
    assert!(crop_imm(&whole, 5, 0, 7, 8).to_image() == folder.picture("right.png"));
}
