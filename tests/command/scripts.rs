//! `.in` scripts, against values worked out by hand.

use std::fs;

use image::RgbImage;
use serde_json::{Value, json};
use tessray::{Mode, Renderer, Scene, Settings, Shading};

use crate::folder::{Folder, stderr_of};

/// From −1 to 1 in x and y, facing +z.
const SQUARE_OBJ: &str = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n";
const SQUARE_ASC: &str = "4 1\n-1 -1 0\n1 -1 0\n1 1 0\n-1 1 0\n4 4 3 2 1\n";
/// In the plane z = 0, a unit is ten pixels, and the origin is at the middle. A semicolon ends a line.
const VIEW: &str = "100 100;observer 0 0 5 0 0 0 0 .1 100 45";
const WHITE: &str = "ambient 1;object square.obj";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("square.obj", SQUARE_OBJ);
    folder.write("square.asc", SQUARE_ASC);
    folder
}

#[track_caller]
fn draw(script: &str, flags: &str) -> RgbImage {
    let folder = folder();
    folder.write("a.in", &format!("{script};display").replace(';', "\n"));
    folder.render(&format!("a.in --samples 1 {flags}"))
}

/// Every pixel is white just if `holds` for its centre, given in the plane z = 0 of [`VIEW`], and else black.
#[track_caller]
fn assert_shape(script: &str, holds: impl Fn(f64, f64) -> bool) {
    for mode in ["raster", "trace"] {
        for (column, row, pixel) in draw(script, &format!("--mode {mode}")).enumerate_pixels() {
            let (x, y) = ((f64::from(column) - 49.5) / 10.0, (49.5 - f64::from(row)) / 10.0);
            assert_eq!(pixel.0, [if holds(x, y) { 255 } else { 0 }; 3], "{script} in {mode} mode, at {x}, {y}");
        }
    }
}

#[track_caller]
fn assert_colour(picture: &RgbImage, at: (u32, u32), levels: [f64; 3]) {
    let is_near = |channel: usize| (f64::from(picture[at][channel]) - 255.0 * levels[channel]).abs() < 1.0;
    assert!((0..3).all(is_near), "{:?} at {at:?} is not {levels:?}", picture[at]);
}

fn within(x: f64, y: f64) -> bool {
    x.abs() < 1.0 && y.abs() < 1.0
}

/// Turned clockwise, which undoes a positive turn.
fn unturned(x: f64, y: f64, degrees: f64) -> (f64, f64) {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    (x * cosine + y * sine, y * cosine - x * sine)
}

#[test]
fn transforms_act_in_the_order_written() {
    assert_shape(&format!("{VIEW};translate 1 0 0;scale 2 3 1;{WHITE}"), |x, y| within(x / 2.0 - 1.0, y / 3.0));
    assert_shape(&format!("{VIEW};scale 9 9 9;reset;scale 2 1 1;translate 1 0 0;{WHITE}"), |x, y| {
        within((x - 1.0) / 2.0, y)
    });
    // About y, z and then x, the long side goes to −z, stays there, and goes to +y; the short one ends along −x.
    assert_shape(&format!("{VIEW};translate 1 1 0;scale 2 1 1;rotate 90 90 90;{WHITE}"), |x, y| {
        within(x + 1.0, y / 2.0 - 1.0)
    });
    assert_shape(&format!("{VIEW};rotate 0 0 31;scale 3 1 1;{WHITE}"), |x, y| {
        let (x, y) = unturned(x / 3.0, y, 31.0);
        within(x, y)
    });
    assert_shape(&format!("{VIEW};translate 2 0 0;scale -1 1 0;{WHITE}"), |x, y| within(x + 2.0, y));
}

#[test]
fn tilt_turns_the_picture_counter_clockwise() {
    assert_shape(&format!("100 100;observer 0 0 5 0 0 0 31 .1 100 45;translate 3 0 0;{WHITE}"), |x, y| {
        let (x, y) = unturned(x, y, 31.0);
        within(x - 3.0, y)
    });
}

