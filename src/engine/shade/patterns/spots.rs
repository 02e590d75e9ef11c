//! Where rays have hit one instance, in one of its materials.

use crate::base::simd::*;
use crate::engine::shade::{Beam, ShadingPoint};
use crate::engine::world::World;

/// Other lanes than `lanes` hold anything, NaN included.
#[derive(Clone, Copy)]
pub(super) struct Spots<S: Simd> {
    pub lanes: u16,
    pub triangle: U<S>,
    pub is_front: Mask<S>,
    /// In render space, a few roundings off the triangle.
    pub point: V3<S>,
    /// The unit normal for shading, on the side that is seen.
    pub normal: V3<S>,
    /// The ray's direction, of unit length to within a thousandth.
    pub direction: V3<S>,
    /// How wide a pixel's beam is on arrival, across the ray, in render space.
    pub width: F<S>,
}

impl<S: Simd> Spots<S> {
    /// With no lanes yet.
    #[inline(always)]
    pub fn new(simd: S, world: &World, point: &ShadingPoint<S>) -> Self {
        let per_length = rough_inverse_sqrt(point.incoming.length_squared());
        Self {
            lanes: 0,
            triangle: point.hits.triangles(simd),
            is_front: point.hits.is_front(simd),
            point: point.point,
            normal: point.normal,
            direction: point.incoming * per_length,
            width: match point.beam {
                Beam::FromEye => world.view.pixel_width(point.point.dot(point.incoming) * per_length),
                Beam::After(length) => world.view.pixel_width(length),
                Beam::Thin => splat(simd, 0.0),
            },
        }
    }
}
