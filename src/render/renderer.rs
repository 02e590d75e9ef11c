//! The renderer: from a scene and settings to pictures.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::frame::{Frame, Sampling};
use super::passes::PATH_TILE;
use super::schedule::{Grid, Tiling};
use super::tile::{Painter, Tile};
use super::{Mode, RenderError, Settings, Shading};
use crate::film::{Band, Image, Region};
use crate::scene::{Background, Camera, Scene};
use crate::simd::{Level, dispatch};
use crate::world::{Assets, Caster, MeshStore, Style, World};

/// With flat shading the facets are meant to show, and to stay put when the camera moves.
const FLAT_SEGMENTS: u32 = 32;

/// What a frame held.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameStats {
    pub instances: usize,
    pub triangles: u64,
    /// Drawing was broken off. In path mode the picture is whole, but noisier.
    pub stopped: bool,
}

impl FrameStats {
    pub(super) fn of(world: &World, outcome: ControlFlow<()>) -> Self {
        Self { instances: world.instances.len(), triangles: world.triangles(), stopped: outcome.is_break() }
    }
}

/// Draws pictures of one scene, on the current rayon thread pool.
pub struct Renderer<'a> {
    pub(super) assets: Assets<'a>,
    pub(super) settings: Settings,
    pub(super) level: Level,
    pub(super) idle_painters: Mutex<Vec<Painter>>,
}

