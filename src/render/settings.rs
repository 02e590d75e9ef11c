//! What to draw, and how.

use std::fmt;
use std::ops::RangeInclusive;

use crate::film::{Region, Tone};
use crate::scene::{Rgb, Scene, rgb_from_bytes};
use crate::shade::Show;
use crate::world::{Falloff, Specular};

pub(crate) const SIDES: RangeInclusive<u32> = 1..=65_536;
pub(crate) const MOST_PIXELS: u64 = 1 << 28;
pub(crate) const SAMPLES: RangeInclusive<u32> = 1..=65_536;
pub(crate) const SEGMENTS: RangeInclusive<u32> = 3..=2_048;
pub(crate) const BOUNCES: RangeInclusive<u32> = 0..=65_536;
pub(crate) const STOPS: RangeInclusive<f32> = -64.0..=64.0;

/// How a pixel finds what it sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Rasterized visibility, and exact shadows.
    #[default]
    Hybrid,
    /// The same picture, with every camera ray traced.
    Trace,
    /// Rasterized visibility, and no secondary rays.
    Raster,
    /// Global illumination, by path tracing.
    Path,
}

/// Which normals light a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shading {
    /// Vertex normals, blended across each triangle.
    #[default]
    Smooth,
    /// One normal for each triangle.
    Flat,
}

/// The choices that make a picture of a [`Scene`].
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Settings {
    pub(crate) size: Option<(u32, u32)>,
    /// The only pixels to draw. They lie inside the picture.
    pub(crate) region: Option<Region>,
    pub(crate) camera: usize,
    pub(crate) mode: Mode,
    pub(crate) samples: Option<u32>,
    pub(crate) shading: Shading,
    pub(crate) segments: Option<u32>,
    pub(crate) shadows: bool,
    pub(crate) cull_backfaces: bool,
    pub(crate) background: Option<Rgb>,
    pub(crate) transparent: bool,
    pub(crate) show: Show,
    pub(crate) specular: Specular,
    pub(crate) falloff: Falloff,
    pub(crate) bounces: Option<u32>,
    pub(crate) seed: u64,
    pub(crate) exposure: f32,
    pub(crate) tone: Tone,
    pub(crate) clamp: Option<f32>,
    /// Keep the picture as floats too, for EXR and HDR files.
    pub(crate) floats: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            size: None,
            region: None,
            camera: 0,
            mode: Mode::default(),
            samples: None,
            shading: Shading::default(),
            segments: None,
            shadows: true,
            cull_backfaces: false,
            background: None,
            transparent: false,
            show: Show::default(),
            specular: Specular::default(),
            falloff: Falloff::Off,
            bounces: None,
            seed: 0,
            exposure: 0.0,
            tone: Tone::default(),
            clamp: None,
            floats: false,
        }
    }
}

impl Settings {
    /// The picture's size. The default is the scene's own, else 1280 by 720.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// Which of the scene's cameras to use, counted from 0.
    pub fn camera(self, index: usize) -> Self {
        Self { camera: index, ..self }
    }

