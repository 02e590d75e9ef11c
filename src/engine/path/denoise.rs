//! Smoothing the noise of a path-traced tile: the edge-avoiding à-trous wavelet (Dammertz et al. 2010), over the light
//! divided by the albedo, with the variance as a guide (Schied et al. 2017).

use super::Guides;
use crate::base::film::{Radiance, RadianceBuffer};
use crate::base::simd::*;

/// The side of a tile, which is also how far the filter reaches; and that of a tile with its neighbours.
const TILE: usize = 32;
const SIDE: usize = 3 * TILE;
/// The last vector of a row may run on into the next, and so past the end.
const PIXELS: usize = SIDE * (SIDE + 1);

const KERNEL: [f32; 5] = [1.0 / 16.0, 0.25, 0.375, 0.25, 1.0 / 16.0];
/// How much the square of a difference counts against a neighbour: in the normal, and in standard deviations.
const PER_NORMAL: f32 = 20.0;
const PER_DEVIATION: f32 = 0.11;
/// Added to the albedo, since a black surface still has a gloss.
const LEAST_ALBEDO: f32 = 0.03;
/// The normal of a pixel that sees nothing or lies outside the picture, which is like no other.
const NOWHERE: f32 = 9.0;

/// The sums of one tile.
pub(crate) struct Noisy<'a> {
    /// Of the first half of the samples, and from the packet `second` on, of the other.
    pub sums: &'a RadianceBuffer,
    pub second: usize,
    pub samples: [u32; 2],
    pub guides: &'a Guides,
}

impl Noisy<'_> {
    /// Of one sample.
    fn share(&self) -> f32 {
        1.0 / (self.samples[0] + self.samples[1]).max(1) as f32
    }
}

/// Planes of a tile and its eight neighbours.
#[derive(Default)]
pub(crate) struct Denoiser {
    /// Red, green, blue, and the variance of their sum: as they are, and as the next pass leaves them.
    light: Planes<4>,
    smoothed: Planes<4>,
    albedo: Planes<3>,
    normal: Planes<3>,
}

struct Planes<const N: usize>([Vec<f32>; N]);

impl<const N: usize> Default for Planes<N> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Vec::new()))
    }
}

impl<const N: usize> Planes<N> {
    fn fill(&mut self, value: f32) {
        for plane in &mut self.0 {
            plane.clear();
            plane.resize(PIXELS, value);
        }
    }

    #[inline(always)]
    fn row<S: Simd>(&self, simd: S, plane: usize, at: usize) -> F<S> {
        F::from_slice(simd, &self.0[plane][at..at + LANES])
    }

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, at: usize) -> V3<S> {
        V3::new(self.row(simd, 0, at), self.row(simd, 1, at), self.row(simd, 2, at))
    }

    /// Some lanes of a packet of four by four pixels.
    fn set_packet(&mut self, corner: usize, lanes: u16, values: [Lanes<f32>; N]) {
        for (plane, values) in self.0.iter_mut().zip(values) {
            each_lane(lanes).for_each(|lane| plane[corner + lane / 4 * SIDE + lane % 4] = values.0[lane]);
        }
    }

    #[inline(always)]
    fn packet<S: Simd>(&self, simd: S, corner: usize) -> V3<S> {
        let of = |plane: usize| Lanes(std::array::from_fn(|lane| self.0[plane][corner + lane / 4 * SIDE + lane % 4]));
        V3::load(simd, &[of(0), of(1), of(2)])
    }
}

impl Denoiser {
    pub const TILE: u32 = TILE as u32;

    pub fn clear(&mut self) {
        self.light.fill(0.0);
        self.smoothed.fill(0.0);
        self.albedo.fill(1.0);
        self.normal.fill(NOWHERE);
    }

    /// Takes some lanes of a packet, whose top left lies so far from that of the first neighbour.
    #[inline(always)]
    pub fn load<S: Simd>(&mut self, simd: S, tile: &Noisy, packet: usize, lanes: u16, [x, y]: [u32; 2]) {
        let corner = y as usize * SIDE + x as usize;
        let albedo = tile
            .guides
            .albedo
            .get(simd, packet)
            .light
            .mul_add(splat(simd, 1.0 / tile.guides.samples.max(1) as f32), V3::splat(simd, [LEAST_ALBEDO; 3]));
        self.albedo.set_packet(corner, lanes, albedo.stored());
        let Radiance { light: normals, clear: misses } = tile.guides.normal.get(simd, packet);
        let hits = -misses + tile.guides.samples as f32;
        let normal = (normals * (splat(simd, 1.0) / hits)).or(hits.simd_gt(0.0), V3::splat(simd, [NOWHERE; 3]));
        self.normal.set_packet(corner, lanes, normal.stored());

        // The two halves of the samples differ by about as much as their mean errs.
        let one = splat(simd, 1.0);
        let per_albedo = V3::new(one / albedo.x, one / albedo.y, one / albedo.z);
        let first = tile.sums.get(simd, packet).light.times(per_albedo);
        let second = tile.sums.get(simd, tile.second + packet).light.times(per_albedo);
        let [in_first, in_second] = tile.samples.map(|count| count.max(1) as f32);
        let difference = brightness(first) / in_first - brightness(second) / in_second;
        let error = (difference.abs() * ((in_first * in_second).sqrt() / (in_first + in_second))).min(1e15);
        let [red, green, blue] = ((first + second) * splat(simd, tile.share())).stored();
        self.light.set_packet(corner, lanes, [red, green, blue, (error * error).into()]);
    }

