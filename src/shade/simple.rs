//! The local light of the packets that need no rays, and only a [simple](Bsdf::Simple) BSDF. Most packets are such.
//!
//! It is the sum of [`local_light`](super::direct::local_light) to the bit, but a block of packets takes each step
//! together. One packet's steps wait for each other, and in a short loop the core overlaps those of several.

use super::bsdf::Reflector;
use super::patterns::ColourMaps;
use super::{Bsdf, CameraHits, ShadingPoint};
use crate::film::{Radiance, RadianceBuffer};
use crate::prepared::feature;
use crate::shadow::BLOCK;
use crate::simd::*;
use crate::world::World;

#[derive(Default)]
pub(super) struct SimpleShader {
    /// The slots of the packets that it has left to the integrator.
    pub put_off: Vec<usize>,
    /// The slots of a block's packets that wait for their colour maps.
    mapped: Vec<usize>,
    colour_maps: ColourMaps,
}

/// The packets of a block that wait for the lights.
struct Block<R> {
    slots: [usize; BLOCK],
    reflectors: [Option<R>; BLOCK],
    count: usize,
}

impl SimpleShader {
    #[simd]
    #[inline(never)]
    pub fn shade<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        world: &World,
        seen: &CameraHits,
        radiance: &mut RadianceBuffer,
    ) {
        let mut block = Block { slots: [0; BLOCK], reflectors: [None; BLOCK], count: 0 };
        self.put_off.clear();
        for index in 0..seen.receivers.blocks() {
            // Start each packet with its ambient light.
            block.count = 0;
            for slot in seen.receivers.block(index) {
                let (packet, vertex) = seen.vertex(slot);
                if vertex.lanes == 0 {
                    radiance.set(packet, Radiance::in_lanes(V3::zero(simd), 0));
                    continue;
                }
                let bsdf = B::at(world, &vertex.shading_point(simd));
                if bsdf.is_complete(0) && seen.shadows.are_known(slot) {
                    radiance.set(packet, Radiance::in_lanes(bsdf.ambient(world), vertex.lanes));
                    block.push(slot, bsdf.reflector());
                } else if bsdf.is_complete(feature::COLOUR_MAP) && seen.shadows.are_known(slot) {
                    self.mapped.push(slot);
                } else {
                    self.put_off.push(slot);
                }
            }
            if !self.mapped.is_empty() {
                self.start_mapped::<S, B>(simd, world, seen, &mut block, radiance);
            }
            block.add_lights(simd, world, seen, radiance);
        }
    }

    #[simd]
    #[inline(never)]
    fn start_mapped<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        world: &World,
        seen: &CameraHits,
        block: &mut Block<B::Reflector>,
        radiance: &mut RadianceBuffer,
    ) {
        self.colour_maps.read(simd, world, seen, &self.mapped);
        for (slot, colour) in self.mapped.drain(..).zip(&self.colour_maps.colours) {
            let (packet, vertex) = seen.vertex(slot);
            let bsdf =
                B::at(world, &ShadingPoint { mapped: Some(V3::load(simd, colour)), ..vertex.shading_point(simd) });
            radiance.set(packet, Radiance::in_lanes(bsdf.ambient(world), vertex.lanes));
            block.push(slot, bsdf.reflector());
        }
    }
}

impl<R> Block<R> {
    #[inline(always)]
    fn push(&mut self, slot: usize, reflector: R) {
        self.slots[self.count % BLOCK] = slot;
        self.reflectors[self.count % BLOCK] = Some(reflector);
        self.count += 1;
    }

    #[simd]
    #[inline(never)]
    fn add_lights<S: Simd>(&self, simd: S, world: &World, seen: &CameraHits, radiance: &mut RadianceBuffer)
    where
        R: Reflector<S>,
    {
        let receivers = seen.receivers;
        for (index, &light) in world.lights.iter().enumerate() {
            let dark = seen.shadows.dark(index);
            for (&slot, reflector) in self.slots[..self.count].iter().zip(&self.reflectors) {
                let lit = receivers.seen[slot] & !dark[slot];
                let Some(reflector) = reflector.as_ref().filter(|_| lit != 0) else { continue };
                let surface = &receivers.surfaces[slot];
                let incident = light.incident(V3::load(simd, &surface.point));
                let reflected = reflector.reflected(world, V3::load(simd, &surface.normal), &incident, mask(simd, lit));
                radiance.add_product(receivers.order[slot] as usize, reflected, incident.intensity);
            }
        }
    }
}
