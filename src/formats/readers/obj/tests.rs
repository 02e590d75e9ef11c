use std::fmt::Write;

use nalgebra::Vector3;

use super::*;
use crate::assets::mesh::{Row, vector_of};
use crate::scene::{Bounds, Vector};

const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
/// Two faces that meet along the y axis at 20 degrees. The first lies in z = 0.
const HINGE: &str = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv -0.9397 0 0.342\n";

struct Loaded {
    geometry: Geometry,
    origin: Point,
    bounds: Bounds,
    warned_lines: Vec<Option<usize>>,
}

fn load_with(text: &str, block_bytes: usize, crease: Option<f64>) -> io::Result<Loaded> {
    let (joined, mut warnings) = (blocks::parse(text.as_bytes(), block_bytes, true)?, Vec::new());
    let (geometry, origin) =
        geometry(Path::new("a.obj"), joined, &Reading { crease, ..Reading::default() }, &mut warnings)?;
    let [min, max] = fans::extent(&geometry.positions, &geometry.triangles).unwrap().map(|row| origin + vector_of(row));
    let bounds = Bounds { min, max };
    Ok(Loaded { geometry, origin, bounds, warned_lines: warnings.iter().map(Diagnostic::line).collect() })
}

fn load(text: &str) -> Loaded {
    load_with(text, BLOCK_BYTES, None).unwrap()
}

impl Loaded {
    fn corners(&self) -> Vec<[Vector3<f32>; 3]> {
        rows(&self.geometry.positions, &self.geometry.triangles)
    }

    fn first_normal(&self, triangle: usize) -> Vector3<f32> {
        self.geometry.normals.as_ref().map_or(Vector3::zeros(), |normals| {
            rows(&normals.values, normals.corners.as_ref().unwrap_or(&self.geometry.triangles))[triangle][0]
        })
    }
}

fn rows(values: &[Row], triangles: &[[u32; 4]]) -> Vec<[Vector3<f32>; 3]> {
    triangles.iter().map(|t| [0, 1, 2].map(|i| Vector3::from_column_slice(&values[t[i] as usize][..3]))).collect()
}

/// Triangles among their vertices, with every form of index.
fn random_file(random: &mut fastrand::Rng, vertices: i32) -> String {
    let mut text = String::new();
    for count in 1..=vertices {
        let [x, y, z] = [(); 3].map(|()| (random.f64() - 0.5) * 200.0);
        writeln!(text, "v {x:.6} {y:.2} {z:.9}\nvn {z:.3} {x:.3} {y:.3e}\nvt 0.5 0.5").unwrap();
        for _ in 0..random.usize(..3) {
            let form = random.usize(..4);
            text += "f";
            for _ in 0..3 {
                let [v, n] = [(); 2].map(|()| random.i32(1..=count) * if random.u8(..5) > 0 { 1 } else { -1 });
                text += &[format!(" {v}"), format!(" {v}/1"), format!(" {v}//{n}"), format!(" {v}/1/{n}")][form];
            }
            text += "\n";
        }
    }
    text
}

#[test]
fn triangles_are_those_that_tobj_reads() {
    let text = random_file(&mut fastrand::Rng::with_seed(2), 3000);
    let no_library = |_: &Path| Err(tobj::LoadError::OpenFileFailed);
    let (models, _) = tobj::load_obj_buf(&mut text.as_bytes(), &Default::default(), no_library).unwrap();
    let mesh = &models[0].mesh;
    let points = mesh.indices.iter().map(|&i| Vector3::from_column_slice(&mesh.positions[3 * i as usize..][..3]));
    assert_eq!(load_with(&text, 4096, None).unwrap().corners().concat(), points.collect::<Vec<_>>());
}

#[test]
fn plain_and_general_readers_agree() {
    let text = random_file(&mut fastrand::Rng::with_seed(4), 200) + "f 1//12 12//1 12/1/12 \n";
    assert!(load(&text).geometry == load(&text.replace(' ', "\t")).geometry);
}

#[test]
fn the_result_does_not_depend_on_blocks_or_line_ends() {
    let mut random = fastrand::Rng::with_seed(3);
    let odd = "usemtl a\ns 1\nf 1 2 \\\n 3 4\\\n5\n# note \\\nf 1 2 99999\ns off\nusemtl b\nf -1 -2 -3 -4 # note\n";
    let start = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\nvn 0 0 1\nvn 0 0 1\nf 1//1 2//2 3//3\n";
    let text = [start, &random_file(&mut random, 600), odd, &random_file(&mut random, 600), "f 1 2 3"].concat();
    let expected = load(&text);
    assert_eq!(expected.warned_lines, [text.lines().position(|line| line.ends_with(" 99999")).map(|at| at + 1)]);
    for end in ["\n", "\r\n", "\r"] {
        for block_bytes in [1, 2, 7, 33, 100, 5000] {
            let found = load_with(&text.replace('\n', end), block_bytes, None).unwrap();
            assert!(found.geometry == expected.geometry, "{end:?} in blocks of {block_bytes}");
            assert_eq!(found.warned_lines, expected.warned_lines);
        }
    }
}

