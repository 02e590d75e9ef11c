//! What all threads share while they draw one picture.

use super::layer::Layer;
use super::{Mode, Settings};
use crate::assets::environment::Surroundings;
use crate::base::film::{Output, Outputs, Region};
use crate::base::simd::{Level, dispatch};
use crate::engine::lines::{Lines, Selection};
use crate::engine::prepared::{Prepared, feature};
use crate::engine::raster::Samples;
use crate::engine::shade::{Floor, ForwardShading, Occlusion, Show, Viewer, ink_on};
use crate::engine::shadow::{KeptShadows, PlacedMap};
use crate::engine::trace::{CameraRays, Lens};
use crate::engine::world::World;
use crate::scene::{Camera, Description};

/// The samples that each pixel gets unless the settings say otherwise: in path mode, and with a lens.
const PATH_SAMPLES: u32 = 256;
const LENS_SAMPLES: u32 = 16;

/// A ray through a dense mesh takes about as long as rasterizing this many triangles.
const DENSE: u64 = 100;
/// These take too little time to be worth a choice.
const FEW_TRIANGLES: u64 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sampling {
    /// The centre of each pixel, and more at edges.
    Adaptive,
    Fixed(u32),
}

impl Sampling {
    /// The outputs have no say in this: it shapes the tiles, and so the rounding of every output.
    fn of(settings: &Settings, world: &World, has_lens: bool) -> Self {
        match (settings.show, settings.samples) {
            (Show::Depth | Show::Ids, _) => Self::Fixed(1),
            (show, _) if show.is_lines_alone() && !world.has_marks() => Self::Fixed(1),
            (_, Some(count)) => Self::Fixed(count),
            _ if has_lens => Self::Fixed(LENS_SAMPLES),
            _ => Self::Adaptive,
        }
    }
}

pub(super) struct Frame<'a> {
    pub world: World<'a>,
    pub settings: Settings,
    pub level: Level,
    pub size: (u32, u32),
    /// The pixels of the picture that are to be drawn.
    pub region: Region,
    /// The samples of each pixel of the picture, if it is path-traced.
    pub paths: Option<u32>,
    /// The outputs that the tile pipeline gives, which are all the others, and how it samples their colours.
    pub tile_outputs: Outputs,
    pub sampling: Sampling,
    /// What the picture shows, unless it is lit.
    pub viewer: Option<Viewer>,
    pub forward: Option<ForwardShading>,
    pub lens: Option<Lens>,
    pub occlusion: Option<Occlusion>,
    pub floor: Option<Floor>,
    /// What is drawn over the picture.
    pub lines: Option<Lines>,
    /// There are so many triangles to a pixel that rays find theirs sooner than the rasterizer passes over the rest.
    pub is_dense: bool,
    /// What is kept for each of the first lights.
    pub light_maps: Vec<Option<PlacedMap>>,
}

impl<'a> Frame<'a> {
    pub fn new(
        scene: &'a Description,
        prepared: &'a Prepared,
        camera: &Camera,
        settings: &Settings,
        level: Level,
    ) -> Self {
        let size = settings.size_for(scene);
        let world = World::new(scene, prepared, camera, size, settings.style_for(scene));

        let is_lit = settings.show == Show::Lit;
        let has_lens = is_lit && settings.mode != Mode::Raster && camera.aperture > 0.0;
        let has_pictures = !settings.outputs.among(Outputs::PICTURES).is_empty();
        let has_paths = is_lit && settings.mode == Mode::Path && has_pictures;
        let tile_outputs = if has_paths { settings.outputs.without(Outputs::PICTURES) } else { settings.outputs };
        world.place_clouds(has_paths || has_lens || settings.mode == Mode::Trace);

        // Make now, on all threads, what every tile would want.
        let shows_colours = has_pictures && matches!(settings.show, Show::Lit | Show::Albedo);
        if shows_colours || settings.outputs.has(Output::Albedo) {
            let is_prefiltered = is_lit && shows_colours && (!has_paths || scene.floor.is_some());
            let prefilter = || world.surroundings.iter().filter(|_| is_prefiltered).for_each(Surroundings::prepare);
            if world.style.physical {
                rayon::join(prefilter, || world.materials.prepare_pictures(world.style.linear));
            } else {
                world.materials.prepare_pictures(world.style.linear);
            }
        }

        let forward = settings.forward_for(scene);
        let has_rays = is_lit && shows_colours && settings.mode != Mode::Raster && forward.is_none();
        let samples = settings.samples.filter(|_| !has_paths).unwrap_or(1);
        Self {
            settings: settings.clone(),
            level,
            size,
            region: settings.region_for(scene),
            paths: has_paths.then(|| settings.samples.unwrap_or(PATH_SAMPLES)),
            tile_outputs,
            sampling: Sampling::of(settings, &world, has_lens),
            viewer: (!is_lit).then(|| Viewer::new(&world, settings.show, settings.outputs.has(Output::Linear))),
            forward,
            lens: has_lens.then(|| dispatch!(level, simd => Lens::new(simd, &world, camera.aperture, camera.focus))),
            occlusion: settings
                .occlusion
                .filter(|_| has_rays && !has_paths)
                .map(|distance| Occlusion::new(&world, distance, size, samples)),
            floor: scene.floor.filter(|_| has_rays).and_then(|height| Floor::new(&world, height, size, samples)),
            is_dense: world.sees_more_triangles_than(FEW_TRIANGLES.max(DENSE * u64::from(size.0) * u64::from(size.1))),
            lines: lines_of(&world, settings, level),
            light_maps: Vec::new(),
            world,
        }
    }