#[test]
fn hither_and_yon_cut_polygons() {
    // The square lies in z = x, where the ray through x on the screen meets it at the depth 25 / (5 + x).
    let script = format!("100 100;observer 0 0 5 0 0 0 0 4.1 6.25 45;scale 99 99 1;rotate 0 -45 0;{WHITE}");
    assert_shape(&script, |x, _| (4.1..6.25).contains(&(25.0 / (5.0 + x))));
}

#[test]
fn the_view_is_fitted_into_the_viewport_and_cut_at_its_edge() {
    let script = format!("{VIEW};viewport -1 0 .2 .8;background 0 0 1;scale 2 9 1;{WHITE}");
    for flags in ["", "--mode trace"] {
        for (x, y, pixel) in draw(&script, flags).enumerate_pixels() {
            // The viewport is 50 pixels wide, so a unit is five, about its middle at 25.
            let inside = if (15..35).contains(&x) { [255; 3] } else { [0, 0, 255] };
            assert_eq!(pixel.0, if x < 50 && (10..40).contains(&y) { inside } else { [0; 3] }, "{x}, {y}");
        }
    }
}

#[test]
fn a_polygon_has_the_phong_colour_of_its_centre() {
    // From the centre, the light is 3 across and 4 up from the surface, and the eye straight above it.
    let script = format!("{VIEW};ambient .1 .2 .3;light 1 9 0 0 1;light 1 1 .5 .25 3 0 4;light 2 1 0 0 -4");
    let expected = |highlight: f64| {
        [(0.1, 0.5, 1.0), (0.2, 1.0, 0.5), (0.3, 0.2, 0.25)]
            .map(|(ambient, colour, light)| ambient * colour + light * (0.7 * 0.8 * colour + 0.4 * highlight))
    };
    for (transform, mesh) in [("", "obj"), ("rotate 0 180 0", "asc"), ("rotate 0 0 9;scale 4 2 1", "obj")] {
        let script = format!("{script};{transform};object square.{mesh} .5 1 .2 .7 .4 3");
        let (phong, blinn) = (draw(&script, ""), draw(&script, "--specular blinn"));
        for at in [(41, 41), (58, 44), (50, 58)] {
            assert_colour(&phong, at, expected(0.8f64.powi(3)));
            assert_colour(&blinn, at, expected(0.9f64.sqrt().powi(3)));
        }
        let smooth = draw(&script, "--shading smooth");
        assert!(smooth[(58, 50)][0] > smooth[(41, 50)][0] + 20);
    }
}

#[test]
fn an_exponent_of_zero_gives_a_highlight_wherever_the_light_reaches() {
    // The eye and the light are both 60° from the normal, on one side, so R·V is below 0.
    let picture = draw(&format!("{VIEW};rotate 0 60 0;object square.asc 0 0 0 0 .4 0"), "");
    assert_colour(&picture, (50, 50), [0.4; 3]);
}

#[test]
fn without_lighting_there_is_a_light_at_the_eye() {
    let picture = draw(&format!("{VIEW};rotate 0 60 0;object square.asc"), "");
    assert_colour(&picture, (50, 50), [0.2 + 0.8 * 0.5; 3]);
}

#[test]
fn hybrid_mode_adds_shadows() {
    let script = format!("{VIEW};ambient .2;light 1 1 6 0 8;scale 4 4 1;object square.obj;reset;translate 3 0 4");
    let script = format!("{script};object square.obj");
    let (raster, hybrid) = (draw(&script, ""), draw(&script, "--mode hybrid"));
    // The shadow is twice the small square's size, about the origin.
    for (at, is_shadowed) in [((50, 50), true), ((31, 31), true), ((28, 50), false), ((50, 72), false)] {
        assert_colour(&raster, at, [0.2 + 0.8 * 0.8; 3]);
        assert_colour(&hybrid, at, [if is_shadowed { 0.2 } else { 0.2 + 0.8 * 0.8 }; 3]);
    }
}

#[test]
fn a_wireframe_has_no_diagonals() {
    let picture = draw(&format!("{VIEW};scale 3 3 1;object square.obj"), "--view wireframe");
    let is_edge = |at: (u32, u32)| picture[at][0] > 100;
    assert!([(20, 50), (79, 50), (50, 20), (50, 79)].into_iter().all(is_edge));
    assert!(!(23..77).flat_map(|x| (23..77).map(move |y| (x, y))).any(is_edge));
}

