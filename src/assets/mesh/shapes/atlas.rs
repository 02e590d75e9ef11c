//! Which clusters of a unit ball's triangles lie in each direction from its centre.

use nalgebra::Vector3;

use crate::assets::mesh::{Bvh, Geometry};
use crate::base::simd::*;

/// No more are noted for one cell.
const MOST_CLUSTERS: usize = 4;
const NONE: u16 = u16::MAX;

#[derive(Debug)]
pub(crate) struct Cluster {
    pub first: u32,
    /// Those that hold a triangle.
    pub lanes: u16,
    pub corners: [[Lanes<f32>; 3]; 3],
}

/// Its cells are those of an octahedral map.
#[derive(Debug)]
pub(crate) struct Atlas {
    /// About how far the triangles lie from the centre.
    pub radius: f32,
    side: u32,
    cells: Vec<[u16; MOST_CLUSTERS]>,
    clusters: Vec<Cluster>,
}

impl Atlas {
    pub(in crate::assets::mesh) fn new(geometry: &Geometry, bvh: &Bvh) -> Self {
        let side = (2.0 * (geometry.triangles.len() as f32).sqrt()) as u32 + 1;
        let leaves = bvh.nodes.iter().flat_map(|node| each_lane(node.leaves).map(|lane| node.items(lane)));
        let cluster_of = |triangles: std::ops::Range<usize>| {
            let mut corners = [[Lanes::default(); 3]; 3];
            for (lane, triangle) in triangles.clone().enumerate() {
                for (planes, corner) in corners.iter_mut().zip(geometry.corners_of(triangle)) {
                    planes.iter_mut().zip(&corner).for_each(|(plane, &at)| plane.0[lane] = at as f32);
                }
            }
            Cluster { first: triangles.start as u32, lanes: first_lanes(triangles.len()), corners }
        };
        let mut atlas = Self {
            radius: (1.0 + 3.0 * (geometry.corners_of(0).iter().sum::<Vector3<f64>>() / 3.0).norm() as f32) / 4.0,
            side,
            cells: vec![[NONE; MOST_CLUSTERS]; (side * side) as usize],
            clusters: leaves.map(cluster_of).collect(),
        };
        dispatch!(Level::best(), simd => atlas.fill(simd));
        atlas
    }

    /// Notes where points all over each triangle lie. Those of its middle come first, as the likeliest.
    #[simd]
    fn fill<S: Simd>(&mut self, simd: S) {
        const POINTS: [[f32; 3]; 6] =
            [[2., 2., 2.], [3., 2., 1.], [4., 1., 1.], [3., 3., 0.], [4., 2., 0.], [6., 0., 0.]];
        for [near, middle, far] in POINTS {
            for weights in [[near, middle, far], [far, near, middle], [middle, far, near]] {
                for index in 0..self.clusters.len() {
                    let Cluster { lanes, corners: [a, b, c], .. } = &self.clusters[index];
                    let corners = [V3::load(simd, a), V3::load(simd, b), V3::load(simd, c)];
                    let cells = self.cells_toward(V3::blend(&corners, V3::splat(simd, weights)));
                    for lane in each_lane(*lanes) {
                        let places = &mut self.cells[cells[lane] as usize];
                        if let Some(place) = places.iter_mut().find(|place| [NONE, index as u16].contains(place)) {
                            *place = index as u16;
                        }
                    }
                }
            }
        }
    }

    /// For directions of any length.
    #[inline(always)]
    pub fn cells_toward<S: Simd>(&self, V3 { x, y, z }: V3<S>) -> U<S> {
        let scale = splat(x.simd, 1.0) / (x.abs() + y.abs() + z.abs()).max(f32::MIN_POSITIVE);
        let fold = (-z).max(0.0);
        let half = self.side as f32 / 2.0;
        let last = U::splat(x.simd, self.side - 1);
        let column = as_index(fma((x + times_sign(fold, x)) * scale, half, half)).min(last);
        let row = as_index(fma((y + times_sign(fold, y)) * scale, half, half)).min(last);
        row * self.side + column
    }

    #[inline(always)]
    pub fn clusters_at(&self, cell: u32) -> impl Iterator<Item = &Cluster> {
        self.cells[cell as usize].iter().map_while(|&index| self.clusters.get(usize::from(index)))
    }
}
