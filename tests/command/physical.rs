//! Environments, the lines and flags of the physically based model, occlusion, the floor and the denoiser.

use image::{Rgb32FImage, Rgba32FImage};

use crate::folder::Folder;

const CARD: &str = "C 0,0,20 0,0,-1 0.1\nR 8 8\nsq 0,0,0 0,0,1 6 255,255,255";

#[track_caller]
fn floats(folder: &Folder, args: &str) -> Rgba32FImage {
    folder.run(&format!("{args} -o out.exr"), 0);
    image::open(folder.path("out.exr")).unwrap().into_rgba32f()
}

/// The mean over the picture.
#[track_caller]
pub fn light_of(folder: &Folder, args: &str) -> [f32; 3] {
    let picture = floats(folder, args);
    [0, 1, 2].map(|channel| picture.pixels().map(|pixel| pixel[channel]).sum::<f32>() / picture.pixels().len() as f32)
}

#[track_caller]
pub fn assert_light(found: [f32; 3], expected: [f32; 3], slack: f32) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= slack), "{found:?} is not {expected:?}");
}

/// A semicolon ends a line.
fn scene(lines: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.rt", &lines.replace("; ", "\n"));
    folder
}

#[test]
fn a_sun_and_a_spot_light_both_models() {
    // Halfway down the spot's edge, by the cosine, a quarter is left.
    let aside = 4.0 * ((20f32.to_radians().cos() + 40f32.to_radians().cos()) / 2.0).acos().tan();
    let spot = format!("spot 0,0,4 {aside},0,-4 80 0.8 255,255,255 blend=0.5");
    for (light, expected) in
        [("SUN 0,-3,-4 0.5", [0.4; 3]), ("sun 0,0,-1 1 255,0,0", [1.0, 0.0, 0.0]), (&spot, [0.2; 3])]
    {
        for flags in ["", "--materials pbr", "--materials pbr --mode path --samples 2"] {
            assert_light(light_of(&scene(&format!("{light}; {CARD} ks=0")), &format!("a.rt {flags}")), expected, 0.005);
        }
    }
}

#[test]
fn lines_of_other_dialects_are_skipped() {
    let plain = scene(&format!("A 0.5 255,255,255; {CARD}")).render("a.rt");
    for line in [
        "sun 0,0,-1",
        "sun 1,2,3 40 255,255,255",
        "spot 0,0,4 0.5 255,255,255 0,0,-1 30",
        "environment sky.xpm",
        "environment 1 2",
    ] {
        let folder = scene(&format!("A 0.5 255,255,255; {CARD}; {line}"));
        assert!(folder.render("a.rt") == plain, "{line}");
        assert!(folder.run("a.rt -o out.png", 0).contains("the line is skipped"), "{line}");
    }
}

#[test]
fn an_environment_comes_from_the_flag_or_the_line_or_the_background() {
    for (lines, flags, expected) in [
        ("environment 255,0,0 strength=2", "", [2.0, 0.0, 0.0]),
        ("environment 255,0,0 strength=2", "--environment 0,255,0", [0.0, 2.0, 0.0]),
        ("environment 255,0,0 strength=2", "--environment-strength 0.5", [0.5, 0.0, 0.0]),
        ("background 0,0,255", "--materials pbr", [0.0, 0.0, 1.0]),
        ("environment none; A 0.25 255,255,255", "", [0.25; 3]),
        ("environment sky.hdr", "", [1.0, 2.0, 4.0]),
    ] {
        let folder = scene(&format!("{lines}; {CARD} metallic=1 roughness=0.5"));
        Rgb32FImage::from_pixel(8, 4, [1.0, 2.0, 4.0].into()).save(folder.path("sky.hdr")).unwrap();
        assert_light(light_of(&folder, &format!("a.rt {flags}")), expected, 0.03);
    }
}

#[test]
fn exposure_spares_a_background_but_not_the_environment() {
    let empty = "C 0,0,0 0,0,-1 60; R 4 4; environment 255,0,0";
    for (line, flags, expected) in [
        ("", "", [4.0, 0.0, 0.0]),
        ("background 0,255,0", "", [0.0, 1.0, 0.0]),
        ("background 0,255,0", "--background environment", [4.0, 0.0, 0.0]),
        ("background environment", "--background 0,0,255 --mode path --samples 1", [0.0, 0.0, 1.0]),
    ] {
        assert_light(
            light_of(&scene(&format!("{empty}; {line}")), &format!("a.rt --exposure 2 {flags}")),
            expected,
            0.002,
        );
    }
}

