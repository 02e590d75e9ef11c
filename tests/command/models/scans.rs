//! OBJ, STL, PLY and OFF as scanners and CAD programs write them.

use std::f64::consts::TAU;
use std::fs;

use image::{ImageBuffer, ImageFormat, Luma, Rgb, RgbImage};

use super::{BLUE, FRONT, GREEN, RED, assert_bounds, assert_colour, census, holding, red_and_blue};
use crate::folder::Folder;

const CORNERS: [[f32; 3]; 4] = [[0., 0., 0.], [1., 0., 0.], [1., 1., 0.], [0., 1., 0.]];
const OBJ_CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
const LOWER_RIGHT: (u32, u32) = (30, 25);
const UPPER_LEFT: (u32, u32) = (10, 15);

#[track_caller]
fn assert_halves(folder: &Folder, name: &str, lower_right: [u8; 3], upper_left: [u8; 3]) {
    let picture = folder.render(&format!("{name} --deny-warnings {FRONT}"));
    assert_colour(&picture, LOWER_RIGHT, lower_right);
    assert_colour(&picture, UPPER_LEFT, upper_left);
}

fn binary_stl(header: &[u8], count: u32, attributes: [&[u8]; 2]) -> Vec<u8> {
    let mut bytes = [header, &[b' '; 80][header.len()..], &count.to_le_bytes()].concat();
    for (triangle, attribute) in [[0, 1, 2], [0, 2, 3]].into_iter().zip(attributes) {
        bytes.extend([[0.0; 3]].into_iter().chain(triangle.map(|at| CORNERS[at])).flatten().flat_map(f32::to_le_bytes));
        bytes.extend(attribute);
    }
    bytes
}

fn ascii_stl(triangles: impl IntoIterator<Item = [[f64; 3]; 3]>) -> String {
    let facet = |corners: [[f64; 3]; 3]| {
        let corners = corners.map(|[x, y, z]| format!("vertex {x} {y} {z}\n")).concat();
        format!("facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n")
    };
    format!("solid a\n{}endsolid a\n", triangles.into_iter().map(facet).collect::<String>())
}

/// A wall one unit high, along this path of x and z.
fn wall(path: &[[f64; 2]]) -> Vec<[[f64; 3]; 3]> {
    let panel = |pair: &[[f64; 2]]| {
        let [a, b, c, d] = [(0, 0.), (1, 0.), (1, 1.), (0, 1.)].map(|(at, y)| [pair[at][0], y, pair[at][1]]);
        [[a, b, c], [a, c, d]]
    };
    path.windows(2).flat_map(panel).collect()
}

fn normals(folder: &Folder, name: &str) -> RgbImage {
    folder.render(&format!("{name} {}", FRONT.replace("albedo", "normals")))
}

#[test]
fn both_conventions_of_colour_in_stl() {
    let viscam = binary_stl(b"", 2, [&0xfc00_u16.to_le_bytes(), &0x801f_u16.to_le_bytes()]);
    assert_halves(&holding("a.stl", viscam), "a.stl", RED, BLUE);
    let magics = binary_stl(b"COLOR=\0\xff\0\xff", 2, [&0x001f_u16.to_le_bytes(), &0x8000_u16.to_le_bytes()]);
    assert_halves(&holding("a.stl", magics), "a.stl", RED, GREEN);
}

#[test]
fn odd_stl_files_keep_their_whole_facets() {
    let text = ascii_stl(wall(&[[0., 0.], [1., 0.]]));
    let with = |facet: &str| {
        text.replace("endsolid", &format!("facet normal 0 0 0\nouter loop\n{facet}endloop\nendfacet\nendsolid"))
    };
    let cases: [(Vec<u8>, usize); 7] = [
        (binary_stl(b"", 2, [b"\x03\0abc", b"\x01\0d"]), 0),
        (binary_stl(b"", 0, [&[0, 0]; 2]), 1),
        (text.replace("endloop", "End Loop").replace("endfacet", "end facet").into(), 0),
        (text.replace("endfacet", "endfacet 12 of part").into(), 0),
        (text.replace("solid a", "solid a\0b").into(), 0),
        (with("vertex 9 9 9\nvertex 8 8 8\n").into(), 1),
        (with("vertex 9 9 9\nvertex 8 8 8\nvertex -nan(ind) 1 -1.#IND\n").into(), 1),
    ];
    for (case, (bytes, warnings)) in cases.into_iter().enumerate() {
        let report = census(&holding("a.stl", bytes), "a.stl");
        assert_eq!(report["diagnostics"].as_array().unwrap().len(), warnings, "{case}: {report}");
        assert_eq!(report["mesh_triangles"], 2, "{case}");
        assert_bounds(&report, [[0., 0., 0.], [1., 1., 0.]]);
    }
}

