//! An OBJ or MTL file with an exporter's oddity gives the same picture as a plain one.

use std::fs;

use tempfile::TempDir;
use tessray::{Renderer, Scene, Settings};

const SIDE: u32 = 40;
const STAGE: &str = "A 0.2 255,255,255\nC 0,0,6 0,0,-1 30\nL 4,2,5 0.9 255,255,255\nobj a.obj";
const CORNERS: &str = "v -1 -1 0;v 1 -1 0;v 1 1 0;v -1 1 0";
const SQUARE: &str = "v -1 -1 0;v 1 -1 0;v 1 1 0;v -1 1 0;f 1 2 3 4";
const MAPPED: &str = "v -1 -1 0;v 1 -1 0;v 1 1 0;v -1 1 0;vt 0 0;vt 1 0;vt 1 1;vt 0 1;f 1/1 2/2 3/3 4/4";
/// Red and green above blue and yellow.
const PICTURE: &str = "P3 2 2 255 255 0 0 0 255 0 0 0 255 255 255 0;";

type Files<'a> = &'a [(&'a str, &'a [u8])];
type Pixels = Vec<[u8; 3]>;

/// A semicolon in a file ends a line.
fn folder_with(files: Files) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.iter().map(|&byte| if byte == b';' { b'\n' } else { byte }).collect::<Vec<_>>()).unwrap();
    }
    folder
}

fn draw(model: impl AsRef<[u8]>, others: Files) -> Pixels {
    let folder = folder_with(&[&[("a.rt", STAGE.as_bytes()), ("a.obj", model.as_ref())], others].concat());
    let scene = Scene::open(folder.path().join("a.rt")).unwrap();
    let settings = Settings::default().size(SIDE, SIDE).samples(1).shadows(false);
    let image = Renderer::new(&scene, &settings).unwrap().render().unwrap();
    (0..SIDE * SIDE).map(|pixel| image.rgb(pixel % SIDE, pixel / SIDE)).collect()
}

/// The square, in the material that `statements` define.
fn painted(statements: &str, picture_name: &str) -> Pixels {
    let library = format!("newmtl a;{statements}");
    draw(
        format!("mtllib a.mtl;usemtl a;{MAPPED}"),
        &[("a.mtl", library.as_bytes()), (picture_name, PICTURE.as_bytes())],
    )
}

fn red_square() -> Pixels {
    let pixels = painted("Kd 1 0 0", "a.ppm");
    assert!(pixels.iter().any(|&[red, green, _]| red > 100 && green < 20));
    pixels
}

fn differing(odd: &Pixels, clean: &Pixels) -> usize {
    odd.iter().zip(clean).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 2)).count()
}

#[track_caller]
fn assert_alike(odd: &Pixels, clean: &Pixels, case: &str) {
    assert!(clean.iter().filter(|&&pixel| pixel != [0; 3]).count() > clean.len() / 10, "{case}: next to nothing shows");
    assert_eq!(differing(odd, clean), 0, "{case}");
}

#[test]
fn encodings_and_line_ends() {
    let (marked, clean) = (format!("\u{feff}{SQUARE}"), draw(format!("{SQUARE};"), &[]));
    for (case, odd) in [
        ("UTF-8 mark", marked.clone().into_bytes()),
        ("UTF-16 LE", marked.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("UTF-16 BE", marked.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("Latin-1", [b"# cr\xe9\xe9;g fa\xe7ade;", SQUARE.as_bytes()].concat()),
        ("CR", SQUARE.replace(';', "\r").into()),
        ("CRLF", SQUARE.replace(';', "\r\n").into()),
        ("no last line end", SQUARE.into()),
        ("tabs", SQUARE.replace(' ', "\t").into()),
        ("no-break spaces", SQUARE.replace(' ', "\u{a0}").replace(';', "\u{a0};\u{a0}").into()),
        ("capitals", SQUARE.to_uppercase().into()),
    ] {
        assert_alike(&draw(odd, &[]), &clean, case);
    }
}

#[test]
fn odd_statements() {
    let clean = draw(SQUARE, &[]);
    for odd in [
        "v -1 -1 0;v 1 -1 0;v 1 \\;1 0;v -1 1 0;f 1 2 \\\r\n3\\;4".into(),
        format!("{CORNERS} # 0 1 0;f 1 2 3 4 #5"),
        "v -1. -.1e1 1e-60;v +1 -10E-1 .0;v 0.01e+2 1.000000000000000000001 -0;v -1,0 1,000 0;f 1 2 3 4".into(),
        format!("{CORNERS};f -4 -3 -2 -1"),
        format!("{CORNERS};vn 1 0 0;f 1/0/0 2/0/0 3//0 4//0"),
        format!("{CORNERS};vn nan nan nan;vn -nan(ind) 1.#IND 0;vn 0 0 1;f 1//1 2//2 3//1;f 1//3 3//3 4//3"),
        format!("{SQUARE};v 0 1.5 1;l 3 4 5;p 5;f 5;f 4 5;f"),
        format!("mtllib lost.mtl;usemtl lost;{SQUARE}"),
    ] {
        assert_alike(&draw(&odd, &[]), &clean, &odd);
    }
}

#[test]
fn a_concave_face_keeps_its_notch_with_few_corners_or_many() {
    let outline = [[1.0, 1.0], [0.1, -0.2], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]];
    for (steps, mirror) in [(1, 1.0), (1, -1.0), (512, 1.0), (512, -1.0)] {
        let vertex = |corner: usize| {
            let (from, to) = (outline[corner / steps], outline[(corner / steps + 1) % 5]);
            let [x, y] =
                [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * (corner % steps) as f64 / steps as f64);
            format!("v {} {y} 0;", x * mirror)
        };
        let vertices: String = (0..5 * steps).map(vertex).collect();
        let face: String = (1..=5 * steps).map(|index| format!(" {index}")).collect();
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|corner| corner * steps + 1);
        let clean = draw(format!("{vertices}s off;f {b} {c} {d};f {b} {d} {e};f {b} {e} {a}"), &[]);
        assert_alike(&draw(format!("{vertices}s off;f{face}"), &[]), &clean, &format!("{steps} steps, {mirror}"));
    }
}

