//! Spheres grown from an icosahedron: evenly, or finely just where it shows.

use nalgebra::Vector3;

use super::{Attribute, Geometry, Row};

type Vector = Vector3<f64>;

/// An icosphere of frequency f lies within this over f² of the unit sphere.
pub(crate) const ICOSPHERE_SAGITTA: f64 = 0.292;

/// The twenty faces, with corners on the unit sphere.
fn icosahedron() -> impl Iterator<Item = [Vector; 3]> {
    let golden = (1.0 + 5f64.sqrt()) / 2.0;
    let corner = move |axis: usize, short: f64, long: f64| {
        let mut corner = Vector::zeros();
        (corner[axis % 3], corner[(axis + 1) % 3]) = (short, long * golden);
        corner.normalize()
    };
    let signs = [-1.0, 1.0];
    let pairs = signs.into_iter().flat_map(move |a| signs.map(|b| (a, b)));
    // Three golden rectangles hold the corners: a face spans all three, or leans on the short side of one.
    let faces = pairs.flat_map(move |(a, b)| {
        let spanning = signs.map(|c| [corner(0, a, b), corner(1, b, c), corner(2, c, a)]);
        let leaning = [0, 1, 2].map(|axis| [corner(axis, -1.0, a), corner(axis, 1.0, a), corner(axis + 1, a, b)]);
        spanning.into_iter().chain(leaning)
    });
    faces.map(|[a, b, c]| if a.cross(&b).dot(&c) > 0.0 { [a, b, c] } else { [a, c, b] })
}

fn row(vector: Vector) -> Row {
    [vector.x as f32, vector.y as f32, vector.z as f32, 0.0]
}

/// The unit sphere with each edge of the icosahedron cut into `frequency` parts.
pub(crate) fn icosphere(frequency: u32) -> Geometry {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for [a, b, c] in icosahedron() {
        let first = positions.len() as u32;
        let at = |down: u32, across: u32| first + down * (down + 1) / 2 + across;
        for (down, across) in (0..=frequency).flat_map(|down| (0..=down).map(move |across| (down, across))) {
            // On an edge one weight is zero, so both of its faces get the same bits.
            let point = a * f64::from(frequency - down) + b * f64::from(down - across) + c * f64::from(across);
            positions.push(row(point.normalize()));
            if down < frequency {
                triangles.push([at(down, across), at(down + 1, across), at(down + 1, across + 1), 0]);
                if across < down {
                    triangles.push([at(down, across), at(down + 1, across + 1), at(down, across + 1), 0]);
                }
            }
        }
    }
    Geometry {
        normals: Some(Attribute { values: positions.clone(), corners: None }),
        positions,
        triangles,
        ..Geometry::default()
    }
}

/// The unit sphere with its edges halved for as long as `splits` says so, and moved by −`origin` before rounding.
///
/// `splits` sees only an edge's two ends, so the triangles on both sides of it agree, and no crack opens.
pub(crate) fn refined_sphere(origin: Vector, splits: impl Fn(&Vector, &Vector) -> bool) -> Geometry {
    let (mut geometry, mut normals) = (Geometry::default(), Vec::new());
    let mut patches: Vec<[Vector; 3]> = icosahedron().collect();
    while let Some(corners) = patches.pop() {
        let middles = [0, 1, 2].map(|edge| {
            let (from, to) = (&corners[edge], &corners[(edge + 1) % 3]);
            splits(from, to).then(|| (from + to).normalize())
        });
        // Start from a split edge that follows a whole one, so that three templates cover all cases.
        let turn = (0..3).find(|&edge| middles[edge].is_some() && middles[(edge + 2) % 3].is_none()).unwrap_or(0);
        let [a, b, c] = [0, 1, 2].map(|index| corners[(turn + index) % 3]);
        match [0, 1, 2].map(|index| middles[(turn + index) % 3]) {
            [Some(ab), Some(bc), Some(ca)] => patches.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]),
            [Some(ab), Some(bc), None] => patches.extend([[ab, b, bc], [a, ab, bc], [a, bc, c]]),
            [Some(ab), None, _] => patches.extend([[a, ab, c], [ab, b, c]]),
            [None, ..] => {
                let first = geometry.positions.len() as u32;
                geometry.positions.extend(corners.map(|corner| row(corner - origin)));
                normals.extend(corners.map(row));
                geometry.triangles.push([first, first + 1, first + 2, 0]);
            }
        }
    }
    Geometry { normals: Some(Attribute { values: normals, corners: None }), ..geometry }
}
