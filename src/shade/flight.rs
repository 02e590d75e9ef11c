//! Rays on their way, with what they owe to their pixels.

use crate::film::Colour;
use crate::sampling::Sampler;
use crate::simd::*;
use crate::trace::{Hits, Query, Rays};
use crate::world::World;

#[derive(Clone, Copy)]
pub(crate) struct Flight<S: Simd> {
    /// With unit directions.
    pub rays: Rays<S>,
    /// The share of what a ray sees that reaches its pixel.
    pub weight: V3<S>,
    /// The sample that it belongs to: the packet times sixteen, plus the lane.
    pub owner: U<S>,
    pub skip: U<S>,
    pub bounces: U<S>,
    /// How far it has come from the eye.
    pub travelled: F<S>,
    pub sampler: Sampler<S>,
}

pub(crate) const FLIGHT_FIELDS: usize = 15;

impl<S: Simd> Flight<S> {
    #[inline(always)]
    pub fn from_camera(rays: Rays<S>, packet: usize, sampler: Sampler<S>) -> Self {
        let simd = sampler.key.simd;
        Self {
            rays: Rays { direction: rays.direction.unit(), ..rays },
            weight: V3::splat(simd, [1.0; 3]),
            owner: lane_numbers(simd) + (packet * LANES) as u32,
            skip: U::splat(simd, Hits::NO_INSTANCE),
            bounces: U::splat(simd, 0),
            travelled: splat(simd, 0.0),
            sampler,
        }
    }

    #[inline(always)]
    pub fn query(&self, lanes: u16) -> Query<S> {
        Query { skip: self.skip, ..Query::new(self.rays, lanes) }
    }

    /// The direction, and the width of a pixel's beam after a further distance.
    #[inline(always)]
    pub fn beam(&self, world: &World, distance: F<S>) -> (V3<S>, F<S>) {
        (self.rays.direction, world.view.pixel_width(self.travelled + distance))
    }

    /// What the rays add to their pixels if they meet nothing: the sky, or a hole in a transparent picture.
    #[inline(always)]
    pub fn escaped(&self, world: &World) -> Colour<S> {
        let simd = self.owner.simd;
        let hole = self.bounces.simd_eq(0) & Mask::splat(simd, world.assets.style.transparent);
        let light = V3::splat(simd, [0.0; 3]).or(hole, self.weight.times(sky(world, self.rays.direction)));
        Colour { light, clear: hole.select(self.weight.x, splat(simd, 0.0)) }
    }

    #[inline(always)]
    pub fn fields(&self) -> [U<S>; FLIGHT_FIELDS] {
        let ([a, b, c], [d, e, f], [g, h, i]) =
            (self.rays.origin.to_bits(), self.rays.direction.to_bits(), self.weight.to_bits());
        [
            a,
            b,
            c,
            d,
            e,
            f,
            g,
            h,
            i,
            self.owner,
            self.skip,
            self.bounces,
            self.travelled.to_bits(),
            self.sampler.key,
            self.sampler.sample,
        ]
    }

    #[inline(always)]
    pub fn from_fields(simd: S, fields: &[Lanes<u32>]) -> Self {
        Self {
            rays: Rays { origin: V3::from_bits(simd, &fields[0..3]), direction: V3::from_bits(simd, &fields[3..6]) },
            weight: V3::from_bits(simd, &fields[6..9]),
            owner: fields[9].load(simd),
            skip: fields[10].load(simd),
            bounces: fields[11].load(simd),
            travelled: from_bits(fields[12].load(simd)),
            sampler: Sampler { key: fields[13].load(simd), sample: fields[14].load(simd) },
        }
    }
}

/// What rays see that meet nothing.
#[inline(always)]
pub(crate) fn sky<S: Simd>(world: &World, direction: V3<S>) -> V3<S> {
    let (simd, style) = (direction.x.simd, &world.assets.style);
    if style.background.up == style.background.down {
        return V3::splat(simd, world.assets.plain_sky);
    }
    let (up, down) = (V3::splat(simd, style.background.up), V3::splat(simd, style.background.down));
    let colour = (up - down).mul_add(fma(direction.unit().y, 0.5, 0.5), down);
    if style.linear { colour.decoded() } else { colour }
}