#[test]
fn faces_with_and_without_normals() {
    let start = format!("{CORNERS};vn 0.6 0 0.8;vn 0 0 1");
    let clean = draw(format!("{start};f 1//2 2//2 3//2;f 1//1 3//1 4//1"), &[]);
    assert_alike(&draw(format!("{start};f 1 2 3;f 1//1 3//1 4//1"), &[]), &clean, "mixed");
}

#[test]
fn a_ridge_is_smooth_within_a_group_or_the_crease_angle() {
    for (degrees, left, right, is_smooth) in [
        (30.0, "", "", true),
        (50.0, "", "", false),
        (30.0, "s 1", "s 2", false),
        (30.0, "s off", "", false),
        (80.0, "s 1", "", true),
        (80.0, "s 2147483648", "", true),
    ] {
        let (sine, cosine) = f64::to_radians(degrees / 2.0).sin_cos();
        let ridge = format!("v 0 -1 0;v 0 1 0;v -{cosine} 0 -{sine};v {cosine} 0 -{sine}");
        let stated = |[a, b]: [u8; 2]| {
            let normals = format!("vn -{sine} 0 {cosine};vn {sine} 0 {cosine};vn 0 0 1");
            draw(format!("{ridge};{normals};f 1//{a} 2//{a} 3//1;f 2//{b} 1//{b} 4//2"), &[])
        };
        let (smooth, sharp) = (stated([3, 3]), stated([1, 2]));
        assert!(differing(&smooth, &sharp) > 50);
        let odd = format!("{ridge};{left};f 1 2 3;{right};f 2 1 4");
        assert_alike(&draw(&odd, &[]), if is_smooth { &smooth } else { &sharp }, &odd);
    }
}

#[test]
fn vertex_colours_on_some_vertices_or_up_to_255() {
    let square = |[a, b]: [&str; 2]| format!("v -1 -1 0 {a};v 1 -1 0 {a};v 1 1 0 {b};v -1 1 0 {b};f 1 2 3 4");
    let clean = draw(square(["1 1 1", "1 0.2 0"]), &[]);
    assert!(differing(&clean, &draw(square(["1 1 1"; 2]), &[])) > 50);
    assert_alike(&draw(square(["", "1 0.2 0"]), &[]), &clean, "some");
    let over_black = format!("mtllib a.mtl;usemtl a;{}", square(["255 255 255", "255 51 0"]));
    assert_alike(&draw(over_black, &[("a.mtl", b"newmtl a;Kd 0 0 0")]), &clean, "up to 255");
}

#[test]
fn library_names() {
    let clean = red_square();
    for (written, file) in [
        ("my  red paint.mtl", "my  red paint.mtl"),
        ("lost.mtl red.mtl", "red.mtl"),
        ("lost red", "red"),
        ("lost paint.mtl red paint.mtl", "red paint.mtl"),
        ("\"red paint.mtl\" # note", "red paint.mtl"),
        ("red\\ paint.mtl", "red paint.mtl"),
        ("red\u{a0}paint.mtl\u{a0}", "red\u{a0}paint.mtl"),
        ("paint #2.mtl", "paint #2.mtl"),
        (".\\paints\\RED.MTL", "Paints/red.mtl"),
        ("C:\\Users\\ada\\red.mtl", "red.mtl"),
    ] {
        let odd = draw(format!("usemtl a;{SQUARE};mtllib {written}"), &[(file, b"newmtl a;Kd 1 0 0")]);
        assert_alike(&odd, &clean, written);
    }
}

