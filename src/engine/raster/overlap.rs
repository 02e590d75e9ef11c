//! Whether a triangle that is set up may cover anything in a rectangle. A plane is highest there at one of the corners.

use super::slots::PlaneColumns;
use super::{PACKET_SIDE, Setups};
use crate::base::simd::*;

impl Setups {
    /// The sixteen triangles from `first`, for testing against rectangles.
    #[inline(always)]
    pub fn slopes<S: Simd>(&self, simd: S, first: usize) -> Slopes<S> {
        let [a, b, c] = &self.edges;
        Slopes {
            edges: [Slope::of(a.load(simd, first)), Slope::of(b.load(simd, first)), Slope::of(c.load(simd, first))],
            depth: Slope::of(self.depth.load(simd, first)),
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
            let V3 { x: a, y: b, z: c } = columns.load(simd, first);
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

    /// Where a triangle starts and ends within each of sixteen strips that run from `top` to `bottom`.
    #[inline(always)]
    pub fn spans<S: Simd>(&self, slot: usize, top: F<S>, bottom: F<S>) -> (F<S>, F<S>) {
        let (mut left, mut right) = (splat(top.simd, f32::MIN), splat(top.simd, f32::MAX));
        for edge in &self.edges {
            let [a, b, c] = edge.at(slot);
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

/// A plane's value at the highest corner of each rectangle. The signs of its slopes tell which that is.
#[inline(always)]
fn highest<S: Simd>(simd: S, planes: &PlaneColumns, slot: usize, sides: &[Lanes<f32>; 4]) -> F<S> {
    let plane @ [a, b, _] = planes.at(slot);
    let x = sides[usize::from(a.is_sign_positive())].load(simd);
    let y = sides[2 + usize::from(b.is_sign_positive())].load(simd);
    V3::splat(simd, plane).plane_at(x, y)
}

/// Sixteen triangles' edges, as their highest values over the packet of a column and a row.
pub(crate) struct PacketEdges<S: Simd>([V3<S>; 3]);

impl<S: Simd> PacketEdges<S> {
    #[inline(always)]
    pub fn reach(&self, column: F<S>, row: F<S>) -> Mask<S> {
        V3::least_plane_at(&self.0, column, row).simd_ge(0.0)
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
    fn of(V3 { x: a, y: b, z: constant }: V3<S>) -> Self {
        Self { factors: [a.min(0.0), a.max(0.0), b.min(0.0), b.max(0.0)], constant }
    }

    /// It rounds just as [`V3::plane_at`] does at the highest corner, so it needs no slack.
    #[inline(always)]
    fn most_over(&self, [left, right, top, bottom]: [F<S>; 4]) -> F<S> {
        let down = fma(top, self.factors[2], fma(bottom, self.factors[3], self.constant));
        fma(left, self.factors[0], fma(right, self.factors[1], down))
    }
}
