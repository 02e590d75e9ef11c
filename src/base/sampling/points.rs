//! Points of the picture that rays pass through, sixteen to a packet.

use crate::base::simd::*;

/// In a form that a loop keeps in registers.
#[derive(Clone, Copy)]
pub(crate) struct SamplePoints<'a> {
    pub x: &'a [Lanes<f32>],
    pub y: &'a [Lanes<f32>],
    /// A packet's entry in `x` is its index masked by this, and in `y` its index shifted by that.
    pub x_mask: usize,
    pub y_shift: u32,
}

impl SamplePoints<'_> {
    /// One packet, with all its samples at 0, 0.
    pub const ORIGIN: Self = Self { x: &[Lanes([0.0; LANES])], y: &[Lanes([0.0; LANES])], x_mask: 0, y_shift: 0 };

    #[inline(always)]
    pub fn of<S: Simd>(&self, simd: S, packet: usize) -> (F<S>, F<S>) {
        (self.x[packet & self.x_mask].load(simd), self.y[packet >> self.y_shift].load(simd))
    }
}
