//! A triangle as one of its vertices sees it.

use std::f32::consts::PI;

use nalgebra::Vector3;

use crate::assets::mesh::topology::Incidence;
use crate::assets::mesh::{Corners, Row, vector_of};

pub(super) struct Surface<'a> {
    pub positions: &'a [Row],
    pub triangles: &'a [Corners],
    pub incidence: Incidence,
}

pub(super) struct Wedge {
    /// Four times its triangle's number, plus 0, 1 or 2.
    pub corner: u32,
    /// The next vertex counter-clockwise, and the one after that.
    pub neighbours: [u32; 2],
    /// This and the weight are zero if the triangle has no area.
    pub normal: Vector3<f32>,
    /// Its say in the vertex's normal, which starts as its angle.
    pub weight: f32,
    /// Twice the triangle's.
    pub area: f64,
}

impl Surface<'_> {
    #[inline]
    pub fn wedge(&self, corner: u32) -> Wedge {
        let triangle = self.triangles[corner as usize / 4];
        let at = corner as usize % 4;
        let neighbours = [triangle[[1, 2, 0, 0][at]], triangle[[2, 0, 1, 0][at]]];
        // In `f64`, the fourth power of any `f32` length neither overflows nor vanishes.
        let point = |index: u32| vector_of(self.positions[index as usize]);
        let (u, v) = (point(neighbours[0]) - point(triangle[at]), point(neighbours[1]) - point(triangle[at]));
        let cross = u.cross(&v);
        let (sine, cosine) = (cross.norm(), u.dot(&v));
        let (normal, weight) = if sine > 0.0 {
            ((cross * sine.recip()).map(|x| x as f32), angle(sine, cosine))
        } else {
            (Vector3::zeros(), 0.0)
        };
        Wedge { corner, neighbours, normal, weight, area: sine }
    }

    /// Whether a triangle shares an edge with another in its own plane, as the parts of a designed face do.
    pub fn is_in_flat_face(&self, wedge: &Wedge) -> bool {
        const IN_ONE_PLANE: f32 = 1e-3;
        // So that a vertex of very many triangles costs no more than others.
        const MOST_ASKED: usize = 32;
        let own = &self.triangles[wedge.corner as usize / 4][..3];
        let around =
            wedge.neighbours.iter().flat_map(|&vertex| self.incidence.at(vertex as usize).iter().take(MOST_ASKED));
        let shares_edge = |corner: &&u32| {
            self.triangles[**corner as usize / 4][..3].iter().filter(|it| own.contains(it)).count() == 2
        };
        let mut others = around.filter(shares_edge).map(|&corner| self.wedge(corner));
        others.any(|other| other.area > 0.0 && other.normal.cross(&wedge.normal).norm() < IN_ONE_PLANE)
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
