//! What all threads share while they draw one picture.

use super::camera::{CameraRays, Lens};
use super::tile::Tile;
use super::{Mode, Settings};
use crate::film::TileFilm;
use crate::raster::Samples;
use crate::scene::Camera;
use crate::shade::{Phong, Show, Viewer};
use crate::simd::{Level, dispatch};
use crate::world::World;

/// The samples that each pixel gets unless the settings say otherwise: in path mode, with a lens,
/// and for a picture in floats, which has no rounded pixels to find edges in.
const PATH_SAMPLES: u32 = 256;
const LENS_SAMPLES: u32 = 16;
const FLOAT_SAMPLES: u32 = 16;

/// A ray through a dense mesh takes about as long as rasterizing this many triangles.
const DENSE: u64 = 100;
/// These take too little time to be worth a choice.
const FEW_TRIANGLES: u64 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sampling {
    /// The centre of each pixel, and more at edges.
    Adaptive,
    Fixed(u32),
    Paths(u32),
}

impl Sampling {
    /// The pixels that are drawn round a tile and then dropped: finding edges needs each pixel's neighbours.
    pub fn margin(self) -> u32 {
        u32::from(self == Self::Adaptive)
    }
}

pub(super) struct Frame<'a> {
    pub world: &'a World<'a>,
    pub settings: &'a Settings,
    pub phong: Phong<'a>,
    pub viewer: Option<Viewer<'a>>,
    pub lens: Option<Lens>,
    pub sampling: Sampling,
    /// There are so many triangles to a pixel that rays find theirs sooner than the rasterizer passes over the rest.
    pub is_dense: bool,
    plain_light: bool,
}

impl<'a> Frame<'a> {
    pub fn new(level: Level, world: &'a World<'a>, settings: &'a Settings, camera: &Camera) -> Self {
        let lit = settings.show == Show::Lit;
        let lens = (lit && settings.mode != Mode::Raster && camera.aperture > 0.0)
            .then(|| dispatch!(level, simd => Lens::new(simd, world, camera.aperture, camera.focus)));
        let sampling = match (settings.show, settings.samples) {
            (Show::Depth | Show::Ids, _) => Sampling::Fixed(1),
            (Show::Lit, count) if settings.mode == Mode::Path => Sampling::Paths(count.unwrap_or(PATH_SAMPLES)),
            (_, Some(count)) => Sampling::Fixed(count),
            _ if lens.is_some() => Sampling::Fixed(LENS_SAMPLES),
            _ if settings.floats => Sampling::Fixed(FLOAT_SAMPLES),
            _ => Sampling::Adaptive,
        };
        let viewer = (!lit).then(|| Viewer::new(world, settings.show, settings.floats));
        let phong = Phong::new(world);
        let plain_light = phong.is_standard() && !world.has_translucent_casters && !world.has_soft_lights();
        let (width, height) = settings.size_for(world.assets.scene);
        let is_dense = world.triangles() > FEW_TRIANGLES.max(DENSE * u64::from(width) * u64::from(height));
        Self { world, settings, phong, viewer, lens, sampling, is_dense, plain_light }
    }

    /// Lights are points, shadows are dark, and Phong's model is the standard one.
    pub fn has_plain_light(&self) -> bool {
        self.plain_light
    }

    /// No surface needs more than plain Phong shading.
    pub fn is_plain(&self) -> bool {
        self.plain_light && self.world.assets.materials.any == 0
    }

    /// Nothing is rasterized, for the camera or the lights. A lens's rays share no origin.
    pub fn traces_everything(&self) -> bool {
        self.lens.is_some() || (self.is_dense && self.viewer.is_none())
    }

    /// Makes black, or transparent, the pixels of a finished tile that the camera's viewport leaves out.
    pub fn blank_outside_viewport(&self, tile: Tile, film: &mut TileFilm) {
        let (view, margin) = (&self.world.view, self.sampling.margin());
        if view.viewport.is_some() {
            for [x, y] in tile.pixels().filter(|[x, y]| !view.shows(tile.corner[0] + x, tile.corner[1] + y)) {
                film.blank(x + margin, y + margin, self.settings.transparent);
            }
        }
    }

    /// The rays through samples whose coordinates count from the point `origin` of the picture.
    pub fn rays<'s>(&self, origin: [f64; 2], samples: &'s Samples) -> CameraRays<'s> {
        let corner = origin.map(|at| at.floor() as f32);
        CameraRays {
            corners: self.world.view.rays(origin),
            points: samples.points(),
            corner,
            lens: self.lens,
            seed: self.settings.seed,
        }
    }
}
