//! Where a textured surface goes on smoothly from one pixel to the next.
//!
//! Pictures are filtered already, so the detail that they give needs no more samples. Each pixel gets a word whose
//! bytes change evenly across one smooth surface, and the test for edges is put to those words too.

use crate::base::simd::*;
use crate::engine::prepared::{Field, feature};
use crate::engine::shade::CameraHits;
use crate::engine::world::World;

/// Levels for each unit of the normal.
const PER_NORMAL: f32 = 60.0;

/// A word for each pixel of a tile.
#[derive(Default)]
pub(super) struct Smoothness {
    pub words: Vec<u32>,
    stride: usize,
}

impl Smoothness {
    /// Like a plane of the film.
    pub fn make_room(&mut self, pixels: usize, stride: usize) {
        self.words.resize(pixels, 0);
        self.stride = stride;
    }

    /// The samples are the tile's pixels.
    #[simd]
    #[inline(never)]
    pub fn write<S: Simd>(&mut self, simd: S, world: &World, seen: &CameraHits) {
        for (slot, &packet) in seen.receivers.order.iter().enumerate() {
            let (x, y) = seen.rays.points.of(simd, packet as usize);
            let words = match seen.receivers.seen[slot] {
                0 => U::splat(simd, 0),
                lanes => mask(simd, lanes).select(words_of(simd, world, seen, slot), U::splat(simd, 0)),
            };
            let first = y[0] as usize * self.stride + x[0] as usize;
            for (row, words) in words.as_array().as_chunks::<4>().0.iter().enumerate() {
                self.words[first + row * self.stride..][..4].copy_from_slice(words);
            }
        }
    }
}

#[inline(always)]
fn words_of<S: Simd>(simd: S, world: &World, seen: &CameraHits, slot: usize) -> U<S> {
    let surface = &seen.receivers.surfaces[slot];
    let view = &world.view;

    // Two bytes follow the normal, and one the depth, by about a level for each pixel's width.
    let normal = V3::load(simd, &surface.normal);
    let across = as_index(fma(fma(normal.z, 0.7, normal.x), PER_NORMAL, 128.0));
    let up = as_index(fma(fma(normal.z, -0.4, normal.y), PER_NORMAL, 128.0));
    let depth = V3::load(simd, &surface.point).dot(V3::splat(simd, view.forward.cast::<f32>())).abs();
    let octaves = as_float(depth.to_bits() & 0x03FF_FFFF) * (1.0 / (1 << 23) as f32);
    let depth = as_index((if view.is_parallel() { depth } else { octaves } * view.focal_length as f32).min(1e9));

    // The last one jumps with the material and the shadows, and is a checkerboard where edges may lie anywhere.
    let material = surface.material.load(simd);
    let mut kind = material * 37 + 64;
    for dark in seen.shadows.dark(slot).take(world.lights.len()) {
        kind = mask(simd, dark).select(kind * 5 + 101, kind * 5);
    }
    const RAYS: u32 = feature::SHEER | feature::MIRROR;
    let features = world.materials.gather(material, Field::Colour).1.to_bits();
    let is_filtered = (features & (feature::PATTERNED | RAYS)).simd_eq(feature::PATTERNED)
        & Mask::splat(simd, seen.shadows.are_known(slot));
    let checkerboard = ((lane_numbers(simd) ^ (lane_numbers(simd) >> 2)) & 1) << 7;
    (across & 0xFF) | ((up & 0xFF) << 8) | ((depth & 0xFF) << 16) | (is_filtered.select(kind, checkerboard) << 24)
}
