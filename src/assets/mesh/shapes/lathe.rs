//! Unit spheres, cylinders and cones as surfaces of revolution about z.

use std::f64::consts::{PI, TAU};

use super::Solid;
use crate::assets::mesh::{Attribute, Geometry, row_of};

/// A circle of vertices: its radius and height, and the same two parts of its normals.
#[derive(Clone, Copy)]
struct Ring {
    position: [f64; 2],
    normal: [f64; 2],
}

impl Ring {
    const fn new(position: [f64; 2], normal: [f64; 2]) -> Self {
        Self { position, normal }
    }
}

const CYLINDER: [Ring; 6] = [
    Ring::new([0.0, -1.0], [0.0, -1.0]),
    Ring::new([1.0, -1.0], [0.0, -1.0]),
    Ring::new([1.0, -1.0], [1.0, 0.0]),
    Ring::new([1.0, 1.0], [1.0, 0.0]),
    Ring::new([1.0, 1.0], [0.0, 1.0]),
    Ring::new([0.0, 1.0], [0.0, 1.0]),
];

/// The apex has a zero normal, so that normals are constant along each line from it, as a true cone's are.
const CONE: [Ring; 4] = [
    Ring::new([0.0, -1.0], [0.0, 0.0]),
    Ring::new([1.0, 1.0], [0.894_427_190_999_915_9, -0.447_213_595_499_957_9]),
    Ring::new([1.0, 1.0], [0.0, 1.0]),
    Ring::new([0.0, 1.0], [0.0, 1.0]),
];

/// A solid cut into `segments` round its axis. Any triangle can be had without building the rest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lathe {
    pub solid: Solid,
    pub segments: u32,
}

impl Lathe {
    /// The number of strips between one ring and the next.
    pub fn bands(&self) -> u32 {
        match self.solid {
            Solid::Sphere => self.segments.div_ceil(2),
            Solid::Cylinder => CYLINDER.len() as u32 - 1,
            Solid::Cone => CONE.len() as u32 - 1,
        }
    }

    fn ring(&self, index: u32) -> Ring {
        match self.solid {
            Solid::Sphere => {
                let (radius, depth) = (PI * f64::from(index) / f64::from(self.bands())).sin_cos();
                let position = [if index == self.bands() { 0.0 } else { radius }, -depth];
                Ring::new(position, position)
            }
            Solid::Cylinder => CYLINDER[index as usize],
            Solid::Cone => CONE[index as usize],
        }
    }

    fn angle(&self, segment: u32) -> f64 {
        TAU * f64::from(segment % self.segments) / f64::from(self.segments)
    }

    /// The corners of the one or two triangles of a facet, each as (ring, 0 or 1 for the side of the segment).
    fn facet_corners(&self, band: u32) -> impl Iterator<Item = [(u32, u32); 3]> + use<> {
        let (low, high) = (self.ring(band).position, self.ring(band + 1).position);
        let lower = (low != high && low[0] > 0.0).then_some([(band, 0), (band, 1), (band + 1, 1)]);
        let upper = (low != high && high[0] > 0.0).then_some([(band, 0), (band + 1, 1), (band + 1, 0)]);
        lower.into_iter().chain(upper)
    }

    /// The triangles of one band within one segment.
    pub fn facet(&self, band: u32, segment: u32) -> impl Iterator<Item = [[f64; 3]; 3]> {
        self.facet_corners(band).map(move |corners| {
            corners.map(|(ring, side)| turned(self.ring(ring).position, self.angle(segment + side).sin_cos()))
        })
    }

    pub fn geometry(&self) -> Geometry {
        self.geometry_at(&(0..self.segments).map(|segment| self.angle(segment)).collect::<Vec<_>>())
    }

    /// The same rings, cut at these rising angles instead of even ones.
    pub fn geometry_at(&self, angles: &[f64]) -> Geometry {
        let turns: Vec<(f64, f64)> = angles.iter().map(|angle| angle.sin_cos()).collect();
        let mut positions = Vec::new();
        let mut normals = Vec::new();
        let mut triangles = Vec::new();
        for ring in (0..=self.bands()).map(|index| self.ring(index)) {
            positions.extend(turns.iter().map(|&turn| row_of(turned(ring.position, turn).into())));
            normals.extend(turns.iter().map(|&turn| row_of(turned(ring.normal, turn).into())));
        }
        let around = angles.len() as u32;
        for corners in (0..self.bands()).flat_map(|band| self.facet_corners(band)) {
            triangles.extend((0..around).map(|segment| {
                let [a, b, c] = corners.map(|(ring, side)| ring * around + (segment + side) % around);
                [a, b, c, 0]
            }));
        }
        Geometry { positions, triangles, normals: Some(Attribute::per_vertex(normals)), ..Geometry::default() }
    }
}

fn turned([radius, height]: [f64; 2], (sine, cosine): (f64, f64)) -> [f64; 3] {
    [radius * cosine, radius * sine, height]
}