#[test]
fn odd_spellings_give_the_same_triangle() {
    let expected = load(&format!("{TRIANGLE}f 1 2 3\n")).corners();
    for text in [
        "f 1 2 3\ng late\nv 0 0 0\nv 1 0 0\nv 0 1 0",
        "  v\t0. -0 1e-60 # note\nv  +1 .0 0 2\nv 0 \\\n1 0 1 0 0\n\tf 1// 2//0 3/0/ \\",
        "# note \\\nv 0 0 0\nv nan(ind) 0 0\nv 1 0 0\nv 0 1 0\nl 1 3 4\nf\nf 1 3\nf -4 -2 -1 # 2",
    ] {
        let found = load(text);
        assert_eq!((found.corners(), found.warned_lines), (expected.clone(), vec![]), "{text}");
    }
}

#[test]
fn a_face_with_an_unusable_vertex_is_dropped_whole_and_its_line_is_named() {
    for index in ["0", "4", "5", "6", "7", "-7", "x", "1.5", "99999999999"] {
        let found = load(&format!("{TRIANGLE}v 9 9 1.#IND\nv 9 9\nv 1e99 0 0\nf 1 2 3 3\nf 1 2 3 {index}\n"));
        assert_eq!((found.geometry.triangles.len(), found.warned_lines), (2, vec![Some(8)]), "{index}");
        assert_eq!(found.bounds.max, Point::new(1.0, 1.0, 0.0));
    }
    for text in ["", TRIANGLE, "f 1 2 3"] {
        assert!(
            load_with(text, 64, None)
                .is_err_and(|error| ["no faces", "every face"].iter().any(|it| error.to_string().contains(it)))
        );
    }
}

#[test]
fn concave_faces_keep_their_area_and_winding_from_any_first_corner() {
    let dart = [(0, 0), (2, 1), (4, 0), (2, 3)];
    let notched = [(0, 0), (1, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
    for (outline, area) in [(&dart[..], 4.0), (&notched[..], 7.0)] {
        for (first, mirror) in (0..outline.len()).flat_map(|first| [(first, 1), (first, -1)]) {
            let vertices: String = outline.iter().map(|(x, y)| format!("v {} {y} 0\n", x * mirror)).collect();
            let face: String = (0..outline.len()).map(|i| format!(" {}", (first + i) % outline.len() + 1)).collect();
            let corners = load(&format!("{vertices}f{face}")).corners();
            let areas = corners.iter().map(|[a, b, c]| (b - a).cross(&(c - a)).z * mirror as f32 / 2.0);
            assert!(areas.clone().all(|area| area >= 0.0));
            assert_eq!((corners.len(), areas.sum()), (outline.len() - 2, area));
        }
    }
}

#[test]
fn normals_come_from_the_file_then_groups_then_the_crease_angle() {
    let blended = Vector3::new(10f32.to_radians().sin(), 0.0, 10f32.to_radians().cos());
    for (faces, crease, expected) in [
        ("f 1 2 3\nf 1 3 4", None, blended),
        ("f 1 2 3\nf 1 3 4", Some(15.0), Vector3::z()),
        ("s 2\nf 1 2 3\nf 1 3 4", None, blended),
        ("s 1\nf 1 2 3\ns 2\nf 1 3 4", None, Vector3::z()),
        ("f 1 2 3\ns 1\nf 1 3 4", None, Vector3::zeros()),
        ("vn 0 5 0\nf 1//1 2//1 3//1\nf 1 3 4", None, Vector3::y()),
        ("vn 0 5 0\nf 1 2 3\nf 1 3 4\nf 1//1 2//1 4//1", None, blended),
        ("vn nan 0 0\nf 1//1 2//1 3//1", None, Vector3::zeros()),
        ("vn 0 5 0\ns off\nf 1//1 2//1 3//1\nf 1 3 4", Some(30.0), blended),
    ] {
        let found = load_with(&format!("{HINGE}{faces}"), 64, crease).unwrap().first_normal(0);
        assert!((found - expected).norm() < 1e-3, "{faces}: {found}");
    }
}

#[test]
fn normals_indexed_like_positions_take_no_indices() {
    let found = load(&format!("{TRIANGLE}vn 0 0 1\nvn 0 0 1\nvn 0 0 1\nf 1//1 2//2 3//3"));
    assert_eq!(found.geometry.normals.unwrap().corners, None);
}

#[test]
fn a_missing_normal_is_computed_with_a_warning() {
    for face in ["f 1//1 2//2 3//3", "f 1//1 2//1 3//7"] {
        let found = load(&format!("{TRIANGLE}vn 1 0 0\n{face}"));
        assert_eq!((found.first_normal(0), found.warned_lines), (Vector3::z(), vec![Some(5)]));
    }
}

#[test]
fn only_a_faraway_model_moves_its_origin() {
    assert_eq!(load(&format!("{TRIANGLE}f 1 2 3")).origin, Point::origin());
    let found = load("v 500000.001 4e6 1\nv 500000.002 4e6 1\nv 500000.001 4000000.001 1\nf 1 2 3");
    assert!((found.bounds.half_size() - Vector::new(0.0005, 0.0005, 0.0)).norm() < 1e-8);
}

#[test]
fn marked_text_and_late_libraries_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.obj");
    std::fs::write(folder.path().join("my colours.mtl"), "\u{feff}newmtl deep red\nKd 1 0 0").unwrap();
    let text = format!("\u{feff}{TRIANGLE}usemtl  deep red\nf 1 2 3\nmtllib .\\my colours.mtl\nmtllib lost.mtl");
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        std::fs::write(&path, bytes).unwrap();
        let ModelDraft { model: crate::scene::Model { materials, .. }, warnings, .. } =
            read(&path, &Reading::default(), false).unwrap();
        let colours: Vec<_> = materials.iter().map(|material| material.colour).collect();
        assert_eq!(colours, [crate::scene::Material::LIGHT_GREY, [1.0, 0.0, 0.0]]);
        assert_eq!(warnings.iter().map(Diagnostic::line).collect::<Vec<_>>(), [Some(7)]);
    }
    assert_eq!(load(&text[3..]).geometry.triangles, [[0, 1, 2, 1]]);
}