    /// How pixels find what they see.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode, ..self }
    }

    /// Samples for every pixel; 1 is its centre. By default only pixels at edges get more than one.
    pub fn samples(self, count: u32) -> Self {
        Self { samples: Some(count), ..self }
    }

    /// Smooth or flat normals.
    pub fn shading(self, shading: Shading) -> Self {
        Self { shading, ..self }
    }

    /// A fixed number of segments round every curved shape. By default there are too many to see.
    pub fn segments(self, count: u32) -> Self {
        Self { segments: Some(count), ..self }
    }

    /// Whether objects cast shadows, as they do by default.
    pub fn shadows(self, shadows: bool) -> Self {
        Self { shadows, ..self }
    }

    /// Whether the camera sees through triangles that face away from it. They still cast shadows.
    pub fn cull_backfaces(self, cull_backfaces: bool) -> Self {
        Self { cull_backfaces, ..self }
    }

    /// A plain background in place of the scene's.
    pub fn background(self, rgb: [u8; 3]) -> Self {
        Self { background: Some(rgb_from_bytes(rgb)), ..self }
    }

    /// Whether what the camera sees of the background is left transparent. It still shows in mirrors, and gives light.
    pub fn transparent(self, transparent: bool) -> Self {
        Self { transparent, ..self }
    }

    /// What a pixel shows.
    pub fn show(self, show: Show) -> Self {
        Self { show, ..self }
    }

    /// The shape of highlights.
    pub fn specular(self, specular: Specular) -> Self {
        Self { specular, ..self }
    }

    /// Makes light fade as (`distance` / r)². With `None`, each light takes its distance from the middle of the
    /// bounded objects. By default light does not fade.
    pub fn falloff(self, distance: Option<f64>) -> Self {
        Self { falloff: distance.map_or(Falloff::Automatic, Falloff::At), ..self }
    }

    /// The most bounces of a ray. The default is 8, and no limit in path mode.
    pub fn bounces(self, count: u32) -> Self {
        Self { bounces: Some(count), ..self }
    }

    /// Picks the noise. The same seed gives the same picture.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// In path mode, each stop doubles the light.
    pub fn exposure(self, stops: f32) -> Self {
        Self { exposure: stops, ..self }
    }

    /// How path mode fits bright light into the picture.
    pub fn tone(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }

    /// In path mode, the most light that a sample may carry, where 1 is white. It trades bright specks for bias.
    pub fn clamp(self, most: f32) -> Self {
        Self { clamp: Some(most), ..self }
    }

    /// Whether the picture is also kept unrounded, for [`Image::floats`](crate::Image::floats) and EXR or HDR files.
    pub fn floats(self, floats: bool) -> Self {
        Self { floats, ..self }
    }

    pub(crate) fn size_for(&self, scene: &Scene) -> (u32, u32) {
        self.size.or(scene.size).unwrap_or((1280, 720))
    }

    pub(crate) fn region_for(&self, scene: &Scene) -> Region {
        self.region.unwrap_or(Region::whole(self.size_for(scene)))
    }

    pub(crate) fn check(&self, scene: &Scene) -> Result<(), RenderError> {
        let (width, height) = self.size_for(scene);
        if !SIDES.contains(&width) || !SIDES.contains(&height) || self.region_for(scene).pixels() > MOST_PIXELS {
            Err(RenderError::Size)
        } else if self.samples.is_some_and(|count| !SAMPLES.contains(&count)) {
            Err(RenderError::Samples)
        } else if self.segments.is_some_and(|count| !SEGMENTS.contains(&count)) {
            Err(RenderError::Segments)
        } else if self.bounces.is_some_and(|count| !BOUNCES.contains(&count)) {
            Err(RenderError::Bounces)
        } else if !STOPS.contains(&self.exposure) {
            Err(RenderError::Exposure)
        } else if self.clamp.is_some_and(|most| !is_positive(most.into())) {
            Err(RenderError::Clamp)
        } else if matches!(self.falloff, Falloff::At(distance) if !is_positive(distance)) {
            Err(RenderError::Falloff)
        } else if self.camera >= scene.cameras.len() {
            Err(RenderError::NoSuchCamera)
        } else {
            Ok(())
        }
    }
}

pub(crate) fn is_positive(value: f64) -> bool {
    value > 0.0 && value.is_finite()
}

/// Why a picture cannot be drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RenderError {
    /// A side is 0 or above 65,536, or there are more than 2^28 pixels.
    Size,
    /// The number of samples is 0 or above 65,536.
    Samples,
    /// The number of segments is below 3 or above 2,048.
    Segments,
    /// The number of bounces is above 65,536.
    Bounces,
    /// The exposure is not from −64 to 64 stops.
    Exposure,
    /// The clamp is not a finite number above 0.
    Clamp,
    /// The distance of the falloff is not a finite number above 0.
    Falloff,
    /// The scene has no camera of that number.
    NoSuchCamera,
    /// `TESSRAY_SIMD` names no vector level.
    SimdLevel,
    /// There is no memory for the picture.
    OutOfMemory,
    /// The caller broke off the drawing.
    Cancelled,
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Size => "a picture has 1 to 65,536 pixels a side, and at most 2^28 in all",
            Self::Samples => "a pixel takes 1 to 65,536 samples",
            Self::Segments => "a curved shape takes 3 to 2,048 segments",
            Self::Bounces => "a ray takes at most 65,536 bounces",
            Self::Exposure => "the exposure is from -64 to 64 stops",
            Self::Clamp => "the clamp is a finite number above 0",
            Self::Falloff => "the distance of the falloff is a finite number above 0",
            Self::NoSuchCamera => "the scene has no camera of that number",
            Self::SimdLevel => "TESSRAY_SIMD must be avx512, avx2, neon or portable",
            Self::OutOfMemory => "there is not enough memory for a picture of this size",
            Self::Cancelled => "the drawing was cancelled",
        })
    }
}

impl std::error::Error for RenderError {}
