//! Phong shading with all that takes more rays: mirrors, glass, sheer surfaces and soft shadows.

use super::flight::FLIGHT_FIELDS;
use super::reach::{arriving, passing};
use super::{Flight, Look, Phong, Split};
use crate::film::{Colour, Colours};
use crate::sampling::{Sampler, in_disc};
use crate::simd::*;
use crate::trace::{Hits, Quarry, Query, Rays, Stream, Surface, Tracer, shadow_origin};
use crate::world::{Lamp, World, kind};

/// A ray that would bring less than this share to its pixel is not traced.
const FAINTEST: f32 = 1.0 / 1024.0;

/// What the rays of one pass share.
pub(crate) struct Lighting<'a> {
    pub world: &'a World<'a>,
    pub phong: &'a Phong<'a>,
    pub bounces: u32,
    /// The rays that a point which the eye sees sends to each light that has a size, and off a rough mirror.
    pub spread: u32,
}

/// For each light, the lanes of a packet that the rasterizer has found in shadow.
pub(crate) type KnownShadows<'a> = Option<&'a dyn Fn(usize) -> u16>;

#[derive(Default)]
pub(crate) struct Whitted {
    pub tracer: Tracer,
    waiting: Stream<FLIGHT_FIELDS>,
}

impl Whitted {
    /// Traces waiting rays, and those that they lead to, until fewer than `keep` are left.
    #[simd]
    pub fn follow<S: Simd>(&mut self, simd: S, lighting: &Lighting, keep: usize, colours: &mut Colours) {
        let lighting = Lighting { spread: lighting.spread.div_ceil(16), ..*lighting };
        while self.waiting.len() >= keep {
            let (fields, lanes) = self.waiting.pop();
            let flight = Flight::from_fields(simd, &fields);
            let hits = self.tracer.nearest(lighting.world, &flight.query(lanes), Quarry::Nearest);
            colours.add(flight.owner, &self.shade(simd, &lighting, &flight, &hits, None), lanes);
        }
    }

    /// What these hits add to their pixels at once. The rays that they send on are left waiting.
    #[simd]
    #[inline(never)]
    pub fn shade<S: Simd>(
        &mut self,
        simd: S,
        lighting: &Lighting,
        flight: &Flight<S>,
        hits: &Hits,
        known: KnownShadows,
    ) -> Colour<S> {
        let (world, phong, escaped) = (lighting.world, lighting.phong, flight.escaped(lighting.world));
        let hit = hits.instance.load(simd).simd_ne(Hits::NO_INSTANCE);
        if !hit.any_true() {
            return escaped;
        }
        let surface = self.tracer.surface(simd, world, &flight.rays, hits);
        let look = Look::at(simd, world, hits, &surface, flight.beam(world, surface.distance), bits(hit));
        let site = look.site(world, hits, &surface, flight.rays.direction);
        let mut sums = phong.begin(site.point, site.normal, site.direction, surface.material);
        // A polygon that is not flat faces a light as a whole, or not at all.
        let surface = Surface { normal: site.normal.or(look.is(kind::PER_POLYGON), surface.normal), ..surface };
        let open = hit & !look.is(kind::EMITTER) & look.opacity.simd_gt(0.0);
        for (index, light) in world.lights.iter().enumerate() {
            let dark = known.filter(|_| light.radius == 0.0).map(|dark| dark(index));
            let lanes = bits(open) & !dark.unwrap_or(0);
            let sampler = flight.sampler.fork(LIGHTS + index as u32);
            let share = if world.assets.style.shadows || world.assets.materials.any & kind::PER_POLYGON == 0 {
                self.light_share(lighting, light, (hits, &surface), (lanes, dark.is_some()), sampler)
            } else {
                V3::splat(simd, [1.0; 3])
            };
            phong.add(&mut sums, light, share.times(V3::splat(simd, light.intensity)), open);
        }
        let (zero, bare) = (splat(simd, 0.0), look.is(kind::METAL | kind::GLASS | kind::EMITTER));
        let own = phong.colour(&sums, V3::splat(simd, [0.0; 3]).or(bare, look.colour), look.kd) + look.emitted;
        let may_bounce = flight.bounces.simd_lt(lighting.bounces);
        let reflect = may_bounce.select(look.reflect, zero);
        if look.is(kind::OPTICAL).any_true() {
            let rough = look.is(kind::OPTICAL) & look.fuzz.simd_gt(0.0) & flight.bounces.simd_eq(0);
            let count = if rough.any_true() { lighting.spread } else { 1 };
            let weight = (flight.weight * splat(simd, 1.0 / count as f32)).or(rough, flight.weight);
            for ray in 0..count {
                let sample = rough.select(flight.sampler.sample * count + ray, flight.sampler.sample);
                let share = Flight { weight, sampler: Sampler { sample, ..flight.sampler }, ..*flight };
                self.send_on(&share, (hits, &surface), &look, if ray == 0 { hit } else { rough }, may_bounce);
            }
        }
        let light = own.times(flight.weight) * fma(-reflect, look.opacity, look.opacity);
        Colour { light: light.or(hit, escaped.light), clear: hit.select(zero, escaped.clear) }
    }

