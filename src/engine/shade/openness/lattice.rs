//! The nodes round one tile. They are tied to the whole picture's pixels, so tiles join.

use crate::base::film::Region;
use crate::base::simd::*;
use crate::engine::trace::RayPacket;
use crate::engine::world::{CornerRays, View};

/// The nodes of a square of two by two each take a share of the directions.
pub(super) const CLASSES: usize = 4;

/// The pixels from one node to the next. A picture has about `nodes` for every four samples of a pixel.
pub(super) fn spacing((width, height): (u32, u32), nodes: u32, samples: u32) -> u32 {
    const WIDEST: u32 = 12;
    let nodes = f64::from(nodes) * f64::from(samples.div_ceil(4));
    ((f64::from(width) * f64::from(height) / nodes).sqrt().round() as u32).clamp(1, WIDEST)
}

#[derive(Default)]
pub(super) struct Lattice {
    /// The point of the picture at which the first node lies. That is one of class 0.
    origin: [f64; 2],
    spacing: f32,
    columns: u32,
    rows: u32,
    /// Give a point's column and row, each times the third.
    nodes_from_render: [[f32; 4]; 3],
}

/// Up to sixteen nodes in a row.
pub(super) struct Nodes {
    pub first: usize,
    pub lanes: u16,
    corners: CornerRays,
    spacing: f32,
    columns: u32,
}

/// The three by three nodes round each of sixteen points.
pub(super) struct Taps<S: Simd> {
    first: U<S>,
    columns: u32,
    /// Along each axis. They are 0 for a point that lies outside the lattice.
    weights: [[F<S>; 3]; 2],
}

impl Lattice {
    pub fn round(view: &View, tile: &Region, spacing: u32) -> Self {
        // Samples lie up to a pixel and a half outside their tile, and reach a node and a half further.
        let step = f64::from(spacing);
        let first = tile.corner.map(|start| (((f64::from(start) - 2.0) / step - 2.0) / 2.0).floor() * 2.0);
        let [columns, rows] =
            [0, 1].map(|axis| (((f64::from(tile.span(axis).end) + 2.0) / step + 1.0).ceil() - first[axis]) as u32 + 1);
        let origin = first.map(|node| (node + 0.5) * step);
        let matrix = view.pixels_from_render(origin);
        let row = |index: usize, scale: f64| (matrix.row(index).transpose() * scale).cast().into();
        Self {
            origin,
            spacing: spacing as f32,
            columns,
            rows,
            nodes_from_render: [row(0, 1.0 / step), row(1, 1.0 / step), row(3, 1.0)],
        }
    }

    pub fn len(&self) -> usize {
        (self.columns * self.rows) as usize
    }

    pub fn spacing(&self) -> f32 {
        self.spacing
    }

    pub fn class_of(&self, node: usize) -> usize {
        let columns = self.columns as usize;
        node / columns % 2 * 2 + node % columns % 2
    }

    /// The nodes, sixteen at a time.
    pub fn packets(&self, view: &View) -> impl Iterator<Item = Nodes> + use<> {
        let Self { spacing, columns, .. } = *self;
        let corners = view.rays(self.origin);
        let count = self.len();
        (0..count).step_by(LANES).map(move |first| Nodes {
            first,
            lanes: first_lanes(count - first),
            corners,
            spacing,
            columns,
        })
    }

    #[inline(always)]
    pub fn taps<S: Simd>(&self, point: V3<S>) -> Taps<S> {
        let zero = splat(point.x.simd, 0.0);
        let [across, down, depth] = &self.nodes_from_render;
        let per_depth = (zero + 1.0) / point.point_by_row(depth);
        let x = point.point_by_row(across) * per_depth;
        let y = point.point_by_row(down) * per_depth;
        let is_within = per_depth.simd_gt(0.0)
            & x.min(y).simd_gt(0.5)
            & x.simd_lt(self.columns as f32 - 1.5)
            & y.simd_lt(self.rows as f32 - 1.5);

        // The middle node has half the weight, and those on either side of it, which are of one class, the other half.
        let mut nearest = [zero; 2];
        let mut weights = [[zero; 3]; 2];
        for (axis, at) in [x, y].into_iter().enumerate() {
            let at = is_within.select(at, zero + 1.0);
            nearest[axis] = at.round_ties_even();
            let half = is_within.select(zero + 0.5, zero);
            let after = (at - nearest[axis] + 0.5) * half;
            weights[axis] = [half - after, half, after];
        }
        Taps {
            first: as_index(fma(nearest[1] - 1.0, self.columns as f32, nearest[0] - 1.0)),
            columns: self.columns,
            weights,
        }
    }
}

impl Nodes {
    /// The camera's rays through them.
    #[inline(always)]
    pub fn rays<S: Simd>(&self, simd: S) -> RayPacket<S> {
        let node = as_float(lane_numbers(simd) + self.first as u32);
        let row = ((node + 0.5) * (1.0 / self.columns as f32)).floor();
        let x = fma(row, -(self.columns as f32), node) * self.spacing;
        let y = row * self.spacing;
        RayPacket { origin: self.corners.origins(x, y), direction: self.corners.through(x, y) }
    }
}

impl<S: Simd> Taps<S> {
    pub const COUNT: usize = 9;

    /// A node, and its weight.
    #[inline(always)]
    pub fn get(&self, tap: usize) -> (U<S>, F<S>) {
        let column = tap % 3;
        let row = tap / 3;
        (self.first + (row as u32 * self.columns + column as u32), self.weights[0][column] * self.weights[1][row])
    }
}
