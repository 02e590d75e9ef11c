//! Any light from all round, measured on a grid.

use super::light_map::LightMap;
use super::sphere::{Grid, direction_at};
use crate::base::simd::*;

pub(super) trait Radiant {
    /// At a share of a picture's width, and so far down it.
    fn at<S: Simd>(&self, across: F<S>, down: f32) -> V3<S>;
}

impl Radiant for LightMap {
    #[inline(always)]
    fn at<S: Simd>(&self, across: F<S>, down: f32) -> V3<S> {
        self.read([across, splat(across.simd, down)])
    }
}

/// The direction that [`Radiant::at`] asks about.
#[inline(always)]
pub(super) fn direction_of<S: Simd>(across: F<S>, down: f32) -> V3<S> {
    direction_at(across, splat(across.simd, (down * std::f32::consts::PI).cos()))
}

/// The mean light in each texel of a grid whose width is a multiple of sixteen.
pub(super) struct Survey {
    pub grid: Grid,
    /// Red, green and blue, in rows from the top.
    pub planes: [Vec<f32>; 3],
}

impl Survey {
    /// From `fineness` points along each side of each texel.
    pub fn new(source: &impl Radiant, grid: Grid, fineness: usize) -> Self {
        let mut survey = Self::black(grid);
        dispatch!(Level::best(), simd => survey.measure(simd, source, fineness));
        survey
    }

    pub fn black(grid: Grid) -> Self {
        Self { grid, planes: std::array::from_fn(|_| vec![0.0; grid.width * grid.height]) }
    }

    #[simd]
    fn measure<S: Simd>(&mut self, simd: S, source: &impl Radiant, fineness: usize) {
        let Grid { width, height } = self.grid;
        let offset = |point: usize| (point as f32 + 0.5) / fineness as f32;
        for first in (0..width * height).step_by(LANES) {
            let columns = as_float(lane_numbers(simd) + (first % width) as u32);
            let mut sum = V3::zero(simd);
            for point in 0..fineness * fineness {
                let across = (columns + offset(point % fineness)) * (1.0 / width as f32);
                sum = sum + source.at(across, ((first / width) as f32 + offset(point / fineness)) / height as f32);
            }
            self.set(first, sum * splat(simd, 1.0 / (fineness * fineness) as f32));
        }
    }

    /// Sixteen texels, from an index.
    #[inline(always)]
    pub fn set<S: Simd>(&mut self, first: usize, light: V3<S>) {
        for (plane, channel) in self.planes.iter_mut().zip([light.x, light.y, light.z]) {
            channel.store_slice(&mut plane[first..first + LANES]);
        }
    }

    pub fn texel(&self, column: usize, row: usize) -> [f32; 3] {
        [0, 1, 2].map(|channel| self.planes[channel][row * self.grid.width + column])
    }

    /// On a grid that is half as fine.
    pub fn halved(&self) -> Self {
        let grid = Grid::of_width(self.grid.width / 2);
        let mut half = Self::black(grid);
        for (plane, whole) in half.planes.iter_mut().zip(&self.planes) {
            let pairs = whole.chunks_exact(2 * self.grid.width).map(|rows| rows.split_at(self.grid.width));
            for (row, (means, (upper, lower))) in plane.chunks_exact_mut(grid.width).zip(pairs).enumerate() {
                let [above, below] = [0, 1].map(|next| self.grid.solid_angle(2 * row + next) / grid.solid_angle(row));
                for ((mean, [a, b]), [c, d]) in means.iter_mut().zip(upper.as_chunks().0).zip(lower.as_chunks().0) {
                    *mean = (a + b) * above + (c + d) * below;
                }
            }
        }
        half
    }
}
