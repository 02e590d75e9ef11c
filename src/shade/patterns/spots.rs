//! Where rays have hit one instance, in one of its materials.

use crate::simd::*;

/// Other lanes than `lanes` hold anything, NaN included.
#[derive(Clone, Copy)]
pub(super) struct Spots<S: Simd> {
    pub lanes: u16,
    pub triangle: U<S>,
    /// In render space, a few roundings off the triangle.
    pub point: V3<S>,
    /// The unit normal for shading, on the side that is seen.
    pub normal: V3<S>,
    /// The ray's direction, of unit length to within a thousandth.
    pub direction: V3<S>,
    /// How wide a pixel's beam is on arrival, across the ray, in render space.
    pub width: F<S>,
}
