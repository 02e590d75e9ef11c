//! Reading back what each pixel's centre sees: its distance, normal and object.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::frame::Frame;
use super::schedule::locked;
use super::tile::{Painter, Tile};
use super::{RenderError, Renderer, Settings};
use crate::shade::Show;

/// What the centre of one pixel sees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    distance: f32,
    normal: [f32; 3],
    object: u32,
}

impl Sight {
    /// The distance from the camera along the pixel's ray, in the scene's units.
    pub fn distance(&self) -> f32 {
        self.distance
    }

    /// The unit normal in world space, on the side that is seen, before any bump or normal map.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }

    /// Which of the scene's objects it is, counted from 0 in the order of their lines or of their adding.
    pub fn object(&self) -> usize {
        self.object as usize
    }
}

/// A [`Sight`] for each pixel of a picture.
#[derive(Clone, Debug, PartialEq)]
pub struct Sights {
    width: u32,
    pixels: Vec<Option<Sight>>,
}

impl Sights {
    /// What a pixel sees, counted from the top left. `None` if it is the background, or lies outside the picture.
    pub fn at(&self, x: u32, y: u32) -> Option<Sight> {
        *self.pixels.get(y as usize * self.width as usize + x as usize).filter(|_| x < self.width)?
    }
}

impl Renderer<'_> {
    /// Finds the nearest surface at each pixel's centre, as a pinhole camera sees it. Mirrors and glass are surfaces
    /// like any other.
    ///
    /// # Errors
    /// If there is no memory for the result.
    pub fn sights(&self) -> Result<Sights, RenderError> {
        let (camera, (width, height)) = (self.camera(), self.settings.size_for(self.assets.scene));
        let (world, settings) = (self.world(&camera), Settings { show: Show::Depth, floats: true, ..self.settings });
        let frame = Frame::new(self.level, &world, &settings, &camera);
        let (grid, mut pixels) = (self.grid(&frame), Vec::new());
        pixels.try_reserve_exact(width as usize * height as usize).map_err(|_| RenderError::OutOfMemory)?;
        pixels.resize(width as usize * height as usize, None);

        let loose: HashMap<u32, u32> = self.assets.loose_triangles().collect();
        let bands: Vec<_> = pixels.chunks_mut(width as usize * grid.size[1] as usize).map(Mutex::new).collect();
        let keep = |painter: &Painter, tile: Tile| {
            let mut band = locked(&bands[tile.index / grid.columns()]);
            for ([x, y], seen) in
                painter.seen().filter(|([x, y], _)| world.view.shows(tile.corner[0] + x, tile.corner[1] + y))
            {
                band[(y * width + tile.corner[0] + x) as usize] = Some(Sight {
                    distance: seen.value,
                    normal: seen.normal,
                    object: world.instances[seen.instance as usize].object.unwrap_or_else(|| loose[&seen.material]),
                });
            }
        };
        let _ = self.draw_tiles(&frame, &grid, keep, |_| ControlFlow::Continue(()));
        Ok(Sights { width, pixels })
    }
}
