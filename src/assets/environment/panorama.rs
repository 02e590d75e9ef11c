//! A picture of the light from all round, and what is made from it.

use std::f32::consts::PI;
use std::fmt;

use once_cell::race::OnceBox;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::light_map::LightMap;
use super::prefilter::Prefiltered;
use super::sphere::{Grid, luminance};
use super::sun::Sun;

/// Squares of sums of this still fit in `f32`.
const BRIGHTEST: f32 = 1e12;

#[derive(Serialize, Deserialize)]
pub(crate) struct Panorama {
    pub(super) picture: LightMap,
    pub(super) sun: Option<Sun>,
    /// The luminance, over the sphere.
    mean: f32,
    /// No thread waits for another: two that want it at once both build it.
    #[serde(skip)]
    prefiltered: OnceBox<Prefiltered>,
}

impl Panorama {
    /// From whole rows of linear light, from the top. A value that is negative or not finite counts as 0.
    pub fn new(width: usize, pixels: &[[f32; 3]]) -> Self {
        let grid = Grid { width, height: pixels.len() / width };
        let sound = |level: f32| match level {
            BRIGHTEST..f32::INFINITY => BRIGHTEST,
            f32::MIN_POSITIVE..BRIGHTEST => level,
            _ => 0.0,
        };

        // Find the mean, and the brightest pixel. The bits of light compare as it does.
        let light_of = |pixel: &[f32; 3]| luminance(pixel.map(sound));
        let sum_and_peak = |row: &[[f32; 3]]| {
            row.iter().map(light_of).fold((0.0, 0), |(sum, peak), light| (sum + light, light.to_bits().max(peak)))
        };
        let rows: Vec<(f32, u32)> =
            pixels.par_chunks_exact(width).with_min_len(grid.rows_per_task()).map(sum_and_peak).collect();
        let total: f32 = rows.iter().enumerate().map(|(row, (sum, _))| sum * grid.solid_angle(row)).sum();
        let row = (0..grid.height).max_by_key(|&row| rows[row].1).unwrap_or(0);
        let column = (0..width).max_by_key(|column| light_of(&pixels[row * width + column]).to_bits()).unwrap_or(0);
        let mean = total / (4.0 * PI);

        let picture = LightMap::new(grid, mean, |column, row| pixels[row * width + column].map(sound));
        Self { sun: Sun::find(&picture, [column, row], total), picture, mean, prefiltered: OnceBox::new() }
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
        let digest = xxh3_64_with_seed(bytemuck::cast_slice(&self.picture.texels), self.picture.step.to_bits().into());
        f.debug_struct("Panorama").field("grid", &self.picture.grid).field("digest", &digest).finish()
    }
}
