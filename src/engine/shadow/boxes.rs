//! Rectangles in a light's view, each with a depth.

use crate::assets::mesh::BvhNode;
use crate::base::simd::*;
use crate::engine::raster::{Footprint, Grid, Projection};

/// The sides of a box that holds nothing. They are finite, so that 0 times one is 0.
pub(super) const NO_SIDES: [f32; 4] = [f32::MAX, f32::MIN, f32::MAX, f32::MIN];

/// Sixteen rectangles, each with the depth of the farthest point in it, or of the nearest point of a caster.
#[derive(Clone, Copy, Default)]
pub(super) struct Boxes {
    /// Left, right, top and bottom.
    pub sides: [Lanes<f32>; 4],
    pub depth: Lanes<f32>,
}

/// One of [`Boxes`].
#[derive(Clone, Copy, Default)]
pub(super) struct Rect {
    pub sides: [f32; 4],
    pub depth: f32,
}

impl Boxes {
    #[inline(always)]
    pub fn of<S: Simd>(caster: &Footprint<S>) -> Self {
        let sides = [caster.left.into(), caster.right.into(), caster.top.into(), caster.bottom.into()];
        Self { sides, depth: caster.nearest.into() }
    }

    /// Those of a node's children, and which of them lie before the light.
    #[inline(always)]
    pub fn of_children<S: Simd>(simd: S, node: &BvhNode, projection: &Projection) -> (Self, Mask<S>) {
        let footprint = projection.children(simd, node);
        (Self::of(&footprint), footprint.ahead)
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Rect {
        let [left, right, top, bottom] = &self.sides;
        Rect { sides: [left.0[lane], right.0[lane], top.0[lane], bottom.0[lane]], depth: self.depth.0[lane] }
    }

    /// The boxes of points that a caster may hide.
    #[inline(always)]
    pub fn behind<S: Simd>(&self, simd: S, caster: &Rect) -> Mask<S> {
        self.overlapping(simd, caster) & self.depth.load(simd).simd_lt(caster.depth)
    }

    /// The boxes of casters that may hide one of the points in a rectangle.
    #[inline(always)]
    pub fn before<S: Simd>(&self, simd: S, points: &Rect) -> Mask<S> {
        self.overlapping(simd, points) & self.depth.load(simd).simd_gt(points.depth)
    }

    #[inline(always)]
    fn overlapping<S: Simd>(&self, simd: S, other: &Rect) -> Mask<S> {
        let [left, right, top, bottom] = &self.sides;
        let [from_x, to_x, from_y, to_y] = other.sides;
        let across = left.load(simd).simd_le(to_x) & right.load(simd).simd_ge(from_x);
        across & top.load(simd).simd_le(to_y) & bottom.load(simd).simd_ge(from_y)
    }

    /// Their areas. An empty one's is 0.
    #[inline(always)]
    pub fn sizes<S: Simd>(&self, simd: S) -> F<S> {
        let [left, right, top, bottom] = &self.sides;
        (right.load(simd) - left.load(simd)).max(0.0) * (bottom.load(simd) - top.load(simd)).max(0.0)
    }

    /// The box round each of sixteen vectors of boxes.
    #[inline(always)]
    pub fn round_each<S: Simd>(sides: &[[F<S>; LANES]; 4], depths: &[F<S>; LANES]) -> Self {
        let (left, right) = (least_of_each(&sides[0]), greatest_of_each(&sides[1]));
        let (top, bottom) = (least_of_each(&sides[2]), greatest_of_each(&sides[3]));
        Self { sides: [left.into(), right.into(), top.into(), bottom.into()], depth: least_of_each(depths).into() }
    }
}

impl Rect {
    /// The points, as x, y and depth, that a caster in this rectangle may hide.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, V3 { x, y, z: depth }: V3<S>) -> Mask<S> {
        let [left, right, top, bottom] = self.sides;
        x.simd_ge(left) & x.simd_le(right) & y.simd_ge(top) & y.simd_le(bottom) & depth.simd_lt(self.depth)
    }

    pub fn grid(&self, columns: u32, rows: u32) -> Grid {
        let [left, right, top, bottom] = self.sides;
        Grid::new([left, top], [right, bottom], columns, rows)
    }

    pub fn size(&self) -> [f32; 2] {
        [self.sides[1] - self.sides[0], self.sides[3] - self.sides[2]]
    }
}