    /// Counts this frame among those of its scene, and takes what they have kept.
    pub fn use_kept(&mut self, kept: &KeptShadows) {
        let is_lit = self.viewer.is_none() && !self.tile_outputs.among(Outputs::PICTURES).is_empty();
        // A map takes every point of a mesh to lie on a caster, which a mark does not.
        if is_lit && !self.is_dense && !self.world.has_marks() {
            self.light_maps = kept.maps_for(&self.world, self.region.pixels());
        }
    }

    /// The pixels that are drawn round a tile and then dropped: finding edges needs each pixel's neighbours.
    pub fn margin(&self) -> u32 {
        u32::from(self.sampling == Sampling::Adaptive)
    }

    /// Whether anti-aliasing passes over the detail of textures. With several on each surface, it would take most of
    /// the time.
    pub fn spares_textures(&self) -> bool {
        let is_textured = self.world.style.physical && self.world.has(feature::PATTERNED);
        is_textured && self.sampling == Sampling::Adaptive && self.viewer.is_none()
    }

    /// The outputs that are path-traced, if any are.
    pub fn path_outputs(&self) -> Outputs {
        self.settings.outputs.among(Outputs::PICTURES)
    }

    /// The layers that make these outputs.
    pub fn layers(&self, outputs: Outputs) -> impl Iterator<Item = Layer> {
        Layer::all(&self.settings, &self.world, outputs)
    }

    /// The rays through a pinhole and samples whose coordinates count from the point `origin` of the picture.
    pub fn rays<'s>(&self, origin: [f64; 2], samples: &'s Samples) -> CameraRays<'s> {
        let rays = CameraRays::through_pinhole(self.world.view.rays(origin), samples.points());
        CameraRays { corner: origin.map(|at| at.floor() as f32), seed: self.settings.seed, ..rays }
    }

    /// Small tiles stay in cache, and share a picture evenly among many threads, which the shadows of meshes make hard.
    /// But each tile rasterizes the meshes between it and a light, so dense ones want few tiles. The number of threads
    /// has no say, since the pixels must not depend on it.
    pub fn tile_size(&self) -> [u32; 2] {
        const SIZES: [[u32; 2]; 4] = [[128, 64], [64, 64], [64, 32], [32, 32]];
        const ENOUGH_TILES: u32 = 24;
        const MANY_CASTERS: u64 = 500_000;
        let (width, height) = self.size;
        let is_uneven = (1..MANY_CASTERS).contains(&self.world.caster_triangles());
        let mut sizes = SIZES.into_iter().skip(usize::from(is_uneven));
        let size = sizes.find(|size| width.div_ceil(size[0]) * height.div_ceil(size[1]) >= ENOUGH_TILES);
        size.unwrap_or(SIZES[3]).map(|side| side - 2 * self.margin())
    }
}

fn lines_of(world: &World, settings: &Settings, level: Level) -> Option<Lines> {
    let own_ink = settings.paper().filter(|_| settings.show.is_lines_alone()).map(ink_on);
    let ink = settings.edges.or(own_ink).filter(|_| !settings.outputs.among(Outputs::PICTURES).is_empty())?;
    let selection = match settings.show {
        Show::WireframeAll => Selection::Polygons,
        _ => Selection::Features { crease: settings.edge_crease },
    };
    Some(Lines::new(world, level, selection, settings.size_for(world.scene), settings.region_for(world.scene), ink))
}
