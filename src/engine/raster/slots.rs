//! Triangles that are set up, and wait in slots for the samples that they are paired with.

use nalgebra::{Matrix4, Vector3};

use super::setup::EDGE_SLACK;
use super::{Batch, Grid, MeshView, Setup};
use crate::base::simd::*;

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

/// A plane a·x + b·y + c for each slot.
#[derive(Default)]
pub(super) struct PlaneColumns([Column<f32>; 3]);

impl PlaneColumns {
    /// The a, b and c of one slot.
    #[inline(always)]
    pub fn at(&self, slot: usize) -> [f32; 3] {
        let [a, b, c] = &self.0;
        [a.0[slot], b.0[slot], c.0[slot]]
    }

    /// Those of the sixteen slots from `first`.
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, first: usize) -> V3<S> {
        let [a, b, c] = &self.0;
        V3::new(
            F::from_slice(simd, &a.0[first..][..LANES]),
            F::from_slice(simd, &b.0[first..][..LANES]),
            F::from_slice(simd, &c.0[first..][..LANES]),
        )
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, first: usize, planes: V3<S>) {
        let [a, b, c] = &mut self.0;
        planes.x.store_slice(&mut a.0[first..first + LANES]);
        planes.y.store_slice(&mut b.0[first..first + LANES]);
        planes.z.store_slice(&mut c.0[first..first + LANES]);
    }

    #[inline]
    fn set(&mut self, slot: usize, plane: [f32; 3]) {
        self.0.iter_mut().zip(plane).for_each(|(column, value)| column.0[slot] = value);
    }
}

/// A [`Setup`] in each slot, and the primitive that a hit on it reports.
#[derive(Default)]
pub(crate) struct Setups {
    pub(super) edges: [PlaneColumns; 3],
    pub(super) depth: PlaneColumns,
    nearest: Column<f32>,
    primitive: Column<u32>,
}

impl Setups {
    /// Fills sixteen slots from `first`, as [`Setup::new`] says. Returns the lanes that are drawn.
    #[inline(always)]
    pub fn set<S: Simd>(
        &mut self,
        first: usize,
        batch: &Batch<S>,
        triangles: U<S>,
        view: &MeshView,
        extent: [F<S>; 2],
    ) -> Mask<S> {
        let (setup, determinant, live) = Setup::new(batch, view, extent);
        for (edge, columns) in setup.edges.iter().zip(&mut self.edges) {
            columns.store(first, *edge);
        }
        self.depth.store(first, setup.depth);
        setup.nearest.store_slice(&mut self.nearest.0[first..first + LANES]);
        (triangles | view.back_bits(determinant)).store_slice(&mut self.primitive.0[first..first + LANES]);
        live
    }

    /// Fills a slot in `f64`, for a triangle that is too wide for `f32`. Returns its plane of depth.
    pub fn set_precisely(
        &mut self,
        slot: usize,
        corners: &[Vector3<f64>; 3],
        primitive: u32,
        clip: &Matrix4<f64>,
        grid: &Grid,
    ) -> [f32; 3] {
        // Find its planes, as `Planes::of` does.
        let corners = corners.map(|corner| clip * corner.push(1.0));
        let [a, b, c] = corners.map(|corner| Vector3::new(corner.x, corner.y, corner.w));
        let edges = [b.cross(&c), c.cross(&a), a.cross(&b)];
        let determinant = a.dot(&edges[0]);
        let depth: Vector3<f64> = edges.iter().zip(&corners).map(|(edge, corner)| edge * corner.z / determinant).sum();

        // Round them, and widen each edge by its rounding.
        let [slack_x, slack_y] = grid.extent().map(|extent| extent * EDGE_SLACK);
        for (edge, columns) in edges.iter().zip(&mut self.edges) {
            let [a, b, c] = (edge.normalize() * determinant.signum()).cast::<f32>().into();
            columns.set(slot, [a, b, c + a.abs() * slack_x + b.abs() * slack_y]);
        }
        self.depth.set(slot, depth.cast().into());
        self.nearest.0[slot] = f32::INFINITY;
        self.primitive.0[slot] = primitive;
        depth.cast().into()
    }

    /// One slot's triangle.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, slot: usize) -> Setup<S> {
        let [first, second, third] = &self.edges;
        Setup {
            edges: [V3::splat(simd, first.at(slot)), V3::splat(simd, second.at(slot)), V3::splat(simd, third.at(slot))],
            depth: V3::splat(simd, self.depth.at(slot)),
            nearest: splat(simd, self.nearest.0[slot]),
        }
    }

    #[inline(always)]
    pub fn primitive(&self, slot: usize) -> u32 {
        self.primitive.0[slot]
    }
}
