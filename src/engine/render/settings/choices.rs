//! What the user chooses, and the defaults.

use std::path::Path;

use crate::assets::mesh::normals::DEFAULT_CREASE;
use crate::base::film::{Output, Outputs, Region, Tone};
use crate::engine::shade::{ForwardShading, Show};
use crate::engine::world::{Falloff, Specular, Style};
use crate::formats::names_a_script;
use crate::scene::{DEFAULT_SIZE, Description, Rgb, rgb_from_bytes};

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

/// The choices that make a picture of a [`Scene`](crate::Scene).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Settings {
    pub(crate) size: Option<(u32, u32)>,
    /// The only pixels to draw.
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
    pub(crate) tone: Option<Tone>,
    pub(crate) shows_environment: bool,
    /// With its distance, if that is given.
    pub(crate) occlusion: Option<Option<f64>>,
    pub(crate) denoise: bool,
    pub(crate) clamp: Option<f32>,
    pub(crate) point_size: f64,
    pub(crate) line_width: f64,
    /// Their colour.
    pub(crate) edges: Option<Rgb>,
    pub(crate) edge_crease: f64,
    pub(crate) outputs: Outputs,
    pub(crate) file_coordinates: bool,
    pub(crate) forward: Option<ForwardShading>,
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
            tone: None,
            shows_environment: false,
            occlusion: None,
            denoise: false,
            clamp: None,
            point_size: Style::default().point_size,
            line_width: Style::default().line_width,
            edges: None,
            edge_crease: DEFAULT_CREASE,
            outputs: Outputs::RGB,
            file_coordinates: false,
            forward: None,
        }
    }
}

impl Settings {
    /// The picture's size. The default is the scene's own, else 1280 by 720.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: Some((width, height)), ..self }
    }

    /// Which of the scene's cameras a [`Renderer`](crate::Renderer) uses, counted from 0.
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

    /// In path mode and under [`Materials::Pbr`](crate::Materials::Pbr), each stop doubles the light.
    pub fn exposure(self, stops: f32) -> Self {
        Self { exposure: stops, ..self }
    }

    /// How path mode and [`Materials::Pbr`](crate::Materials::Pbr) fit bright light into the picture. The default is
    /// [`Tone::Neutral`] for the 8-bit picture of a bare model under the latter, and else [`Tone::None`].
    pub fn tone(self, tone: Tone) -> Self {
        Self { tone: Some(tone), ..self }
    }

    /// Whether the camera sees the environment in place of any background, under
    /// [`Materials::Pbr`](crate::Materials::Pbr).
    pub fn show_environment(self, shows_environment: bool) -> Self {
        Self { shows_environment, ..self }
    }

    /// Dims the light from all round where things are within `distance` of each other, in hybrid and trace mode. With
    /// `None`, that is half the diagonal of the bounded objects' box.
    pub fn occlusion(self, distance: Option<f64>) -> Self {
        Self { occlusion: Some(distance), ..self }
    }

    /// Whether the noise of path mode is smoothed away.
    pub fn denoise(self, denoise: bool) -> Self {
        Self { denoise, ..self }
    }

    /// In path mode, the most light that a sample may carry, where 1 is white. It trades bright specks for bias.
    pub fn clamp(self, most: f32) -> Self {
        Self { clamp: Some(most), ..self }
    }

    /// The side of a model's points, from 0.5 to 256 pixels. The default is 3.
    pub fn point_size(self, pixels: f64) -> Self {
        Self { point_size: pixels, ..self }
    }

    /// The width of a model's lines and of edges, from 0.5 to 256 pixels. The default is 1.
    pub fn line_width(self, pixels: f64) -> Self {
        Self { line_width: pixels, ..self }
    }

    /// Draws lines of this colour over the picture: outlines, open borders and creases, where they are not hidden.
    pub fn edges(self, rgb: [u8; 3]) -> Self {
        Self { edges: Some(rgb_from_bytes(rgb)), ..self }
    }

    /// The bend in degrees past which two faces have such a line between them. The default is 40.
    pub fn edge_crease(self, degrees: f64) -> Self {
        Self { edge_crease: degrees, ..self }
    }

    /// Whether the picture is also kept unrounded, for [`Image::floats`](crate::Image::floats) and EXR or HDR files.
    pub fn floats(self, floats: bool) -> Self {
        Self { outputs: self.outputs.with(Output::Linear, floats), ..self }
    }

    /// What one drawing is to give. By default that is [`Output::Rgb`] alone.
    pub fn outputs(self, outputs: &[Output]) -> Self {
        Self { outputs: Outputs::of(outputs), ..self }
    }

    /// Draws only these pixels of the picture, counted from its top left. They are just those of the whole.
    pub fn region(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { region: Some(Region { corner: [x, y], size: [width, height] }), ..self }
    }

    /// Whether [`Output::Positions`] and [`Output::Normals`] are in a bare model's own coordinates, as they were
    /// before it was stood upright. By default they are in the world's, as the scene's cameras are.
    pub fn file_coordinates(self, file_coordinates: bool) -> Self {
        Self { file_coordinates, ..self }
    }

    /// Shades as pyrender does, in hybrid or trace mode and under [`Materials::Pbr`](crate::Materials::Pbr). That has
    /// its own background and shadows, and takes no exposure, environment, occlusion or floor.
    #[doc(hidden)]
    pub fn forward_shading(self, forward: ForwardShading) -> Self {
        Self { forward: Some(forward), ..self }
    }

    /// With what the command takes for a file by default: raster mode and flat shading if it is an `.in` script.
    pub fn for_file(self, path: impl AsRef<Path>) -> Self {
        if names_a_script(path.as_ref()) { self.mode(Mode::Raster).shading(Shading::Flat) } else { self }
    }

    pub(crate) fn size_for(&self, scene: &Description) -> (u32, u32) {
        self.size.or(scene.size).unwrap_or(DEFAULT_SIZE)
    }

    pub(crate) fn region_for(&self, scene: &Description) -> Region {
        self.region.unwrap_or(Region::whole(self.size_for(scene)))
    }
}
