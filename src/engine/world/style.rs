//! The settings that decide which triangles there are, and what they do.

use crate::base::simd::{Simd, V3, decoded};
use crate::engine::prepared::feature;
use crate::scene::{Backdrop, Background, Rgb};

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

/// How finely curved shapes are cut.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Detail {
    /// To within this many pixels of the true surface.
    Pixels(f64),
    /// Into this many segments.
    Segments(u32),
    /// As finely as the shared meshes go, for rays that belong to no picture.
    Finest,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Style {
    pub detail: Detail,
    /// Vast triangles may be cut finer round the eye. A wireframe would show that.
    pub cuts_vast_triangles: bool,
    pub smooth: bool,
    /// Some output is shaded, or is the normals themselves.
    pub needs_normals: bool,
    /// It takes the physically based model, and not Phong's.
    pub physical: bool,
    /// It is path-traced.
    pub paths: bool,
    /// Colours are sRGB, and are turned into linear light. Either of the last two asks for that.
    pub linear: bool,
    /// Colours are as written, but a pixel's shares of them are added up as linear light.
    pub blends_light: bool,
    pub secondary_rays: bool,
    pub shadows: bool,
    pub cull_backfaces: bool,
    pub specular: Specular,
    pub falloff: Falloff,
    pub background: Background,
    pub backdrop: Backdrop,
    /// These two are in pixels.
    pub point_size: f64,
    pub line_width: f64,
    /// The greatest of those, and of the sizes that marks have of their own.
    pub widest_mark: f64,
    /// The background of a view that is made of lines.
    pub paper: Option<Rgb>,
    /// It takes forward shading, in place of the physically based model.
    pub forward: bool,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            detail: Detail::Finest,
            cuts_vast_triangles: true,
            smooth: true,
            needs_normals: true,
            physical: false,
            paths: false,
            linear: false,
            blends_light: false,
            secondary_rays: true,
            shadows: true,
            cull_backfaces: false,
            specular: Specular::default(),
            falloff: Falloff::Off,
            background: Background::default(),
            backdrop: Backdrop::Background,
            point_size: 3.0,
            line_width: 1.0,
            widest_mark: 0.0,
            paper: None,
            forward: false,
        }
    }
}

impl Style {
    /// A colour as it is computed with.
    pub fn light_of(&self, colour: Rgb) -> Rgb {
        if self.linear { decoded(colour) } else { colour }
    }

    /// What a surface or the sky shows, in the form in which it is added to a pixel.
    #[inline(always)]
    pub fn summand<S: Simd>(&self, shown: V3<S>) -> V3<S> {
        if self.blends_light { shown.decoded() } else { shown }
    }

    /// The features of materials that count. Without secondary rays, what would show them is a plain surface.
    #[inline(always)]
    pub fn features(&self) -> u32 {
        // glTF's masks cut out in every mode.
        let kept = if self.physical { feature::SHEER } else { 0 };
        let scattering = if self.secondary_rays { 0 } else { feature::SCATTERS & !kept };
        let polygons = if self.smooth || self.linear { feature::PER_POLYGON } else { 0 };
        !(scattering | polygons)
    }

    /// The features that may let some of a shadow ray through. A path finds its own way through Phong's glass.
    pub fn translucent(&self) -> u32 {
        self.features() & if self.paths && !self.physical { feature::SHEER } else { feature::SEE_THROUGH }
    }
}
