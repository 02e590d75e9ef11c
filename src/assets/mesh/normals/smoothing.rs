//! Which triangles are smoothed together, and the normals that follow.

use std::ops::RangeInclusive;

use rayon::prelude::*;

use super::shared_normals;
use super::star::{Extras, Rule, Star};
use super::wedge::Surface;
use crate::assets::mesh::topology::Incidence;
use crate::assets::mesh::{Attribute, Corners, Row};

/// In degrees, for a mesh that says nothing of its smoothing.
pub(crate) const DEFAULT_CREASE: f64 = 40.0;
pub(crate) const CREASES: RangeInclusive<f64> = 0.0..=180.0;
/// Vertices in one parallel task.
const BATCH: usize = 4096;
/// Two faces that meet at exactly the crease angle are smoothed, however their normals were rounded.
const COSINE_SLACK: f32 = 1e-6;

#[derive(Clone, Copy)]
pub(crate) enum Smoothing<'a> {
    /// Across each edge whose faces differ by at most this many degrees.
    Crease(f64),
    /// Round each vertex, whatever the angles.
    All,
    /// Within each triangle's group. Group 0 is flat.
    Groups(&'a [u32]),
}

impl Smoothing<'_> {
    /// Stands in for [`Self::All`] where triangles are not wound alike.
    pub(in crate::assets::mesh) const ANY_ANGLE: Self = Self::Crease(180.0);
}

/// `None` if every triangle is flat.
pub(crate) fn smooth(positions: &[Row], triangles: &[Corners], smoothing: Smoothing) -> Option<Attribute> {
    let rule = match smoothing {
        Smoothing::All => {
            return shared_normals(positions, triangles).or_else(|| smooth(positions, triangles, Smoothing::ANY_ANGLE));
        }
        Smoothing::Crease(degrees) if degrees <= 0.0 => return None,
        Smoothing::Groups(groups) if groups.iter().all(|&group| group == 0) => return None,
        Smoothing::Groups(groups) => Rule::Groups(groups),
        Smoothing::Crease(degrees) => {
            let angle = degrees.min(180.0).to_radians();
            Rule::Crease { cosine: angle.cos() as f32 - COSINE_SLACK, half_cosine: (angle / 2.0).cos() as f32 }
        }
    };
    let surface = Surface { positions, triangles, incidence: Incidence::new(positions.len(), triangles) };

    // A vertex's first normal takes the vertex's own index, so a mesh without creases needs no other indices.
    let mut values = vec![[0.0; 4]; positions.len()];
    let of_batch = |(batch, values): (usize, &mut [Row])| {
        let mut star = Star::default();
        let mut extras = Extras::default();
        for (vertex, value) in (batch * BATCH..).zip(values) {
            *value = star.normals(&surface, vertex, rule, &mut extras);
        }
        extras
    };
    let extras: Vec<Extras> = values.par_chunks_mut(BATCH).enumerate().map(of_batch).collect();
    drop(surface);
    if extras.iter().all(|extras| extras.values.is_empty()) {
        return Some(Attribute::per_vertex(values));
    }

    let mut corners: Vec<Corners> = triangles.par_iter().map(|&[a, b, c, _]| [a, b, c, 0]).collect();
    for extras in extras {
        for (corner, value) in extras.corners {
            corners.as_flattened_mut()[corner as usize] = values.len() as u32 + value;
        }
        values.extend(extras.values);
    }
    Some(Attribute { values, corners: Some(corners) })
}

#[cfg(test)]
mod tests {
    use std::f32::consts::PI;

    use nalgebra::Vector3;

    use super::*;

    fn normal_at(normals: &Attribute, triangles: &[Corners], triangle: usize, corner: usize) -> Vector3<f32> {
        let index = normals.corners.as_deref().unwrap_or(triangles)[triangle][corner];
        Vector3::from_column_slice(&normals.values[index as usize][..3])
    }

