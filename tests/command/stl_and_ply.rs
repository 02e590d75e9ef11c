//! STL and PLY files give the same picture as the same mesh in OBJ.

use std::fs;

use image::RgbImage;
use tessray::Scene;

use crate::folder::Folder;

/// A low pyramid, whose sides are smoothed together, over a square base.
const VERTICES: [[f32; 3]; 5] = [[0., 0., 0.], [4., 0., 0.], [4., 3., 0.], [0., 3., 0.], [1.5, 1., 0.5]];
const TRIANGLES: [[usize; 3]; 6] = [[0, 1, 4], [1, 2, 4], [2, 3, 4], [3, 0, 4], [0, 3, 2], [0, 2, 1]];
const POLYGONS: [&[u8]; 5] = [&[0, 1, 4], &[1, 2, 4], &[2, 3, 4], &[3, 0, 4], &[0, 3, 2, 1]];
const COLOURS: [[u8; 3]; 5] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 0], [51, 102, 153]];
const NORMALS: [[f32; 3]; 5] = [[-1., -1., 2.], [1., -1., 2.], [1., 1., 2.], [-1., 1., 2.], [0., 0., 1.]];

fn words<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(" ")
}

fn obj(is_rich: bool) -> Vec<u8> {
    let vertex = |at: usize| match is_rich {
        true => format!("v {} {}\nvn {}\n", words(VERTICES[at]), words(COLOURS[at]), words(NORMALS[at])),
        false => format!("v {}\n", words(VERTICES[at])),
    };
    let corner = |index: &u8| if is_rich { format!("{0}//{0}", index + 1) } else { format!("{}", index + 1) };
    let faces = POLYGONS.iter().map(|face| format!("f {}\n", words(face.iter().map(corner))));
    (0..5).map(vertex).chain(faces).collect::<String>().into()
}

fn ascii_stl() -> String {
    let facets = TRIANGLES.map(|triangle| {
        let corners = triangle.map(|at| format!("vertex {}\n", words(VERTICES[at]))).concat();
        format!("facet normal 0 0 0\nouter loop\n{corners}endloop\nendfacet\n")
    });
    format!("solid a\n{}endsolid a\n", facets.concat())
}

fn binary_stl(comment: &str, copies: usize) -> Vec<u8> {
    let mut bytes = [format!("{comment:80}").as_bytes(), &(6 * copies as u32).to_le_bytes()].concat();
    // The last triangle comes last, however many there are.
    for triangle in TRIANGLES.into_iter().flat_map(|triangle| vec![triangle; copies]) {
        let numbers = [[0.0; 3]].into_iter().chain(triangle.map(|at| VERTICES[at])).flatten();
        bytes.extend(numbers.flat_map(f32::to_le_bytes).chain([0, 0]));
    }
    bytes
}

fn ply(format: &str, is_rich: bool) -> Vec<u8> {
    let rich = "property float nx\nproperty float ny\nproperty float nz\n\
                property uchar red\nproperty uchar green\nproperty uchar blue\n";
    let mut bytes = Vec::from(format!(
        "ply\nformat {format} 1.0\ncomment a\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n\
         {}element face 5\nproperty list uchar uchar vertex_indices\nend_header\n",
        if is_rich { rich } else { "" }
    ));
    let mut record = |floats: &[f32], small: &[u8]| match format {
        "ascii" => bytes.extend(format!("{} {}\n", words(floats), words(small)).bytes()),
        "binary_big_endian" => bytes.extend(floats.iter().flat_map(|it| it.to_be_bytes()).chain(small.to_vec())),
        _ => bytes.extend(floats.iter().flat_map(|it| it.to_le_bytes()).chain(small.to_vec())),
    };
    for at in 0..5 {
        let kept = 3 * usize::from(is_rich);
        record(&[&VERTICES[at], &NORMALS[at][..kept]].concat(), &COLOURS[at][..kept]);
    }
    POLYGONS.iter().for_each(|face| record(&[], &[&[face.len() as u8], *face].concat()));
    bytes
}

fn ascii_ply(is_rich: bool) -> String {
    String::from_utf8(ply("ascii", is_rich)).unwrap()
}

#[track_caller]
fn draw(name: &str, bytes: &[u8], flags: &str) -> RgbImage {
    let folder = Folder::new();
    fs::write(folder.path(name), bytes).unwrap();
    folder.render(&format!("{name} --size 64x64 --samples 1 --deny-warnings {flags}"))
}