#[test]
fn nobackfaces_follows_the_winding_after_the_transform() {
    for (object, shows) in [
        ("object square.obj", true),
        ("object square.asc", true),
        ("rotate 180 0 0;object square.asc", false),
        ("scale -1 1 1;object square.obj", false),
        ("scale 1 1 -1;object square.obj", true),
    ] {
        assert_shape(&format!("{VIEW};ambient 1;nobackfaces;{object}"), |x, y| shows && within(x, y));
    }
}

#[test]
fn each_display_is_a_picture_of_the_state_so_far() {
    let folder = folder();
    let script = format!(
        "{VIEW};translate -2 0 0;object square.obj;ambient .4;display;translate 4 0 0;object square.obj;\
         light 0 .5 2 0 1;clearScreen;display;clearData;object square.obj;display;end;display;nonsense"
    );
    folder.write("a.in", &script.replace(';', "\n"));
    folder.run("a.in -o out/#.ppm", 0);
    assert_eq!(fs::read_dir(folder.path("out")).unwrap().count(), 3);
    let (near, far) = (0.4 + 0.5 * 0.8, 0.4 + 0.5 * 0.8 / 17f64.sqrt());
    for (number, left, right) in [(1, 0.4, 0.0), (2, far, near), (3, 0.0, near)] {
        let picture = folder.picture(&format!("out/{number}.ppm"));
        assert_colour(&picture, (30, 50), [left; 3]);
        assert_colour(&picture, (70, 50), [right; 3]);
    }
    let report: Value = serde_json::from_slice(&folder.command("check --json a.in").output().unwrap().stdout).unwrap();
    assert_eq!([&report["counts"]["meshes"], &report["counts"]["lights"], &report["mesh_triangles"]], [3, 1, 6]);
    assert_eq!(report["bounds"], json!([[-3.0, -1.0, 0.0], [3.0, 1.0, 0.0]]));
}

#[test]
fn the_sample_script_draws_without_a_warning() {
    let (folder, script) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/scenes/gallery.in"));
    assert_eq!(stderr_of(folder.command("--size 64x48 -o #.ppm").arg(script), 0), "");
    assert!(folder.picture("3.ppm").pixels().any(|pixel| pixel[0] > 200));
}

#[test]
fn files_as_people_save_them() {
    let clean = format!("{VIEW};rotate 20 30 0;light 1 1 3 4 5;object square.asc 1 .5 0 .8 .2 2;display");
    let folder = folder();
    folder.write("a.in", &clean.replace(';', "\n"));
    let expected = folder.render("a.in");
    assert!(expected[(50, 50)][0] > 100);
    let variants = |text: &str| -> [Vec<u8>; 5] {
        let marked = format!("\u{feff}{}", text.replace(';', "\r\n"));
        [
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.into(),
            text.replace(';', "\r").into(),
            format!("\n \n {} \n", text.replace(' ', " \t").replace(';', "\t\n\n")).into(),
            format!("{}\r\n\x1a", text.replace(';', "\n")).into(),
        ]
    };
    let meshes = variants(&SQUARE_ASC.replace('\n', ";"));
    for (number, (script, mesh)) in variants(&clean).iter().zip(meshes).enumerate() {
        fs::write(folder.path("a.in"), script).unwrap();
        fs::write(folder.path("square.asc"), mesh).unwrap();
        assert!(folder.render("a.in --deny-warnings") == expected, "variant {number}");
    }
    let odd = clean.to_uppercase().replace("SQUARE.ASC", "\"square.asc\"").replace(';', "#note\n## 2\n");
    fs::write(folder.path("B.IN"), [b"# cr\xe9\xe9\n", odd.as_bytes()].concat()).unwrap();
    assert!(folder.render("B.IN") == expected);
}

