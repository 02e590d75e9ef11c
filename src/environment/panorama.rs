//! A picture of the light from all round, and what is made from it.

use std::f32::consts::PI;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

use once_cell::race::OnceBox;

use super::light_map::LightMap;
use super::prefilter::Prefiltered;
use super::sphere::{Grid, luminance};
use super::sun::Sun;

/// Squares of sums of this still fit in `f32`.
const BRIGHTEST: f32 = 1e12;

pub(crate) struct Panorama {
    pub(super) picture: LightMap,
    pub(super) sun: Option<Sun>,
    /// The luminance, over the sphere.
    mean: f32,
    /// No thread waits for another: two that want it at once both build it.
    prefiltered: OnceBox<Prefiltered>,
}

impl Panorama {
    /// From whole rows of linear light, from the top. A value that is negative or not finite counts as 0.
    pub fn new(width: usize, pixels: &[[f32; 3]]) -> Self {
        let grid = Grid { width, height: pixels.len() / width };
        let sound = |level: f32| if level > 0.0 && level < f32::INFINITY { level.min(BRIGHTEST) } else { 0.0 };
        let mut total = 0.0;
        let mut peak = 0.0;
        let mut brightest = [0, 0];
        for (row, pixels) in pixels.chunks_exact(width).enumerate() {
            let mut sum = 0.0;
            for (column, light) in pixels.iter().map(|pixel| luminance(pixel.map(sound))).enumerate() {
                sum += light;
                if light > peak {
                    peak = light;
                    brightest = [column, row];
                }
            }
            total += sum * grid.solid_angle(row);
        }
        let mean = total / (4.0 * PI);
        let picture = LightMap::new(grid, mean, |column, row| pixels[row * width + column].map(sound));
        Self { sun: Sun::find(&picture, brightest, total), picture, mean, prefiltered: OnceBox::new() }
    }

    /// The picture without its sun.
    pub(super) fn sunless(&self) -> &LightMap {
        self.sun.as_ref().map_or(&self.picture, |sun| &sun.rest)
    }

    pub(super) fn prefiltered(&self) -> &Prefiltered {
        self.prefiltered.get_or_init(|| Box::new(Prefiltered::new(self.sunless(), self.mean)))
    }
}

/// It tells two pictures apart, which the fingerprint of a region file relies on.
impl fmt::Debug for Panorama {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut hasher = DefaultHasher::new();
        (&self.picture.texels, self.picture.step.to_bits()).hash(&mut hasher);
        f.debug_struct("Panorama").field("grid", &self.picture.grid).field("digest", &hasher.finish()).finish()
    }
}
