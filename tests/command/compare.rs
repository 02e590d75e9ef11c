//! `tessray compare`, on pictures with the usual mistakes.

use image::{RgbImage, imageops};
use serde_json::json;

use crate::folder::Folder;

const ROOM: &str = "R 160 100\nA 0.2 255,255,255\nC 0,1,10 0,-0.1,-1 65\nL 3,4,8 0.75 255,255,255\npl 0,-2,0 0,1,0 110,190,60\n\
                    pl 0,0,-4 0,0,1 170,160,130\ncy 2,-0.5,0 0,1,0.2 1.4 2.6 40,110,200\nsp -3,0,1 3 220,120,50\n";

fn room() -> Folder {
    let folder = Folder::new();
    folder.write("a room.rt", ROOM);
    folder.write("room.rt", ROOM);
    folder
}

fn said(folder: &Folder, picture: &RgbImage) -> String {
    picture.save(folder.path("theirs.png")).unwrap();
    let output = folder.command("compare").args(["a room.rt", "theirs.png"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_readings_are_found_and_no_idle_one() {
    let folder = room();
    let verdict = |picture: RgbImage| {
        picture.save(folder.path("theirs.bmp")).unwrap();
        folder.reports("compare room.rt theirs.bmp", 0).remove(0)["readings"].take()
    };
    assert_eq!(verdict(folder.render("room.rt --samples 16")), json!({}));
    assert_eq!(
        verdict(imageops::flip_vertical(&folder.render("room.rt --samples 1 --cylinder-origin base --specular none"))),
        json!({"upside_down": true, "cylinder_origin": "base", "specular": "none"})
    );
    let mut picture = folder.render("room.rt --samples 1 --left-handed --fov-axis vertical --no-shadows");
    picture.pixels_mut().for_each(|pixel| pixel.0.reverse());
    picture.iter_mut().for_each(|level| *level = (255.0 * (f64::from(*level) / 255.0).powf(1.0 / 2.2)) as u8);
    assert_eq!(
        verdict(picture),
        json!({"left_handed": true, "fov_axis": "vertical", "shadows": false, "swapped_red_blue": true, "gamma": true})
    );
}

#[test]
fn a_missing_object_is_named_and_the_probe_points_at_it() {
    let folder = room();
    folder.write("less.rt", &ROOM.replace("sp", "#"));
    let text = said(&folder, &folder.render("less.rt --samples 1 --left-handed"));
    assert!(text.contains("sphere on line 8 is missing") && !text.contains("acne") && !text.contains("wrap"), "{text}");
    let flags = text.trim_end().rsplit_once("tessray probe 'a room.rt' ").unwrap().1;
    assert_eq!(folder.reports(&format!("probe room.rt {flags}"), 0)[0]["hit"]["object"]["line"], 8);

    assert_eq!(folder.reports("compare room.rt theirs.png -o three.png", 1)[0]["objects"][0]["line"], 8);
    assert!(
        imageops::crop_imm(&folder.picture("three.png"), 0, 0, 160, 100).to_image() == folder.picture("theirs.png")
    );
}

#[test]
fn acne_and_wrapping_are_told_apart() {
    let folder = room();
    let (lit, dark) = (folder.render("room.rt --samples 1"), {
        folder.write("dark.rt", &ROOM.replace("0.75", "0"));
        folder.render("dark.rt --samples 1")
    });
    let mut random = fastrand::Rng::with_seed(2);
    let text =
        said(&folder, &RgbImage::from_fn(160, 100, |x, y| if random.f32() < 0.4 { dark[(x, y)] } else { lit[(x, y)] }));
    assert!(text.contains("acne") && !text.contains("wrap"), "{text}");

    // Light adds up, so three lights give three times what one adds to the dark picture.
    folder.write("a room.rt", &format!("{ROOM}{}", "L 3,4,8 0.75\n".repeat(2)));
    let thrice = lit.iter().zip(dark.iter()).map(|(lit, dark)| lit.wrapping_mul(3).wrapping_sub(dark.wrapping_mul(2)));
    let text = said(&folder, &RgbImage::from_vec(160, 100, thrice.collect()).unwrap());
    assert!(text.contains("wrap") && !text.contains("acne"), "{text}");
}
