//! A mesh's edges, each once, with how its faces meet there. Vertices at one place count as one.

use nalgebra::Vector3;
use rayon::prelude::*;

use super::sides::Side;
use super::{Sides, Soup};
use crate::assets::mesh::{Corners, Geometry, PARALLEL_GRAIN};

/// A triangle whose height is less than this share of its length has no normal to speak of.
const SLIVER: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Joint {
    /// It has one face, or more than two.
    Border,
    WoundAlike,
    WoundApart,
    /// One of its two faces is too thin to have a normal.
    Sliver,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    /// Its first two triangles, or its only one twice.
    pub faces: [u32; 2],
    /// The cosine of the angle between their normals: 1 where they lie flat.
    pub bend: f32,
    /// The corner of the first that it starts from.
    pub corner: u8,
    pub joint: Joint,
}

impl Edge {
    pub fn ends(&self, geometry: &Geometry) -> [Vector3<f64>; 2] {
        let corners = geometry.corners_of(self.faces[0] as usize);
        [corners[usize::from(self.corner)], corners[usize::from(self.corner + 1) % 3]]
    }

    /// Its bend, once the mesh's normals have been through `change`.
    pub fn bend_under(&self, geometry: &Geometry, change: impl Fn(Vector3<f64>) -> Vector3<f64>) -> Option<f32> {
        let unit = |face: u32| Some(change(normal_of(geometry, face as usize)?).normalize());
        let cosine = unit(self.faces[0])?.dot(&unit(self.faces[1])?) as f32;
        Some(if self.joint == Joint::WoundApart { -cosine } else { cosine })
    }
}

fn normal_of(geometry: &Geometry, triangle: usize) -> Option<Vector3<f64>> {
    let [a, b, c] = geometry.corners_of(triangle);
    let normal = (b - a).cross(&(c - a));
    let least = SLIVER * (b - a).norm_squared().max((c - a).norm_squared());
    (normal.norm_squared() > least * least).then_some(normal)
}

/// In the order of their first triangles, so that neighbours in the list are near each other.
pub(crate) fn edges_of(geometry: &Geometry) -> Vec<Edge> {
    let mut vertices = 0;
    let places = Soup::of(&geometry.positions).weld(|_| vertices += 1);
    let weld = |&[a, b, c, _]: &Corners| [places[a as usize], places[b as usize], places[c as usize], 0];
    let welded: Vec<Corners> = geometry.triangles.par_iter().with_min_len(PARALLEL_GRAIN).map(weld).collect();
    let sides = Sides::new(vertices, &welded);

    let edge = |sides: &[Side]| {
        // A face that is given once for each of its two sides is one face.
        let far = |side: &Side| welded[side.triangle()][(side.corner() + 2) % 3];
        let first = sides[0];
        let mut others = sides.iter().filter(|side| far(side) != far(&first));
        let second = others.next().filter(|&second| others.all(|side| far(side) == far(second)));
        let edge = Edge {
            faces: [first, second.copied().unwrap_or(sides[sides.len() - 1])].map(|side| side.triangle() as u32),
            bend: 1.0,
            corner: first.corner() as u8,
            joint: match second {
                Some(second) if second.runs_like(first, &welded) => Joint::WoundApart,
                Some(_) => Joint::WoundAlike,
                None => Joint::Border,
            },
        };
        match edge.bend_under(geometry, |normal| normal) {
            Some(bend) => Edge { bend, ..edge },
            None if edge.joint == Joint::Border => edge,
            None => Edge { joint: Joint::Sliver, ..edge },
        }
    };
    let all = (0..vertices).into_par_iter().with_min_len(PARALLEL_GRAIN);
    let mut edges: Vec<Edge> = all.flat_map_iter(|vertex| sides.edges_from(vertex).map(edge)).collect();
    edges.par_sort_unstable_by_key(|edge| 4 * edge.faces[0] + u32::from(edge.corner));
    edges
}
