//! Rays on their way, with what they owe to their pixels.

use super::sky::sky;
use crate::base::film::Radiance;
use crate::base::sampling::Sampler;
use crate::base::simd::*;
use crate::engine::prepared::{Field, feature};
use crate::engine::shade::optics::attenuation;
use crate::engine::trace::{CameraRays, Hits, Interaction, RayPacket, RayQuery};
use crate::engine::world::World;

#[derive(Clone, Copy)]
pub(crate) struct RayState<S: Simd> {
    /// With unit directions.
    pub rays: RayPacket<S>,
    /// The share of what a ray sees that reaches its pixel.
    pub throughput: V3<S>,
    /// The sample that it belongs to: the packet times sixteen, plus the lane.
    pub owner: U<S>,
    pub skip: U<S>,
    pub bounces: U<S>,
    /// The sheer surfaces that it has passed straight through.
    pub layers: U<S>,
    /// How far it has come from the eye.
    pub path_length: F<S>,
    pub sampler: Sampler<S>,
    /// Under the physically based model: the material of the solid that it is in, or 0; and the roughness with which
    /// it sees the environment.
    pub medium: U<S>,
    pub blur: F<S>,
}

pub(crate) const RAY_FIELDS: usize = 18;

impl<S: Simd> RayState<S> {
    #[simd]
    #[inline(never)]
    pub fn from_camera(simd: S, camera: &CameraRays, packet: usize) -> Self {
        let owner = lane_numbers(simd) + (packet * LANES) as u32;
        Self { owner, sampler: camera.sampler(simd, packet), ..Self::along(camera.rays(simd, packet)) }
    }

    /// Rays that belong to no pixel.
    #[inline(always)]
    pub fn along(RayPacket { origin, direction }: RayPacket<S>) -> Self {
        let simd = origin.x.simd;
        let none = U::splat(simd, 0);
        Self {
            rays: RayPacket { origin, direction: direction.unit() },
            throughput: V3::one(simd),
            owner: none,
            skip: U::splat(simd, Hits::NO_INSTANCE),
            bounces: none,
            layers: none,
            path_length: splat(simd, 0.0),
            sampler: Sampler { key: none, sample: none },
            medium: none,
            blur: splat(simd, 0.0),
        }
    }

    #[inline(always)]
    pub fn query(&self, lanes: u16) -> RayQuery<S> {
        RayQuery { skip: self.skip, from_eye: bits(self.bounces.simd_eq(0)), ..RayQuery::new(self.rays, lanes) }
    }

    /// The rays that leave a surface in a unit direction, on its other side where they are `transmitted`.
    #[inline(always)]
    pub fn leaving(&self, surface: &Interaction<S>, hits: &Hits, direction: V3<S>, transmitted: Mask<S>) -> Self {
        Self {
            rays: RayPacket { origin: surface.point_behind().or(transmitted, surface.point), direction },
            skip: surface.left_for_good(hits, transmitted),
            path_length: self.path_length + surface.distance,
            ..*self
        }
    }

    /// The medium of the rays that leave a surface, on its other side where they are `transmitted`.
    #[inline(always)]
    pub fn medium_beyond(&self, world: &World, surface: &Interaction<S>, transmitted: Mask<S>) -> U<S> {
        if !world.has(feature::SOLID) {
            return self.medium;
        }
        let is_solid =
            (world.materials.gather(surface.material, Field::Colour).1.to_bits() & feature::SOLID).simd_ne(0);
        (transmitted & is_solid)
            .select(surface.front.select(surface.material, U::splat(self.medium.simd, 0)), self.medium)
    }

    /// Less what their media absorb on the way to a surface.
    #[inline(always)]
    pub fn throughput_after(&self, world: &World, distance: F<S>) -> V3<S> {
        let absorbs = world.has(feature::SOLID) && self.medium.simd_ne(0).any_true();
        if absorbs { self.throughput.times(attenuation(world, self.medium, distance)) } else { self.throughput }
    }

    /// The rays that pass straight through a surface of this opacity.
    #[inline(always)]
    pub fn through(&self, surface: &Interaction<S>, hits: &Hits, opacity: F<S>) -> Self {
        Self {
            throughput: self.throughput * (-opacity + 1.0),
            layers: self.layers + 1,
            sampler: self.sampler.fork(2),
            ..self.leaving(surface, hits, self.rays.direction, Mask::splat(opacity.simd, true))
        }
    }

    /// What the rays of `lanes` add to their pixels if they meet nothing. Until they bounce, that is a hole for the
    /// background.
    #[inline(always)]
    pub fn escaped(&self, world: &World, lanes: u16) -> Radiance<S> {
        let simd = self.owner.simd;
        let is_hole = self.bounces.simd_eq(0);
        let seen = match &world.surroundings {
            None => world.style.summand(sky(world, self.rays.direction)),
            Some(_) if lanes & !bits(is_hole) == 0 => V3::zero(simd),
            Some(surroundings) if world.style.paths => surroundings.seen(simd, self.rays.direction),
            Some(surroundings) => surroundings.blurred(simd, self.rays.direction, self.blur, lanes),
        };
        let light = V3::zero(simd).or(is_hole, self.throughput.times(seen));
        Radiance { light, clear: is_hole.select(self.throughput.x, splat(simd, 0.0)) }
    }

    #[rustfmt::skip]
    #[inline(always)]
    pub fn fields(&self) -> [U<S>; RAY_FIELDS] {
        let [origin, direction, throughput] =
            [self.rays.origin.to_bits(), self.rays.direction.to_bits(), self.throughput.to_bits()];
        [
            origin[0], origin[1], origin[2],
            direction[0], direction[1], direction[2],
            throughput[0], throughput[1], throughput[2],
            self.owner, self.skip, self.bounces, self.layers, self.path_length.to_bits(),
            self.sampler.key, self.sampler.sample, self.medium, self.blur.to_bits(),
        ]
    }

    #[inline(always)]
    pub fn from_fields(fields: &[U<S>]) -> Self {
        Self {
            rays: RayPacket { origin: V3::from_bits(&fields[0..3]), direction: V3::from_bits(&fields[3..6]) },
            throughput: V3::from_bits(&fields[6..9]),
            owner: fields[9],
            skip: fields[10],
            bounces: fields[11],
            layers: fields[12],
            path_length: from_bits(fields[13]),
            sampler: Sampler { key: fields[14], sample: fields[15] },
            medium: fields[16],
            blur: from_bits(fields[17]),
        }
    }
}
