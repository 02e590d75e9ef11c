//! What each kind of picture file holds.

use std::fs;

use crate::folder::{BALL, Folder};

#[test]
fn every_lossless_format_holds_the_same_pixels() {
    let folder = Folder::new();
    // An odd width makes BMP pad its rows.
    let expected = folder.render("ball.rt --size 51x40 --background 1,2,3");
    assert_eq!((expected.dimensions(), expected[(0, 0)].0), ((51, 40), [1, 2, 3]));
    assert!(expected[(25, 20)][0] > 100);
    assert!(fs::read(folder.path("out.ppm")).unwrap().starts_with(b"P6"));
    for name in ["out.png", "out.bmp", "loud.PNG"] {
        assert_eq!(folder.run(&format!("ball.rt --size 51x40 --background 1,2,3 -o {name}"), 0), "");
        assert!(folder.picture(name) == expected, "{name}");
    }
}

#[test]
fn jpeg_is_close_to_the_picture() {
    let folder = Folder::new();
    let expected = folder.render("ball.rt");
    for name in ["out.jpg", "out.jpeg"] {
        folder.run(&format!("ball.rt -o {name}"), 0);
        let error: usize =
            folder.picture(name).iter().zip(expected.iter()).map(|(a, &b)| usize::from(a.abs_diff(b))).sum();
        assert!(error < 2 * expected.len(), "{name}");
    }
}

#[test]
fn exr_and_hdr_hold_linear_light_beyond_white() {
    let folder = Folder::new();
    folder.write("glow.rt", "R 8 8\nC 0,0,1 0,0,-1 60\npl 0,0,0 0,0,1 255,188,0 emit=6\n");
    for name in ["out.exr", "out.hdr"] {
        folder.run(&format!("glow.rt --mode path --samples 4 --exposure -1 -o {name}"), 0);
        let [red, green, blue] = image::open(folder.path(name)).unwrap().into_rgb32f()[(3, 4)].0;
        assert!((red - 3.0).abs() < 0.03 && (green - 1.51).abs() < 0.03 && blue == 0.0, "{name}: {red},{green},{blue}");
    }
}

#[test]
fn depth_in_exr_is_the_distance() {
    let folder = Folder::new();
    folder.run("ball.rt --size 95x63 --view depth -o out.exr", 0);
    let distance = image::open(folder.path("out.exr")).unwrap().into_rgb32f()[(47, 31)][0];
    assert!((distance - 4.0).abs() < 0.02, "{distance}");
}

#[test]
fn a_transparent_background_is_written_or_refused() {
    let folder = Folder::new();
    for name in ["out.ppm", "out.jpg", "out.hdr"] {
        assert!(folder.run(&format!("ball.rt --background transparent -o {name}"), 2).contains("transparent"));
    }
    assert_eq!(folder.names(), ["ball.rt"]);
    for name in ["out.png", "out.bmp", "out.exr"] {
        folder.run(&format!("ball.rt --background transparent -o {name}"), 0);
        let picture = image::open(folder.path(name)).unwrap().into_rgba8();
        assert_eq!((picture[(0, 0)][3], picture[(48, 32)][3]), (0, 255), "{name}");
        assert!(picture.pixels().any(|pixel| (1..255).contains(&pixel[3])), "{name} has no soft edge");
    }
}

#[test]
fn a_png_of_many_strips_holds_the_same_pixels_and_bytes_on_any_thread_count() {
    let folder = Folder::new();
    folder.write("floor.rt", &format!("{BALL}pl 0,-1,0 0,1,0 250,9,99 checker=3,200,255 tile=9\n"));
    for flags in ["--size 130x400", "--size 1x200", "--size 70x200 --mode path --samples 1"] {
        let expected = folder.render(&format!("floor.rt {flags}"));
        let [alone, together] = [1, 5].map(|threads| {
            folder.run(&format!("floor.rt {flags} --threads {threads} -o out.png"), 0);
            fs::read(folder.path("out.png")).unwrap()
        });
        assert!(alone == together && folder.picture("out.png") == expected, "{flags}");
    }
}
