//! A list of cameras that stands in for an input's own.

use crate::formats::Photo;
use crate::scene::{Aim, Camera, Description, Station, Up};

#[derive(Debug)]
pub(crate) enum Rig {
    /// Orbits that lie evenly all round.
    Views { count: usize, fov: f64, up: Up, is_parallel: bool },
    /// In the input's own coordinates.
    Listed(Vec<Photo>),
}

impl Rig {
    pub fn cameras(&self) -> usize {
        match self {
            Self::Views { count, .. } => *count,
            Self::Listed(photos) => photos.len(),
        }
    }

    /// A camera in the world, and the size of its picture, which is `usual` unless it has its own.
    pub fn camera(&self, index: usize, scene: &Description, usual: (u32, u32)) -> (Camera, (u32, u32)) {
        let (camera, size) = match *self {
            Self::Views { count, fov, up, is_parallel } => {
                let up = if scene.world_from_file.is_some() { Up::Y } else { up };
                let aim = Aim { station: Station::of_views(index, count), fov };
                (aim.camera(&scene.subject(), up, is_parallel, f64::from(usual.0) / f64::from(usual.1)), usual)
            }
            Self::Listed(ref photos) => {
                let Photo { camera, size, .. } = photos[index];
                (scene.world_from_file.map_or(camera, |moved| camera.moved(&moved)), size.into())
            }
        };
        (Camera { mirrored: scene.cameras.first().is_some_and(|own| own.mirrored), ..camera }, size)
    }
}
