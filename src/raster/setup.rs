//! Triangles as four planes over the samples: three edges, and depth.
//!
//! With corners (x, y, w) in clip space, an edge's plane is the cross product of its ends, and its value at a sample
//! is Möller–Trumbore's triple product for that sample's ray. This holds behind the viewer too, hence no clipping
//! (Olano and Greer 1997).

use nalgebra::{Matrix4, Vector3};

use super::projection::Clip;
use super::{Batch, Grid, MeshView, PACKET_SIDE};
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

impl Column<f32> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, first: usize) -> F<S> {
        F::from_slice(simd, &self.0[first..][..LANES])
    }
}

/// Triangles that are set up and wait for their samples. Each plane is a·x + b·y + c.
#[derive(Default)]
pub(crate) struct Setups {
    edges: [[Column<f32>; 3]; 3],
    depth: [Column<f32>; 3],
    nearest: Column<f32>,
    primitive: Column<u32>,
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

/// Sixteen triangles' planes, as they are before any widening.
pub(crate) struct Planes<S: Simd> {
    /// Each is opposite the corner of its index, and positive inside.
    pub edges: [V3<S>; 3],
    pub depth: V3<S>,
    /// Of the corners' matrix.
    pub determinant: F<S>,
    /// The most that a corner's depth differs from the level that it is measured from.
    rise: F<S>,
}

impl<S: Simd> Planes<S> {
    #[inline(always)]
    pub fn of(batch: &Batch<S>) -> Self {
        // The edges' planes are the rows of the adjugate of the corners' matrix.
        let [a, b, c] = &batch.corners;
        let edges = [edge_plane(b, c), edge_plane(c, a), edge_plane(a, b)];
        let determinant = fma(a.w, edges[0].z, fma(b.w, edges[1].z, c.w * edges[2].z));

        // Only the corners' differences from a nearby depth are interpolated, so a tiny triangle's rounding stays tiny.
        let level = -batch.reference;
        let rises = V3::new(fma(level, a.w, a.depth), fma(level, b.w, b.depth), fma(level, c.w, c.depth));
        let mut depth = V3::blend(&edges, rises) * (splat(a.w.simd, 1.0) / determinant);
        depth.z += batch.reference;
        let edges =
            [edges[0].times_sign(determinant), edges[1].times_sign(determinant), edges[2].times_sign(determinant)];
        Self { edges, depth, determinant, rise: rises.abs().largest() }
    }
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
            store(*edge, columns, first);
        }
        store(setup.depth, &mut self.depth, first);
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
        let corners = corners.map(|corner| clip * corner.push(1.0));
        let [a, b, c] = corners.map(|corner| Vector3::new(corner.x, corner.y, corner.w));
        let edges = [b.cross(&c), c.cross(&a), a.cross(&b)];
        let [slack_x, slack_y] = grid.extent().map(|extent| extent * EDGE_SLACK);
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
        self.nearest.0[slot] = f32::INFINITY;
        self.primitive.0[slot] = primitive;
        depth.cast().into()
    }

    /// One slot's triangle.
    #[inline(always)]
    pub fn at<S: Simd>(&self, simd: S, slot: usize) -> Setup<S> {
        let [first, second, third] = &self.edges;
        Setup {
            edges: [plane_at(simd, first, slot), plane_at(simd, second, slot), plane_at(simd, third, slot)],
            depth: plane_at(simd, &self.depth, slot),
            nearest: splat(simd, self.nearest.0[slot]),
        }
    }

    /// The sixteen triangles from `first`, for testing against rectangles.
    #[inline(always)]
    pub fn slopes<S: Simd>(&self, simd: S, first: usize) -> Slopes<S> {
        let [a, b, c] = &self.edges;
        Slopes {
            edges: [Slope::new(simd, a, first), Slope::new(simd, b, first), Slope::new(simd, c, first)],
            depth: Slope::new(simd, &self.depth, first),
        }
    }

    /// The edges of the sixteen triangles from `first`, for testing against the packets of a lattice.
    #[inline(always)]
    pub fn over_packets<S: Simd>(&self, simd: S, first: usize) -> PacketEdges<S> {
        // From a packet's first pixel to its middle, and from there to a little past its last.
        const MIDDLE: f32 = (PACKET_SIDE - 1) as f32 / 2.0;
        const HALF: f32 = MIDDLE + 1.0 / 64.0;
        let mut edges = [V3::zero(simd); 3];
        for (edge, columns) in edges.iter_mut().zip(&self.edges) {
            let V3 { x: a, y: b, z: c } = planes_from(simd, columns, first);
            let highest = fma(a.abs() + b.abs(), HALF, fma(a + b, MIDDLE, c));
            *edge = V3::new(a * PACKET_SIDE as f32, b * PACKET_SIDE as f32, highest);
        }
        PacketEdges(edges)
    }

    /// The rectangles in which one triangle may cover a point, nearer than `farthest`.
    #[inline(always)]
    pub fn may_cover<S: Simd>(&self, simd: S, slot: usize, sides: &[Lanes<f32>; 4], farthest: &Lanes<f32>) -> Mask<S> {
        let [first, second, third] = &self.edges;
        let inside = highest(simd, first, slot, sides)
            .min(highest(simd, second, slot, sides))
            .min(highest(simd, third, slot, sides));
        inside.simd_ge(0.0) & !highest(simd, &self.depth, slot, sides).simd_le(farthest.load(simd))
    }

    #[inline(always)]
    pub fn primitive(&self, slot: usize) -> u32 {
        self.primitive.0[slot]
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
fn plane_at<S: Simd>(simd: S, [a, b, c]: &[Column<f32>; 3], slot: usize) -> V3<S> {
    V3::splat(simd, [a.0[slot], b.0[slot], c.0[slot]])
}

#[inline(always)]
fn planes_from<S: Simd>(simd: S, [a, b, c]: &[Column<f32>; 3], first: usize) -> V3<S> {
    V3::new(a.load(simd, first), b.load(simd, first), c.load(simd, first))
}

/// A plane's value at the highest corner of each rectangle. The signs of its slopes tell which that is.
#[inline(always)]
fn highest<S: Simd>(simd: S, plane: &[Column<f32>; 3], slot: usize, sides: &[Lanes<f32>; 4]) -> F<S> {
    let (across, down) =
        (usize::from(plane[0].0[slot].is_sign_positive()), usize::from(plane[1].0[slot].is_sign_positive()));
    value(plane_at(simd, plane, slot), sides[across].load(simd), sides[2 + down].load(simd))
}

/// One triangle in every lane, or one in each.
pub(crate) struct Setup<S: Simd> {
    edges: [V3<S>; 3],
    depth: V3<S>,
    nearest: F<S>,
}

impl<S: Simd> Setup<S> {
    /// With the determinants, and the lanes that are drawn. No sample that a triangle may cover has a larger x or y
    /// than its `extent`.
    #[inline(always)]
    pub fn new(batch: &Batch<S>, view: &MeshView, extent: [F<S>; 2]) -> (Self, F<S>, Mask<S>) {
        let Planes { mut edges, mut depth, determinant, rise } = Planes::of(batch);
        let (slack_x, slack_y) = (extent[0] * EDGE_SLACK, extent[1] * EDGE_SLACK);

        // Widen each edge by its rounding.
        let mut all_slack = splat(rise.simd, 0.0);
        for edge in &mut edges {
            let slack = fma(edge.x.abs(), slack_x, edge.y.abs() * slack_y);
            edge.z += slack;
            all_slack += slack;
        }

        // The same rounding tilts a sliver's plane. A light lowers it by as much, or it would shadow its own points.
        if view.is_from_light {
            depth.z -= rise * (all_slack * 0.5 / determinant.abs()).min(1.0);
        }
        (
            Self { edges, depth, nearest: batch.footprint.nearest },
            determinant,
            batch.footprint.ahead & view.admits(determinant),
        )
    }

    /// Which of sixteen samples the triangle covers, and its depth at each.
    #[inline(always)]
    pub fn cover(&self, x: F<S>, y: F<S>) -> (Mask<S>, F<S>) {
        let [first, second, third] = self.edges;
        let inside = value(first, x, y).min(value(second, x, y)).min(value(third, x, y));
        // Seen edge on, a triangle's plane is so steep that the slack alone would carry it far from the triangle.
        (inside.simd_ge(0.0), value(self.depth, x, y).min(self.nearest))
    }
}

#[inline(always)]
fn value<S: Simd>(plane: V3<S>, x: F<S>, y: F<S>) -> F<S> {
    fma(x, plane.x, fma(y, plane.y, plane.z))
}

/// Sixteen triangles' edges, as their highest values over the packet of a column and a row.
pub(crate) struct PacketEdges<S: Simd>([V3<S>; 3]);

impl<S: Simd> PacketEdges<S> {
    #[inline(always)]
    pub fn reach(&self, column: F<S>, row: F<S>) -> Mask<S> {
        let [first, second, third] = self.0;
        value(first, column, row).min(value(second, column, row)).min(value(third, column, row)).simd_ge(0.0)
    }
}

/// Sixteen triangles, one in each lane.
pub(crate) struct Slopes<S: Simd> {
    edges: [Slope<S>; 3],
    depth: Slope<S>,
}

impl<S: Simd> Slopes<S> {
    /// The triangles that may cover a point of a rectangle, nearer than `farthest`.
    #[inline(always)]
    pub fn may_cover(&self, sides: [F<S>; 4], farthest: F<S>) -> Mask<S> {
        let [first, second, third] = &self.edges;
        let inside = first.most_over(sides).min(second.most_over(sides)).min(third.most_over(sides));
        inside.simd_ge(0.0) & !self.depth.most_over(sides).simd_le(farthest)
    }
}

/// A plane, with a factor for each side of a rectangle. Of two opposite sides, the lower one's factor is 0.
struct Slope<S: Simd> {
    factors: [F<S>; 4],
    constant: F<S>,
}

impl<S: Simd> Slope<S> {
    #[inline(always)]
    fn new(simd: S, columns: &[Column<f32>; 3], first: usize) -> Self {
        let V3 { x: a, y: b, z: constant } = planes_from(simd, columns, first);
        Self { factors: [a.min(0.0), a.max(0.0), b.min(0.0), b.max(0.0)], constant }
    }

    /// It rounds just as [`value`] does at the highest corner, so it needs no slack.
    #[inline(always)]
    fn most_over(&self, [left, right, top, bottom]: [F<S>; 4]) -> F<S> {
        let down = fma(top, self.factors[2], fma(bottom, self.factors[3], self.constant));
        fma(left, self.factors[0], fma(right, self.factors[1], down))
    }
}