#[test]
fn the_neutral_curve_is_that_of_khronos() {
    // Worked from its formula, for a colour above the knee and one below it.
    for (strength, expected) in [(4.0, [0.9833, 0.3071, 0.3071]), (0.5, [0.5, 0.0, 0.0])] {
        let folder = scene(&format!("C 0,0,0 0,0,-1 60; R 4 4; environment 255,0,0 strength={strength}"));
        assert_light(light_of(&folder, "a.rt --tone neutral"), expected, 0.001);
    }
}

#[test]
fn a_bad_environment_is_an_error_from_the_flag_and_a_warning_from_a_scene() {
    let folder = scene(&format!("environment torn.hdr; {CARD}"));
    folder.write("torn.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 40 +X 80\nabc");
    folder.run("ball.rt -o screen.png", 0);
    for name in ["torn.hdr", "missing.exr", "screen.png"] {
        assert!(folder.run(&format!("ball.rt --environment {name} -o out.png"), 1).contains(name));
    }
    assert!(folder.run("a.rt -o out.png", 0).contains("a.rt:1"));
    assert!(
        folder.run("ball.rt --environment studio --materials phong -o out.png", 0).contains("environment is ignored")
    );
    for flags in [
        "--environment 1,2,300",
        "--environment-strength=-1",
        "--denoise",
        "--occlusion=0",
        "--fov 30",
        "--eye 1,2,3 --look top",
        "--eye 1,2,3 --target 1,2,3",
    ] {
        folder.run(&format!("ball.rt {flags} -o out.png"), 2);
    }
}

#[test]
fn mtl_statements_of_the_physical_model_count_only_under_it() {
    let folder = scene("C 0,0,20 0,0,-1 0.1; R 8 8; A 0 0,0,0; sun 0,0,-1 1; obj card.obj");
    folder.write("card.obj", "mtllib card.mtl\nv -3 -3 0\nv 3 -3 0\nv 0 3 0\nusemtl a\nf 1 2 3\n");
    // From the front, a black dielectric shows 0.04 / (4 α²), and a black metal nothing.
    for (statements, expected) in
        [("Ns 250", 0.16), ("Ns 250\nPr 0.25", 2.56), ("Pm 1", 0.0), ("Ns 250\nKs 0 0 0", 0.0)]
    {
        folder.write("card.mtl", &format!("newmtl a\nKd 0 0 0\n{statements}\n"));
        assert_light(light_of(&folder, "a.rt --materials pbr"), [expected; 3], 0.03 * expected + 1e-4);
    }
    folder.write("card.mtl", "newmtl a\nPr rough\nmap_Pm missing.png\n");
    folder.run("a.rt --deny-warnings -o out.png", 0);
    assert!(folder.run("a.rt --materials pbr -o out.png", 0).contains("missing.png"));
}

#[test]
fn an_eye_stands_in_the_coordinates_of_the_file() {
    let folder = Folder::new();
    folder.write(
        "steps.obj",
        "v 0 0 0 1 0 0\nv 2 0 0 1 0 0\nv 1 0 2 1 0 0\nv 0 0 6 0 1 0\nv 2 0 6 0 1 0\nv 1 0 8 0 1 0\nf 1 2 3\nf 4 5 6\n",
    );
    let seen = |flags: &str| folder.render(&format!("steps.obj --up z --view albedo --size 21x21 {flags}"));
    assert_eq!(seen("--eye 1,-9,1 --target 1,0,1")[(10, 10)].0, [255, 0, 0]);
    // By default it looks at the middle. At 90°, ten units away, a unit is about a pixel.
    let both = seen("--eye 1,-10,4 --fov 90 --samples 1");
    assert_eq!([both[(10, 7)].0, both[(10, 10)].0, both[(10, 13)].0], [[0, 255, 0], [0; 3], [255, 0, 0]]);
    assert!(folder.render("ball.rt --eye 0,0,5 --fov 60") == folder.render("ball.rt"));
}

#[test]
fn at_the_foot_of_a_wall_half_the_sky_is_hidden() {
    let corner = "C 0.05,0,20 0,0,-1 0.1; R 8 8; sq 0,0,0 0,0,1 400 25,25,25 ks=0; sq 0,0,0 1,0,0 400 25,25,25";
    for light in ["A 1 255,255,255", "environment 255,255,255"] {
        let folder = scene(&format!("{corner}; {light}"));
        let open = light_of(&folder, "a.rt")[0];
        for (flags, share) in [
            ("--occlusion", 0.5),
            ("--occlusion --mode trace", 0.5),
            ("--occlusion=0.02", 1.0),
            ("--occlusion --mode raster", 1.0),
        ] {
            assert_light(light_of(&folder, &format!("a.rt {flags}")).map(|level| level / open), [share; 3], 0.03);
        }
    }
}

