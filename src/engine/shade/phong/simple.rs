//! The local light of the packets that need no rays, and only a [`SimplePhong`]. Most packets are such.

use super::surface::SimplePhong;
use crate::base::film::{Radiance, RadianceBuffer};
use crate::base::simd::*;
use crate::engine::prepared::feature;
use crate::engine::shade::patterns::ColourMaps;
use crate::engine::shade::{Bsdf, CameraHits, ShadingPoint};
use crate::engine::shadow::BLOCK;
use crate::engine::world::{Light, World};

#[derive(Default)]
pub(in crate::engine::shade) struct SimpleShader {
    /// The slots of the packets that it has left to the integrator.
    pub put_off: Vec<usize>,
    /// The slots of the packets that wait for their colour maps.
    mapped: Vec<usize>,
    colour_maps: ColourMaps,
}

impl SimpleShader {
    #[inline(always)]
    pub fn shade<S: Simd>(&mut self, simd: S, world: &World, seen: &CameraHits, radiance: &mut RadianceBuffer) {
        if world.lights.iter().all(Light::is_even) {
            self.shade_under::<S, true>(simd, world, seen, radiance);
        } else {
            self.shade_under::<S, false>(simd, world, seen, radiance);
        }
    }

    /// Shades only the packets that see nothing.
    #[inline(always)]
    pub fn put_off_all<S: Simd>(&mut self, simd: S, seen: &CameraHits, radiance: &mut RadianceBuffer) {
        self.put_off.clear();
        for (slot, (&packet, &lanes)) in seen.receivers.order.iter().zip(seen.receivers.seen).enumerate() {
            if lanes == 0 {
                radiance.set(packet as usize, Radiance::in_lanes(V3::zero(simd), 0));
            } else {
                self.put_off.push(slot);
            }
        }
    }

    /// With lights that are known to be `EVEN`, their intensities need no registers.
    #[simd]
    #[inline(never)]
    fn shade_under<S: Simd, const EVEN: bool>(
        &mut self,
        simd: S,
        world: &World,
        seen: &CameraHits,
        radiance: &mut RadianceBuffer,
    ) {
        self.put_off.clear();
        let mut next = 0;
        while next < seen.receivers.order.len() {
            let slot = next;
            let (packet, vertex) = seen.vertex(slot);
            next += 1;
            if vertex.lanes == 0 {
                radiance.set(packet, Radiance::in_lanes(V3::zero(simd), 0));
                continue;
            }
            let bsdf = SimplePhong::at(world, &vertex.shading_point(simd));
            if !(bsdf.is_complete(feature::COLOUR_MAP) && seen.shadows.are_known(slot)) {
                self.put_off.push(slot);
            } else if !bsdf.is_complete(0) {
                // The next packets that have just its material need not be asked.
                let material = vertex.surface.material.0[first_lane(vertex.lanes)];
                let is_mapped = world.materials.features(material) & feature::COLOUR_MAP != 0;
                self.mapped.push(slot);
                while is_mapped && self.mapped.len() < BLOCK && continues_run(simd, seen, next, material) {
                    self.mapped.push(next);
                    next += 1;
                }
                if self.mapped.len() == BLOCK {
                    self.shade_mapped::<S, EVEN>(simd, world, seen, radiance);
                }
            } else if seen.rays.start_at_eye() && continues_run(simd, seen, slot, vertex.surface.material.0[0]) {
                next = shade_run::<S, EVEN>(simd, world, seen, slot, radiance);
            } else {
                let light = lit::<S, EVEN>(world, seen, slot, &bsdf, vertex.lanes);
                radiance.set(packet, Radiance::in_lanes(light, vertex.lanes));
            }
        }
        self.shade_mapped::<S, EVEN>(simd, world, seen, radiance);
    }

    #[simd]
    #[inline(never)]
    fn shade_mapped<S: Simd, const EVEN: bool>(
        &mut self,
        simd: S,
        world: &World,
        seen: &CameraHits,
        radiance: &mut RadianceBuffer,
    ) {
        self.colour_maps.read(simd, world, seen, &self.mapped);
        for (slot, colour) in self.mapped.drain(..).zip(&self.colour_maps.colours) {
            let (packet, vertex) = seen.vertex(slot);
            let point = ShadingPoint { mapped: Some(V3::load(simd, colour)), ..vertex.shading_point(simd) };
            let bsdf = SimplePhong::at(world, &point);
            let light = lit::<S, EVEN>(world, seen, slot, &bsdf, vertex.lanes);
            radiance.set(packet, Radiance::in_lanes(light, vertex.lanes));
        }
    }
}

/// Shades the packets from `first` for as long as they have its one material, as walls and floors do for hundreds.
/// Their rays start at the eye. Returns the slot after them.
#[simd]
#[inline(never)]
fn shade_run<S: Simd, const EVEN: bool>(
    simd: S,
    world: &World,
    seen: &CameraHits,
    first: usize,
    radiance: &mut RadianceBuffer,
) -> usize {
    let receivers = seen.receivers;
    let material = receivers.surfaces[first].material.0[0];
    let start = ShadingPoint { material: U::splat(simd, material), ..seen.vertex(first).1.shading_point(simd) };
    let shared = SimplePhong::at(world, &start);
    let mut slot = first;
    while continues_run(simd, seen, slot, material) {
        let point = V3::load(simd, &receivers.surfaces[slot].point);
        let normal = V3::load(simd, &receivers.surfaces[slot].normal);
        let bsdf = shared.moved(world, &ShadingPoint { point, normal, incoming: point, ..start });
        let light = lit::<S, EVEN>(world, seen, slot, &bsdf, u16::MAX);
        radiance.set(receivers.order[slot] as usize, Radiance::opaque(light));
        slot += 1;
    }
    slot
}

/// Whether there is a packet in a slot that has this material in every lane, and needs no shadow rays.
#[inline(always)]
fn continues_run<S: Simd>(simd: S, seen: &CameraHits, slot: usize, material: u32) -> bool {
    seen.receivers.seen.get(slot) == Some(&u16::MAX)
        && seen.receivers.surfaces[slot].material.load(simd).simd_eq(material).all_true()
        && seen.shadows.are_known(slot)
}

#[inline(always)]
fn lit<S: Simd, const EVEN: bool>(
    world: &World,
    seen: &CameraHits,
    slot: usize,
    bsdf: &SimplePhong<S>,
    lanes: u16,
) -> V3<S> {
    add_lights::<S, EVEN, true>(world, bsdf, lanes, seen.shadows.dark(slot), bsdf.ambient(world, None))
}

/// Adds each light to `sum`, in those of `lanes` that are not `dark` for it. Only `SHINY` lights give highlights.
#[inline(always)]
pub(super) fn add_lights<S: Simd, const EVEN: bool, const SHINY: bool>(
    world: &World,
    bsdf: &SimplePhong<S>,
    lanes: u16,
    dark: impl Iterator<Item = u16>,
    mut sum: V3<S>,
) -> V3<S> {
    for (light, dark) in world.lights.iter().zip(dark) {
        if lanes & !dark != 0 {
            let incident = if EVEN { light.evened().incident(bsdf.point()) } else { light.incident(bsdf.point()) };
            let lit = mask(sum.x.simd, lanes & !dark);
            sum =
                if SHINY { bsdf.add_light(world, &incident, lit, sum) } else { bsdf.add_diffuse(&incident, lit, sum) };
        }
    }
    sum
}