    #[test]
    fn a_box_corner_is_sharp_below_a_right_angle_and_diagonal_from_it_at_any_scale() {
        // The face in z = 0 is cut in two, which must not double its weight.
        let triangles = [[0, 1, 4, 0], [0, 4, 2, 0], [0, 2, 3, 0], [0, 3, 1, 0]];
        for s in [1e-30, 1.0, 1e30] {
            let positions = [[0.0; 4], [s, 0.0, 0.0, 0.0], [0.0, s, 0.0, 0.0], [0.0, 0.0, s, 0.0], [s, s, 0.0, 0.0]];
            let (x, y, z) = (Vector3::x(), Vector3::y(), Vector3::z());
            for (smoothing, expected) in [
                (Smoothing::Crease(89.0), [z, z, x, y]),
                (Smoothing::Crease(90.0), [(x + y + z).normalize(); 4]),
                (Smoothing::Groups(&[7, 7, 7, 0]), [x + z, x + z, x + z, x - x].map(|sum| sum / 2f32.sqrt())),
            ] {
                let normals = smooth(&positions, &triangles, smoothing).unwrap();
                for (triangle, expected) in expected.iter().enumerate() {
                    assert!((normal_at(&normals, &triangles, triangle, 0) - expected).norm() < 1e-4);
                }
            }
        }
    }

    /// A strip along z through these points of the xy plane, with two triangles from each to the next.
    fn strip(outline: &[[f32; 2]]) -> (Vec<Row>, Vec<Corners>) {
        let positions = outline.iter().flat_map(|&[x, y]| [[x, y, 0.0, 0.0], [x, y, 10.0, 0.0]]).collect();
        let firsts = (0..2 * outline.len() as u32 - 2).step_by(2);
        (positions, firsts.flat_map(|at| [[at, at + 1, at + 2, 0], [at + 1, at + 3, at + 2, 0]]).collect())
    }

    #[test]
    fn a_round_wall_has_its_true_normals_however_its_faces_are_wound() {
        let arc: Vec<_> = (0..9).map(|step| (step as f32 * 0.2).sin_cos()).map(|(y, x)| [x, y]).collect();
        let (positions, mut triangles) = strip(&arc);
        let mut random = fastrand::Rng::with_seed(3);
        triangles.iter_mut().filter(|_| random.bool()).for_each(|triangle| triangle.swap(0, 1));
        for smoothing in [Smoothing::Crease(40.0), Smoothing::Groups(&[1; 16])] {
            let normals = smooth(&positions, &triangles, smoothing).unwrap();
            for (triangle, corners) in triangles.iter().enumerate().take(14).skip(2) {
                let outward =
                    |corner: usize| Vector3::from_column_slice(&positions[corners[corner] as usize][..3]).xy();
                let cosines = [0, 1, 2]
                    .map(|corner| normal_at(&normals, &triangles, triangle, corner).xy().dot(&outward(corner)));
                assert!(cosines.iter().all(|cosine| cosine * cosines[0] > 0.9999), "{cosines:?}");
            }
        }
    }

    #[test]
    fn large_faces_beside_a_chamfer_keep_their_own_normals() {
        let (sine, cosine) = 30f32.to_radians().sin_cos();
        let (positions, triangles) =
            strip(&[[-9.0, 0.0], [0.0, 0.0], [cosine, -sine], [cosine + 9.0 * sine, -sine - 9.0 * cosine]]);
        let normals = smooth(&positions, &triangles, Smoothing::Crease(40.0)).unwrap();
        for (triangle, own) in [(0, [0.0, 1.0]), (1, [0.0, 1.0]), (4, [cosine, sine]), (5, [cosine, sine])] {
            for corner in 0..3 {
                assert!(
                    normal_at(&normals, &triangles, triangle, corner).xy().dot(&nalgebra::Vector2::from(own))
                        > 1f32.to_radians().cos()
                );
            }
        }
    }

    #[test]
    fn the_tip_of_a_cone_of_many_faces_points_along_its_axis() {
        const SIDES: u32 = 100_000;
        let rim = (0..SIDES).map(|i| (2.0 * PI * i as f32 / SIDES as f32).sin_cos()).map(|(y, x)| [x, y, 0.0, 0.0]);
        let positions: Vec<Row> = rim.chain([[0.0, 0.0, 1.0, 0.0]]).collect();
        let triangles: Vec<Corners> = (0..SIDES).map(|i| [SIDES, i, (i + 1) % SIDES, 0]).collect();
        let normals = smooth(&positions, &triangles, Smoothing::Crease(40.0)).unwrap();
        assert!(normals.corners.is_none());
        assert!(normal_at(&normals, &triangles, 0, 0).z > 0.999);
    }
}
