//! Projecting points and boxes to the plane of the samples.

use nalgebra::Matrix4;

use crate::assets::mesh::BvhNode;
use crate::base::simd::*;

/// Rows x, y, depth and w of a matrix to clip space. Depth over w grows toward the viewer.
#[derive(Clone, Copy)]
pub(crate) struct Projection([[f32; 4]; 4]);

/// Sixteen points in clip space.
#[derive(Clone, Copy)]
pub(crate) struct Clip<S: Simd> {
    pub x: F<S>,
    pub y: F<S>,
    pub depth: F<S>,
    pub w: F<S>,
}

/// Sixteen boxes in clip space: the least and the greatest of each coordinate.
#[derive(Clone, Copy)]
pub(crate) struct ClipBox<S: Simd> {
    pub low: Clip<S>,
    pub high: Clip<S>,
}

/// The rectangles that hold sixteen projected things, and the depth of their nearest points.
#[derive(Clone, Copy)]
pub(crate) struct Footprint<S: Simd> {
    pub left: F<S>,
    pub right: F<S>,
    pub top: F<S>,
    pub bottom: F<S>,
    pub nearest: F<S>,
    /// Some of the thing lies in front of the viewer.
    pub ahead: Mask<S>,
}

impl Projection {
    pub fn new(clip_from_render: &Matrix4<f64>) -> Self {
        Self(std::array::from_fn(|row| std::array::from_fn(|column| clip_from_render[(row, column)] as f32)))
    }

    /// The projection of an object's own space: this one times its model matrix.
    #[inline(always)]
    pub fn times(&self, Affine([x, y, z]): &Affine) -> Self {
        let mut rows = [[0.0; 4]; 4];
        for (product, row) in rows.iter_mut().zip(&self.0) {
            for column in 0..4 {
                product[column] = row[0] * x[column] + row[1] * y[column] + row[2] * z[column];
            }
            product[3] += row[3];
        }
        Self(rows)
    }

    #[inline(always)]
    pub fn point<S: Simd>(&self, point: V3<S>) -> Clip<S> {
        let [x, y, depth, w] = &self.0;
        Clip {
            x: point.point_by_row(x),
            y: point.point_by_row(y),
            depth: point.point_by_row(depth),
            w: point.point_by_row(w),
        }
    }

    /// The footprints of a node's children.
    #[inline(always)]
    pub fn children<S: Simd>(&self, simd: S, node: &BvhNode) -> Footprint<S> {
        self.boxes(V3::load(simd, &node.centre), V3::load(simd, &node.half_size)).footprint()
    }

    /// Bounds boxes by boxes in clip space, which is tight near the origin of the samples' plane.
    #[inline(always)]
    pub fn boxes<S: Simd>(&self, centre: V3<S>, half_size: V3<S>) -> ClipBox<S> {
        let middle = self.point(centre);
        let (x, y) = (spread(half_size, &self.0[0]), spread(half_size, &self.0[1]));
        let (depth, w) = (spread(half_size, &self.0[2]), spread(half_size, &self.0[3]));
        ClipBox {
            low: Clip { x: middle.x - x, y: middle.y - y, depth: middle.depth - depth, w: middle.w - w },
            high: Clip { x: middle.x + x, y: middle.y + y, depth: middle.depth + depth, w: middle.w + w },
        }
    }
}

#[inline(always)]
fn spread<S: Simd>(half_size: V3<S>, row: &[f32; 4]) -> F<S> {
    half_size.direction_by_row(&[row[0].abs(), row[1].abs(), row[2].abs(), 0.0])
}

impl<S: Simd> Footprint<S> {
    /// Moved out to the left and up by the first amount, and to the right and down by the second.
    #[inline(always)]
    pub fn grown(&self, [before, after]: [f32; 2]) -> Self {
        Self {
            left: self.left - before,
            right: self.right + after,
            top: self.top - before,
            bottom: self.bottom + after,
            ..*self
        }
    }

    /// The largest x and y within each, without their signs, or else `most`.
    #[inline(always)]
    pub fn extent(&self, most: f32) -> [F<S>; 2] {
        [self.right.max(-self.left).min(most), self.bottom.max(-self.top).min(most)]
    }
}

impl<S: Simd> ClipBox<S> {
    /// The depth of the farthest point, for a box that lies wholly ahead.
    #[inline(always)]
    pub fn farthest(&self) -> F<S> {
        (self.low.depth / self.low.w).min(self.low.depth / self.high.w)
    }

    /// Where a box reaches w = 0, sides move out to practical infinity.
    #[inline(always)]
    pub fn footprint(&self) -> Footprint<S> {
        const LEAST_W: f32 = 1e-20;
        let Self { low, high } = self;
        let one = splat(low.w.simd, 1.0);
        let (most, least) = (one / low.w.max(LEAST_W), one / high.w.max(LEAST_W));
        Footprint {
            left: (low.x * most).min(low.x * least),
            right: (high.x * most).max(high.x * least),
            top: (low.y * most).min(low.y * least),
            bottom: (high.y * most).max(high.y * least),
            nearest: (high.depth * most).max(high.depth * least),
            ahead: high.w.simd_gt(0.0),
        }
    }
}

impl<S: Simd> Clip<S> {
    #[inline(always)]
    pub fn min(self, other: Self) -> Self {
        Self {
            x: self.x.min(other.x),
            y: self.y.min(other.y),
            depth: self.depth.min(other.depth),
            w: self.w.min(other.w),
        }
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        Self {
            x: self.x.max(other.x),
            y: self.y.max(other.y),
            depth: self.depth.max(other.depth),
            w: self.w.max(other.w),
        }
    }

    /// After the division by w.
    #[inline(always)]
    pub fn divided(self) -> Self {
        let one = splat(self.w.simd, 1.0);
        let inverse = one / self.w;
        Self { x: self.x * inverse, y: self.y * inverse, depth: self.depth * inverse, w: one }
    }
}
