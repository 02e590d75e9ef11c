//! Sixteen paths between two of their vertices.

use crate::base::simd::*;
use crate::engine::shade::{RAY_FIELDS, RayState};

/// The forks of a path's sampler at each vertex.
pub(super) mod fork {
    pub const CHOICE: u32 = 0;
    pub const DIRECTION: u32 = 1;
    pub const EMITTER: u32 = 2;
    pub const NEXT_VERTEX: u32 = 3;
    pub const LIGHTS: u32 = 4;
    pub const ENVIRONMENT: u32 = u32::MAX - 3;
}

#[derive(Clone, Copy)]
pub(super) struct PathState<S: Simd> {
    pub ray: RayState<S>,
    /// What each has gathered for its pixel.
    pub light: V3<S>,
    /// The density of its direction, or 0 if no light could have been aimed along it.
    pub density: F<S>,
    /// How far it had come at its last bounce that had a density, or a negative number if there was none yet.
    pub last_diffuse: F<S>,
}

pub(super) const PATH_FIELDS: usize = RAY_FIELDS + 5;

impl<S: Simd> PathState<S> {
    #[inline(always)]
    pub fn new(ray: RayState<S>) -> Self {
        let simd = ray.owner.simd;
        Self { ray, light: V3::zero(simd), density: splat(simd, 0.0), last_diffuse: splat(simd, -1.0) }
    }

    #[inline(always)]
    pub fn fields(&self) -> [U<S>; PATH_FIELDS] {
        let [red, green, blue] = self.light.to_bits();
        let mut fields = [red; PATH_FIELDS];
        fields[..RAY_FIELDS].copy_from_slice(&self.ray.fields());
        fields[RAY_FIELDS..].copy_from_slice(&[red, green, blue, self.density.to_bits(), self.last_diffuse.to_bits()]);
        fields
    }

    #[inline(always)]
    pub fn from_fields(fields: &[U<S>; PATH_FIELDS]) -> Self {
        let own = &fields[RAY_FIELDS..];
        Self {
            ray: RayState::from_fields(fields),
            light: V3::from_bits(&own[..3]),
            density: from_bits(own[3]),
            last_diffuse: from_bits(own[4]),
        }
    }
}