impl fmt::Debug for Renderer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer").field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl<'a> Renderer<'a> {
    /// Checks the settings, and builds what does not depend on the camera.
    ///
    /// # Errors
    /// If a setting is out of its range, or names a camera that the scene lacks.
    pub fn new(scene: &'a Scene, settings: &Settings) -> Result<Self, RenderError> {
        Self::reusing(scene, settings, &MeshStore::default())
    }

    /// Builds only the meshes that `store` lacks.
    pub(crate) fn reusing(scene: &'a Scene, settings: &Settings, store: &MeshStore) -> Result<Self, RenderError> {
        settings.check(scene)?;
        let level = Level::from_environment().ok_or(RenderError::SimdLevel)?;
        let smooth = settings.shading == Shading::Smooth;
        let style = Style {
            segments: settings.segments.or((!smooth).then_some(FLAT_SEGMENTS)),
            smooth,
            linear: settings.mode == Mode::Path,
            anti_aliased: settings.samples != Some(1),
            secondary_rays: settings.mode != Mode::Raster,
            specular: settings.specular,
            falloff: settings.falloff,
            transparent: settings.transparent,
            shadows: settings.shadows && settings.mode != Mode::Raster,
            cull_backfaces: settings.cull_backfaces || scene.cull_backfaces,
            background: settings.background.map_or(scene.background, Background::plain),
        };
        Ok(Self {
            assets: Assets::reusing(scene, style, store),
            settings: settings.clone(),
            level,
            idle_painters: Mutex::default(),
        })
    }

    /// Draws the picture.
    ///
    /// # Errors
    /// If there is no memory for it.
    pub fn render(&self) -> Result<Image, RenderError> {
        self.render_with_progress(|_| ControlFlow::Continue(()))
    }

    /// Draws the picture, and tells `progress` the share that is done, up to 1, after each tile. The drawing threads
    /// call it, so calls may overlap and come slightly out of order.
    ///
    /// # Errors
    /// [`RenderError::Cancelled`] once `progress` breaks, or if there is no memory for the picture.
    pub fn render_with_progress(&self, progress: impl Fn(f32) -> ControlFlow<()> + Sync) -> Result<Image, RenderError> {
        let (mut image, cancelled) = (Image::default(), AtomicBool::new(false));
        // Path mode finishes its first pass whatever it is told, so the wish to stop has to be remembered.
        let remembering = |done: f32| {
            if cancelled.load(Ordering::Relaxed) || progress(done).is_break() {
                cancelled.store(true, Ordering::Relaxed);
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        self.draw(&self.camera(), &mut image, &remembering)?;
        if cancelled.into_inner() { Err(RenderError::Cancelled) } else { Ok(image) }
    }

    /// The camera that the settings chose.
    pub(crate) fn camera(&self) -> Camera {
        self.assets.scene.cameras[self.settings.camera]
    }

    /// The scene as triangles, for a camera.
    pub(crate) fn world(&self, camera: &Camera) -> World<'_> {
        World::new(&self.assets, camera, self.settings.size_for(self.assets.scene))
    }

    /// The vector level in use, as `TESSRAY_SIMD` spells it.
    pub(crate) fn simd_name(&self) -> &'static str {
        self.level.name()
    }

    /// Draws what `camera` sees into `image`, whose memory is reused. Any thread may report the share that is done.
    pub(crate) fn draw(
        &self,
        camera: &Camera,
        image: &mut Image,
        progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
    ) -> Result<FrameStats, RenderError> {
        let world = self.world(camera);
        let frame = Frame::new(self.level, &world, &self.settings, camera);
        let grid = self.grid(&frame);
        self.prepare(image, grid.area)?;
        if self.settings.floats || matches!(frame.sampling, Sampling::Paths(_)) {
            // Path mode's sums, and then an encoder's copy of the floats, are taken where failing would abort.
            image.has_room_for_more_floats().then_some(()).ok_or(RenderError::OutOfMemory)?;
        }
        let outcome = match frame.sampling {
            Sampling::Paths(samples) => self.draw_paths(&frame, samples, image, progress),
            sampling => {
                let tiling = Tiling::new(image, grid.size);
                let copy_out = |painter: &Painter, tile| self.copy_out(painter, &tiling, tile, sampling.margin());
                self.draw_tiles(&frame, &grid, copy_out, progress)
            }
        };
        image.crop(&self.region());
        Ok(FrameStats::of(&world, outcome))
    }

    pub(crate) fn region(&self) -> Region {
        self.settings.region_for(self.assets.scene)
    }

    /// The tiles that touch the region. They are those of the whole picture, so that regions join exactly.
    pub(super) fn grid(&self, frame: &Frame) -> Grid {
        let size = match frame.sampling {
            Sampling::Paths(_) => PATH_TILE,
            sampling => tile_size(frame.world, self.settings.size_for(self.assets.scene))
                .map(|side| side - 2 * sampling.margin()),
        };
        let picture = Region::whole(self.settings.size_for(self.assets.scene));
        Grid { area: self.region().rounded_out(size).within(&picture), size }
    }

    pub(super) fn prepare(&self, image: &mut Image, area: Region) -> Result<(), RenderError> {
        image.corner = area.corner;
        image.prepare(area.size.into(), self.settings.transparent, self.settings.floats).ok_or(RenderError::OutOfMemory)
    }

    /// Draws each tile with Phong shading, and lets `keep` take its pixels.
    pub(super) fn draw_tiles(
        &self,
        frame: &Frame,
        grid: &Grid,
        keep: impl Fn(&Painter, Tile) + Sync,
        progress: impl Fn(f32) -> ControlFlow<()> + Sync,
    ) -> ControlFlow<()> {
        let draw = |painter: &mut Painter, tile: Tile| {
            self.paint(painter, frame, tile);
            keep(painter, tile);
        };
        grid.draw(&self.idle_painters, draw, progress)
    }

    fn paint(&self, painter: &mut Painter, frame: &Frame, tile: Tile) {
        dispatch!(self.level, simd => painter.draw(simd, frame, tile));
    }

    pub(super) fn copy_out(&self, painter: &Painter, tiling: &Tiling, tile: Tile, margin: u32) {
        self.copy_to(painter, &mut tiling.band(tile), &tiling.grid, tile, margin);
    }

    pub(super) fn copy_to(&self, painter: &Painter, band: &mut Band, grid: &Grid, tile: Tile, margin: u32) {
        let (left, width) = ((tile.corner[0] - grid.area.corner[0]) as usize, tile.size[0] as usize);
        dispatch!(self.level, simd => painter.film.copy_to(simd, band, left, width, margin as usize));
    }
}

/// Small tiles stay in cache, and share a small picture among the threads. But each tile rasterizes the meshes between
/// it and a light, so dense ones want few tiles. The number of threads has no say, since the pixels must not depend on it.
fn tile_size(world: &World, (width, height): (u32, u32)) -> [u32; 2] {
    const SIZES: [[u32; 2]; 5] = [[128, 128], [128, 64], [64, 64], [64, 32], [32, 32]];
    const ENOUGH_TILES: u32 = 24;
    const MANY_CASTERS: usize = 500_000;
    let casters = world.instances.iter().filter(|instance| instance.caster == Caster::Triangles);
    let triangles: usize = casters.map(|instance| instance.mesh.geometry.triangles.len()).sum();
    let mut sizes = SIZES.into_iter().skip(usize::from(triangles < MANY_CASTERS));
    sizes.find(|size| width.div_ceil(size[0]) * height.div_ceil(size[1]) >= ENOUGH_TILES).unwrap_or(SIZES[4])
}
