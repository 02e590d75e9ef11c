//! Taking paths from vertex to vertex.

use super::Emitters;
use super::direct::{DirectLight, emission_weight, power_heuristic};
use super::state::{PATH_FIELDS, PathState, fork};
use crate::base::film::{Radiance, RadianceBuffer};
use crate::base::simd::*;
use crate::engine::prepared::feature;
use crate::engine::shade::{Bsdf, Floor, FloorShadows, RayState, Vertex};
use crate::engine::trace::{Hits, RayKind, RayQuery, RayQueue, Tracer};
use crate::engine::world::World;

/// Russian roulette keeps the root mean square of a path's throughput from falling below this. Higher is noisier, and
/// lower is slower.
const LEAST_THROUGHPUT: f32 = 0.28;
/// After this many bounces even the brightest paths end now and then.
const SAFE_BOUNCES: u32 = 8;
const MOST_SURVIVAL: f32 = 0.98;

/// What all the paths of a picture share.
pub(crate) struct PathJob<'a, 'w> {
    pub world: &'a World<'w>,
    pub emitters: &'a Emitters,
    pub max_bounces: u32,
    /// The most light that a path may carry.
    pub clamp: f32,
    pub floor: Option<(&'a Floor, &'a FloorShadows)>,
}

/// One thread's paths.
#[derive(Default)]
pub(crate) struct PathTracer {
    pub tracer: Tracer,
    waiting: RayQueue<PATH_FIELDS>,
}

impl PathTracer {
    /// Starts a path on each of the camera's rays, and follows all the full packets of paths that there are.
    #[inline(always)]
    pub fn start<S: Simd, B: Bsdf<S>>(&mut self, simd: S, job: &PathJob, ray: RayState<S>, sums: &mut RadianceBuffer) {
        self.step::<S, B>(simd, job, &PathState::new(ray), u16::MAX, RayKind::Camera, sums);
        self.follow::<S, B>(simd, job, LANES, sums);
    }

    /// Follows the waiting paths until fewer than `keep` are left.
    #[inline(always)]
    pub fn follow<S: Simd, B: Bsdf<S>>(&mut self, simd: S, job: &PathJob, keep: usize, sums: &mut RadianceBuffer) {
        while self.waiting.len() >= keep {
            let (fields, lanes) = self.waiting.pop(simd);
            self.step::<S, B>(simd, job, &PathState::from_fields(&fields), lanes, RayKind::Scattered, sums);
        }
    }

