//! What tells a denoiser where a picture's own detail is: the colour and the normal of what each pixel shows.

use crate::base::film::{Radiance, RadianceBuffer};
use crate::base::simd::*;
use crate::engine::prepared::feature;
use crate::engine::shade::{Bsdf, RayState, Vertex};
use crate::engine::trace::{RayKind, Tracer};
use crate::engine::world::World;

/// Rays go on through this many mirrors, panes and holes.
const MOST_SURFACES: usize = 6;

/// Sums over the first samples of a tile's pixels.
#[derive(Default)]
pub(crate) struct Guides {
    pub(super) albedo: RadianceBuffer,
    pub(super) normal: RadianceBuffer,
    pub samples: u32,
}

impl Guides {
    /// More would make them no smoother to speak of.
    pub const MOST_SAMPLES: u32 = 32;

    pub fn make_room(&mut self, packets: usize) {
        self.albedo.make_room(packets);
        self.normal.make_room(packets);
    }

    /// Adds one sample of a packet.
    #[simd]
    #[inline(never)]
    pub fn add<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        tracer: &mut Tracer,
        world: &World,
        packet: usize,
        mut ray: RayState<S>,
    ) {
        let mut albedo = V3::zero(simd);
        let mut normal = V3::zero(simd);
        let mut lanes = u16::MAX;
        let mut holes = 0;
        for depth in 0..MOST_SURFACES {
            // What a mirror shows of the sky is detail too.
            let hits =
                tracer.nearest(world, &ray.query(lanes), if depth == 0 { RayKind::Camera } else { RayKind::Scattered });
            let missed = lanes & !hits.lanes(simd);
            albedo = ray.escaped(world, missed).light.min(V3::one(simd)).or(mask(simd, missed), albedo);
            holes |= missed & bits(ray.bounces.simd_eq(0));
            lanes &= !missed;
            if lanes == 0 {
                break;
            }

            // Note this surface.
            let surface = tracer.interaction(simd, world, &ray.rays, &hits);
            let stored = surface.stored();
            let bsdf = B::at(world, &Vertex::traced(&ray, &hits, lanes, &stored).shading_point(simd));
            albedo = (bsdf.albedo() + bsdf.emitted(world)).times(ray.throughput).or(mask(simd, lanes), albedo);
            normal = bsdf.normal().or(mask(simd, lanes), normal);
            if !bsdf.uses(feature::SCATTERS) {
                break;
            }

            // Go on where most of its light comes from one direction.
            let passes = bsdf.opacity(world).simd_lt(0.5);
            let [reflected, refracted] = bsdf.specular_lobes(world, &surface, ray.sampler, Mask::splat(simd, false));
            let refracts = refracted.weight.largest().simd_gt(reflected.weight.largest());
            let weight = refracted.weight.or(refracts, reflected.weight);
            lanes &= bits(passes | (weight.largest().simd_gt(0.4) & !bsdf.is_rough(world)));
            let direction = ray.rays.direction.or(passes, refracted.direction.or(refracts, reflected.direction));
            ray = RayState {
                throughput: ray.throughput.or(passes, ray.throughput.times(weight)),
                bounces: passes.select(ray.bounces, ray.bounces + 1),
                ..ray.leaving(&surface, &hits, direction, passes | refracts)
            };
        }
        self.albedo.add(packet, Radiance::opaque(albedo));
        self.normal.add(packet, Radiance::in_lanes(normal, !holes));
    }
}
