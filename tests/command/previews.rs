//! Lines, sheets and the terminal.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::{RgbImage, imageops};

use crate::folder::{BALL, CUBE, Folder};

fn with_cube() -> Folder {
    let folder = Folder::new();
    folder.write("cube.obj", CUBE);
    folder
}

/// In pixels, of black lines on white.
fn ink(picture: &RgbImage) -> f64 {
    picture.pixels().map(|pixel| 1.0 - f64::from(pixel[1]) / 255.0).sum()
}

#[test]
fn a_cube_has_nine_edges_in_sight_of_its_twelve_and_no_diagonal() {
    let folder = with_cube();
    // From `iso` every edge is half as long as the outline is high.
    let edge = 0.9 * 200.0 / 2.0;
    for (flags, edges) in [
        ("outline", 9.0),
        ("outline --crease 100", 6.0),
        ("wireframe-all", 12.0),
        ("wireframe-all --cull-backfaces", 9.0),
    ] {
        let picture = folder
            .render(&format!("cube.obj --size 200 --ortho --background 255,255,255 --line-width 2 --view {flags}"));
        assert!((ink(&picture) / (2.0 * edge) - edges).abs() < 0.3, "{flags}: {}", ink(&picture));
    }
    let wireframe = folder.render("cube.obj --size 40 --look front --view wireframe --background 250,250,240");
    assert!(wireframe[(0, 0)].0 == [250, 250, 240] && wireframe[(2, 20)][0] < 128);
    assert!((5..35).all(|at| wireframe[(at, at)][0] > 200 && wireframe[(at, 39 - at)][0] > 200));
}

#[test]
fn a_ball_has_a_ring_and_hides_what_is_behind_it() {
    let folder = Folder::new();
    let ring = folder.render("ball.rt --view outline --size 300");
    let radius = 150.0 / 30f64.to_radians().tan() / 24f64.sqrt();
    assert!((ink(&ring) / (std::f64::consts::TAU * radius) - 1.0).abs() < 0.05);
    folder.write("more.rt", &format!("{BALL}sq 0,0,-2 0,0,1 1 9,9,9\ncy 0,0,-3 1,1,1 0.5 1 9,9,9\n"));
    assert!(folder.render("more.rt --view outline --size 300") == ring);
}

#[test]
fn edges_lie_over_the_picture_whatever_part_is_drawn() {
    let folder = with_cube();
    for flags in ["--mode hybrid", "--mode path --samples 2"] {
        let plain = folder.render(&format!("cube.obj --size 150 {flags}"));
        let args = format!("cube.obj --size 150 --edges=255,0,0 --line-width 5 {flags}");
        let whole = folder.render(&args);
        assert!(whole[(75, 100)].0 == [255, 0, 0] && whole[(60, 100)] == plain[(60, 100)]);
        assert!(
            folder.render(&format!("{args} --region 70,41,50,60"))
                == imageops::crop_imm(&whole, 70, 41, 50, 60).to_image()
        );
    }
}

#[test]
fn a_plain_cube_shows_three_clear_greys() {
    let folder = with_cube();
    let picture = folder.render("cube.obj --size 100");
    let [top, left, right] = [(50, 25), (35, 60), (65, 60)].map(|at| picture[at][1]);
    assert!(
        (201..=240).contains(&top) && top >= left + 20 && left >= right + 20 && right >= 100,
        "{top} {left} {right}"
    );
    let traced = folder.render("cube.obj --size 100 --mode path --samples 16 --background 255,255,255");
    assert!((150..250).contains(&traced[(50, 25)][1]));
}

#[test]
fn a_sheet_has_each_picture_in_its_cell_and_sides_share_a_scale() {
    let folder = with_cube();
    let cell = |sheet: &RgbImage, x, y| imageops::crop_imm(sheet, x, y, 60, 40).to_image();
    let flags = "--size 60x40 --background 9,30,60";
    folder.run(&format!("cube.obj absent.obj ball.rt {flags} --sheet 2 --captions -o sheet.png"), 1);
    let sheet = folder.picture("sheet.png");
    assert_eq!(sheet.dimensions(), (120, 120));
    assert!(cell(&sheet, 0, 0) == folder.render(&format!("cube.obj {flags}")));
    assert!(cell(&sheet, 0, 60) == folder.render(&format!("ball.rt {flags}")));
    assert!([0, 60].iter().all(|&y| cell(&sheet, 60, y).pixels().all(|pixel| pixel.0 == [9, 30, 60])));
    assert!((0..60).any(|x| sheet[(x, 50)][0] > 150));

    // A face's side is √(3/8) of the height of the outline from `iso`, which fills 90%.
    let sides = folder.render("cube.obj --look front,iso --ortho --size 100 --samples 1 --sheet 2");
    assert!((0..100).filter(|&x| sides[(x, 50)][0] > 0).count().abs_diff((90.0 * 0.375f64.sqrt()) as usize) <= 1);
}

#[test]
fn the_terminal_gets_the_picture_in_each_protocol() {
    let folder = Folder::new();
    let text = |flags: &str| String::from_utf8(folder.printed(&format!("ball.rt {flags}"), 0)).unwrap();
    let picture = folder.render("ball.rt --size 1x2 --background 1,2,3");
    let [upper, lower] = [0, 1].map(|y| picture[(0, y)].0.map(|level| level.to_string()).join(";"));
    assert_eq!(
        text("--terminal --size 1x2 --background 1,2,3"),
        format!("\x1b[38;2;{upper}m\x1b[48;2;{lower}m▀\x1b[0m\n")
    );

    let decoded = |text: &str| image::load_from_memory(&BASE64_STANDARD.decode(text).unwrap()).unwrap().into_rgb8();
    let picture = folder.render("ball.rt --size 300");
    let kitty = text("--terminal=kitty --size 300");
    let chunks: Vec<_> = kitty.split("\x1b\\").filter_map(|command| command.split_once(';')).collect();
    assert!(chunks.len() > 1 && chunks.iter().position(|(keys, _)| keys.ends_with("m=0")) == Some(chunks.len() - 1));
    assert!(decoded(&chunks.iter().map(|(_, chunk)| *chunk).collect::<String>()) == picture);
    assert!(decoded(text("--terminal=iterm --size 300").split([':', '\x07']).nth(1).unwrap()) == picture);
    assert!(text("--terminal=sixel --size 30").starts_with("\x1bP"));
}

#[test]
fn a_face_that_is_all_but_flat_and_edge_on_still_has_its_outline() {
    let folder = Folder::new();
    // A roof that runs away from the eye, and rises by a thousandth to its ridge.
    let rails = [(0.0, 0), (0.0002, -1), (0.0, -2)].map(|(y, z)| format!("v 0 {y} {z}\nv 1 {y} {z}\n")).concat();
    folder.write(
        "a.obj",
        &format!("{rails}v 0 -1 -2\nv 1 -1 -2\nv 0 -1 0\nv 1 -1 0\nf 1 2 4 3\nf 3 4 6 5\nf 5 6 8 7\nf 9 10 2 1\n"),
    );
    let picture = folder.render("a.obj --look front --ortho --size 100 --view outline --crease 120 --line-width 2");
    assert!((ink(&picture) / (2.0 * 90.0) - 4.0).abs() < 0.1, "{}", ink(&picture));
}
