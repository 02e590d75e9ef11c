//! The ray–box test.

use crate::assets::mesh::BvhNode;
use crate::base::simd::*;
use crate::engine::trace::RayPacket;

/// Rounding may shrink a ray's span within a box, and a flat box has none to spare (Ize 2013).
const EXIT_PADDING: f32 = 1.0 + 8.0 * f32::EPSILON;

/// Where rays enter boxes that lie at an offset from their origins, and whether they do (Kay and Kajiya 1986).
#[inline(always)]
pub(super) fn slab_test<S: Simd>(
    offset: V3<S>,
    half_size: V3<S>,
    inverse_direction: V3<S>,
    limit: F<S>,
) -> (F<S>, Mask<S>) {
    let middle = offset.times(inverse_direction);
    let half_span = half_size.times(inverse_direction.abs());
    let entry = (middle - half_span).largest().max(0.0);
    (entry, entry.simd_le(((middle + half_span).smallest() * EXIT_PADDING).min(limit)))
}

#[inline(always)]
pub(super) fn inverse_of<S: Simd>(V3 { x, y, z }: V3<S>) -> V3<S> {
    V3::new(reciprocal(x), reciprocal(y), reciprocal(z))
}

/// Finite even for 0, so that the slab test meets no NaN.
#[inline(always)]
fn reciprocal<S: Simd>(value: F<S>) -> F<S> {
    splat(value.simd, 1.0) / value.abs().max(1e-20).copysign(value)
}

impl<S: Simd> RayPacket<S> {
    /// The children whose boxes touch the box round the segments of some lanes. Those of a room's walls do not.
    #[inline(always)]
    pub fn may_enter(&self, node: &BvhNode, lanes: u16) -> u16 {
        let simd = self.origin.x.simd;
        let end = self.origin + self.direction;
        let (low, high) = V3::extremes(self.origin.min(end), self.origin.max(end), mask(simd, lanes));
        let centre = V3::load(simd, &node.centre);
        let (before, beyond) = (low - centre, centre - high);
        bits((before.max(beyond) - V3::load(simd, &node.half_size)).largest().simd_le(0.0))
    }

    /// The lanes that enter one box.
    #[inline(always)]
    pub fn enter_box(&self, centre: [f32; 3], half_size: [f32; 3]) -> u16 {
        let simd = self.origin.x.simd;
        let offset = V3::splat(simd, centre) - self.origin;
        bits(slab_test(offset, V3::splat(simd, half_size), inverse_of(self.direction), splat(simd, f32::MAX)).1)
    }
}
