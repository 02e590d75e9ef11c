//! Rays: the one ray–triangle test, the walk through the trees, and the surface at a hit.

mod facet;
mod resolve;
mod search;
mod stream;
mod surface;
mod tracer;
mod triangle;
mod walk;

pub(crate) use resolve::{Directions, Resolver};
pub(crate) use search::{Quarry, Query, Search};
pub(crate) use stream::Stream;
pub(crate) use surface::{Surface, Surfaces, shadow_origin};
pub(crate) use tracer::Tracer;
pub(crate) use triangle::moller_trumbore;
pub(crate) use walk::{Pending, Walk};

use crate::simd::*;

/// Sixteen rays. A direction need not have unit length: distances count in lengths of it.
#[derive(Clone, Copy)]
pub(crate) struct Rays<S: Simd> {
    pub origin: V3<S>,
    pub direction: V3<S>,
}

impl<S: Simd> Rays<S> {
    #[inline(always)]
    pub fn from_eye(direction: V3<S>) -> Self {
        Self { origin: V3::splat(direction.x.simd, [0.0; 3]), direction }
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
    pub triangle: Lanes<u32>,
}

impl Hits {
    pub const NO_INSTANCE: u32 = u32::MAX;
    pub const NONE: Self = Self { instance: Lanes([Self::NO_INSTANCE; LANES]), triangle: Lanes([0; LANES]) };
}
