//! Vertex normals for triangles that have none, weighted by angle (Thürmer and Wüthrich 1998), so that they do not
//! depend on how a face was cut into triangles.

use std::f32::consts::PI;

use nalgebra::Vector3;
use rayon::prelude::*;

use super::incidence::Incidence;
use super::{Attribute, Corners, Row, vector_of};

/// In degrees, for a mesh that says nothing of its smoothing.
pub(crate) const DEFAULT_CREASE: f64 = 40.0;
/// Vertices in one parallel task.
const BATCH: usize = 4096;
/// Two faces that meet at exactly the crease angle are smoothed, however their normals were rounded.
const COSINE_SLACK: f32 = 1e-6;

#[derive(Clone, Copy)]
pub(crate) enum Smoothing<'a> {
    /// Across each edge whose faces differ by at most this many degrees.
    Crease(f64),
    /// Within each triangle's group. Group 0 is flat.
    Groups(&'a [u32]),
}

/// `None` if every triangle is flat.
pub(crate) fn smooth(positions: &[Row], triangles: &[Corners], smoothing: Smoothing) -> Option<Attribute> {
    let rule = match smoothing {
        Smoothing::Crease(degrees) if degrees <= 0.0 => return None,
        Smoothing::Groups(groups) if groups.iter().all(|&group| group == 0) => return None,
        Smoothing::Groups(groups) => Rule::Groups(groups),
        Smoothing::Crease(degrees) => {
            let angle = degrees.min(180.0).to_radians();
            Rule::Crease { cosine: angle.cos() as f32 - COSINE_SLACK, half_cosine: (angle / 2.0).cos() as f32 }
        }
    };
    let incidence = Incidence::new(positions.len(), triangles);

    // A vertex's first normal takes the vertex's own index, so a mesh without creases needs no other indices.
    let mut values = vec![[0.0; 4]; positions.len()];
    let of_batch = |(batch, values): (usize, &mut [Row])| {
        let mut star = Star::default();
        let mut extras = Extras::default();
        for (vertex, value) in (batch * BATCH..).zip(values) {
            star.wedges.clear();
            star.wedges.extend(incidence.at(vertex).iter().map(|&corner| Wedge::new(positions, triangles, corner)));
            *value = star.normals(rule, &mut extras);
        }
        extras
    };
    let extras: Vec<Extras> = values.par_chunks_mut(BATCH).enumerate().map(of_batch).collect();
    drop(incidence);
    if extras.iter().all(|extras| extras.values.is_empty()) {
        return Some(Attribute { values, corners: None });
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

#[derive(Clone, Copy)]
enum Rule<'a> {
    Crease { cosine: f32, half_cosine: f32 },
    Groups(&'a [u32]),
}

/// A triangle as one of its vertices sees it.
struct Wedge {
    corner: u32,
    neighbours: [u32; 2],
    /// This and the angle are zero if the triangle has no area.
    normal: Vector3<f32>,
    angle: f32,
    /// Wedges with one label share a normal.
    label: u32,
}

impl Wedge {
    fn new(positions: &[Row], triangles: &[Corners], corner: u32) -> Self {
        let triangle = triangles[corner as usize / 4];
        let at = corner as usize % 4;
        let neighbours = [triangle[[1, 2, 0, 0][at]], triangle[[2, 0, 1, 0][at]]];
        // In `f64`, the fourth power of any `f32` length neither overflows nor vanishes.
        let point = |index: u32| vector_of(positions[index as usize]);
        let (u, v) = (point(neighbours[0]) - point(triangle[at]), point(neighbours[1]) - point(triangle[at]));
        let cross = u.cross(&v);
        let (sine, cosine) = (cross.norm(), u.dot(&v));
        let (normal, angle) = if sine > 0.0 {
            ((cross * sine.recip()).map(|x| x as f32), angle(sine, cosine))
        } else {
            (Vector3::zeros(), 0.0)
        };
        Self { corner, neighbours, normal, angle, label: 0 }
    }
}

/// `atan2` of a positive sine, within 2e-5 (Abramowitz and Stegun 4.4.47): faster, and alike on every system.
fn angle(sine: f64, cosine: f64) -> f32 {
    let tangent = ((sine - cosine.abs()) / (sine + cosine.abs())) as f32;
    let terms = [-0.085_133, 0.180_141, -0.330_299_5, 0.999_866];
    let series = terms.iter().fold(0.020_835_1, |sum, term| sum * (tangent * tangent) + term);
    let acute = (PI / 4.0 + tangent * series).max(f32::EPSILON);
    if cosine < 0.0 { PI - acute } else { acute }
}

/// The normals of a batch beyond each vertex's first, and the corners that take them.
#[derive(Default)]
struct Extras {
    values: Vec<Row>,
    corners: Vec<(u32, u32)>,
}

/// The wedges round one vertex.
#[derive(Default)]
struct Star {
    wedges: Vec<Wedge>,
    /// A neighbour, and a wedge that has the edge to it.
    edges: Vec<(u32, u32)>,
}

impl Star {
    /// Returns the vertex's first normal, and adds any others to `extras`.
    fn normals(&mut self, rule: Rule, extras: &mut Extras) -> Row {
        match rule {
            Rule::Groups(groups) => self.wedges.iter_mut().for_each(|w| w.label = groups[w.corner as usize / 4]),
            Rule::Crease { cosine, half_cosine } => {
                // Normals within half the angle of their mean are within the angle of each other.
                let mean = mean(&self.wedges);
                if self.wedges.iter().all(|wedge| wedge.angle == 0.0 || wedge.normal.dot(&mean) >= half_cosine) {
                    return mean.push(0.0).into();
                }
                self.label_between_creases(cosine);
            }
        }
        self.wedges.sort_unstable_by_key(|wedge| (wedge.label, wedge.corner));
        let normal = |fan: &[Wedge]| if fan[0].label == 0 { [0.0; 4] } else { mean(fan).push(0.0).into() };
        let mut fans = self.wedges.chunk_by(|a, b| a.label == b.label);
        let first = fans.next().map(normal).unwrap_or_default();
        for fan in fans {
            extras.corners.extend(fan.iter().map(|wedge| (wedge.corner, extras.values.len() as u32)));
            extras.values.push(normal(fan));
        }
        first
    }

    /// Gives one label, from 1, to each set of wedges that smooth edges join.
    fn label_between_creases(&mut self, cosine: f32) {
        fn root(wedges: &mut [Wedge], mut at: u32) -> u32 {
            while wedges[at as usize].label != at {
                let grandparent = wedges[wedges[at as usize].label as usize].label;
                (wedges[at as usize].label, at) = (grandparent, grandparent);
            }
            at
        }
        let Self { wedges, edges } = self;
        edges.clear();
        for (number, wedge) in (0..).zip(wedges.iter_mut()) {
            wedge.label = number;
            if wedge.angle > 0.0 {
                edges.extend(wedge.neighbours.map(|neighbour| (neighbour, number)));
            }
        }
        edges.sort_unstable();
        for pair in edges.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let (a, b) = (pair[0].1, pair[1].1);
            if wedges[a as usize].normal.dot(&wedges[b as usize].normal) >= cosine {
                let (a, b) = (root(wedges, a), root(wedges, b));
                wedges[a.max(b) as usize].label = a.min(b);
            }
        }
        for number in 0..wedges.len() {
            wedges[number].label = root(wedges, number as u32);
        }
        wedges.iter_mut().for_each(|wedge| wedge.label += 1);
    }
}

fn mean(wedges: &[Wedge]) -> Vector3<f32> {
    let sum: Vector3<f32> = wedges.iter().map(|wedge| wedge.normal * wedge.angle).sum();
    sum.try_normalize(f32::MIN_POSITIVE.sqrt()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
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
