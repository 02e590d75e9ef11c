//! Shading the camera's hits, and following the rays that they send on.

use super::direct::{ShadowRays, local_light};
use super::sheer_stack::{DEEP, SheerStack};
use crate::base::film::{Radiance, RadianceBuffer};
use crate::base::sampling::Sampler;
use crate::base::simd::*;
use crate::engine::prepared::feature;
use crate::engine::shade::phong::SimpleShader;
use crate::engine::shade::{Bsdf, CameraHits, RAY_FIELDS, RayState, Vertex};
use crate::engine::shadow::Shadow;
use crate::engine::trace::{RayKind, RayQueue, Tracer};
use crate::engine::world::World;

/// A ray that would bring less than this share to its pixel is not traced.
const FAINTEST: f32 = 1.0 / 1024.0;
/// Under the physically based model, nor is one after the first bounce that has less than this share of its parent,
/// or that share of its sample.
const FAINT_BRANCH: f32 = 0.15;
const FAINT_RAY: f32 = 0.04;

/// What is seen past another surface sends this many times fewer rays.
const FEWER_RAYS: u32 = 16;

/// The fork of a sampler that rough surfaces take, after those of the three ways on.
const ROUGHNESS: u32 = 3;

/// What is left to a surface itself, once its rays are on their way.
struct Remainder<S: Simd> {
    /// Of its local light.
    share: F<S>,
    untraced: V3<S>,
}

impl<S: Simd> Remainder<S> {
    #[inline(always)]
    fn with(&self, local_light: V3<S>) -> V3<S> {
        local_light * self.share + self.untraced
    }
}

#[derive(Default)]
pub(crate) struct Whitted {
    pub tracer: Tracer,
    waiting: RayQueue<RAY_FIELDS>,
    simple: SimpleShader,
}

