//! The ray–triangle test.

use super::RayPacket;
use crate::base::simd::*;

/// What Möller–Trumbore finds for sixteen rays, each with its own triangle. What goes unused costs nothing.
pub(crate) struct Crossing<S: Simd> {
    /// The ray's line passes through the triangle, and not edge on.
    pub inside: Mask<S>,
    /// Along the ray, to the triangle's plane.
    pub distance: F<S>,
    /// The triangle's normal, of any length.
    pub normal: V3<S>,
    /// The normal times the ray's direction: negative at the front.
    pub approach: F<S>,
    /// Of the three corners, with no fixed sum.
    weights: V3<S>,
}

impl<S: Simd> Crossing<S> {
    /// The corners' weights, which sum to 1. They are clamped, for a ray that passes just outside.
    #[inline(always)]
    pub fn barycentrics(&self) -> V3<S> {
        let simd = self.distance.simd;
        let weights = self.weights.max(V3::splat(simd, [1e-30; 3]));
        weights * (splat(simd, 1.0) / (weights.x + weights.y + weights.z))
    }
}

/// Möller and Trumbore's test (1997), with its triple products arranged so that it cannot leak.
///
/// Their form finds two barycentrics by triple products, and the third by subtraction, so triangles on one edge round
/// differently and some rays pass between them. Here each edge has its own triple product, as in the Plücker test of
/// Embree's robust mode: (b − a) × (b + a), with the corners taken from the ray's origin, has exactly opposite values in
/// the edge's two triangles. A slack the size of its rounding closes the gaps at vertices.
#[inline(always)]
pub(crate) fn moller_trumbore<S: Simd>(rays: &RayPacket<S>, [a, b, c]: &[V3<S>; 3]) -> Crossing<S> {
    const SLACK: f32 = 4.0 * f32::EPSILON;
    let direction = rays.direction;

    // The determinant, up to its sign.
    let normal = (*b - *a).cross(*c - *a);
    let approach = normal.dot(direction);

    // Each corner's weight is the volume between the ray and the opposite edge.
    let (a, b, c) = (*a - rays.origin, *b - rays.origin, *c - rays.origin);
    let edges = [(c - b).cross(c + b), (a - c).cross(a + c), (b - a).cross(b + a)];
    let weights = V3::new(edges[0].dot(direction), edges[1].dot(direction), edges[2].dot(direction));
    let weights = weights.times_sign(-approach);

    // The ray is inside if no weight is below 0 by more than its rounding, and it does not lie in the plane.
    let spread = direction.abs() * splat(approach.simd, SLACK);
    let slack = V3::new(edges[0].abs().dot(spread), edges[1].abs().dot(spread), edges[2].abs().dot(spread));
    let inside = (weights + slack).smallest().simd_ge(0.0) & approach.abs().simd_gt(normal.abs().dot(spread));
    Crossing { inside, distance: normal.dot(a) / approach, normal, approach, weights }
}

#[cfg(test)]
mod tests {
    use nalgebra::Vector3;

    use super::*;

    type Vector = Vector3<f32>;

    /// Whether the ray meets the triangle, and its distance and barycentrics.
    fn meet(level: Level, direction: Vector, corners: [Vector; 3]) -> (bool, f32, [f32; 3]) {
        dispatch!(level, simd => {
            let rays = RayPacket::from_eye(V3::splat(simd, direction));
            let crossing = moller_trumbore(&rays, &corners.map(|corner| V3::splat(simd, corner)));
            (crossing.inside.any_true(), crossing.distance[0], crossing.barycentrics().lane(0))
        })
    }

    fn random_vector(random: &mut fastrand::Rng) -> Vector {
        Vector::from_fn(|_, _| 2.0 * random.f32() - 1.0)
    }

    #[test]
    fn a_ray_aimed_at_known_barycentrics_finds_them() {
        let mut random = fastrand::Rng::with_seed(4);
        for level in Level::available() {
            for _ in 0..500 {
                let corners =
                    [Vector::x(), Vector::y(), Vector::z()].map(|axis| axis * 3.0 + random_vector(&mut random));
                let (u, v) = (1.4 * random.f32() - 0.2, 1.4 * random.f32() - 0.2);
                let weights = [u, v, 1.0 - u - v];
                let target: Vector = corners.iter().zip(weights).map(|(corner, weight)| corner * weight).sum();
                let (inside, distance, found) = meet(level, target / 4.0, corners);
                assert_eq!(inside, weights.iter().all(|&weight| weight > 0.0), "{weights:?}");
                assert!((distance - 4.0).abs() < 1e-4);
                assert!(!inside || (Vector::from(found) - Vector::from(weights)).norm() < 1e-4);
            }
        }
    }

    #[test]
    fn no_ray_slips_through_the_edges_or_the_hub_of_a_fan() {
        let mut random = fastrand::Rng::with_seed(5);
        for level in Level::available() {
            for round in 0..2000 {
                let hub = random_vector(&mut random) * 2.0 + Vector::z() * 5.0;
                let size = if round % 2 == 0 { 0.5 } else { 0.005 };
                let rim: [Vector; 6] = std::array::from_fn(|spoke| {
                    let (sine, cosine) = (spoke as f32 * std::f32::consts::FRAC_PI_3).sin_cos();
                    hub + (Vector::new(cosine, sine, 0.0) + random_vector(&mut random) * 0.2) * size
                });
                for target in [hub, hub.lerp(&rim[0], 0.9 * random.f32())] {
                    assert!((0..6).any(|spoke| meet(level, target, [hub, rim[spoke], rim[(spoke + 1) % 6]]).0));
                }
            }
        }
    }
}