    /// Takes the paths in `lanes` to their next surface. Those that end there hand their light to their pixels.
    #[simd]
    #[inline(never)]
    fn step<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        job: &PathJob,
        path: &PathState<S>,
        lanes: u16,
        kind: RayKind,
        sums: &mut RadianceBuffer,
    ) {
        let hits = self.tracer.nearest(job.world, &path.ray.query(lanes), kind);
        let is_hit = mask(simd, hits.lanes(simd));
        let escaped = self.escaped::<S, B>(simd, job, path, lanes & !hits.lanes(simd));
        let mut light = path.light + escaped.light;
        let mut ended = lanes;
        if is_hit.any_true() {
            let (next, alive) = self.scatter::<S, B>(simd, job, path, &hits);
            self.waiting.push(simd, &next.fields(), alive);
            light = next.light.or(is_hit, light);
            ended &= !alive;
        }
        let light = light.min(V3::splat(simd, [job.clamp; 3]));
        sums.scatter(path.ray.owner, &Radiance { light, clear: is_hit.select(splat(simd, 0.0), escaped.clear) }, ended);
    }

    /// What the paths of `lanes` add to their pixels if they meet nothing.
    #[inline(always)]
    fn escaped<S: Simd, B: Bsdf<S>>(&mut self, simd: S, job: &PathJob, path: &PathState<S>, lanes: u16) -> Radiance<S> {
        let mut escaped = path.ray.escaped(job.world, lanes);
        let is_shared = mask(simd, lanes) & path.density.simd_gt(0.0);
        if let Some(distribution) = job.emitters.environment.as_ref().filter(|_| is_shared.any_true()) {
            let weight = power_heuristic(path.density, distribution.density(simd, path.ray.rays.direction));
            escaped.light = (escaped.light * weight).or(is_shared, escaped.light);
        }
        if let Some((floor, shadows)) = job.floor {
            let query = RayQuery::new(path.ray.rays, lanes & bits(escaped.clear.simd_gt(0.0)));
            escaped.clear *= shadows.left::<S, B>(simd, &mut self.tracer, job.world, floor, &query);
        }
        escaped
    }

    /// Gathers the light at a vertex, and picks each path's way on. Returns the paths, and those that go on.
    #[inline(always)]
    fn scatter<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        job: &PathJob,
        path: &PathState<S>,
        hits: &Hits,
    ) -> (PathState<S>, u16) {
        let world = job.world;
        let ray = &path.ray;
        let surface = self.tracer.interaction(simd, world, &ray.rays, hits);
        let arriving = ray.throughput_after(world, surface.distance);
        let stored = surface.stored();
        let vertex = Vertex::traced(ray, hits, hits.lanes(simd), &stored);
        let bsdf = B::at(world, &vertex.shading_point(simd));

        // Some paths pass a sheer surface as if it were not there.
        let chooser = ray.sampler.fork(fork::CHOICE);
        let has_choice = world.style.physical || bsdf.uses(feature::SCATTERS);
        let [roulette, mut choice] = if has_choice { chooser.pair() } else { [chooser.single(), splat(simd, 0.0)] };
        let mut passes = Mask::splat(simd, false);
        if bsdf.uses(feature::SHEER) {
            let opacity = bsdf.opacity(world);
            passes = choice.simd_ge(opacity);
            choice /= opacity.max(f32::MIN_POSITIVE);
        }
        let stops = mask(simd, vertex.lanes) & !passes;

        // Gather what the surface gives off, and what it reflects of the lights.
        let may_bounce = ray.bounces.simd_lt(job.max_bounces);
        let mut gathered = V3::zero(simd);
        if bsdf.uses(feature::GLOWING) {
            let emitted = bsdf.emitted(world);
            let weight =
                emission_weight(world, job.emitters, path, hits, &surface, stops & emitted.largest().simd_gt(0.0));
            gathered = emitted * weight;
        }
        let share = if bsdf.uses(feature::MIRROR) { -bsdf.mirror_share(world) + 1.0 } else { splat(simd, 1.0) };
        let reflects = stops & bsdf.reflecting(world) & share.simd_gt(0.0);
        if reflects.any_true() {
            let direct =
                DirectLight { world, vertex: &vertex, bsdf: &bsdf, lanes: bits(reflects), sampler: ray.sampler };
            let direct = direct.gather(simd, &mut self.tracer, job.emitters, may_bounce);
            let ambient = bsdf.ambient(world, None).or(path.last_diffuse.simd_lt(0.0), V3::zero(simd));
            gathered = (direct + ambient).mul_add(share, gathered).or(reflects, gathered);
        }

        // Pick the way on, and play Russian roulette.
        let sample = bsdf.sample(world, &surface, choice, ray.sampler.fork(fork::DIRECTION));
        let throughput = arriving.or(passes, arriving.times(sample.lobe.weight));
        let survival = survival(throughput, ray.bounces, passes);
        let is_alive = (may_bounce | passes) & roulette.simd_lt(survival) & throughput.largest().simd_gt(0.0);

        let direction = ray.rays.direction.or(passes, sample.lobe.direction);
        let leaving = ray.leaving(&surface, hits, direction, passes | sample.transmitted);
        let next = PathState {
            ray: RayState {
                throughput: throughput * (splat(simd, 1.0) / survival),
                bounces: passes.select(ray.bounces, ray.bounces + 1),
                sampler: ray.sampler.fork(fork::NEXT_VERTEX),
                medium: ray.medium_beyond(world, &surface, sample.transmitted & !passes),
                ..leaving
            },
            light: gathered.times_plus(arriving, path.light).or(stops, path.light),
            density: (passes | sample.passes).select(path.density, sample.density),
            last_diffuse: (stops & sample.density.simd_gt(0.0)).select(leaving.path_length, path.last_diffuse),
        };
        (next, vertex.lanes & bits(is_alive))
    }
}

/// The chance that a path lives through Russian roulette (Arvo and Kirk 1990). It plays none at its first bounce, nor
/// where it `passes` straight on.
#[inline(always)]
fn survival<S: Simd>(throughput: V3<S>, bounces: U<S>, passes: Mask<S>) -> F<S> {
    let one = splat(bounces.simd, 1.0);
    let most = bounces.simd_ge(SAFE_BOUNCES).select(splat(bounces.simd, MOST_SURVIVAL), one);
    let chance = rough_sqrt(throughput.length_squared() * (1.0 / 3.0)) * LEAST_THROUGHPUT.recip();
    (bounces.simd_gt(0) & !passes).select(chance.min(most), one)
}
