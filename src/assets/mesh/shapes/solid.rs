//! The true unit sphere, cylinder and cone.

use nalgebra::Vector3;

/// A closed convex shape of radius 1 that reaches from z = −1 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solid {
    Sphere,
    Cylinder,
    /// The apex is at z = −1.
    Cone,
}

impl Solid {
    /// How far a point lies outside, roughly. Negative inside.
    pub fn clearance(self, point: &Vector3<f64>) -> f64 {
        match self {
            Self::Sphere => point.norm() - 1.0,
            Self::Cylinder => (point.xy().norm() - 1.0).max(point.z.abs() - 1.0),
            Self::Cone => (point.xy().norm() - (point.z + 1.0) / 2.0).max(point.z - 1.0),
        }
    }

    /// Each t at which origin + t × direction lies on the true surface, with a normal there.
    pub fn crossings(self, origin: &Vector3<f64>, direction: &Vector3<f64>) -> Vec<(f64, Vector3<f64>)> {
        // The curved part is where x² + y² + weight × (z − centre)² is the level.
        let (weight, centre, level, caps) = match self {
            Self::Sphere => (1.0, 0.0, 1.0, &[][..]),
            Self::Cylinder => (0.0, 0.0, 1.0, &[-1.0, 1.0][..]),
            Self::Cone => (-0.25, -1.0, 0.0, &[1.0][..]),
        };
        let weighted = |vector: &Vector3<f64>| Vector3::new(vector.x, vector.y, weight * vector.z);
        let start = origin - Vector3::z() * centre;
        let [a, half_b, c] =
            [weighted(direction).dot(direction), weighted(direction).dot(&start), weighted(&start).dot(&start) - level];
        let q = -half_b - (half_b * half_b - a * c).sqrt().copysign(half_b);
        let curved = [q / a, c / q].into_iter().filter(|t| (origin.z + t * direction.z).abs() <= 1.0);
        let flat =
            caps.iter().map(|z| (z - origin.z) / direction.z).filter(|&t| (origin + direction * t).xy().norm() <= 1.0);
        curved.map(|t| (t, weighted(&(start + direction * t)))).chain(flat.map(|t| (t, Vector3::z()))).collect()
    }
}
