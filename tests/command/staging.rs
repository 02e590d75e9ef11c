//! A bare model from every side.

use image::RgbImage;

use crate::folder::Folder;

/// A box of these sides, whose faces toward −x, +x, −y, +y, −z and +z have the colours 1 to 6 of [`colour`].
fn painted_box(sides: [f64; 3]) -> Folder {
    let (mut model, mut library) = (String::from("mtllib box.mtl\n"), String::new());
    for corner in 0..8 {
        let [x, y, z] = [0, 1, 2].map(|axis| 1000.0 + sides[axis] * f64::from(corner >> axis & 1));
        model += &format!("v {x} {y} {z}\n");
    }
    for (number, face) in (1..).zip(["1 5 7 3", "2 4 8 6", "1 2 6 5", "3 7 8 4", "1 3 4 2", "5 6 8 7"]) {
        model += &format!("usemtl {number}\nf {face}\n");
        library += &format!("newmtl {number}\nillum 1\nKd {} {} {}\n", number & 1, number >> 1 & 1, number >> 2);
    }
    let folder = Folder::new();
    folder.write("box.obj", &model);
    folder.write("box.mtl", &library);
    folder
}

/// Red, green and blue as the bits 1, 2 and 4.
fn colour(picture: &RgbImage, at: (u32, u32)) -> u8 {
    (0..3).map(|channel| u8::from(picture[at][channel] > 20) << channel).sum()
}

/// The width and height of all that is not black.
fn extent(picture: &RgbImage) -> [u32; 2] {
    let shown = || picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 != [0; 3]).map(|(x, y, _)| [x, y]);
    [0, 1].map(|axis| shown().map(|at| at[axis]).max().unwrap() + 1 - shown().map(|at| at[axis]).min().unwrap())
}

#[test]
fn each_look_shows_its_face_at_nine_tenths_of_the_tighter_side() {
    let folder = painted_box([9.0, 6.0, 3.0]);
    for (flags, face, size) in [
        ("front", 6, [108, 72]),
        ("back", 5, [108, 72]),
        ("left", 1, [54, 108]),
        ("right", 2, [54, 108]),
        ("top", 4, [108, 36]),
        ("bottom", 3, [108, 36]),
        ("front --up z", 3, [108, 36]),
        ("right --up z", 2, [108, 54]),
        ("top --up z", 6, [108, 72]),
    ] {
        for lens in ["", "--ortho", "--ortho --mode trace"] {
            let picture = folder.render(&format!("box.obj --size 120x120 --samples 1 --look {flags} {lens}"));
            assert_eq!((colour(&picture, (60, 60)), extent(&picture)), (face, size), "{flags} {lens}");
        }
    }
}

#[test]
fn an_orthographic_cube_from_its_corner_is_a_regular_hexagon() {
    let folder = painted_box([2.0; 3]);
    for mode in ["hybrid", "raster", "trace", "path"] {
        let picture = folder.render(&format!("box.obj --size 200x200 --samples 1 --ortho --mode {mode}"));
        for (column, row, _) in picture.enumerate_pixels() {
            let (x, y) = ((f64::from(column) - 99.5) / 90.0, (99.5 - f64::from(row)) / 90.0);
            let slope = x.abs() / 3f64.sqrt();
            let face = match () {
                () if slope > 0.5 || y.abs() > 1.0 - slope => 0,
                () if y > slope => 4,
                () if x > 0.0 => 2,
                () => 6,
            };
            assert_eq!(colour(&picture, (column, row)), face, "{mode} mode, at {column}, {row}");
        }
    }
}

#[test]
fn a_colour_replaces_the_materials() {
    let picture = painted_box([2.0; 3]).render("box.obj --size 60x60 --colour 255,0,255 --specular none");
    assert_eq!([(30, 15), (20, 40), (40, 40)].map(|at| colour(&picture, at)), [5; 3]);
}

#[test]
fn a_black_material_or_texture_still_shows() {
    let folder = Folder::new();
    folder.write("a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 2 0 0\nv 1 2 0\nvt 0 0\nf 1/1 2/1 3/1\n");
    folder.write("black.ppm", "P3 1 1 255 0 0 0\n");
    for material in ["Kd 0 0 0", "map_Kd black.ppm", "Kd 0 0 0\nmap_Kd black.ppm"] {
        folder.write("a.mtl", &format!("newmtl a\nKs 0 0 0\n{material}\n"));
        assert!(folder.render("a.obj --size 40x40 --look front --deny-warnings")[(20, 20)][0] > 50, "{material}");
    }
}