#[test]
fn a_round_wall_is_as_smooth_in_map_coordinates_or_wound_both_ways() {
    let arc: Vec<[f64; 2]> = (-4..=4).map(|step| (f64::from(step) * TAU / 20.0).sin_cos().into()).collect();
    let clean = normals(&holding("a.stl", ascii_stl(wall(&arc))), "a.stl");
    let far = wall(&arc).into_iter().map(|triangle| triangle.map(|[x, y, z]| [x + 5e6, y, z + 7e6]));
    let mixed =
        wall(&arc).into_iter().enumerate().map(|(at, [a, b, c])| if at % 3 == 0 { [a, c, b] } else { [a, b, c] });
    for text in [ascii_stl(far), ascii_stl(mixed)] {
        let odd = normals(&holding("a.stl", text), "a.stl");
        assert!(odd.iter().zip(clean.iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
    }
    assert!((8..32).all(|x| clean[(x, 20)][0] < clean[(x + 1, 20)][0]));
}

#[test]
fn a_chamfer_does_not_bend_the_face_beside_it() {
    let chamfered = wall(&[[-0.02, -0.01], [0., 0.], [1., 0.], [1.02, -0.01]]);
    let picture = normals(&holding("a.stl", ascii_stl(chamfered)), "a.stl");
    (5..35).for_each(|x| assert_colour(&picture, (x, 20), [128, 128, 255]));
}

#[test]
fn a_far_speck_is_left_out_of_the_framing_but_a_near_one_is_not() {
    let strip = wall(&(0..=100).map(|step| [f64::from(step) / 100.0, 0.]).collect::<Vec<_>>());
    let draw = |speck: Option<f64>| {
        let speck = speck.map(|x| [[x, 0., 0.], [x + 0.01, 0., 0.], [x, 0.01, 0.]]);
        holding("a.stl", ascii_stl(strip.iter().copied().chain(speck))).render(&format!("a.stl {FRONT}"))
    };
    assert!(draw(Some(5000.0)) == draw(None) && draw(Some(3.0)) != draw(None));
}

fn ply(comments: &str, vertex: &str, vertices: [&str; 4], face: &str, faces: [&str; 2]) -> Folder {
    let properties = |list: &str| list.split_terminator(',').map(|it| format!("property {it}\n")).collect::<String>();
    let rows = CORNERS.iter().zip(vertices).map(|([x, y, z], more)| format!("{x} {y} {z} {more}\n"));
    let text = format!(
        "ply\nformat ascii 1.0\n{comments}element vertex 4\n{}element face 2\n{}end_header\n{}3 0 1 2 {}\n3 0 2 3 {}\n",
        properties(&format!("float x,float y,float z,{vertex}")),
        properties(&format!("list uint64 int64 vertex_indices,{face}")),
        rows.collect::<String>(),
        faces[0],
        faces[1],
    );
    let folder = holding("a.ply", text);
    fs::write(folder.path("red blue.png"), red_and_blue(ImageFormat::Png)).unwrap();
    RgbImage::from_pixel(2, 2, GREEN.into()).save(folder.path("green.png")).unwrap();
    folder
}

#[test]
fn each_way_of_colouring_a_ply() {
    let (one, none) = ("comment TextureFile red blue.png\n", [""; 4]);
    let two = format!("{one}comment TextureFile green.png\n");
    let (list, lists) = ("list uchar float texcoord", ["6 0 0 1 0 1 1", "6 0 0 1 1 0 1"]);
    let cases = [
        (ply("", "float Col.001_(PCV)", ["1"; 4], "uchar red,uchar green,uchar blue", ["0 0 255", "255 0 0"]), RED),
        (ply(one, "float s,float t", ["0 0", "1 0", "1 1", "0 1"], "", [""; 2]), RED),
        (ply(one, "", none, list, lists), RED),
        (ply(&two, "", none, &format!("{list},int texnumber"), ["6 0 0 1 0 1 1 0", "6 0 0 1 1 0 1 1"]), GREEN),
    ];
    for (folder, upper_left) in cases {
        assert_halves(&folder, "a.ply", BLUE, upper_left);
    }
}

#[test]
fn off_however_it_is_saved() {
    let body = "0 0 0\n1 0 0\n1 1 0\n0 1 0\n3 0 1 2 0 0 255\n3 0 2 3 1.0 0.0 0.0 1.0\n";
    for head in ["OFF\n4 2 0\n", "OFF4 2 0\n", "4 2 0\n", "\u{feff}# A square\n\noff # text\n4\t2 5\n"] {
        for end in ["\n", "\r\n"] {
            assert_halves(&holding("a.off", format!("{head}{body}").replace('\n', end)), "a.off", BLUE, RED);
        }
    }
    let coloured = format!("COFF\n4 1 0\n{}4 0 1 2 3\n", OBJ_CORNERS.replace("v ", "").replace('\n', " 0 255 0 255\n"));
    assert_halves(&holding("a.off", coloured), "a.off", GREEN, GREEN);
    assert!(holding("a.off", "OFF\n4000000000 1 0\n0 0 0\n").run("check a.off", 1).contains("a.off"));
    assert!(holding("a.off", "OFF\n3 1 0\n0 0 0\n1 x 0\n").run("check a.off", 1).contains("a.off:4"));
}

#[test]
fn polypaint_comments_colour_an_obj() {
    let text = format!("{OBJ_CORNERS}#MRGB ff00FF00ff00ff00\n#MRGB 0000ff000000ff00\nf 1 2 3 4\n");
    assert_halves(&holding("a.obj", text), "a.obj", GREEN, GREEN);
}

/// A square that names no material, whose library has only this one.
fn scan(material: impl AsRef<[u8]>) -> Folder {
    let folder = holding("a.mtl", [b"newmtl only\n", material.as_ref()].concat());
    folder.write("a.obj", &format!("mtllib a.mtl\n{OBJ_CORNERS}vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"));
    folder
}

#[test]
fn an_exr_colour_map_holds_linear_light() {
    let folder = scan("map_Kd a.exr");
    ImageBuffer::from_pixel(2, 2, Rgb([0.5_f32, 0.25, 1.0])).save(folder.path("a.exr")).unwrap();
    assert_halves(&folder, "a.obj", [188, 137, 255], [188, 137, 255]);
}

#[cfg(all(feature = "tiff", feature = "dds"))]
#[test]
fn tiff_and_dds_colour_maps() {
    // Two DXT1 blocks, each of its first colour throughout.
    let mut words = [0_u32; 36];
    words[..5].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x1007, 4, 8]);
    words[19..22].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    (words[27], words[32], words[34]) = (0x1000, 0xf800, 0x001f);
    for (name, bytes) in [("a.tif", red_and_blue(ImageFormat::Tiff)), ("a.dds", words.map(u32::to_le_bytes).concat())] {
        let folder = scan(format!("map_Kd {name}"));
        fs::write(folder.path(name), bytes).unwrap();
        assert_halves(&folder, "a.obj", BLUE, RED);
    }
}