#[test]
fn material_names() {
    let clean = red_square();
    let cases: [[&[u8]; 3]; 6] = [
        [b"\t deep red ", b"  deep red\t", b"deep"],
        [b"deep  red", b"deep  red", b"deep red"],
        [b"rouge fonc\xe9", b"rouge fonc\xe9", b"rouge fonc\xe8"],
        [b"Material #25", b"Material #25 # note", b"Material #26"],
        [b"#ff0000", b"#ff0000", b"#ff00ff"],
        [b"red #note", b"red", b"blue"],
    ];
    for [used, red, blue] in cases {
        let library = [b"newmtl ", red, b";Kd 1 0 0;newmtl ", blue, b";Kd 0 0 1"].concat();
        let odd = draw([b"mtllib a.mtl;usemtl ", used, b";", SQUARE.as_bytes()].concat(), &[("a.mtl", &library)]);
        assert_alike(&odd, &clean, &String::from_utf8_lossy(used));
    }
}

#[test]
fn odd_material_statements() {
    for (odd, clean) in [
        ("Kd 1 0 0;d 1;Tr 0.9", "Kd 1 0 0"),
        ("Kd 1 0 0;Tr 0.9;d 1", "Kd 1 0 0"),
        ("Kd 1 0 0;Tr 1", "Kd 1 0 0"),
        ("Ka spectral a.rfl;Ks xyz 1 1 1;map_Kd;illum 2.0;Kd 1 0 0", "Kd 1 0 0"),
        ("\u{a0}KD\u{a0}1\u{a0}0\t0\u{a0}", "Kd 1 0 0"),
        ("Kd 0.5", "Kd 0.5 0.5 0.5"),
        ("Kd 1,0 0,5 0,0", "Kd 1 0.5 0"),
    ] {
        assert_alike(&painted(odd, "a.ppm"), &painted(clean, "a.ppm"), odd);
    }
}

#[test]
fn picture_names_and_options() {
    let clean = painted("map_Kd a.ppm", "a.ppm");
    for (written, file) in [
        ("-blendu on -o 0 0 -mm 0 1 a.ppm -s 1 1 1 -bm 0.5", "a.ppm"),
        ("-bm 1 four  small tiles.ppm # note", "four  small tiles.ppm"),
        ("Material #25.ppm", "Material #25.ppm"),
        ("D:\\art\\tiles.ppm", "tiles.ppm"),
        ("/home/ada/house/maps/tiles.ppm", "maps/tiles.ppm"),
        ("MAPS\\TILES.PPM", "maps/Tiles.ppm"),
    ] {
        assert_alike(&painted(&format!("map_Kd {written}"), file), &clean, written);
    }
}

#[test]
fn a_scaled_picture_repeats() {
    let stretched = MAPPED.replace("vt 1 0;vt 1 1;vt 0 1", "vt 3 0;vt 3 2;vt 0 2");
    let files: Files = &[("a.mtl", b"newmtl a;map_Kd a.ppm"), ("a.ppm", PICTURE.as_bytes())];
    let clean = draw(format!("mtllib a.mtl;usemtl a;{stretched}"), files);
    assert!(differing(&clean, &painted("map_Kd a.ppm", "a.ppm")) > 50);
    assert_alike(&painted("map_Kd -s 3 2 a.ppm", "a.ppm"), &clean, "scaled");
}

#[test]
fn a_picture_stands_upright() {
    let pixels = painted("map_Kd a.ppm", "a.ppm");
    let bright = |x: u32, y: u32| pixels[(y * SIDE + x) as usize].map(|level| level > 80);
    assert_eq!([bright(13, 13), bright(13, 26)], [[true, false, false], [false, false, true]]);
}

#[test]
fn mangled_text_is_opened_or_refused_with_a_reason() {
    const SPLINTERS: [&str; 16] =
        [" ", ";", "\r", "#", "-", "0", "9", ",", ".", "e38", "nan", "2147483648", "\0", "\u{e9}", " -s ", " -1 "];
    let model = format!("mtllib a.mtl;usemtl a;s 1;{MAPPED};vn 0 0 1;v 0 0.5 \\;1 1 0 0;f 1//1 2//1 3//1 5//1 -2//-1");
    let library = "newmtl a;Kd 1 0.5 0;Ks 1;Ns 9;d 0.5;Ni 1.5;illum 7;map_Kd -s 2 2 a.ppm;bump -bm 2 a.ppm";
    let (mut random, mut opened) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..1000 {
        let [model, library] = [&model[..], library].map(|text| {
            let mut text = text.as_bytes().to_vec();
            for _ in 0..random.usize(..8) {
                let start = random.usize(..=text.len());
                let end = text.len().min(start + random.usize(..4));
                text.splice(start..end, SPLINTERS[random.usize(..SPLINTERS.len())].bytes());
            }
            text
        });
        let folder = folder_with(&[("a.obj", &model), ("a.mtl", &library), ("a.ppm", PICTURE.as_bytes())]);
        match Scene::open(folder.path().join("a.obj")) {
            Ok(_) => opened += 1,
            Err(error) => {
                assert!(["no faces", "every face"].iter().any(|it| error.to_string().contains(it)), "{error}")
            }
        }
    }
    assert!((300..1000).contains(&opened), "{opened}");
}
