//! Triangles as four planes over the samples: three edges, and depth.
//!
//! With corners (x, y, w) in clip space, an edge's plane is the cross product of its ends, and its value at a sample
//! is Möller–Trumbore's triple product for that sample's ray. This holds behind the viewer too, hence no clipping.

use nalgebra::{Matrix4, Vector3};

use super::Grid;
use super::projection::Clip;
use crate::simd::*;

/// Edge planes are right to 1.5 ulp and take two roundings to evaluate. Widening by more than that leaves no cracks.
const EDGE_SLACK: f32 = 4.0 * f32::EPSILON;

const BATCHES: usize = 8;
pub(crate) const SLOTS: usize = BATCHES * LANES;

/// A triangle's slot in [`Setups`], and a chunk of samples to test against it.
#[derive(Clone, Copy)]
pub(crate) struct Pair(pub u32);

impl Pair {
    pub const CHUNK_SHIFT: u32 = SLOTS.ilog2();

    #[inline(always)]
    pub fn slot(self) -> usize {
        self.0 as usize % SLOTS
    }

    #[inline(always)]
    pub fn chunk(self) -> usize {
        (self.0 >> Self::CHUNK_SHIFT) as usize
    }
}

/// One number for each slot.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Column<T>([T; SLOTS]);

impl<T: Copy + Default> Default for Column<T> {
    fn default() -> Self {
        Self([T::default(); SLOTS])
    }
}

/// Triangles that are set up and wait for their samples. Each plane is a·x + b·y + c.
#[derive(Default)]
pub(crate) struct Setups {
    edges: [[Column<f32>; 3]; 3],
    depth: [Column<f32>; 3],
    nearest: Column<f32>,
    triangle: Column<u32>,
}

/// Which triangles are drawn, by the sign of the determinant of their corners in clip space.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Winding {
    Either,
    Positive,
    Negative,
}

impl Winding {
    #[inline(always)]
    pub fn admits<S: Simd>(self, determinant: F<S>) -> Mask<S> {
        match self {
            Self::Either => determinant.abs().simd_gt(0.0),
            Self::Positive => determinant.simd_gt(0.0),
            Self::Negative => determinant.simd_lt(0.0),
        }
    }
}

#[inline(always)]
fn edge_plane<S: Simd>(from: &Clip<S>, to: &Clip<S>) -> V3<S> {
    V3::new(
        difference_of_products(from.y, to.w, from.w, to.y),
        difference_of_products(from.w, to.x, from.x, to.w),
        difference_of_products(from.x, to.y, from.y, to.x),
    )
}

#[inline(always)]
fn store<S: Simd>(plane: V3<S>, [a, b, c]: &mut [Column<f32>; 3], first: usize) {
    plane.x.store_slice(&mut a.0[first..first + LANES]);
    plane.y.store_slice(&mut b.0[first..first + LANES]);
    plane.z.store_slice(&mut c.0[first..first + LANES]);
}

/// The largest coordinates of any sample, times the slack.
#[inline(always)]
fn slack(grid: &Grid) -> [f32; 2] {
    [EDGE_SLACK * grid.max[0].max(-grid.min[0]), EDGE_SLACK * grid.max[1].max(-grid.min[1])]
}

/// Sixteen triangles in clip space.
pub(crate) struct Batch<S: Simd> {
    pub triangles: U<S>,
    pub corners: [Clip<S>; 3],
    /// No point of the triangle is nearer.
    pub nearest: F<S>,
    /// The depth of some point near it, or 0.
    pub reference: F<S>,
}

impl Setups {
    /// Fills sixteen slots from `first`. Returns the lanes that can cover a sample of the grid.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, first: usize, batch: &Batch<S>, winding: Winding, grid: &Grid) -> Mask<S> {
        let ([a, b, c], simd) = (&batch.corners, batch.nearest.simd);
        let edges = [edge_plane(b, c), edge_plane(c, a), edge_plane(a, b)];
        let determinant = fma(a.w, edges[0].z, fma(b.w, edges[1].z, c.w * edges[2].z));
        let mut live = winding.admits(determinant);

        // Only the corners' differences from a nearby depth are interpolated, so a tiny triangle's rounding stays tiny.
        let level = -batch.reference;
        let rises = V3::new(fma(level, a.w, a.depth), fma(level, b.w, b.depth), fma(level, c.w, c.depth));
        let mut depth = V3::blend(&edges, rises) * (splat(simd, 1.0) / determinant);
        depth.z += batch.reference;
        store(depth, &mut self.depth, first);

