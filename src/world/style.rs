//! The settings that decide which triangles there are, and what they do.

use crate::scene::{Background, Rgb};
use crate::simd::decoded;

/// The shape of highlights.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Specular {
    /// From the angle between the mirrored light and the view.
    #[default]
    Phong,
    /// From the angle between the normal and the direction halfway between the light and the view.
    Blinn,
    /// No highlights, and all of the diffuse term.
    None,
}

/// At what distance from a light it has the brightness that the scene gives it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Falloff {
    #[default]
    Off,
    /// That of the middle of the bounded objects.
    Automatic,
    At(f64),
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Style {
    /// Round every curved shape, or `None` for as many as the view needs.
    pub segments: Option<u32>,
    pub smooth: bool,
    /// Colours are sRGB, and are turned into linear light for path tracing.
    pub linear: bool,
    pub anti_aliased: bool,
    pub secondary_rays: bool,
    pub shadows: bool,
    pub cull_backfaces: bool,
    pub specular: Specular,
    pub falloff: Falloff,
    pub background: Background,
    /// The eye sees nothing where it would see the background. Mirrors still show it.
    pub transparent: bool,
}

impl Style {
    /// A colour as it is computed with.
    pub fn light_of(&self, colour: Rgb) -> Rgb {
        if self.linear { decoded(colour) } else { colour }
    }
}
