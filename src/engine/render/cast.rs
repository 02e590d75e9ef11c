//! Rays that belong to no picture.

use rayon::prelude::*;

use crate::base::simd::*;
use crate::engine::prepared::Prepared;
use crate::engine::trace::{NO_FACE, RayKind, RayPacket, RayQuery, Tracer, barycentrics_at, objects_and_faces};
use crate::engine::world::{Style, World};
use crate::scene::{Camera, Description, Point, Vector};

/// Rays in one parallel task.
const BATCH: usize = 1024;

/// Where a ray first meets a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    distance: f64,
    position: [f64; 3],
    normal: [f32; 3],
    barycentrics: [f32; 3],
    object: u32,
    face: u32,
}

impl Hit {
    /// The t at which it is origin + t × direction.
    pub fn distance(&self) -> f64 {
        self.distance
    }

    /// The point in the world.
    pub fn position(&self) -> [f64; 3] {
        self.position
    }

    /// The unit shading normal, on the side that the ray comes from.
    pub fn normal(&self) -> [f32; 3] {
        self.normal
    }

    /// The index of the object.
    pub fn object(&self) -> usize {
        self.object as usize
    }

    /// On a mesh: the index of the face, and the weights of its three corners.
    pub fn face(&self) -> Option<(usize, [f32; 3])> {
        (self.face != NO_FACE).then_some((self.face as usize, self.barycentrics))
    }
}

/// Each ray is an origin and a direction.
pub(crate) fn cast(scene: &Description, prepared: &Prepared, level: Level, rays: &[[[f64; 3]; 2]]) -> Vec<Option<Hit>> {
    // Render space is centred among the objects, so that a ray's hit does not depend on the other rays.
    let camera = Camera::new(scene.typical_place(), -Vector::z_axis(), 90.0);
    let world = World::new(scene, prepared, &camera, (1, 1), Style { shadows: false, ..Style::default() });
    let mut hits = vec![None; rays.len()];
    hits.par_chunks_mut(BATCH).zip(rays.par_chunks(BATCH)).for_each(|(hits, rays)| {
        let mut tracer = Tracer::default();
        for (hits, rays) in hits.chunks_mut(LANES).zip(rays.chunks(LANES)) {
            dispatch!(level, simd => cast_packet(simd, &mut tracer, &world, rays, hits));
        }
    });
    hits
}

/// A ray in render space, with a unit direction.
#[derive(Clone, Copy, Default)]
struct Ray {
    origin: Vector,
    direction: Vector,
    /// How far it has been moved on from its own origin.
    head_start: f64,
    /// Its own direction's length.
    speed: f64,
}

impl Ray {
    /// `None` if it has no direction, or is not finite.
    fn new(world: &World, &[origin, direction]: &[[f64; 3]; 2]) -> Option<Self> {
        let origin = world.view.point(&Point::from(origin));
        let largest = Vector::from(direction).amax();
        let (direction, length) = nalgebra::Unit::try_new_and_get(Vector::from(direction) / largest, 0.0)?;

        // From far off, `f32` would blur all that it passes. So move it on to short of the first thing that it can
        // meet.
        let to_planes = world.planes.iter().map(|plane| -plane.height_of(&origin) / plane.normal.dot(&direction));
        let to_rest = world.bounds().map(|bounds| {
            (world.view.point(&bounds.centre()) - origin).norm() - 1.1 * bounds.radius() * world.view.scale
        });
        let clear = to_planes.filter(|&distance| distance > 0.0).chain(to_rest).fold(f64::INFINITY, f64::min);
        let head_start = if clear.is_finite() { (clear * (1.0 - 1e-9) - 1.0).max(0.0) } else { 0.0 };
        let origin = origin + *direction * head_start;
        let ray = Self { origin, direction: *direction, head_start, speed: length * largest * world.view.scale };
        (origin.iter().chain(&ray.direction).all(|part| part.abs() < 1e18) && ray.speed.is_normal()).then_some(ray)
    }
}

#[simd]
fn cast_packet<S: Simd>(
    simd: S,
    tracer: &mut Tracer,
    world: &World,
    given: &[[[f64; 3]; 2]],
    found: &mut [Option<Hit>],
) {
    // Put the sound rays into lanes.
    let mut rays = [Ray::default(); LANES];
    let mut packet = RayPacket { origin: V3::zero(simd), direction: V3::one(simd) };
    let mut lanes = 0;
    for (lane, ray) in given.iter().enumerate().filter_map(|(lane, ray)| Some((lane, Ray::new(world, ray)?))) {
        [packet.origin.x[lane], packet.origin.y[lane], packet.origin.z[lane]] = ray.origin.cast().into();
        [packet.direction.x[lane], packet.direction.y[lane], packet.direction.z[lane]] = ray.direction.cast().into();
        rays[lane] = ray;
        lanes |= 1 << lane;
    }

    // Trace them, and read what they hit.
    let hits = tracer.nearest(world, &RayQuery::new(packet, lanes), RayKind::Scattered);
    let surface = tracer.interaction(simd, world, &packet, &hits);
    let [objects, faces] = objects_and_faces(simd, world, &hits);
    let barycentrics = barycentrics_at(simd, world, &packet, &hits);
    for lane in each_lane(hits.lanes(simd)) {
        let Ray { origin, direction, head_start, speed } = rays[lane];
        let distance = f64::from(surface.distance[lane]);
        found[lane] = Some(Hit {
            distance: (head_start + distance) / speed,
            position: (world.view.eye + (origin + direction * distance) / world.view.scale).into(),
            normal: surface.normal.lane(lane),
            barycentrics: barycentrics.lane(lane),
            object: objects[lane] - 1,
            face: faces[lane],
        });
    }
}
