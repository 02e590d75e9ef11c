//! Vast triangles near the eye, such as a floor a million units wide.
//!
//! Rounding their far corners to `f32` would move their surface by more than the eye's height. So they are cut, in
//! `f64`, by a grid of planes that grows coarser away from the eye. No piece is then much larger than it is far away.

use super::instance::Pieces;
use crate::assets::mesh::{Attribute, Geometry, Row, TriangleMesh, row_of};
use crate::scene::{Bounds, Point, Transform, Vector};

/// A triangle is vast if it is this many times as large as its distance from the eye.
pub(super) const VAST: f64 = 256.0;
/// The pieces nearest the eye are about this many times as large as its height.
const SMALLEST_PIECE: f64 = 16.0;
/// Each plane of the grid is this many times as far from the eye as the one before.
const GROWTH: f64 = 8.0;
/// A mesh with more large triangles than this is no floor or wall, and would take too long to look through.
const MOST_TRIANGLES: usize = 4096;
const MOST_PIECES: usize = 100_000;

/// A point of one triangle.
#[derive(Clone, Copy)]
struct Vertex {
    /// From the eye, along the mesh's axes.
    position: Vector,
    barycentrics: Vector,
}

/// The large triangles of a mesh in pieces, if any of them is vast, and the pieces' model matrix. Their origin is the
/// eye, and their unit is that of render space.
pub(super) fn cut(
    mesh: &TriangleMesh,
    render_from_mesh: &Transform,
    corners_of: impl Fn(usize) -> [Vector; 3],
    whole: u32,
) -> Option<(TriangleMesh, Transform, Pieces)> {
    let large: Vec<usize> = mesh.bvh.items_under(mesh.bvh.large).take(MOST_TRIANGLES + 1).collect();
    if large.len() > MOST_TRIANGLES {
        return None;
    }
    let eye = render_from_mesh.inverse().translation;
    let [_, scale] = render_from_mesh.stretches();
    let render_from_pieces = Transform { linear: render_from_mesh.linear / scale, translation: Vector::zeros() };
    let from_eye = |triangle: usize| corners_of(triangle).map(|corner| (corner - eye) * scale);
    let in_render = |position: &Vector| render_from_pieces.linear * position;
    let distances = large.iter().filter_map(|&triangle| distance_if_vast(from_eye(triangle).map(|it| in_render(&it))));
    let smallest = SMALLEST_PIECE * distances.reduce(f64::min)?;

    // Lay the planes out to the farthest corner.
    let corners = large.iter().flat_map(|&triangle| from_eye(triangle));
    let farthest = corners.map(|corner| in_render(&corner).amax()).fold(0.0, f64::max);
    let distances = std::iter::successors(Some(smallest), |it| Some(it * GROWTH)).take_while(|&it| it < farthest);
    let mut offsets: Vec<f64> = distances.flat_map(|distance| [-distance, distance]).collect();
    offsets.sort_by(f64::total_cmp);

    // Cut every triangle by every plane, so that neighbours share their corners.
    let mut vertices: Vec<(usize, Vertex)> = Vec::new();
    for &triangle in &large {
        let corners = from_eye(triangle);
        let mut cells =
            vec![(0..3).map(|at| Vertex { position: corners[at], barycentrics: Vector::ith(at, 1.0) }).collect()];
        for axis in render_from_pieces.linear.row_iter() {
            cells = cells.into_iter().flat_map(|polygon| slices(polygon, &axis.transpose(), &offsets)).collect();
        }
        let fans = cells.iter().flat_map(|cell| cell[1..].windows(2).flat_map(|edge| [cell[0], edge[0], edge[1]]));
        vertices.extend(fans.map(|vertex| (triangle, vertex)));
        if vertices.len() > 3 * MOST_PIECES {
            return None;
        }
    }

    // Make them a mesh that keeps the same slots apart, and has the same face numbers.
    let apart = mesh.bvh.items_under(mesh.bvh.apart & mesh.bvh.large);
    let apart_slots: Vec<u32> = apart.map(|triangle| mesh.geometry.triangles[triangle][3]).collect();
    let mut pieces = TriangleMesh::grouped(geometry_of(&mesh.geometry, &vertices), |slot| apart_slots.contains(&slot));
    pieces.faces.iter_mut().for_each(|face| *face = mesh.faces[vertices[3 * *face as usize].0]);
    let barycentrics = vertices.iter().map(|(_, vertex)| row_of(vertex.barycentrics)).collect();
    Some((pieces, render_from_pieces, Pieces { whole, barycentrics }))
}

/// The parts of a convex polygon between the planes at rising `offsets` along `axis` (Sutherland and Hodgman 1974).
fn slices(mut polygon: Vec<Vertex>, axis: &Vector, offsets: &[f64]) -> Vec<Vec<Vertex>> {
    let mut slices = Vec::new();
    for offset in offsets {
        let height = |vertex: &Vertex| axis.dot(&vertex.position) - offset;
        let (mut below, mut above) = (Vec::new(), Vec::new());
        for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let is_below = height(from) < 0.0;
            if is_below { &mut below } else { &mut above }.push(*from);
            if is_below != (height(to) < 0.0) {
                // From the nearer end, so that the polygon across this edge gets the same bits.
                let is_from_nearer = (height(from).abs(), is_below) < (height(to).abs(), !is_below);
                let [near, far] = if is_from_nearer { [from, to] } else { [to, from] };
                let share = height(near) / (height(near) - height(far));
                let crossing = Vertex {
                    position: near.position + (far.position - near.position) * share,
                    barycentrics: near.barycentrics.lerp(&far.barycentrics, share),
                };
                below.push(crossing);
                above.push(crossing);
            }
        }
        slices.push(below);
        polygon = above;
    }
    slices.push(polygon);
    slices.retain(|slice| slice.len() >= 3);
    slices
}

/// At most the distance from the origin to the triangle.
fn distance_if_vast([a, b, c]: [Vector; 3]) -> Option<f64> {
    let bounds = Bounds::of_points([a, b, c].map(Point::from))?;
    let size = bounds.half_size().max();
    let height = (b - a).cross(&(c - a)).try_normalize(0.0)?.dot(&a).abs();
    // With the eye on the face, what matters is its shadow on things at a typical distance.
    let distance =
        Some(height.max(bounds.distance_to(&Point::origin()))).filter(|&it| it > 1e-12 * size).unwrap_or(1.0);
    (size > VAST * distance).then_some(distance)
}

/// Each three of `vertices` are a piece of a triangle of `source`.
fn geometry_of(source: &Geometry, vertices: &[(usize, Vertex)]) -> Geometry {
    let blended = |attribute: &Attribute| {
        let value = |&(triangle, Vertex { barycentrics, .. }): &(usize, Vertex)| -> Row {
            let corners = source.values_at(attribute, triangle);
            std::array::from_fn(|at| Vector::from(corners.map(|row| f64::from(row[at]))).dot(&barycentrics) as f32)
        };
        Attribute::per_vertex(vertices.iter().map(value).collect())
    };
    let piece = |first: u32| [first, first + 1, first + 2, source.triangles[vertices[first as usize].0][3]];
    let positions = vertices.iter().map(|(_, vertex)| row_of(vertex.position)).collect();
    source.with_attributes(positions, (0..vertices.len() as u32).step_by(3).map(piece).collect(), blended)
}