impl Whitted {
    /// Sets the radiance of each packet.
    #[simd]
    #[inline(never)]
    pub fn shade<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        world: &World,
        seen: &CameraHits,
        radiance: &mut RadianceBuffer,
    ) {
        // Most packets need no rays.
        if world.style.physical || seen.occlusion.is_some() {
            self.simple.put_off_all(simd, seen, radiance);
        } else {
            self.simple.shade(simd, world, seen, radiance);
        }
        if world.style.blends_light {
            for packet in seen.receivers.order.iter().map(|&packet| packet as usize) {
                let shown = radiance.get(simd, packet);
                radiance.set(packet, Radiance { light: world.style.summand(shown.light), ..shown });
            }
        }

        // Shade the others, and follow their rays as soon as those fill a packet.
        let shadow_rays = ShadowRays {
            count: seen.rays_per_sample,
            are_settled: seen.are_shadows_settled,
            transmittances: None,
            openness: None,
        };
        for at in 0..self.simple.put_off.len() {
            let slot = self.simple.put_off[at];
            let (packet, vertex) = seen.vertex(slot);
            let bsdf = B::at(world, &vertex.shading_point(simd));
            let known = |light: usize| seen.shadows.of(light, slot);
            let shadow_rays = ShadowRays { openness: self.openness(world, seen, &vertex, &bsdf), ..shadow_rays };
            let mut light =
                world.style.summand(local_light(&mut self.tracer, world, &vertex, &bsdf, known, &shadow_rays));
            if bsdf.uses(feature::SCATTERS) {
                light = self.scatter(simd, world, seen, &{ vertex }, &{ bsdf }, true).with(light);
            }
            radiance.set(packet, Radiance::in_lanes(light, vertex.lanes));
            if self.waiting.len() >= LANES {
                self.follow::<S, B>(simd, world, seen, LANES, radiance);
            }
        }
        self.follow::<S, B>(simd, world, seen, 1, radiance);
    }

    /// Traces waiting rays, and those that they lead to, until fewer than `keep` are left.
    #[simd]
    #[inline(never)]
    fn follow<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        world: &World,
        seen: &CameraHits,
        keep: usize,
        radiance: &mut RadianceBuffer,
    ) {
        while self.waiting.len() >= keep {
            let (fields, lanes) = self.waiting.pop(simd);
            let mut state = RayState::from_fields(&fields);
            let deep = lanes & bits(state.layers.simd_ge(DEEP));
            if deep != 0 {
                self.follow_stack::<S, B>(simd, world, seen, &state, deep, radiance);
            }

            let hits = self.tracer.nearest(world, &state.query(lanes & !deep), RayKind::Scattered);
            let missed = lanes & !deep & !hits.lanes(simd);
            radiance.scatter(state.owner, &state.escaped(world, missed), missed);
            if hits.lanes(simd) != 0 {
                let surface = self.tracer.interaction(simd, world, &state.rays, &hits).stored();
                state.throughput = state.throughput_after(world, surface.distance.load(simd));
                let vertex = Vertex::traced(&state, &hits, hits.lanes(simd), &surface);
                self.shade_traced::<S, B>(simd, world, seen, &vertex, None, radiance);
            }
        }
    }

    /// Follows some lanes straight through all the layers that they meet.
    #[simd]
    #[inline(never)]
    fn follow_stack<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        world: &World,
        seen: &CameraHits,
        state: &RayState<S>,
        lanes: u16,
        radiance: &mut RadianceBuffer,
    ) {
        let hits = self.tracer.nearest(world, &state.query(lanes), RayKind::Scattered);
        let mut stack = SheerStack::new(*state, lanes, hits);
        let mut shares = Vec::new();
        loop {
            let missed = stack.lanes & !stack.hits.lanes(simd);
            radiance.scatter(stack.state.owner, &stack.state.escaped(world, missed), missed);
            if stack.hits.lanes(simd) == 0 {
                return;
            }
            stack.advance::<B>(simd, &mut self.tracer, world, FAINTEST);
            for (index, layer) in stack.layers.iter().enumerate() {
                stack.transmittances(index, &mut shares);
                self.shade_traced::<S, B>(simd, world, seen, &layer.vertex(), Some(&shares), radiance);
            }
        }
    }

    /// Adds what some traced rays have hit to their pixels. In a stack, `transmittances` are known.
    #[simd]
    #[inline(never)]
    fn shade_traced<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        world: &World,
        seen: &CameraHits,
        vertex: &Vertex<S>,
        transmittances: Option<&[V3<S>]>,
        radiance: &mut RadianceBuffer,
    ) {
        let bsdf = B::at(world, &vertex.shading_point(simd));
        let shadow_rays = ShadowRays {
            count: seen.rays_per_sample.div_ceil(FEWER_RAYS),
            are_settled: false,
            transmittances,
            openness: self.openness(world, seen, vertex, &bsdf),
        };
        let known = |_| if world.style.shadows { Shadow::UNKNOWN } else { Shadow::NONE };
        let mut light = world.style.summand(local_light(&mut self.tracer, world, vertex, &bsdf, known, &shadow_rays));
        if bsdf.uses(feature::SCATTERS) {
            light = self.scatter(simd, world, seen, vertex, &bsdf, transmittances.is_none()).with(light);
        }
        let state = vertex.state(simd);
        radiance.scatter(state.owner, &Radiance::opaque(light.times(state.throughput)), vertex.lanes);
    }

    /// With ambient occlusion: the share of the directions that are open, where that matters.
    #[inline(always)]
    fn openness<S: Simd, B: Bsdf<S>>(
        &mut self,
        world: &World,
        seen: &CameraHits,
        vertex: &Vertex<S>,
        bsdf: &B,
    ) -> Option<F<S>> {
        let cache = seen.occlusion?;
        let simd = bsdf.point().x.simd;
        let share = vertex.throughput(simd).largest() * bsdf.opacity(world) * (1.0 / seen.samples_per_pixel as f32);
        let share = (mask(simd, vertex.lanes) & bsdf.needs_ambient(world)).select(share, splat(simd, 0.0));
        Some(cache.openness::<S, B>(simd, &mut self.tracer, world, vertex, share))
    }

    /// Queues the reflected and the refracted rays, and if they are to `pass`, those that go straight through.
    #[simd]
    #[inline(never)]
    fn scatter<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        world: &World,
        seen: &CameraHits,
        vertex: &Vertex<S>,
        bsdf: &B,
        pass: bool,
    ) -> Remainder<S> {
        let mut untraced = V3::zero(simd);
        let state = vertex.state(simd);
        let surface = self.tracer.interaction(simd, world, &state.rays, vertex.hits);
        let opacity = bsdf.opacity(world);
        let may_bounce = state.bounces.simd_lt(seen.max_bounces);
        if pass && bsdf.uses(feature::SHEER) {
            self.queue(&state.through(&surface, vertex.hits, opacity), vertex.lanes);
        }

        if bsdf.uses(feature::SCATTERS & !feature::SHEER) {
            // What the eye sees of a rough surface is shared among several rays.
            let is_shared = bsdf.is_rough(world) & state.bounces.simd_eq(0);
            let count = match bits(is_shared) & vertex.lanes {
                0 => 1,
                _ if state.layers.simd_eq(0).all_true() => seen.rays_per_sample,
                _ => seen.rays_per_sample.div_ceil(FEWER_RAYS),
            };
            let count = count.min(bsdf.rays_per_pixel().div_ceil(seen.samples_per_pixel));
            let share = is_shared.select(opacity * (1.0 / count as f32), opacity);
            let throughput = state.throughput * share;
            for ray in 0..count {
                let sample = is_shared.select(state.sampler.sample * count + ray, state.sampler.sample);
                let sampler = Sampler { sample, ..state.sampler };
                let for_roughness = for_roughness(world, seen, sampler, state.owner, count);
                let lanes = vertex.lanes & if ray == 0 { u16::MAX } else { bits(is_shared) };
                for (way, lobe) in (0..).zip(bsdf.specular_lobes(world, &surface, for_roughness, is_shared)) {
                    let transmitted = Mask::splat(simd, way == 1);
                    let next = RayState {
                        throughput: throughput.times(lobe.weight),
                        medium: state.medium_beyond(world, &surface, transmitted),
                        blur: state.blur.max(bsdf.blur(is_shared)),
                        bounces: state.bounces + 1,
                        sampler: sampler.fork(way),
                        ..state.leaving(&surface, vertex.hits, lobe.direction, transmitted)
                    };
                    let mut traced = lanes & bits(may_bounce);

                    // A faint branch of a branch would double the rays. It sees the environment, as a gloss does.
                    if let Some(surroundings) = &world.surroundings {
                        let weight = lobe.weight.largest();
                        let is_strong = weight.simd_gt(FAINT_BRANCH) & next.throughput.largest().simd_gt(FAINT_RAY);
                        traced &= bits(state.bounces.simd_eq(0) | is_strong);
                        let shows = weight.simd_gt(0.0) & (may_bounce | bsdf.mirror_share(world).simd_eq(0.0));
                        let rest = lanes & !traced & bits(shows);
                        if rest != 0 {
                            let light = surroundings.blurred(simd, lobe.direction, next.blur, rest).times(lobe.weight);
                            untraced = light.mul_add(share, untraced).or(mask(simd, rest), untraced);
                        }
                    }
                    self.queue(&next, traced);
                }
            }
        }

        // After the last bounce a mirror is a plain surface.
        Remainder { share: opacity * (-may_bounce.select(bsdf.mirror_share(world), splat(simd, 0.0)) + 1.0), untraced }
    }

    #[inline(always)]
    fn queue<S: Simd>(&mut self, state: &RayState<S>, lanes: u16) {
        let lanes = lanes & bits(state.throughput.largest().simd_gt(FAINTEST));
        if lanes != 0 {
            self.waiting.push(state.owner.simd, &state.fields(), lanes);
        }
    }
}

/// What picks one of the `count` rays that each sample sends off a rough surface.
#[inline(always)]
fn for_roughness<S: Simd>(world: &World, seen: &CameraHits, ray: Sampler<S>, owner: U<S>, count: u32) -> Sampler<S> {
    if !world.style.physical {
        return ray.fork(ROUGHNESS);
    }
    // The same rays for every pixel leave no grain, and the blurred environment hides their pattern.
    Sampler { key: U::splat(owner.simd, ROUGHNESS), sample: ray.sample + (owner & (seen.lanes_per_pixel - 1)) * count }
}
