//! Sharing a picture's tiles among the threads.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

use super::pipeline::Frame;
use super::tile::{Painter, Sampling, Tile};
use super::{Mode, RenderError, Settings, Shading};
use crate::film::Image;
use crate::scene::{Background, Camera, Scene};
use crate::shade::Phong;
use crate::simd::{Level, dispatch};
use crate::world::{Assets, Caster, Style, World};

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

/// Draws pictures of one scene, on the current rayon thread pool.
pub struct Renderer<'a> {
    assets: Assets<'a>,
    settings: Settings,
    pub(super) level: Level,
    idle_painters: Mutex<Vec<Painter>>,
}

impl<'a> Renderer<'a> {
    /// Checks the settings, and builds what does not depend on the camera.
    pub fn new(scene: &'a Scene, settings: &Settings) -> Result<Self, RenderError> {
        settings.check(scene)?;
        let level = Level::from_environment().ok_or(RenderError::SimdLevel)?;
        let smooth = settings.shading == Shading::Smooth;
        let style = Style {
            segments: settings.segments.or((!smooth).then_some(FLAT_SEGMENTS)),
            smooth,
            linear: settings.mode == Mode::Path,
            anti_aliased: settings.samples != Some(1),
            shadows: settings.shadows && settings.mode != Mode::Raster,
            cull_backfaces: settings.cull_backfaces,
            background: settings.background.map_or(scene.background, Background::plain),
        };
        Ok(Self {
            assets: Assets::new(scene, style),
            settings: settings.clone(),
            level,
            idle_painters: Mutex::default(),
        })
    }

    /// Draws the picture.
    pub fn render(&self) -> Result<Image, RenderError> {
        let mut image = Image::default();
        self.draw(&self.camera(), &mut image, &|_| ControlFlow::Continue(()))?;
        Ok(image)
    }

    /// The camera that the settings chose.
    pub(crate) fn camera(&self) -> Camera {
        self.assets.scene.cameras[self.settings.camera]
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
        let (width, height) = self.settings.size_for(self.assets.scene);
        let bytes = 3 * width as usize * height as usize;
        if image.rgb.len() != bytes {
            image.rgb = bytemuck::try_zeroed_vec(bytes).map_err(|()| RenderError::OutOfMemory)?;
        }
        (image.width, image.height) = (width, height);

        let world = World::new(&self.assets, camera, (width, height));
        let frame = Frame { world: &world, phong: Phong::new(&world), mode: self.settings.mode };
        let sampling = self.settings.samples.map_or(Sampling::Adaptive, Sampling::Fixed);
        let [tile_width, tile_height] = tile_size(&world).map(|side| side - 2 * sampling.margin());
        let bands: Vec<_> = image.rgb.chunks_mut(3 * width as usize * tile_height as usize).map(Mutex::new).collect();
        let columns = width.div_ceil(tile_width) as usize;
        let (tiles, started, finished) = (columns * bands.len(), AtomicUsize::new(0), AtomicUsize::new(0));

        (0..rayon::current_num_threads().min(tiles)).into_par_iter().with_max_len(1).for_each(|_| {
            let mut painter = locked(&self.idle_painters).pop().unwrap_or_default();
            for index in
                std::iter::repeat_with(|| started.fetch_add(1, Ordering::Relaxed)).take_while(|&index| index < tiles)
            {
                let corner = [(index % columns) as u32 * tile_width, (index / columns) as u32 * tile_height];
                let tile =
                    Tile { corner, size: [tile_width.min(width - corner[0]), tile_height.min(height - corner[1])] };
                dispatch!(self.level, simd => {
                    painter.draw(simd, &frame, tile, sampling);
                    painter.copy_out(simd, tile, sampling.margin(), &mut locked(&bands[index / columns]));
                });
                let _ = progress((finished.fetch_add(1, Ordering::Relaxed) + 1) as f32 / tiles as f32);
            }
            locked(&self.idle_painters).push(painter);
        });
        let triangles = world.instances.iter().map(|instance| instance.mesh.geometry.triangles.len() as u64).sum();
        Ok(FrameStats { instances: world.instances.len(), triangles, stopped: false })
    }
}

/// What is behind these locks is overwritten before it is read, so another thread's panic does it no harm.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Small tiles stay in cache. But each tile rasterizes the meshes between it and a light, so dense ones want few tiles.
fn tile_size(world: &World) -> [u32; 2] {
    let casters = world.instances.iter().filter(|instance| instance.caster == Caster::Triangles);
    let triangles: usize = casters.map(|instance| instance.mesh.geometry.triangles.len()).sum();
    if triangles > 20_000 { [128, 128] } else { [64, 64] }
}
