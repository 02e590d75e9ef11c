//! Picking directions in proportion to their light: a row, and then a texel in it (pbrt, "Sampling
//! Multidimensional Functions").

use super::sphere::{Grid, direction_at, place_of};
use crate::base::sampling::choose;
use crate::base::simd::*;

pub(crate) struct Distribution {
    grid: Grid,
    /// The share of the rows before each, and then 1.
    rows: Vec<f32>,
    /// For each row, the same of its texels.
    columns: Vec<f32>,
    /// The y at the top of each row, and at the bottom of the last.
    heights: Vec<f32>,
    /// In each texel, for each unit of solid angle.
    densities: Vec<f32>,
    /// The weights times their solid angles.
    pub total: f32,
}

impl Distribution {
    /// `None` if no texel has any weight.
    pub(super) fn new(grid: Grid, weight: impl Fn(usize, usize) -> f32) -> Option<Self> {
        let mut densities: Vec<f32> =
            (0..grid.width * grid.height).map(|at| weight(at % grid.width, at / grid.width)).collect();
        let mut columns = Vec::with_capacity((grid.width + 1) * grid.height);
        let powers: Vec<f32> = (densities.chunks_exact(grid.width).enumerate())
            .map(|(row, weights)| accumulate(weights, &mut columns) * grid.solid_angle(row))
            .collect();
        let mut rows = Vec::new();
        let total = accumulate(&powers, &mut rows);
        densities.iter_mut().for_each(|density| *density /= total);
        let heights = (0..=grid.height).map(|row| grid.polar_angle(row as f32).cos()).collect();
        total.is_normal().then_some(Self { grid, rows, columns, heights, densities, total })
    }

    /// Unit directions, and their densities.
    #[simd]
    #[inline(never)]
    pub fn sample<S: Simd>(&self, simd: S, [u, v]: [F<S>; 2]) -> (V3<S>, F<S>) {
        let width = self.grid.width as u32;
        let (row, down) = choose(&self.rows, U::splat(simd, 0), self.grid.height as u32, u);
        let (column, across) = choose(&self.columns, row * (width + 1), width, v);
        let top = gather_floats(&self.heights, row);
        let height = fma(gather_floats(&self.heights, row + 1) - top, down, top);
        let direction = direction_at((as_float(column) + across) * (1.0 / width as f32), height);
        (direction, gather_floats(&self.densities, row * width + column))
    }

    /// That with which [`Self::sample`] picks a direction.
    #[simd]
    #[inline(never)]
    pub fn density<S: Simd>(&self, simd: S, direction: V3<S>) -> F<S> {
        let Grid { width, height } = self.grid;
        let [across, down] = place_of(direction);
        let column = as_index(across * width as f32).min(U::splat(simd, width as u32 - 1));
        let row = as_index(down * height as f32).min(U::splat(simd, height as u32 - 1));
        gather_floats(&self.densities, row * width as u32 + column)
    }
}

/// Appends the share of the weights before each, and then 1. Returns their sum.
fn accumulate(weights: &[f32], shares: &mut Vec<f32>) -> f32 {
    let total: f64 = weights.iter().copied().map(f64::from).sum();
    let mut before = 0.0;
    for &weight in weights {
        shares.push((before / total.max(f64::MIN_POSITIVE)) as f32);
        before += f64::from(weight);
    }
    shares.push(1.0);
    total as f32
}