        let [slack_x, slack_y] = slack(grid);
        for (edge, columns) in edges.iter().zip(&mut self.edges) {
            let mut edge = edge.times_sign(determinant);
            edge.z += fma(edge.x.abs(), slack_x, edge.y.abs() * slack_y);
            live &= most_over(edge, grid).simd_ge(0.0);
            edge.z = live.select(edge.z, splat(simd, f32::NEG_INFINITY));
            store(edge, columns, first);
        }
        batch.nearest.store_slice(&mut self.nearest.0[first..first + LANES]);
        batch.triangles.store_slice(&mut self.triangle.0[first..first + LANES]);
        live
    }

    /// Fills a slot in `f64`, for a triangle that is too wide for `f32`. Returns its plane of depth.
    pub fn set_precisely(
        &mut self,
        slot: usize,
        corners: &[Vector3<f64>; 3],
        clip: &Matrix4<f64>,
        grid: &Grid,
    ) -> [f32; 3] {
        let corners = corners.map(|corner| clip * corner.push(1.0));
        let [a, b, c] = corners.map(|corner| Vector3::new(corner.x, corner.y, corner.w));
        let (edges, [slack_x, slack_y]) = ([b.cross(&c), c.cross(&a), a.cross(&b)], slack(grid));
        let determinant = a.dot(&edges[0]);
        let depth: Vector3<f64> = edges.iter().zip(&corners).map(|(edge, corner)| edge * corner.z / determinant).sum();
        let mut write = |plane: usize, values: [f32; 3]| {
            let columns = self.edges.get_mut(plane).unwrap_or(&mut self.depth);
            columns.iter_mut().zip(values).for_each(|(column, value)| column.0[slot] = value);
        };
        for (index, edge) in edges.iter().enumerate() {
            let [a, b, c] = (edge.normalize() * determinant.signum()).cast::<f32>().into();
            write(index, [a, b, c + a.abs() * slack_x + b.abs() * slack_y]);
        }
        write(3, depth.cast().into());
        (self.nearest.0[slot], self.triangle.0[slot]) = (f32::INFINITY, 0);
        depth.cast().into()
    }

    /// Which of sixteen samples a triangle covers, and its depth at each.
    #[inline(always)]
    pub fn cover<S: Simd>(&self, slot: usize, x: F<S>, y: F<S>) -> (Mask<S>, F<S>) {
        let [first, second, third] = &self.edges;
        let inside = value(first, slot, x, y).min(value(second, slot, x, y)).min(value(third, slot, x, y));
        // Seen edge on, a triangle's plane is so steep that the slack alone would carry it far from the triangle.
        (inside.simd_ge(0.0), value(&self.depth, slot, x, y).min(self.nearest.0[slot]))
    }

    /// The depth of the nearest point of each slot's triangle.
    #[inline(always)]
    pub fn nearest<S: Simd>(&self, slots: U<S>) -> F<S> {
        gather(bytemuck::cast_slice(&self.nearest.0), slots).bitcast()
    }

    /// No point of a triangle within each of sixteen rectangles is nearer than this.
    #[inline(always)]
    pub fn nearest_over<S: Simd>(&self, slot: usize, [left, right]: [F<S>; 2], [top, bottom]: [F<S>; 2]) -> F<S> {
        let x = if self.depth[0].0[slot] > 0.0 { right } else { left };
        let y = if self.depth[1].0[slot] > 0.0 { bottom } else { top };
        value(&self.depth, slot, x, y).min(self.nearest.0[slot])
    }

    #[inline(always)]
    pub fn triangle(&self, slot: usize) -> u32 {
        self.triangle.0[slot]
    }

    /// Where a triangle starts and ends within each of sixteen strips that run from `top` to `bottom`.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, slot: usize, top: F<S>, bottom: F<S>) -> (F<S>, F<S>) {
        let (mut left, mut right) = (splat(top.simd, f32::MIN), splat(top.simd, f32::MAX));
        for [a, b, c] in &self.edges {
            let (a, b, c) = (a.0[slot], b.0[slot], c.0[slot]);
            let rest = fma(if b > 0.0 { bottom } else { top }, b, c);
            if a > 0.0 {
                left = left.max(rest / -a);
            } else if a < 0.0 {
                right = right.min(rest / -a);
            } else {
                right = rest.simd_ge(0.0).select(right, splat(top.simd, f32::NEG_INFINITY));
            }
        }
        (left, right)
    }
}

#[inline(always)]
fn value<S: Simd>([a, b, c]: &[Column<f32>; 3], slot: usize, x: F<S>, y: F<S>) -> F<S> {
    fma(x, a.0[slot], fma(y, b.0[slot], c.0[slot]))
}

/// A plane's largest value over the grid.
#[inline(always)]
fn most_over<S: Simd>(plane: V3<S>, grid: &Grid) -> F<S> {
    (plane.x * grid.min[0]).max(plane.x * grid.max[0]) + (plane.y * grid.min[1]).max(plane.y * grid.max[1]) + plane.z
}