#[test]
fn a_pictures_range_can_be_narrowed() {
    let folder = scan("map_Kd -mm 0.2 0.6 a.png");
    fs::write(folder.path("a.png"), red_and_blue(ImageFormat::Png)).unwrap();
    assert_halves(&folder, "a.obj", [51, 51, 204], [204, 51, 51]);
}

#[test]
fn a_gentle_ramp_of_16_bits_shades_evenly() {
    let folder = scan("bump -bm 400 -clamp on a.png");
    ImageBuffer::from_fn(36, 36, |x, _| Luma([x as u16 * 40])).save(folder.path("a.png")).unwrap();
    folder.write("a.rt", "C 0.5,0.5,99 0,0,-1 1\nL 9000,0,3000 1\nobj a.obj\n");
    let picture = folder.render("a.rt --size 64x64 --samples 1 --specular none");
    // White stands 2% of a side above black, times the depth. The light grey is 204.
    let slope = 0.02 * 400.0 * 36.0 * 40.0 / 65_535.0_f64;
    let n_dot_l = (1.0 - 3.0 * slope) / slope.hypot(1.0) / 10.0_f64.sqrt();
    (18..46).for_each(|x| assert_colour(&picture, (x, 32), [(204.0 * n_dot_l).round() as u8; 3]));
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_are_told_apart() {
    use std::os::unix::ffi::OsStrExt;
    let folder = holding("a.mtl", b"newmtl a\nmap_Kd \xe9.png\nnewmtl b\nmap_Kd \xe8.png\n");
    folder.write("a.obj", &format!("mtllib a.mtl\n{OBJ_CORNERS}usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n"));
    for (name, colour) in [(b"\xe9.png", RED), (b"\xe8.png", BLUE)] {
        RgbImage::from_pixel(1, 1, colour.into())
            .save(folder.path("").join(std::ffi::OsStr::from_bytes(name)))
            .unwrap();
    }
    assert_halves(&folder, "a.obj", RED, BLUE);
}
