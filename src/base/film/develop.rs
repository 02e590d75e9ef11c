//! From the light that a pixel has gathered to what is shown.

use serde::{Deserialize, Serialize};

use super::Radiance;
use crate::base::simd::*;

/// How bright light is fitted into a picture, in path mode and under the physically based model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Tone {
    /// It is cut off at white.
    #[default]
    None,
    /// A filmic curve.
    Aces,
    /// Khronos PBR Neutral, which keeps colours as they are up to the highlights.
    Neutral,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Exposure {
    pub gain: f32,
    pub tone: Tone,
}

/// What happens to light on its way into a picture.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Development {
    pub exposure: Option<Exposure>,
    /// The light is linear, and 8-bit pixels take the sRGB curve.
    pub is_linear: bool,
    /// The background is left out, so alpha may be below 1.
    pub is_transparent: bool,
    /// The radiance is the pixel already, and is not multiplied by its alpha.
    pub is_finished: bool,
}

impl Development {
    /// Whether an opaque pixel is just its light, [`quantised`].
    pub fn is_bare(&self) -> bool {
        self.exposure.is_none() && !self.is_linear
    }

    /// What a file of floats holds. A curve applies to the colour itself, not to its product with alpha.
    #[inline(always)]
    pub fn exposed<S: Simd>(&self, radiance: Radiance<S>) -> Radiance<S> {
        let Some(Exposure { gain, tone }) = self.exposure else { return radiance };
        let alpha = radiance.alpha_above_zero();
        let mut light = radiance.light * (splat(alpha.simd, gain) / alpha);
        light = match tone {
            Tone::None => light,
            Tone::Aces => V3::new(aces(light.x), aces(light.y), aces(light.z)),
            Tone::Neutral => neutral(light),
        };
        Radiance { light: light * alpha, ..radiance }
    }

    /// An exposed sample, as it is averaged with its pixel's others.
    #[inline(always)]
    pub fn shown<S: Simd>(&self, radiance: Radiance<S>) -> Radiance<S> {
        if self.is_finished { radiance } else { radiance.clamped() }
    }

    /// Exposed light as red, green and blue, not times alpha, and then 255 minus alpha, from the lowest byte up.
    #[inline(always)]
    pub fn pixels<S: Simd>(&self, radiance: Radiance<S>) -> U<S> {
        let mut light = radiance.light;
        let mut clear = U::splat(radiance.clear.simd, 0);
        if self.is_transparent {
            light =
                if self.is_finished { light } else { light * (splat(clear.simd, 1.0) / radiance.alpha_above_zero()) };
            clear = level(radiance.clear) << 24;
        }
        quantised(if self.is_linear { light.encoded() } else { light }) | clear
    }
}

/// Rounds colours from 0 to 1 to three bytes.
#[inline(always)]
pub(crate) fn quantised<S: Simd>(colour: V3<S>) -> U<S> {
    (level(colour.x) & 0xFF) | (level(colour.y) << 8) | (level(colour.z) << 16)
}

/// Adding 2²³ rounds to a whole number, and leaves it in the lowest byte, with a zero byte above it.
#[inline(always)]
fn level<S: Simd>(value: F<S>) -> U<S> {
    fma(saturated(value), 255.0, 8_388_608.0).to_bits()
}

/// Narkowicz's fit of the ACES curve (2016).
#[inline(always)]
fn aces<S: Simd>(light: F<S>) -> F<S> {
    let x = (light * 0.6).min(1e6);
    (x * fma(x, 2.51, 0.03) / fma(x, fma(x, 2.43, 0.59), 0.14)).min(1.0)
}

/// Khronos PBR Neutral (2024).
#[inline(always)]
fn neutral<S: Simd>(light: V3<S>) -> V3<S> {
    const KNEE: f32 = 0.76;
    let simd = light.x.simd;

    // Take off what a dielectric's gloss adds to every colour.
    let least = light.smallest().min(0.08);
    let colour = (light - V3::grey(least * fma(least, -6.25, 1.0))).min(V3::splat(simd, [1e18; 3]));

    // Above the knee, press the peak toward 1, and the colour toward white.
    let peak = colour.largest();
    if !peak.simd_gt(KNEE).any_true() {
        return colour;
    }
    let pressed = splat(simd, -0.0576) / (peak - 0.52) + 1.0;
    let kept = splat(simd, 1.0) / fma(peak - pressed, 0.15, 1.0);
    colour.mul_add(kept * pressed / peak, V3::grey(fma(-kept, pressed, pressed))).or(peak.simd_gt(KNEE), colour)
}
