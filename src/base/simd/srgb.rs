//! The sRGB curve.

use super::{F, Select, Simd, SimdBase, V3, fma, power, saturated, splat};

impl<S: Simd> V3<S> {
    /// From sRGB to linear light.
    #[inline(always)]
    pub fn decoded(self) -> Self {
        Self::new(decode(self.x), decode(self.y), decode(self.z))
    }

    /// From linear light to sRGB, clamped.
    #[inline(always)]
    pub fn encoded(self) -> Self {
        Self::new(encode(self.x), encode(self.y), encode(self.z))
    }
}

#[inline(always)]
fn decode<S: Simd>(value: F<S>) -> F<S> {
    let curved = power(fma(value, 1.0 / 1.055, 0.055 / 1.055), splat(value.simd, 2.4));
    value.simd_le(0.04045).select(value * (1.0 / 12.92), curved)
}

#[inline(always)]
fn encode<S: Simd>(light: F<S>) -> F<S> {
    let light = saturated(light);
    light.simd_le(0.003_130_8).select(light * 12.92, fma(power(light, splat(light.simd, 1.0 / 2.4)), 1.055, -0.055))
}

/// From sRGB to linear light, for one colour.
pub(crate) fn decoded(colour: [f32; 3]) -> [f32; 3] {
    colour.map(|value| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) })
}

/// From linear light to sRGB, for one colour. The curve goes on above 1.
pub(crate) fn encoded(light: [f32; 3]) -> [f32; 3] {
    light.map(|value| if value <= 0.003_130_8 { value * 12.92 } else { 1.0 + 1.055 * (value.powf(1.0 / 2.4) - 1.0) })
}
