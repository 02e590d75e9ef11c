//! A picture, and the pyramids that it is read through.

use std::fmt;

use once_cell::race::OnceBox;
use serde::{Deserialize, Serialize};

use super::pyramid::Pyramid;
use super::{Addressing, Footprint, Layer, probes};
use crate::base::simd::*;

#[derive(Serialize, Deserialize)]
pub(crate) struct Texture {
    #[serde(with = "as_rows")]
    image: image::RgbaImage,
    /// The brightness of each pixel, if the file has it more finely than the image.
    heights: Option<Vec<u16>>,
    is_opaque: bool,
    /// Each is built on first use, since most pictures are read in only one way. No thread waits for another.
    #[serde(skip)]
    pyramids: [OnceBox<Pyramid>; Layer::COUNT],
}

impl Texture {
    pub const MOST_TOGETHER: usize = 4;

    /// The picture has at least one pixel.
    pub fn new(image: image::RgbaImage) -> Self {
        let is_opaque = image.rows().all(|row| row.fold(u8::MAX, |alpha, pixel| alpha & pixel[3]) == u8::MAX);
        Self { image, heights: None, is_opaque, pyramids: Default::default() }
    }

    /// With a finer brightness for each pixel, row by row from the top, for use as a height map.
    pub fn with_heights(self, heights: Option<Vec<u16>>) -> Self {
        Self { heights, ..self }
    }

    /// A copy with each pixel changed.
    pub fn changed(&self, change: impl Fn([u8; 4]) -> [u8; 4]) -> Self {
        let mut image = self.image.clone();
        image.pixels_mut().for_each(|pixel| pixel.0 = change(pixel.0));
        Self::new(image)
    }

    pub fn is_opaque(&self) -> bool {
        self.is_opaque
    }

    /// Whether red, green and blue are below `level` everywhere.
    pub fn is_darker_than(&self, level: f32) -> bool {
        self.image.pixels().all(|pixel| pixel.0[..3].iter().all(|&channel| f32::from(channel) < level * 255.0))
    }

    pub fn size(&self) -> (u32, u32) {
        self.image.dimensions()
    }

    /// The mean of each layer over each of the chosen lanes' footprints. The pictures have one size, and so share all
    /// the work but for fetching their texels.
    #[inline(always)]
    pub fn filtered_together<'a, S: Simd>(
        layers: impl Iterator<Item = (&'a Self, Layer)>,
        footprint: &Footprint<S>,
        addressing: Addressing,
        lanes: u16,
    ) -> [V3<S>; Self::MOST_TOGETHER] {
        let mut means = [V3::zero(footprint.mixed.simd); Self::MOST_TOGETHER];
        let mut layers = layers.map(|(texture, layer)| texture.pyramid(layer));
        let Some(first) = layers.next() else { return means };
        let mut pyramids = [first; Self::MOST_TOGETHER];
        let count = 1 + pyramids[1..].iter_mut().zip(layers).map(|(place, pyramid)| *place = pyramid).count();
        probes::filter(&pyramids[..count], footprint, addressing, lanes, &mut means);
        for (mean, pyramid) in means.iter_mut().zip(&pyramids[..count]) {
            *mean = pyramid.scaled(*mean);
        }
        means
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
        self.pyramids[layer as usize]
            .get_or_init(|| Box::new(Pyramid::new(&self.image, self.heights.as_deref(), layer)))
    }
}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Texture").field("size", &self.image.dimensions()).finish_non_exhaustive()
    }
}

/// A picture as its size and its bytes.
mod as_rows {
    use image::RgbaImage;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

    pub fn serialize<S: Serializer>(image: &RgbaImage, serializer: S) -> Result<S::Ok, S::Error> {
        (image.dimensions(), image.as_raw()).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<RgbaImage, D::Error> {
        let ((width, height), bytes) = Deserialize::deserialize(deserializer)?;
        RgbaImage::from_raw(width, height, bytes).ok_or_else(|| de::Error::custom("a picture is too short"))
    }
}