#[track_caller]
fn assert_alike(odd: &RgbImage, clean: &RgbImage, case: usize) {
    assert!(clean.pixels().filter(|pixel| pixel.0 != [0; 3]).count() > 400);
    assert!(odd.iter().zip(clean.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "case {case}");
}

#[test]
fn stl_stands_on_z_however_it_is_saved() {
    let (text, clean) = (ascii_stl(), draw("a.obj", &obj(false), "--up z"));
    let cases: [Vec<u8>; 10] = [
        text.clone().into(),
        format!("\u{feff} {}", text.to_uppercase().replace('\n', "\r\n\r\n\t")).into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace(" a\n", "\n").replace('\n', "\r").into(),
        text.replace("endfacet\nfacet", "endfacet\nendsolid\nsolid b\nfacet").into(),
        text.replace("normal 0 0 0", "normal -nan nan 1.#QNAN").replace("1.5", "1,5").into(),
        [b"solid cr\xe9\xe9", &text.as_bytes()[7..]].concat(),
        binary_stl("", 1),
        binary_stl("solid a\n", 1),
        [binary_stl("solid a", 1), b"\r\n".into()].concat(),
    ];
    for (case, bytes) in cases.iter().enumerate() {
        assert_alike(&draw("a.STL", bytes, ""), &clean, case);
    }
}

#[test]
fn a_long_stl_is_read_to_its_end() {
    let text = ascii_stl();
    let first = &text[8..text.find("endfacet").unwrap() + 9];
    let clean = draw("a.obj", &obj(false), "--up z --look bottom --crease 0");
    for (case, bytes) in [text.replace(first, &first.repeat(9000)).into(), binary_stl("", 1500)].iter().enumerate() {
        assert_alike(&draw("a.stl", bytes, "--look bottom --crease 0"), &clean, case);
    }
}

#[test]
fn ply_in_each_encoding_with_and_without_normals_and_colours() {
    for is_rich in [false, true] {
        let clean = draw("a.obj", &obj(is_rich), "");
        for (case, format) in ["ascii", "binary_little_endian", "binary_big_endian"].into_iter().enumerate() {
            assert_alike(&draw("a.ply", &ply(format, is_rich), ""), &clean, case);
        }
    }
}

#[test]
fn ply_however_it_is_saved() {
    let (text, clean) = (ascii_ply(true), draw("a.obj", &obj(true), ""));
    let strips = "20 0 1 4 -1 1 2 4 -1 2 3 4 -1 3 0 4 -1 3 2 0 1";
    let cases: [Vec<u8>; 7] = [
        format!("\u{feff}{}", text.to_uppercase().replace(' ', "\t").replace('\n', " \r\n\r\n ")).into(),
        text.replace('\n', "\r").replace("vertex_indices", "vertex_index").into(),
        [b"ply\ncomment cr\xe9\xe9\nMade by hand", &text.as_bytes()[3..]].concat(),
        text.replace("1.5 1 0.5", "1,5 1. .5").replace("255", "255.0").into(),
        text.replace("uchar red", "float red")
            .replace("uchar green", "float green")
            .replace("uchar b", "float b")
            .into(),
        text.replace("end_header", "element edge 9\nproperty int a\nend_header").into(),
        (text[..text.find(" 3 0 1 4").unwrap()].to_owned() + strips)
            .replace("face 5", "tristrips 1")
            .replace("uchar uchar", "int int")
            .into(),
    ];
    for (case, bytes) in cases.iter().enumerate() {
        assert_alike(&draw("a.ply", bytes, ""), &clean, case);
    }
}

#[test]
fn both_stand_wherever_an_obj_does() {
    let folder = Folder::new();
    for (name, bytes) in [("a.obj", obj(false)), ("a.stl", binary_stl("", 1)), ("a.ply", ply("ascii", false))] {
        fs::write(folder.path(name), bytes).unwrap();
    }
    for (file, text) in [
        ("a.rt", "R 64 64\nA 0.2 255,255,255\nC 2,1,6 0,0,-1 50\nL 5,5,5 1\nobj MESH\n"),
        ("a.in", "64 64\nobserver 2 1 6 2 1 0 0 1 9 25\nobject MESH\ndisplay\n"),
    ] {
        let [clean, stl, ply] = ["a.obj", "a.stl", "a.ply"].map(|mesh| {
            folder.write(file, &text.replace("MESH", mesh));
            folder.render(&format!("{file} --samples 1 --deny-warnings"))
        });
        assert_alike(&stl, &clean, 0);
        assert_alike(&ply, &clean, 1);
    }
}

#[test]
fn faults_are_named() {
    let (folder, stl, text) = (Folder::new(), binary_stl("", 1), ascii_ply(false));
    let binary = ply("binary_little_endian", false);
    let cases: [(&str, Vec<u8>, i32, &str); 14] = [
        ("a.stl", [&stl[..80], &[0xff, 0xff, 0, 0xff], &stl[84..]].concat(), 1, "facets, but ends after 6"),
        ("a.stl", stl[..300].into(), 1, "promises 6 facets, but ends after 4"),
        ("a.stl", [&stl[..], &stl[84..]].concat(), 0, "room for 12"),
        ("a.stl", Vec::new(), 1, "no faces"),
        ("a.stl", b"<html>".into(), 1, "a.stl:1"),
        ("a.stl", ascii_stl().replace("vertex 4 3 0", "vertex 4 3").into(), 1, "a.stl:9"),
        ("a.stl", ascii_stl().replace("endsolid a", "").into(), 0, "no `endsolid`"),
        ("a.ply", text.replace("face 5", "face 18446744073709551615").into(), 0, "but ends after 5"),
        ("a.ply", text.replace("face 5", "face 0").replace("vertex 5", "vertex 0").into(), 1, "no faces"),
        ("a.ply", text.replace("float y", "real y").into(), 1, "a.ply:6"),
        ("a.ply", text.replace("4 3 0", "4 x 0").into(), 1, "a.ply:13"),
        ("a.ply", text.replace("3 1 2 4", "3 1 2 9").into(), 0, "face 2 names a vertex"),
        ("a.ply", binary[..binary.len() - 2].into(), 1, "promises 5 records of `face`, but ends after 4"),
        ("a.ply", stl.clone(), 1, "does not start with `ply`"),
    ];
    for (name, bytes, status, cause) in cases {
        fs::write(folder.path(name), bytes).unwrap();
        let report = folder.run(&format!("check {name}"), status);
        assert!(report.contains(cause), "{cause}: {report}");
    }
}

#[test]
fn mangled_files_are_opened_or_refused() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(1));
    for (name, clean) in [
        ("a.stl", ascii_stl().into()),
        ("a.stl", binary_stl("solid", 1)),
        ("a.ply", ply("ascii", true)),
        ("a.ply", ply("binary_big_endian", true)),
    ] {
        let opened = (0..400).filter(|_| {
            let mut bytes = clean.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                bytes[at] = random.choice(b"\0\xff\x7f\n -9e".iter().copied()).unwrap();
            }
            fs::write(folder.path(name), bytes).unwrap();
            Scene::open(folder.path(name)).is_ok()
        });
        assert!((10..400).contains(&opened.count()), "{name}");
    }
}

#[test]
fn a_long_ply_keeps_its_order_and_names_the_first_of_its_faults() {
    const UNUSED: usize = 140_000;
    let folder = Folder::new();
    let ply = |unused: usize, faults: &[usize]| {
        let header = format!(
            "ply\nformat ascii 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n\
             element face 6\nproperty list uchar int vertex_indices\nend_header\n",
            unused + VERTICES.len()
        );
        let filler = (0..unused).map(|at| if faults.contains(&at) { "0 x 0\n" } else { "0 0 0\n" }.to_owned());
        let vertices = VERTICES.map(|vertex| words(vertex) + "\n");
        let faces = TRIANGLES.map(|corners| format!("3 {}\n", words(corners.map(|corner| corner + unused))));
        header + &filler.chain(vertices).chain(faces).collect::<String>()
    };
    folder.write("short.ply", &ply(0, &[]));
    folder.write("long.ply", &ply(UNUSED, &[]));
    assert!(folder.render("long.ply --size 64x48") == folder.render("short.ply --size 64x48"));
    folder.write("faulty.ply", &ply(UNUSED, &[70_000, 139_000]));
    let message = folder.run("faulty.ply -o out.png", 1);
    assert!(message.contains("record 70001") && message.contains(":70010"), "{message}");
}
