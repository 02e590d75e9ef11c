//! A picture of light, blurred by GGX's lobe for several roughnesses (Karis 2013).
//!
//! The blur is a plain convolution, so it has no noise. In an equirectangular picture all texels of a row have the same
//! weights, which makes it vector code. And the long tails of two lobes differ only by a factor, so each level takes its
//! tail from the next rougher one, and convolves only a small core.

use std::f32::consts::{PI, TAU};

use rayon::prelude::*;

use super::harmonics::Harmonics;
use super::light_map::LightMap;
use super::sphere::Grid;
use super::survey::{Radiant, Survey};
use crate::base::simd::*;

/// The roughness of each level after the picture itself, and how often its grid is halved from the finest.
const LEVELS: [(f32, usize); 7] = [(0.1, 0), (0.2, 1), (0.3, 2), (0.4, 2), (0.6, 3), (0.8, 3), (1.0, 3)];
const FINEST: Grid = Grid::of_width(256);
/// A core reaches this many times α from its middle.
const CORE: f32 = 6.0;

pub(super) struct Prefiltered {
    levels: Vec<LightMap>,
    pub harmonics: Harmonics,
}

impl Prefiltered {
    /// On all threads.
    pub fn new(picture: &LightMap, mean: f32) -> Self {
        let fineness = picture.grid.width.div_ceil(FINEST.width).max(picture.grid.height.div_ceil(FINEST.height));
        let finest = Survey::new(picture, FINEST, fineness);
        let surveys: Vec<Survey> =
            std::iter::successors(Some(finest), |it| (it.grid.width > 32).then(|| it.halved())).collect();
        let core_of = |level: usize| {
            let lobe = Lobe::of_level(level);
            dispatch!(Level::best(), simd => convolved(simd, &surveys[LEVELS[level].1], &lobe))
        };
        let cores: Vec<Survey> = (0..LEVELS.len()).into_par_iter().with_max_len(1).map(core_of).collect();

        // Give each core its tail, from the roughest on.
        let mut levels: Vec<LightMap> = Vec::new();
        for (level, mut core) in cores.into_iter().enumerate().rev() {
            if let Some(rougher) = levels.first() {
                dispatch!(Level::best(), simd => mix(simd, &mut core, rougher, Lobe::of_level(level).tail_share));
            }
            levels.insert(0, LightMap::new(core.grid, mean, |column, row| core.texel(column, row)));
        }
        Self { levels, harmonics: harmonics_of(&surveys[2]) }
    }

    /// At a place in the picture, which is the level before the first.
    #[inline(always)]
    pub fn read<S: Simd>(&self, picture: &LightMap, place: [F<S>; 2], roughness: F<S>, lanes: u16) -> V3<S> {
        let simd = roughness.simd;
        let level = (roughness * 10.0).min(fma(roughness, 5.0, 2.0));
        let mut sum = V3::zero(simd);
        for (index, map) in std::iter::once(picture).chain(&self.levels).enumerate() {
            let share = -(level - index as f32).abs() + 1.0;
            if bits(share.simd_gt(0.0)) & lanes != 0 {
                sum = map.read(place).mul_add(share.max(0.0), sum);
            }
        }
        sum
    }
}

/// GGX's lobe about the normal, less a share of a rougher one.
struct Lobe {
    alpha: f32,
    rougher_alpha: f32,
    tail_share: f32,
    /// The cosine beyond which nothing is left of it.
    least_cosine: f32,
}

impl Lobe {
    fn of_level(level: usize) -> Self {
        let alpha = LEVELS[level].0.powi(2);
        let rougher_alpha = LEVELS[(level + 1).min(LEVELS.len() - 1)].0.powi(2);
        let is_whole = CORE * alpha > PI / 4.0;
        Self {
            alpha,
            rougher_alpha,
            tail_share: if is_whole { 0.0 } else { (alpha / rougher_alpha).powi(2) },
            least_cosine: if is_whole { 0.0 } else { (CORE * alpha).cos() },
        }
    }

