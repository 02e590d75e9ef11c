//! A level floor that shows only the shadows on it. Nothing lies beneath it, so all it does is darken what the camera
//! sees of the background.

use std::f32::consts::PI;

use super::clearness::{clearness, luminances, sum_of_lanes};
use super::lattice::{CLASSES, Lattice, Taps, spacing};
use crate::assets::environment::{Sky, Surroundings, luminance};
use crate::base::film::Region;
use crate::base::sampling::Sampler;
use crate::base::simd::*;
use crate::engine::prepared::feature;
use crate::engine::shade::Bsdf;
use crate::engine::trace::{RayPacket, RayQuery, Tracer};
use crate::engine::world::{Light, SUN_DISTANCE, World};
use crate::scene::Point;

/// Of rays, for each node. Most of them pass the model's box by, and cost next to nothing.
const PACKETS: usize = 8;
/// Its shadows are soft, so fewer nodes will do than on a model.
const NODES: u32 = 20_000;

/// What all the tiles of a picture share.
pub(crate) struct Floor {
    /// In render space, like the middle and the half size of the box round all that stands on it.
    height: f32,
    centre: [f32; 3],
    half_size: [f32; 3],
    lights: Vec<Light>,
    /// What it would show of the light from all round if it were white, and the directions in which each class of node
    /// looks for that.
    glow: f32,
    directions: [[[Lanes<f32>; 3]; PACKETS]; CLASSES],
    spacing: u32,
}

impl Floor {
    /// `None` if nothing stands on it.
    pub fn new(world: &World, height: f64, size: (u32, u32), samples: u32) -> Option<Self> {
        // A model's sole may lie in the floor, and must not be met at a distance of nothing.
        const CLEARANCE: f64 = 1e-5;
        let bounds = world.bounds()?;
        let half_size = bounds.half_size() * world.view.scale;
        let centre = world.view.point(&bounds.centre());
        let clearance = CLEARANCE * (half_size.norm() + centre.norm());

        // Phong's ambient light comes evenly from all round.
        let even = Surroundings::new(Sky::even([1.0; 3]), 0.0, luminance(world.ambient));
        let distribution = world.surroundings.as_ref().unwrap_or(&even).distribution_on_floor();
        let mut directions = [[[Lanes::default(); 3]; PACKETS]; CLASSES];
        if let Some(distribution) = &distribution {
            for (packet, directions) in (0..).zip(directions.as_flattened_mut()) {
                *directions = dispatch!(Level::best(), simd => {
                    let sample = lane_numbers(simd) + packet * LANES as u32;
                    let sampler = Sampler { key: U::splat(simd, 1), sample };
                    distribution.sample(simd, sampler.pair()).0.stored()
                });
            }
        }
        let sun = world.sun().filter(|_| world.style.paths).map(|sun| world.placed_light(&sun));
        Some(Self {
            height: (world.view.point(&Point::new(0.0, height, 0.0)).y - clearance) as f32,
            centre: centre.cast().into(),
            half_size: half_size.map(|half| 1.05 * half + clearance).cast().into(),
            lights: world.lights.iter().copied().chain(sun).collect(),
            glow: distribution.map_or(0.0, |it| it.total / PI),
            directions,
            spacing: spacing(size, NODES, samples),
        })
    }

    /// Where rays meet it, and the lanes that do so from above.
    #[inline(always)]
    fn meet<S: Simd>(&self, rays: &RayPacket<S>) -> (V3<S>, u16) {
        let distance = (-rays.origin.y + self.height) / rays.direction.y;
        let meets = rays.direction.y.simd_lt(0.0) & distance.simd_gt(0.0) & distance.simd_lt(SUN_DISTANCE as f32);
        (V3 { y: splat(distance.simd, self.height), ..rays.at(distance) }, bits(meets))
    }

    /// [`clearness`], with no tracing for the segments that pass the box by.
    #[inline(always)]
    fn clearness<S: Simd, B: Bsdf<S>>(
        &self,
        tracer: &mut Tracer,
        world: &World,
        segments: RayPacket<S>,
        lanes: u16,
    ) -> F<S> {
        let simd = segments.origin.x.simd;
        let one = splat(simd, 1.0);
        let enters = lanes & segments.enter_box(self.centre, self.half_size);
        if enters == 0 {
            one
        } else {
            mask(simd, enters).select(clearness::<S, B>(tracer, world, segments, enters, feature::SEE_THROUGH), one)
        }
    }

