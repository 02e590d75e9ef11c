//! Path tracing: global illumination in linear light.
//!
//! Sixteen paths take each step together, and those that go on are packed into full packets again. At a matte surface a
//! path takes light both from a spot that it picks on an emitter and from what its next ray happens to hit, and the
//! power heuristic weighs the two (Veach 1995).

mod direct;
mod emitters;

use std::f32::consts::FRAC_1_PI;

use crate::film::{Colour, Colours};
use crate::sampling::cosine_weighted;
use crate::shade::{FLIGHT_FIELDS, Flight, Look, Split, kept_above};
use crate::simd::*;
use crate::trace::{Hits, Quarry, Rays, Stream, Surface, Tracer};
use crate::world::{World, kind};
use emitters::Emitters;

/// Russian roulette starts after this many bounces. The brightest paths still end now and then.
const SAFE_BOUNCES: u32 = 3;
const MOST_SURVIVAL: f32 = 0.98;

/// The forks of a path's sampler at each step.
mod fork {
    pub const CHOICE: u32 = 0;
    pub const DIRECTION: u32 = 1;
    pub const EMITTER: u32 = 2;
    pub const NEXT_STEP: u32 = 3;
    pub const LIGHTS: u32 = 4;
}

/// What all the paths of a picture share.
pub(crate) struct Integrator<'a> {
    world: &'a World<'a>,
    emitters: Emitters,
    bounces: u32,
    clamp: f32,
}

impl<'a> Integrator<'a> {
    pub fn new(world: &'a World<'a>, bounces: Option<u32>, clamp: Option<f32>) -> Self {
        Self {
            world,
            emitters: Emitters::new(world),
            bounces: bounces.unwrap_or(u32::MAX),
            clamp: clamp.unwrap_or(f32::MAX),
        }
    }
}

struct Paths<S: Simd> {
    flight: Flight<S>,
    /// What each has gathered for its pixel.
    light: V3<S>,
    /// The density of its direction if it last bounced off something matte, else 0.
    density: F<S>,
    /// How far it had travelled at that bounce, or a negative number if it has met nothing matte yet.
    last_matte: F<S>,
}

const FIELDS: usize = FLIGHT_FIELDS + 5;

impl<S: Simd> Paths<S> {
    #[inline(always)]
    fn fields(&self) -> [U<S>; FIELDS] {
        let ([red, green, blue], mut fields) = (self.light.to_bits(), [self.flight.owner; FIELDS]);
        fields[..FLIGHT_FIELDS].copy_from_slice(&self.flight.fields());
        fields[FLIGHT_FIELDS..].copy_from_slice(&[red, green, blue, self.density.to_bits(), self.last_matte.to_bits()]);
        fields
    }

    #[inline(always)]
    fn from_fields(simd: S, fields: &[Lanes<u32>; FIELDS]) -> Self {
        let own = &fields[FLIGHT_FIELDS..];
        let (density, last_matte) = (from_bits(own[3].load(simd)), from_bits(own[4].load(simd)));
        Self { flight: Flight::from_fields(simd, fields), light: V3::from_bits(simd, &own[..3]), density, last_matte }
    }
}

/// Where sixteen paths have arrived.
struct Vertex<S: Simd> {
    hits: Hits,
    surface: Surface<S>,
    look: Look<S>,
}

/// One thread's paths.
#[derive(Default)]
pub(crate) struct PathTracer {
    pub tracer: Tracer,
    waiting: Stream<FIELDS>,
}

impl PathTracer {
    /// Starts a path on each of the camera's rays, and follows all the full packets of paths that there are.
    #[inline(always)]
    pub fn start<S: Simd>(&mut self, integrator: &Integrator, flight: Flight<S>, colours: &mut Colours) {
        let simd = flight.owner.simd;
        let paths = Paths {
            flight,
            light: V3::splat(simd, [0.0; 3]),
            density: splat(simd, 0.0),
            last_matte: splat(simd, -1.0),
        };
        self.step(simd, integrator, &paths, (u16::MAX, Quarry::Visible), colours);
        self.follow(simd, integrator, LANES, colours);
    }

    /// Follows the waiting paths until fewer than `keep` are left.
    #[inline(always)]
    pub fn follow<S: Simd>(&mut self, simd: S, integrator: &Integrator, keep: usize, colours: &mut Colours) {
        while self.waiting.len() >= keep {
            let (fields, lanes) = self.waiting.pop();
            self.step(simd, integrator, &Paths::from_fields(simd, &fields), (lanes, Quarry::Nearest), colours);
        }
    }

    /// Takes the paths in `lanes` to their next surface. Those that end there hand their light to their pixels.
    #[simd]
    #[inline(never)]
    fn step<S: Simd>(
        &mut self,
        simd: S,
        integrator: &Integrator,
        paths: &Paths<S>,
        (lanes, quarry): (u16, Quarry),
        colours: &mut Colours,
    ) {
        let (world, flight) = (integrator.world, &paths.flight);
        let hits = self.tracer.nearest(world, &flight.query(lanes), quarry);
        let (hit, escaped) = (hits.instance.load(simd).simd_ne(Hits::NO_INSTANCE), flight.escaped(world));
        let (mut light, mut ended) = (paths.light + escaped.light, lanes);
        if hit.any_true() {
            let surface = self.tracer.surface(simd, world, &flight.rays, &hits);
            let look = Look::at(simd, world, &hits, &surface, flight.beam(world, surface.distance), bits(hit));
            let (next, alive) = self.scatter(integrator, paths, &Vertex { hits, surface, look }, hit);
            self.waiting.push(&next.fields(), alive);
            (light, ended) = (next.light.or(hit, light), lanes & !bits(alive));
        }
        let light = light.min(V3::splat(simd, [integrator.clamp; 3]));
        colours.add(flight.owner, &Colour { light, clear: hit.select(splat(simd, 0.0), escaped.clear) }, ended);
    }