#[test]
fn meshes_are_found_in_mesh_folders_and_under_the_other_extension() {
    for (place, named) in [("Mesh/m.obj", "m.obj"), ("Data/Mesh/m.obj", "m.asc"), ("Data/m.asc", "m.obj")] {
        let folder = Folder::new();
        ["Mesh", "Data/Mesh"].iter().for_each(|name| fs::create_dir_all(folder.path(name)).unwrap());
        folder.write(place, if place.ends_with("obj") { SQUARE_OBJ } else { SQUARE_ASC });
        folder.write("Data/a.in", &format!("{VIEW};object {named};display").replace(';', "\n"));
        assert_eq!(folder.render("Data/a.in")[(50, 50)].0, [255; 3]);
    }
}

#[test]
fn a_fault_anywhere_is_located_and_nothing_is_drawn() {
    let folder = folder();
    folder.write("short.asc", "4000000000 4000000000\n0 0 0\n");
    folder.write("odd.asc", "3 1\n0 0 0\n1 x 0\n");
    for (line, cause) in [
        ("tranlsate 1 2 3", "did you mean `translate`"),
        ("translate 1 2", "Lab 2"),
        ("scale 1,2,3", "no commas"),
        ("scale 1 nan 1", "`nan` is not a usable number"),
        ("ambient 0,5", "decimals use a point"),
        ("300 300", "must be the first"),
        ("object sqare.obj", "did you mean `square.obj`"),
        ("object short.asc", "promises 4000000000 vertices, but ends after 1"),
        ("object odd.asc", "line 3, `x` is not a number"),
        ("object square.obj 1 1 1 1 1 -1", "cannot be negative"),
        ("observer 1 1 1 1 1 1 0 1 9 30", "the eye is at"),
        ("observer 0 0 1 0 0 0 0 9 1 30", "between hither and yon"),
        ("observer 0 0 1 0 0 0 0 1 9 120", "view angle"),
        ("viewport 1 -1 -1 1", "viewport is empty"),
        ("light .5 1 0 0 0", "must be whole"),
    ] {
        folder.write("a.in", &format!("{VIEW};display;{line};display").replace(';', "\n"));
        let report = folder.run("a.in -o out/#.ppm", 1);
        assert!(report.starts_with("Error\n") && report.contains("a.in:4") && report.contains(cause), "{report}");
        assert!(!folder.path("out").exists());
    }
    for (script, cause) in [("display", "before any `observer`"), (VIEW, "no `display`"), ("0 9", "not a size")] {
        folder.write("a.in", &script.replace(';', "\n"));
        assert!(folder.run("check a.in", 1).contains(cause));
    }
}

#[test]
fn mangled_text_is_drawn_or_refused_with_a_reason() {
    const SPLINTERS: [&str; 14] =
        [" ", "\n", "#", "-", "0", "9", ".", "e15", "e-300", "e-20", "\"", "4294967295", "\u{a0}", "\u{e9}"];
    let script = "9 9;viewport -1 1 -1 1;light 1 1 2 2 2;rotate 9 9 9;scale 1 2 1;object square.asc 1 1 1 1 1 1;\
                  observer 0 1 5 0 0 0 5 1 9 20;display"
        .replace(';', "\n");
    let (folder, mut random, mut drawn) = (folder(), fastrand::Rng::with_seed(1), 0);
    for round in 0..1500 {
        for (name, text) in [("a.in", &script[..]), ("square.asc", SQUARE_ASC)] {
            let mut text = text.as_bytes().to_vec();
            for _ in 0..random.usize(..3) {
                let start = random.usize(..=text.len());
                let end = text.len().min(start + random.usize(..2));
                text.splice(start..end, SPLINTERS[random.usize(..SPLINTERS.len())].bytes());
            }
            fs::write(folder.path(name), text).unwrap();
        }
        let mode = [Mode::Raster, Mode::Hybrid, Mode::Trace, Mode::Path][round % 4];
        let settings = Settings::default().size(9, 9).samples(1).shading(Shading::Flat).mode(mode);
        match Scene::open(folder.path("a.in")) {
            Ok(scene) => drawn += usize::from(Renderer::new(&scene, &settings).unwrap().render().is_ok()),
            Err(error) => assert!(error.diagnostics()[0].help().is_some(), "{error}"),
        }
    }
    assert!((200..1400).contains(&drawn), "{drawn}");
}
