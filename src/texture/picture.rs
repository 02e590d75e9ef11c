//! A picture, and the pyramids that it is read through.

use std::fmt;

use once_cell::race::OnceBox;

use super::pyramid::Pyramid;
use super::{Footprint, Layer, sample};
use crate::simd::*;

pub(crate) struct Texture {
    image: image::RgbaImage,
    /// Each is built on first use, since most pictures are read in only one way. No thread waits for another.
    pyramids: [OnceBox<Pyramid>; Layer::COUNT],
}

impl Texture {
    /// The picture has at least one pixel.
    pub fn new(image: image::RgbaImage) -> Self {
        Self { image, pyramids: Default::default() }
    }

    /// Whether red, green and blue are below `level` everywhere.
    pub fn is_darker_than(&self, level: f32) -> bool {
        self.image.pixels().all(|pixel| pixel.0[..3].iter().all(|&channel| f32::from(channel) < level * 255.0))
    }

    /// The mean of a layer over each of the chosen lanes' footprints. With `clamp` the edge goes on, where otherwise
    /// the picture repeats.
    #[inline(always)]
    pub fn filtered<S: Simd>(&self, simd: S, layer: Layer, footprint: &Footprint<S>, clamp: bool, lanes: u16) -> V3<S> {
        sample::filtered(simd, self.pyramid(layer), footprint, clamp, lanes)
    }

    /// Builds what reading a layer takes, on all threads. Otherwise each thread that comes to it would.
    pub fn prepare(&self, layer: Layer) {
        self.pyramid(layer);
    }

    pub fn is_prepared(&self, layer: Layer) -> bool {
        self.pyramids[layer as usize].get().is_some()
    }

    #[inline(always)]
    pub(super) fn pyramid(&self, layer: Layer) -> &Pyramid {
        self.pyramids[layer as usize].get_or_init(|| Box::new(Pyramid::new(&self.image, layer)))
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture").field("size", &self.image.dimensions()).finish_non_exhaustive()
    }
}