    /// Leaves the middle tile smooth.
    #[simd]
    #[inline(never)]
    pub fn filter<S: Simd>(&mut self, simd: S) {
        let mut margin = TILE - 2;
        for at in vectors(margin) {
            self.blur_variance(simd, at);
        }
        std::mem::swap(&mut self.light.0[3], &mut self.smoothed.0[3]);
        for step in [1, 2, 4, 8] {
            margin -= 2 * step;
            for at in vectors(margin) {
                self.smooth(simd, at, step);
            }
            std::mem::swap(&mut self.light, &mut self.smoothed);
        }
    }

    /// The smoothed mean of a packet of the middle tile, whose top left lies so far from the tile's.
    #[inline(always)]
    pub fn smoothed<S: Simd>(&self, simd: S, tile: &Noisy, packet: usize, [x, y]: [u32; 2]) -> Radiance<S> {
        let corner = (TILE + y as usize) * SIDE + TILE + x as usize;
        let clear = tile.sums.get(simd, packet).clear + tile.sums.get(simd, tile.second + packet).clear;
        Radiance {
            light: self.light.packet(simd, corner).times(self.albedo.packet(simd, corner)),
            clear: clear * tile.share(),
        }
    }

    /// One pixel's estimate is far too rough. But a lone speck keeps enough of its own to be smoothed away.
    #[inline(always)]
    fn blur_variance<S: Simd>(&mut self, simd: S, at: usize) {
        let normal = self.normal.rows(simd, at);
        let mut sum = splat(simd, 0.0);
        let mut total = splat(simd, 0.0);
        for (other, _) in taps(at, 1) {
            let weight = falloff((self.normal.rows(simd, other) - normal).length_squared() * PER_NORMAL);
            sum = fma(self.light.row(simd, 3, other), weight, sum);
            total += weight;
        }
        (sum / total).max(self.light.row(simd, 3, at) * 0.3).store_slice(&mut self.smoothed.0[3][at..at + LANES]);
    }

    #[inline(always)]
    fn smooth<S: Simd>(&mut self, simd: S, at: usize, step: usize) {
        let normal = self.normal.rows(simd, at);
        // On an edge the mean normal is short, and the pixel is to take from both sides.
        let per_normal = splat(simd, PER_NORMAL) / fma((-normal.length_squared() + 1.0).max(0.0), 14.0, 1.0);
        let own = self.light.rows(simd, at);
        let own_variance = self.light.row(simd, 3, at) + 1e-12;

        // Both variances count, so two pixels give each other alike, and the picture keeps its brightness.
        let mut likeness = [splat(simd, 0.0); 25];
        for (likeness, (other, _)) in likeness.iter_mut().zip(taps(at, step)) {
            let difference = brightness((self.light.rows(simd, other) - own).abs()).min(1e15);
            let unlikeness = difference * difference * PER_DEVIATION / (own_variance + self.light.row(simd, 3, other));
            *likeness = falloff(fma((self.normal.rows(simd, other) - normal).length_squared(), per_normal, unlikeness));
        }

        // A far tap counts only together with its opposite: beside an edge, one side alone would shift a gradient.
        let mut sum = V3::zero(simd);
        let mut variance = splat(simd, 0.0);
        let mut total = splat(simd, 0.0);
        for (tap, (other, share)) in taps(at, step).enumerate() {
            let opposite = if step > 1 { likeness[24 - tap] } else { splat(simd, 1.0) };
            let weight = likeness[tap] * opposite * share;
            sum = self.light.rows(simd, other).mul_add(weight, sum);
            variance = fma(self.light.row(simd, 3, other), weight * weight, variance);
            total += weight;
        }
        let per_total = splat(simd, 1.0) / total;
        let V3 { x, y, z } = sum * per_total;
        for (plane, value) in self.smoothed.0.iter_mut().zip([x, y, z, variance * per_total * per_total]) {
            value.store_slice(&mut plane[at..at + LANES]);
        }
    }
}

/// The first pixels of the vectors that cover the middle tile and a margin.
fn vectors(margin: usize) -> impl Iterator<Item = usize> {
    let span = TILE - margin..2 * TILE + margin;
    span.clone().flat_map(move |y| span.clone().step_by(LANES).map(move |x| y * SIDE + x))
}

/// Five by five pixels round one, with their weights.
#[inline(always)]
fn taps(at: usize, step: usize) -> impl Iterator<Item = (usize, f32)> {
    let first = at - 2 * step * (SIDE + 1);
    (0..25).map(move |tap| (first + (tap / 5 * SIDE + tap % 5) * step, KERNEL[tap / 5] * KERNEL[tap % 5]))
}

#[inline(always)]
fn brightness<S: Simd>(light: V3<S>) -> F<S> {
    light.x + light.y + light.z
}

/// Nearly e to the minus `x`, and 0 from 4 on.
#[inline(always)]
fn falloff<S: Simd>(x: F<S>) -> F<S> {
    let root = fma(x, -0.25, 1.0).max(0.0);
    let square = root * root;
    square * square
}