    fn weight(&self, cosine: f32) -> f32 {
        let ggx = |alpha: f32| (alpha / ((1.0 + cosine) * alpha * alpha + (1.0 - cosine))).powi(2);
        (ggx(self.alpha) - self.tail_share * ggx(self.rougher_alpha)).max(0.0) * cosine
    }

    /// Lists the weights for the first texel of a row, each with its place in rows that are written twice over.
    fn taps(&self, grid: Grid, row: usize, turns: &[f32], taps: &mut Vec<(usize, f32)>) {
        let (sine, cosine) = grid.polar_angle(row as f32 + 0.5).sin_cos();
        let reach = (self.least_cosine.acos() / grid.polar_angle(1.0)) as usize;
        taps.clear();
        for other in row.saturating_sub(reach)..grid.height.min(row + reach + 1) {
            let (other_sine, other_cosine) = grid.polar_angle(other as f32 + 0.5).sin_cos();
            let cosines = turns.iter().map(|turn| cosine * other_cosine + sine * other_sine * turn);
            for (step, cosine) in cosines.take_while(|&cosine| cosine > self.least_cosine).enumerate() {
                let weight = self.weight(cosine.min(1.0)) * other_sine;
                taps.push((2 * other * grid.width + step, weight));
                taps.extend((step % (grid.width / 2) != 0).then(|| ((2 * other + 1) * grid.width - step, weight)));
            }
        }
    }
}

#[simd]
fn convolved<S: Simd>(simd: S, source: &Survey, lobe: &Lobe) -> Survey {
    let grid = source.grid;
    let twice =
        |plane: &Vec<f32>| plane.chunks_exact(grid.width).flat_map(|row| [row, row]).collect::<Vec<_>>().concat();
    let [red, green, blue] = source.planes.each_ref().map(twice);
    let turns: Vec<f32> = (0..=grid.width / 2).map(|step| (step as f32 * TAU / grid.width as f32).cos()).collect();
    let mut blurred = Survey::black(grid);
    let mut taps = Vec::new();
    for row in 0..grid.height {
        lobe.taps(grid, row, &turns, &mut taps);
        let total: f32 = taps.iter().map(|&(_, weight)| weight).sum();
        for column in (0..grid.width).step_by(LANES) {
            let mut sum = V3::zero(simd);
            for &(first, weight) in &taps {
                let at = first + column..first + column + LANES;
                let light = V3::new(
                    F::from_slice(simd, &red[at.clone()]),
                    F::from_slice(simd, &green[at.clone()]),
                    F::from_slice(simd, &blue[at]),
                );
                sum = light.mul_add(splat(simd, weight), sum);
            }
            blurred.set(row * grid.width + column, sum * splat(simd, total.recip()));
        }
    }
    blurred
}

/// Replaces a share of `core` by `rougher`.
#[simd]
fn mix<S: Simd>(simd: S, core: &mut Survey, rougher: &LightMap, share: f32) {
    let Grid { width, height } = core.grid;
    for first in (0..width * height).step_by(LANES) {
        let across = (as_float(lane_numbers(simd) + (first % width) as u32) + 0.5) * (1.0 / width as f32);
        let tail = rougher.at(across, ((first / width) as f32 + 0.5) / height as f32);
        for (plane, tail) in core.planes.iter_mut().zip([tail.x, tail.y, tail.z]) {
            let own = F::from_slice(simd, &plane[first..first + LANES]);
            fma(tail - own, share, own).store_slice(&mut plane[first..first + LANES]);
        }
    }
}

fn harmonics_of(survey: &Survey) -> Harmonics {
    let mut harmonics = Harmonics::default();
    for row in 0..survey.grid.height {
        let solid_angle = survey.grid.solid_angle(row);
        for column in 0..survey.grid.width {
            let light = survey.texel(column, row).map(|level| level * solid_angle);
            harmonics.add(survey.grid.direction(column, row), light);
        }
    }
    harmonics
}
