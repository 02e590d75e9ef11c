//! Which of a tile's visible points each light cannot reach. Shadows are exact: there are no shadow maps.
//!
//! Meshes are rasterized over the points themselves, as the light sees them. Curved solids are culled by beams from
//! the light, or by rays where they crowd, and settled by bounds round their triangles. A plane mostly parts a light
//! from everything or nothing, which the world has dealt with already.

mod beam;
mod blocker;
mod cloud;
mod light_view;
mod meshes;
mod occlusion;
mod solids;
mod sorting;
mod traced;

use std::ops::Range;

use crate::simd::*;
use crate::trace::{Hits, Surfaces};
use crate::world::{Lamp, World};
use beam::Blocks;
use meshes::MeshShadows;
pub(crate) use traced::blocked;

/// Packets of visible points, listed so that every run of [`BLOCK`] lies close together in the picture.
#[derive(Clone, Copy)]
pub(crate) struct Receivers<'a> {
    pub surfaces: &'a [Surfaces],
    /// The lanes of each packet that see anything.
    pub seen: &'a [u16],
    /// What each packet hit is at its entry of `order`.
    pub hits: &'a [Hits],
    pub order: &'a [u32],
}

impl Receivers<'_> {
    /// The packets of one block.
    #[inline(always)]
    fn block(&self, block: usize) -> Range<usize> {
        block * BLOCK..self.seen.len().min((block + 1) * BLOCK)
    }

    #[inline(always)]
    fn blocks(&self) -> usize {
        self.seen.len().div_ceil(BLOCK)
    }

    fn point(&self, packet: usize, lane: usize) -> [f32; 3] {
        self.surfaces[packet].point.each_ref().map(|axis| axis.0[lane])
    }
}

/// The number of packets that are bounded together.
pub(crate) const BLOCK: usize = 16;

/// The packets in sixteen blocks, which are culled against solids together.
pub(crate) const GROUP: usize = BLOCK * LANES;

#[derive(Default)]
pub(crate) struct Shadows {
    /// For each light in turn, the lanes of each packet that are in its shadow.
    pub dark: Vec<u16>,
    blocks: Blocks,
    meshes: MeshShadows,
}

impl Shadows {
    #[simd]
    pub fn cast<S: Simd>(&mut self, simd: S, world: &World, receivers: Receivers) {
        let packets = receivers.seen.len();
        self.dark.clear();
        self.dark.resize(world.lights.len() * packets, 0);
        if !world.assets.style.shadows || receivers.seen.iter().all(|&lanes| lanes == 0) {
            return;
        }
        if world.has_solid_casters {
            self.blocks.bound(simd, receivers);
        }
        if world.triangle_casters.is_some() {
            self.meshes.prepare(simd, receivers);
        }
        for (light, dark) in
            world.lights.iter().zip(self.dark.chunks_exact_mut(packets)).filter(|(light, _)| light.radius == 0.0)
        {
            behind_unseen_planes(simd, world, light, receivers, dark);
            if world.has_solid_casters {
                self.blocks.cast(simd, world, light, receivers, dark);
            }
            if let Some(casters) = &world.triangle_casters {
                self.meshes.cast(simd, (world, casters), light, receivers, dark);
            }
        }
    }
}

/// A segment meets a plane's triangle just if its ends lie on opposite sides.
#[inline(always)]
fn behind_unseen_planes<S: Simd>(simd: S, world: &World, light: &Lamp, receivers: Receivers, dark: &mut [u16]) {
    for plane in world.planes.iter().filter(|plane| plane.unseen && plane.casts) {
        let height = plane.height_of(&light.position);
        if height != 0.0 {
            let toward_light = (plane.normal.push(-plane.offset) * height.signum()).cast::<f32>().into();
            for (surfaces, dark) in receivers.surfaces.iter().zip(&mut *dark) {
                *dark |= bits(V3::load(simd, &surfaces.point).point_by_row(&toward_light).simd_lt(0.0));
            }
        }
    }
}