    /// Gathers the light at a vertex, and picks each path's way on. Returns the paths, and those that go on.
    #[inline(always)]
    fn scatter<S: Simd>(
        &mut self,
        integrator: &Integrator,
        paths: &Paths<S>,
        vertex: &Vertex<S>,
        hit: Mask<S>,
    ) -> (Paths<S>, Mask<S>) {
        let (Vertex { hits, surface, look }, flight, simd) = (vertex, &paths.flight, paths.density.simd);
        let [choice, roulette] = flight.sampler.fork(fork::CHOICE).pair();
        let way = Way::choose(flight, vertex, choice, hit);
        let mut gathered = V3::splat(simd, [0.0; 3]);
        if (look.is(kind::GLOWING) & !way.straight).any_true() {
            gathered = (look.emitted * integrator.emission_weight(paths, vertex)).or(!way.straight, gathered);
        }
        let may_bounce = flight.bounces.simd_lt(integrator.bounces);
        if way.matte.any_true() {
            let direct = integrator.direct_light(&mut self.tracer, flight.sampler, vertex, bits(way.matte), may_bounce);
            let ambient =
                (direct + V3::splat(simd, integrator.world.assets.ambient)).or(paths.last_matte.simd_lt(0.0), direct);
            gathered = (gathered + ambient.times(look.colour)).or(way.matte, gathered);
        }

        let weight = flight.weight.times(way.tint);
        let at_risk = flight.bounces.simd_ge(SAFE_BOUNCES) & !way.straight;
        let survival = at_risk.select(weight.largest().min(MOST_SURVIVAL), splat(simd, 1.0));
        let alive =
            way.goes_on & (may_bounce | way.straight) & roulette.simd_lt(survival) & weight.largest().simd_gt(0.0);
        let travelled = flight.travelled + surface.distance;
        let density = way.matte.select(look.normal.dot(way.direction).max(1e-6) * FRAC_1_PI, splat(simd, 0.0));
        let next = Paths {
            flight: Flight {
                rays: Rays { origin: surface.point_behind().or(way.through, surface.point), direction: way.direction },
                weight: weight * (splat(simd, 1.0) / survival),
                owner: flight.owner,
                skip: surface.left_for_good(hits, way.through),
                bounces: way.straight.select(flight.bounces, flight.bounces + 1),
                travelled,
                sampler: flight.sampler.fork(fork::NEXT_STEP),
            },
            light: paths.light + gathered.times(flight.weight),
            density: way.straight.select(paths.density, density),
            last_matte: way.matte.select(travelled, paths.last_matte),
        };
        (next, alive)
    }
}

/// The way on that each path has picked.
struct Way<S: Simd> {
    direction: V3<S>,
    tint: V3<S>,
    goes_on: Mask<S>,
    matte: Mask<S>,
    /// To the other side of the surface; and `straight` as if it were not there.
    through: Mask<S>,
    straight: Mask<S>,
}

impl<S: Simd> Way<S> {
    /// Each way is picked with the probability of its share, so only its tint is left to weigh the path.
    #[inline(always)]
    fn choose(flight: &Flight<S>, Vertex { surface, look, .. }: &Vertex<S>, choice: F<S>, hit: Mask<S>) -> Self {
        let (simd, sampler) = (choice.simd, flight.sampler.fork(fork::DIRECTION));
        let (goes_on, never) = (hit & !look.is(kind::EMITTER), Mask::splat(simd, false));
        let direction = kept_above(cosine_weighted(look.normal, sampler.pair()), surface.face);
        let diffuse = Self { direction, tint: look.colour, goes_on, matte: goes_on, through: never, straight: never };
        if !look.is(kind::OPTICAL).any_true() {
            return diffuse;
        }
        let (split, white) = (Split::new(flight.rays.direction, surface, look, sampler), V3::splat(simd, [1.0; 3]));
        let mirror_below = look.opacity * look.reflect;
        let (straight, mirror) = (hit & choice.simd_ge(look.opacity), choice.simd_lt(mirror_below));
        let finish = !straight & !mirror;
        let (metal, glass) = (finish & look.is(kind::METAL), finish & look.is(kind::GLASS));
        let refracts = glass & choice.simd_ge(fma(look.opacity - mirror_below, split.fresnel, mirror_below));
        let matte = goes_on & finish & !metal & !glass;
        Self {
            direction: direction
                .or(matte, flight.rays.direction.or(straight, split.refracted.or(refracts, split.reflected))),
            tint: look.colour.or(matte | metal | (refracts & surface.front), white),
            goes_on: goes_on | straight,
            matte,
            through: straight | refracts,
            straight,
        }
    }
}