#[test]
fn a_floor_lacks_the_light_that_a_roof_hides() {
    // A square roof of side 2 stands 1 above the floor, which a speck of a triangle marks.
    let folder = Folder::new();
    folder.write(
        "roof.obj",
        "v -1 1 -1\nv 1 1 -1\nv 1 1 1\nv -1 1 1\nv 1 0 1\nv 0.99 0 1\nv 1 0 0.99\nf 1 2 3 4\nf 5 6 7\n",
    );
    let sine = 0.5f32.sqrt();
    let hidden = 4.0 / std::f32::consts::PI * sine * sine.atan();
    let view = "roof.obj --floor --environment 255,255,255 --size 8x8 --fov 0.1 --target 0,0,0";
    for mode in ["hybrid", "path --samples 2"] {
        assert_light(light_of(&folder, &format!("{view} --eye -9,2,0 --mode {mode}")), [1.0 - hidden; 3], 0.02);
        let pixel = floats(&folder, &format!("{view} --eye -9,2,0 --mode {mode} --background transparent"))[(4, 4)];
        assert!(pixel[0] == 0.0 && (pixel[3] - hidden).abs() < 0.02, "{pixel:?}");
    }
    assert_light(light_of(&folder, &format!("{view} --eye -9,-2,0")), [1.0; 3], 0.001);
}

const ROOM: &str = "R 70 50; C 0,0,3.5 0,0,-1 40; sq 0,0.99,0 0,-1,0 1.2 255,255,255 emit=3; pl 0,-1,0 0,1,0 200,200,200 checker=90,90,90 tile=4; \
    pl 0,0,-1 0,0,1 200,200,200; pl -1,0,0 1,0,0 200,60,60; pl 1,0,0 -1,0,0 60,200,60; pl 0,1,0 0,-1,0 200,200,200; sp 0,-0.6,0 0.8 200,200,200";

#[test]
fn the_denoiser_halves_the_error_and_keeps_the_brightness() {
    let folder = scene(ROOM);
    let [truth, noisy, clean] =
        ["512", "16", "16 --denoise"].map(|flags| folder.render(&format!("a.rt --mode path --samples {flags}")));
    let errors = |picture: &image::RgbImage| {
        picture.iter().zip(truth.iter()).map(|(&a, &b)| f64::from(a) - f64::from(b)).collect::<Vec<_>>()
    };
    let squares = |picture| errors(picture).iter().map(|error| error * error).sum::<f64>();
    assert!(squares(&clean) < squares(&noisy) / 4.0, "{} against {}", squares(&clean), squares(&noisy));
    assert!((errors(&clean).iter().sum::<f64>() / truth.len() as f64).abs() < 1.0);
}

#[test]
fn a_region_is_a_part_of_the_whole() {
    let folder = scene(&format!("{ROOM}; A 0.3 255,255,255"));
    folder.write("wedge.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
    for args in [
        "a.rt --occlusion=1",
        "a.rt --mode path --samples 2 --denoise",
        "wedge.obj --environment studio --floor --occlusion",
    ] {
        let whole = folder.render(&format!("{args} --size 140x100"));
        let part = folder.render(&format!("{args} --size 140x100 --region 67,35,20,30"));
        assert!(part == image::imageops::crop_imm(&whole, 67, 35, 20, 30).to_image(), "{args}");
    }
}

#[test]
fn regions_under_other_environments_do_not_join() {
    let folder = Folder::new();
    for (part, light) in [(1, 1.0), (2, 0.5)] {
        Rgb32FImage::from_pixel(8, 4, [light; 3].into()).save(folder.path("sky.hdr")).unwrap();
        folder.run(&format!("ball.rt --environment sky.hdr --shard {part}/2 -o {part}.png"), 0);
    }
    folder.run("merge 1.png 2.png -o out.png", 1);
}

#[test]
fn probe_gives_the_physical_terms() {
    let folder =
        scene(&format!("environment 255,255,255 strength=0.25; sun 0,0,-1 0.1; {CARD} metallic=1 roughness=0.5"));
    let report: serde_json::Value =
        serde_json::from_slice(&folder.command("probe a.rt 4,4 --json").output().unwrap().stdout).unwrap();
    let hit = &report["hit"];
    assert_eq!([&hit["metallic"], &hit["roughness"], &hit["lights"][0]["diffuse"][0]], [1.0, 0.5, 0.0]);
    let terms = [&hit["ambient"][0], &hit["lights"][0]["specular"][0]].map(|term| term.as_f64().unwrap() as f32);
    assert!((terms[0] - 0.25).abs() < 0.002);
    assert_light(light_of(&folder, "a.rt"), [terms[0] + terms[1]; 3], 0.005);
}
