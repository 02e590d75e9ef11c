//! The light of packets that lie on one facet and in no shadow, from ray to radiance in one loop.

use std::iter::repeat;

use super::simple::add_lights;
use super::surface::SimplePhong;
use crate::base::film::{Radiance, RadianceBuffer};
use crate::base::simd::*;
use crate::engine::shade::{Beam, Bsdf, ShadingPoint};
use crate::engine::trace::{CameraRays, Facet, Hits};
use crate::engine::world::{Light, World};

/// Packets of rays from the eye that all meet one facet, within a ball.
pub(crate) struct FlatBlock<'a> {
    pub facet: Facet,
    pub packets: &'a [u32],
    pub centre: [f32; 3],
    pub radius: f32,
}

impl FlatBlock<'_> {
    /// Whether a facet's material needs no more than this module does. `hits` are those of any packet on it.
    #[inline(always)]
    pub fn suits<S: Simd>(simd: S, world: &World, facet: &Facet, hits: &Hits) -> bool {
        SimplePhong::at(world, &point_along(facet, V3::one(simd), hits)).is_complete(0)
    }

    /// Sets the radiance of its packets.
    #[simd]
    #[inline(never)]
    pub fn shade<S: Simd>(
        &self,
        simd: S,
        world: &World,
        rays: &CameraRays,
        hits: &Hits,
        radiance: &mut RadianceBuffer,
    ) {
        let centre = V3::splat(simd, self.centre);
        let middle = ShadingPoint { point: centre, incoming: centre, ..point_along(&self.facet, centre, hits) };
        let bsdf = SimplePhong::at(world, &middle);
        let mut may_shine = !world.lights.iter().all(Light::is_even);
        for light in &world.lights {
            may_shine = may_shine || bsdf.may_shine(world, &light.evened().incident(centre), self.radius);
        }
        if may_shine {
            self.shade_packets::<S, false, true>(simd, world, rays, hits, &bsdf, radiance);
        } else {
            self.shade_packets::<S, true, false>(simd, world, rays, hits, &bsdf, radiance);
        }
    }

    #[inline(always)]
    fn shade_packets<S: Simd, const EVEN: bool, const SHINY: bool>(
        &self,
        simd: S,
        world: &World,
        rays: &CameraRays,
        hits: &Hits,
        shared: &SimplePhong<S>,
        radiance: &mut RadianceBuffer,
    ) {
        // Copies can stay in registers.
        let facet = self.facet;
        let rays = *rays;
        let ambient = shared.ambient(world, None);
        for packet in self.packets.iter().map(|&packet| packet as usize) {
            let bsdf = shared.moved(world, &point_along(&facet, rays.direction(simd, packet), hits));
            let sum = add_lights::<S, EVEN, SHINY>(world, &bsdf, u16::MAX, repeat(0), ambient);
            radiance.set(packet, Radiance::opaque(sum));
        }
    }
}

#[inline(always)]
fn point_along<'a, S: Simd>(facet: &Facet, direction: V3<S>, hits: &'a Hits) -> ShadingPoint<'a, S> {
    let surface = facet.seen_along(direction);
    let (point, normal, material) = (surface.point, surface.normal, surface.material);
    ShadingPoint { hits, lanes: u16::MAX, point, normal, incoming: point, material, beam: Beam::FromEye, mapped: None }
}
