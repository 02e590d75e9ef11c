//! From the light that a pixel has gathered to what is shown.

use super::Colour;
use crate::simd::*;

/// How path mode fits bright light into a picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tone {
    /// It is cut off at white.
    #[default]
    None,
    /// A filmic curve.
    Aces,
}

/// What happens to linear light on its way into a picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Development {
    pub gain: f32,
    pub tone: Tone,
}

impl Development {
    /// The colour in linear light, and in sRGB. Curves apply to the colour itself, not to its product with alpha.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, Colour { light, clear }: Colour<S>) -> (Colour<S>, Colour<S>) {
        let alpha = (-clear + 1.0).max(1e-6);
        let mut light = light * (splat(clear.simd, self.gain) / alpha);
        if self.tone == Tone::Aces {
            light = V3::new(aces(light.x), aces(light.y), aces(light.z));
        }
        (Colour { light: light * alpha, clear }, Colour { light: light.encoded() * alpha, clear })
    }
}

/// Narkowicz's fit of the ACES curve.
#[inline(always)]
fn aces<S: Simd>(light: F<S>) -> F<S> {
    let x = (light * 0.6).min(1e6);
    (x * fma(x, 2.51, 0.03) / fma(x, fma(x, 2.43, 0.59), 0.14)).min(1.0)
}