#[test]
fn coordinates_follow_their_corners_through_dropped_and_recut_faces() {
    let dart = "v 0 0 0\nvt 0\nv 2 1 0\nvt 2 1\nv 4 0 0\nvt 4.0 0.0 0.0\nvt 9 9\nv 2 3 0\nvt 2 3\n";
    let found =
        load_with(&format!("{dart}f 1/1 2/2 9/3\nf 1/1 2/2 3/-3 4/5\nf 1 2 3\nf 1/1 2/2 3/6"), 16, None).unwrap();
    let coordinates = found.geometry.coordinates.as_ref().unwrap();
    let at_corners = rows(&coordinates.values, coordinates.corners.as_ref().unwrap());
    assert_eq!(at_corners[..2], found.corners()[..2]);
    assert_eq!(at_corners[2..], [[Vector3::zeros(); 3]; 2]);
    assert_eq!(found.warned_lines, [Some(13), Some(10)]);
}

#[test]
fn coordinates_are_kept_only_for_patterns() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.obj");
    std::fs::write(&path, format!("mtllib a.mtl\nusemtl a\n{TRIANGLE}vt 1 1\nf 1/1 2/1 3/1")).unwrap();
    for (statement, is_patterned, is_kept) in
        [("Kd 1", false, false), ("Kd 1", true, true), ("bump a.png", false, true)]
    {
        std::fs::write(folder.path().join("a.mtl"), format!("newmtl a\n{statement}")).unwrap();
        let draft = read(&path, &Reading::default(), is_patterned).unwrap();
        assert_eq!(draft.model.parts[0].mesh.geometry.coordinates.is_some(), is_kept);
    }
}

#[test]
fn vertex_colours_stay_with_their_vertices_in_either_range() {
    const WHITE: Row = [1.0; 4];
    for colour in ["1 0.2 0", "255 51 0", "1.0 0.2 0.0 1.0"] {
        let found = load_with(&format!("v 0 0 0 1\nv 1 0 0 {colour}\nv 0 1 0 \nf 1 2 3"), 8, None).unwrap();
        assert_eq!(found.geometry.colours.unwrap().values, [WHITE, [1.0, 0.2, 0.0, 1.0], WHITE]);
    }
    assert!(load("v 0 0 0 1\nv 1 0 0 # 1 1 1\nv 0 1 0\nf 1 2 3").geometry.colours.is_none());
}
