//! The casters over one page, sorted into bins, and each bin's by depth: a light buffer (Haines and Greenberg 1986).

use super::casters::{HALF, PAGE_SIDE, PageCasters, REACH, is_over_page};
use crate::base::simd::*;
use crate::engine::raster::{Batch, Footprint, Planes};

/// The side of a bin, in texels. A page's bins are the lanes of a vector.
pub(super) const BIN_SIDE: u32 = PAGE_SIDE / 4;
/// Far more than the rounding of a depth.
const DEPTH_MARGIN: f32 = 1.0;
/// A page is not worth its memory unless its batches have this many triangles on average, or it has few.
const LEAST_FILL: usize = 6;

/// Up to sixteen triangles of one instance.
pub(super) struct CasterBatch {
    /// Spare lanes repeat a triangle.
    pub vertices: [[u32; LANES]; 3],
    pub instance: u32,
    /// Nothing in it or in a later batch of its bin lies above this.
    pub nearest: f32,
}

pub(super) struct LightBuffer {
    batches: Vec<CasterBatch>,
    /// Where each bin's start, and then their number.
    starts: [usize; LANES + 1],
}

impl LightBuffer {
    /// `None` if the casters are mostly instances too small to fill batches.
    #[simd]
    #[inline(never)]
    pub fn new<S: Simd>(simd: S, casters: &PageCasters) -> Option<Self> {
        let mut bins: [Vec<CasterBatch>; LANES] = Default::default();
        let mut lists: [Vec<(f32, u32)>; LANES] = Default::default();
        let mut entries = 0;
        for (instance, view, clusters) in casters.meshes() {
            // List the mesh's triangles in each bin that they touch.
            let mesh = &*view.instance.mesh;
            for cluster in clusters {
                let batch = Batch::new(simd, &mesh.stored_corners(simd, cluster.start), view);
                let edges = Planes::of(&batch).edges;
                for lane in each_lane(bits(is_over_page(&batch.footprint)) & first_lanes(cluster.len())) {
                    for bin in each_lane(bins_touched(simd, &batch.footprint, &edges, lane)) {
                        lists[bin].push((batch.footprint.nearest[lane], cluster.start + lane as u32));
                    }
                }
            }

            // Cut the lists into batches, from the nearest triangle down.
            for (list, bin) in lists.iter_mut().zip(&mut bins) {
                list.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
                bin.extend(list.chunks(LANES).map(|run| {
                    let corners = |lane: usize| &mesh.geometry.triangles[run[lane.min(run.len() - 1)].1 as usize];
                    let vertices = [0, 1, 2].map(|corner| std::array::from_fn(|lane| corners(lane)[corner]));
                    CasterBatch { vertices, instance, nearest: run[0].0 + DEPTH_MARGIN }
                }));
                entries += list.len();
                list.clear();
            }
        }
        let mut starts = [0; LANES + 1];
        for (index, bin) in bins.iter_mut().enumerate() {
            bin.sort_by(|a, b| b.nearest.total_cmp(&a.nearest));
            starts[index + 1] = starts[index] + bin.len();
        }
        let mut batches = Vec::with_capacity(starts[LANES]);
        batches.extend(bins.into_iter().flatten());
        (batches.len() <= (entries / LEAST_FILL).max(4 * LANES)).then_some(Self { batches, starts })
    }

    /// The bins count row by row.
    #[inline(always)]
    pub fn bin(&self, index: usize) -> &[CasterBatch] {
        &self.batches[self.starts[index]..self.starts[index + 1]]
    }
}

/// By the triangle in one lane.
#[inline(always)]
fn bins_touched<S: Simd>(simd: S, footprint: &Footprint<S>, edges: &[V3<S>; 3], lane: usize) -> u16 {
    const MIDDLE: f32 = (BIN_SIDE - 1) as f32 / 2.0;
    const HALF_SIDE: f32 = MIDDLE + REACH;
    let x = fma(as_float(lane_numbers(simd) & 3), BIN_SIDE as f32, MIDDLE - HALF);
    let y = fma(as_float(lane_numbers(simd) >> 2), BIN_SIDE as f32, MIDDLE - HALF);
    let across = x.simd_ge(footprint.left[lane] - HALF_SIDE) & x.simd_le(footprint.right[lane] + HALF_SIDE);
    let mut touched =
        across & y.simd_ge(footprint.top[lane] - HALF_SIDE) & y.simd_le(footprint.bottom[lane] + HALF_SIDE);
    for edge in edges {
        let plane @ [a, b, _] = edge.lane(lane);
        touched &= !V3::splat(simd, plane).plane_at(x, y).simd_lt(-HALF_SIDE * (a.abs() + b.abs()));
    }
    bits(touched)
}