    /// How much of a light reaches the points in `lanes`. `clear` says that nothing opaque is in the way.
    #[inline(always)]
    fn light_share<S: Simd>(
        &mut self,
        lighting: &Lighting,
        light: &Lamp,
        (hits, surface): (&Hits, &Surface<S>),
        (lanes, clear): (u16, bool),
        sampler: Sampler<S>,
    ) -> V3<S> {
        let (world, simd) = (lighting.world, surface.offset.simd);
        let (mut query, aim) =
            (toward(V3::splat(simd, light.place), hits, surface, lanes), U::splat(simd, Hits::NO_INSTANCE));
        if clear {
            return passing(&mut self.tracer, world, &query, aim);
        }
        // From outside, a ball hides just what its disc does.
        let (centre, count) = (query.rays.direction, if light.radius > 0.0 { lighting.spread } else { 1 });
        let mut sum = V3::splat(simd, [0.0; 3]);
        for ray in 0..count {
            if light.radius > 0.0 {
                let square = Sampler { sample: sampler.sample * count + ray, ..sampler }.pair();
                query.rays.direction = in_disc(centre.unit(), square).mul_add(splat(simd, light.radius), centre);
            }
            sum = sum + arriving(&mut self.tracer, world, &query, aim);
        }
        sum * splat(simd, 1.0 / count as f32)
    }

    /// Queues the reflected ray, the refracted one, and the one that passes straight through.
    #[inline(always)]
    fn send_on<S: Simd>(
        &mut self,
        flight: &Flight<S>,
        (hits, surface): (&Hits, &Surface<S>),
        look: &Look<S>,
        lanes: Mask<S>,
        may_bounce: Mask<S>,
    ) {
        let (simd, direction) = (look.kd.simd, flight.rays.direction);
        let (black, white) = (V3::splat(simd, [0.0; 3]), V3::splat(simd, [1.0; 3]));
        let (split, glass) = (Split::new(direction, surface, look, flight.sampler.fork(FUZZ)), look.is(kind::GLASS));
        let finish = look.colour.or(look.is(kind::METAL), (white * split.fresnel).or(glass, black));
        let rest = -look.reflect + 1.0;
        let reflected = finish.mul_add(rest, white * look.reflect) * look.opacity;
        let refracted =
            look.colour.or(surface.front, white).or(glass, black) * (rest * look.opacity * (-split.fresnel + 1.0));
        let (optical, behind) = (lanes & look.is(kind::OPTICAL), surface.point_behind());
        let ways = [
            (surface.point, split.reflected, reflected, optical & may_bounce),
            (behind, split.refracted, refracted, optical & glass & may_bounce),
            (behind, direction, white * (-look.opacity + 1.0), optical),
        ];
        for (way, (origin, direction, share, lanes)) in (0..).zip(ways) {
            let weight = flight.weight.times(share);
            let lanes = lanes & weight.largest().simd_gt(FAINTEST);
            if lanes.any_true() {
                let next = Flight {
                    rays: Rays { origin, direction },
                    weight,
                    owner: flight.owner,
                    skip: surface.left_for_good(hits, Mask::splat(simd, way > 0)),
                    bounces: flight.bounces + u32::from(way < 2),
                    travelled: flight.travelled + surface.distance,
                    sampler: flight.sampler.fork(way),
                };
                self.waiting.push(&next.fields(), lanes);
            }
        }
    }
}

/// The forks of a sampler, after the three ways on.
const FUZZ: u32 = 3;
const LIGHTS: u32 = 4;

/// The segments to `target` from those of `lanes` that face it.
#[inline(always)]
pub(crate) fn toward<S: Simd>(target: V3<S>, hits: &Hits, surface: &Surface<S>, lanes: u16) -> Query<S> {
    let cosine = surface.normal.dot((target - surface.point).unit());
    let origin = shadow_origin(surface.point, surface.normal, surface.bulge, cosine);
    let skip = surface.left_for_good(hits, Mask::splat(cosine.simd, false));
    Query {
        rays: Rays { origin, direction: target - origin },
        lanes: lanes & bits(cosine.simd_gt(0.0)),
        skip,
        limit: 1.0,
    }
}
