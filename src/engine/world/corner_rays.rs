//! The camera's rays, interpolated between those through the corners of the picture.

use crate::base::simd::{F, Simd, V3};

/// A start, and a step for each pixel across and down.
#[derive(Clone, Copy)]
pub(super) struct Steps(pub [[f32; 3]; 3]);

impl Steps {
    #[inline(always)]
    fn at<S: Simd>(&self, x: F<S>, y: F<S>) -> V3<S> {
        let simd = x.simd;
        let [first, across, down] = self.0;
        V3::splat(simd, across).mul_add(x, V3::splat(simd, down).mul_add(y, V3::splat(simd, first)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct CornerRays {
    pub(super) directions: Steps,
    /// `None` if all start at the eye.
    pub(super) origins: Option<Steps>,
}

impl CornerRays {
    #[inline(always)]
    pub fn are_parallel(&self) -> bool {
        self.origins.is_some()
    }

    /// Directions that end on the image plane.
    #[inline(always)]
    pub fn through<S: Simd>(&self, x: F<S>, y: F<S>) -> V3<S> {
        self.directions.at(x, y)
    }

    /// Where the rays start.
    #[inline(always)]
    pub fn origins<S: Simd>(&self, x: F<S>, y: F<S>) -> V3<S> {
        match &self.origins {
            Some(origins) => origins.at(x, y),
            None => V3::splat(x.simd, [0.0; 3]),
        }
    }
}
