//! Sixteen rays, and what they hit.

use crate::base::simd::*;

/// A direction need not have unit length: distances count in lengths of it.
#[derive(Clone, Copy)]
pub(crate) struct RayPacket<S: Simd> {
    pub origin: V3<S>,
    pub direction: V3<S>,
}

impl<S: Simd> RayPacket<S> {
    #[inline(always)]
    pub fn from_eye(direction: V3<S>) -> Self {
        Self { origin: V3::zero(direction.x.simd), direction }
    }

    /// From `origin` at distance 0 to `end` at distance 1.
    #[inline(always)]
    pub fn between(origin: V3<S>, end: V3<S>) -> Self {
        Self { origin, direction: end - origin }
    }

    #[inline(always)]
    pub fn at(&self, distance: F<S>) -> V3<S> {
        self.direction.mul_add(distance, self.origin)
    }

    /// One of them, in every lane.
    #[inline(always)]
    pub fn only(&self, lane: usize) -> Self {
        let simd = self.origin.x.simd;
        Self { origin: V3::splat(simd, self.origin.lane(lane)), direction: V3::splat(simd, self.direction.lane(lane)) }
    }

    #[inline(always)]
    pub fn transformed(&self, matrix: &Affine) -> Self {
        Self { origin: matrix.point(self.origin), direction: matrix.direction(self.direction) }
    }
}

/// The triangle that each of sixteen rays meets first.
#[derive(Clone, Copy)]
pub(crate) struct Hits {
    pub instance: Lanes<u32>,
    /// The triangle's index in its mesh, plus [`Self::BACK`] if it is met from behind.
    pub primitive: Lanes<u32>,
}

impl Hits {
    pub const NO_INSTANCE: u32 = u32::MAX;
    pub const BACK: u32 = 1 << 31;
    pub const NONE: Self = Self { instance: Lanes([Self::NO_INSTANCE; LANES]), primitive: Lanes([0; LANES]) };

    /// The lanes that hit anything.
    #[inline(always)]
    pub fn lanes<S: Simd>(&self, simd: S) -> u16 {
        bits(self.instance.load(simd).simd_ne(Self::NO_INSTANCE))
    }

    #[inline(always)]
    pub fn triangles<S: Simd>(&self, simd: S) -> U<S> {
        self.primitive.load(simd) & !Self::BACK
    }

    #[inline(always)]
    pub fn triangle(&self, lane: usize) -> u32 {
        self.primitive.0[lane] & !Self::BACK
    }

    #[inline(always)]
    pub fn is_front<S: Simd>(&self, simd: S) -> Mask<S> {
        self.primitive.load(simd).cast_signed().simd_ge(0)
    }

    /// Some lanes, instance by instance.
    #[inline(always)]
    pub fn by_instance(&self, lanes: u16) -> Groups<'_> {
        Groups::new(&self.instance, lanes)
    }
}