    /// The share of the light from all round that a class of node finds at one point.
    #[simd]
    #[inline(never)]
    fn openness<S: Simd, B: Bsdf<S>>(
        &self,
        simd: S,
        tracer: &mut Tracer,
        world: &World,
        point: [f32; 3],
        class: usize,
    ) -> f32 {
        let mut open = splat(simd, 0.0);
        for directions in &self.directions[class] {
            let direction = V3::load(simd, directions) * splat(simd, SUN_DISTANCE as f32);
            let segments = RayPacket { origin: V3::splat(simd, point), direction };
            open += self.clearness::<S, B>(tracer, world, segments, u16::MAX);
        }
        sum_of_lanes(open) / (PACKETS * LANES) as f32
    }
}

/// What the nodes round one tile have found.
#[derive(Default)]
pub(crate) struct FloorShadows {
    lattice: Lattice,
    /// The share of the light from all round that each lacks.
    shade: Vec<f32>,
    has_shade: bool,
}

impl FloorShadows {
    #[simd]
    #[inline(never)]
    pub fn fill<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        tracer: &mut Tracer,
        world: &World,
        floor: &Floor,
        tile: &Region,
    ) {
        self.lattice = Lattice::round(&world.view, tile, floor.spacing);
        self.shade.clear();
        self.shade.resize(self.lattice.len(), 0.0);
        for nodes in self.lattice.packets(&world.view).filter(|_| floor.glow > 0.0) {
            let (points, lanes) = floor.meet(&nodes.rays(simd));
            for lane in each_lane(lanes & nodes.lanes) {
                let node = nodes.first + lane;
                let class = self.lattice.class_of(node);
                self.shade[node] = 1.0 - floor.openness::<S, B>(simd, tracer, world, points.lane(lane), class);
            }
        }
        self.has_shade = self.shade.iter().any(|&shade| shade > 0.0);
    }

    /// The share of the background that shows along some of the camera's rays, if they get past all else.
    #[simd]
    #[inline(never)]
    pub fn left<S: Simd, B: Bsdf<S>>(
        &self,
        simd: S,
        tracer: &mut Tracer,
        world: &World,
        floor: &Floor,
        query: &RayQuery<S>,
    ) -> F<S> {
        let one = splat(simd, 1.0);
        let (point, lanes) = floor.meet(&query.rays);
        let lanes = lanes & query.lanes;
        if lanes == 0 {
            return one;
        }

        // What it lacks of the light from all round. Only a lens sends rays to points outside the lattice.
        let mut shade = splat(simd, 0.0);
        let taps = self.lattice.taps(point);
        for tap in (0..Taps::<S>::COUNT).filter(|_| self.has_shade) {
            let (node, weight) = taps.get(tap);
            shade = fma(gather_floats(&self.shade, node), weight, shade);
        }
        for lane in each_lane(lanes & bits(taps.get(Taps::<S>::COUNT / 2).1.simd_eq(0.0))) {
            shade[lane] = 1.0 - floor.openness::<S, B>(simd, tracer, world, point.lane(lane), lane % CLASSES);
        }

        // And of each light.
        let mut whole = splat(simd, floor.glow);
        let mut lost = shade * floor.glow;
        for light in &floor.lights {
            let incident = light.incident(point);
            let given =
                luminances(incident.intensity) * incident.to_light.y.max(0.0) * inverse_sqrt(incident.distance_squared);
            whole += given;
            if world.style.shadows {
                let segments = RayPacket { origin: point, direction: incident.to_light };
                let clear = floor.clearness::<S, B>(tracer, world, segments, lanes & bits(given.simd_gt(0.0)));
                lost = fma(one - clear, given, lost);
            }
        }
        (mask(simd, lanes) & whole.simd_gt(0.0)).select((one - lost / whole).max(0.0), one)
    }
}
