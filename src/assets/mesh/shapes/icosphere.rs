//! Spheres grown from an icosahedron: evenly, or finely just where it shows.

use nalgebra::Vector3;

use super::subdivide::split_edges;
use crate::assets::mesh::{Attribute, Geometry, row_of};

type Vector = Vector3<f64>;

/// An icosphere of frequency f lies within this over f² of the unit sphere.
pub(crate) const ICOSPHERE_SAGITTA: f64 = 0.292;

/// The twenty faces, with corners on the unit sphere.
fn icosahedron() -> impl Iterator<Item = [Vector; 3]> {
    let golden = (1.0 + 5f64.sqrt()) / 2.0;
    let corner = move |axis: usize, short: f64, long: f64| {
        let mut corner = Vector::zeros();
        corner[axis % 3] = short;
        corner[(axis + 1) % 3] = long * golden;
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

/// The unit sphere with each edge of the icosahedron cut into `frequency` parts.
pub(crate) fn icosphere(frequency: u32) -> Geometry {
    let mut positions = Vec::new();
    let mut triangles = Vec::new();
    for [a, b, c] in icosahedron() {
        let first = positions.len() as u32;
        let at = |down: u32, across: u32| first + down * (down + 1) / 2 + across;
        for (down, across) in (0..=frequency).flat_map(|down| (0..=down).map(move |across| (down, across))) {
            // On an edge one weight is zero, so both of its faces get the same bits.
            let point = a * f64::from(frequency - down) + b * f64::from(down - across) + c * f64::from(across);
            positions.push(row_of(point.normalize()));
            if down < frequency {
                triangles.push([at(down, across), at(down + 1, across), at(down + 1, across + 1), 0]);
                if across < down {
                    triangles.push([at(down, across), at(down + 1, across + 1), at(down, across + 1), 0]);
                }
            }
        }
    }
    Geometry { normals: Some(Attribute::per_vertex(positions.clone())), positions, triangles, ..Geometry::default() }
}

/// The unit sphere with its edges halved for as long as `splits` says so, and moved by −`origin` before rounding.
pub(crate) fn refined_sphere(origin: Vector, splits: impl Fn(&Vector, &Vector) -> bool) -> Geometry {
    let mut geometry = Geometry::default();
    let mut normals = Vec::new();
    let middle = |from: &Vector, to: &Vector| splits(from, to).then(|| (from + to).normalize());
    for corners in split_edges(icosahedron().collect(), middle) {
        let first = geometry.positions.len() as u32;
        geometry.positions.extend(corners.map(|corner| row_of(corner - origin)));
        normals.extend(corners.map(row_of));
        geometry.triangles.push([first, first + 1, first + 2, 0]);
    }
    Geometry { normals: Some(Attribute::per_vertex(normals)), ..geometry }
}
