//! One normal for each vertex. With no creases to find, it is quick enough for a mesh that changes in every frame.

use crate::assets::mesh::{Attribute, Corners, Row};
use crate::base::simd::*;

/// A vertex's normals have cancelled out if their sum is shorter than this share of their weights.
const CANCELLED: f32 = 0.25;

/// The tips of spikes cancel too, but they are fewer than one vertex in this many.
const FEW: usize = 64;

/// `None` if the triangles are not wound alike.
pub(crate) fn shared_normals(positions: &[Row], triangles: &[Corners]) -> Option<Attribute> {
    let mut sums = vec![[0.0; 4]; positions.len()];
    dispatch!(Level::best(), simd => add_wedges(simd, positions, triangles, &mut sums));

    let mut cancelled = 0;
    for sum in &mut sums {
        let [x, y, z, weight] = *sum;
        let length = (x * x + y * y + z * z).sqrt();
        let per_length = if length > 1e-12 { length.recip() } else { 0.0 };
        cancelled += usize::from(length < CANCELLED * weight);
        *sum = [x * per_length, y * per_length, z * per_length, 0.0];
    }
    (cancelled <= positions.len() / FEW).then(|| Attribute::per_vertex(sums))
}

/// Adds to each corner's vertex the triangle's normal times the angle there, and the angle itself.
#[simd]
fn add_wedges<S: Simd>(simd: S, positions: &[Row], triangles: &[Corners], sums: &mut [Row]) {
    for (first, batch) in (0..).step_by(LANES).zip(triangles.chunks(LANES)) {
        // Find the edges, scaled so that their fourth powers stay in range.
        let [a, b, c] = gather_corners(positions, &columns_from(simd, triangles, first));
        let scale = splat(simd, 1.0) / (b - a).abs().max((c - a).abs()).largest().max(1e-30);
        let edges = [(b - a) * scale, (c - b) * scale, (a - c) * scale];

        // Find the normal and the angles. The three sines share one cross product.
        let cross = edges[0].cross(edges[1]);
        let sine = cross.length();
        let normal = cross.unit().stored();
        let mut angles = [Lanes::default(); 3];
        for corner in 0..3 {
            let cosine = -edges[corner].dot(edges[(corner + 2) % 3]);
            angles[corner] = sine.simd_gt(0.0).select(angle(sine, cosine), splat(simd, 0.0)).into();
        }

        // Neighbours share vertices, so add them one by one.
        for (lane, triangle) in batch.iter().enumerate() {
            let row = [normal[0].0[lane], normal[1].0[lane], normal[2].0[lane], 1.0];
            for corner in 0..3 {
                let sum = &mut sums[triangle[corner] as usize];
                *sum = std::array::from_fn(|at| sum[at] + row[at] * angles[corner].0[lane]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::mesh::normals::{Smoothing, smooth};
    use crate::assets::mesh::{Soup, icosphere, vector_of};

    #[test]
    fn they_are_those_of_the_widest_crease_at_any_scale() {
        for scale in [1e-12, 1.0, 1e12] {
            let mut ball = icosphere(5);
            for [x, y, z, _] in &mut ball.positions {
                [*x, *y, *z] = [*x + 0.2 * (4.0 * *y).sin(), *y * 1.4, *z].map(|at| at * scale);
            }
            let plain = smooth(&ball.positions, &ball.triangles, Smoothing::Crease(180.0)).unwrap();
            let quick = shared_normals(&ball.positions, &ball.triangles).unwrap();
            for (&plain, &quick) in plain.values.iter().zip(&quick.values) {
                assert!((vector_of(plain) - vector_of(quick)).norm() < 1e-4, "{plain:?}, {quick:?}");
            }
        }
    }

    #[test]
    fn mixed_winding_is_smoothed_all_the_same() {
        // Its twenty patches each have their own vertices, so they are joined first.
        let mut ball = icosphere(5);
        let places =
            Soup::of(&std::mem::take(&mut ball.positions)).weld(|[x, y, z]| ball.positions.push([x, y, z, 0.0]));
        ball.triangles.iter_mut().flatten().for_each(|corner| *corner = places[*corner as usize]);
        ball.triangles.iter_mut().step_by(2).for_each(|triangle| triangle.swap(0, 1));
        let normals = smooth(&ball.positions, &ball.triangles, Smoothing::All).unwrap();
        for triangle in 0..ball.triangles.len() {
            for (normal, corner) in ball.values_at(&normals, triangle).into_iter().zip(ball.corners_of(triangle)) {
                assert!(vector_of(normal).dot(&corner).abs() > 0.999);
            }
        }
    }
}
