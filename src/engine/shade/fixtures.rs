//! Small scenes for tests, and what rays from the eye find in them.

use super::Vertex;
use crate::base::sampling::SamplePoints;
use crate::base::simd::*;
use crate::engine::prepared::Prepared;
use crate::engine::trace::{CameraRays, Hits, RayKind, RayQuery, SurfacePacket, Tracer};
use crate::engine::world::{Detail, Style, World};
use crate::scene::{Camera, Description, Direction, Material, Object, Point, Shape, Vector};

/// The picture is this many pixels a side, with a field of view of 90°.
pub(super) const SIDE: u32 = 1000;

pub(super) struct Staged(Description, Prepared);

pub(super) fn staged(shapes: impl IntoIterator<Item = Shape>, material: &Material) -> Staged {
    let objects = shapes.into_iter().map(|shape| Object::new(shape, Some(material.clone()), 0)).collect();
    let scene = Description { objects, ..Description::default() };
    let prepared = Prepared::new(&scene);
    Staged(scene, prepared)
}

/// What the middle of the picture shows, in every lane.
pub(super) struct Seen<'a> {
    pub world: World<'a>,
    pub camera: CameraRays<'a>,
    hits: Hits,
    surface: SurfacePacket,
}

impl<'a> Seen<'a> {
    pub fn new(Staged(scene, prepared): &'a Staged, linear: bool, eye: [f64; 3], target: [f64; 3]) -> Self {
        let forward = Direction::new_normalize(Vector::from(target) - Vector::from(eye));
        let style = Style { linear, detail: Detail::Pixels(0.1), cuts_vast_triangles: false, ..Style::default() };
        let world = World::new(scene, prepared, &Camera::new(Point::from(eye), forward, 90.0), (SIDE, SIDE), style);
        let camera = CameraRays::through_pinhole(world.view.rays([f64::from(SIDE) / 2.0; 2]), SamplePoints::ORIGIN);
        let (hits, surface) = dispatch!(Level::available().next().unwrap(), simd => {
            let mut tracer = Tracer::default();
            let rays = camera.rays(simd, 0);
            let hits = tracer.nearest(&world, &RayQuery::new(rays, u16::MAX), RayKind::Camera);
            assert_eq!(hits.lanes(simd), u16::MAX, "nothing is seen toward {target:?}");
            (hits, tracer.interaction(simd, &world, &rays, &hits).stored())
        });
        Self { world, camera, hits, surface }
    }

    pub fn vertex<S: Simd>(&self) -> Vertex<'_, S> {
        Vertex::seen(&self.camera, 0, &self.hits, 1, &self.surface)
    }
}

/// The one result that every vector level gives.
pub(super) fn on_every_level<T: PartialEq + std::fmt::Debug>(run: impl Fn(Level) -> T) -> T {
    let mut results: Vec<T> = Level::available().map(run).collect();
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
    results.remove(0)
}

#[track_caller]
pub(super) fn assert_near(found: [f32; 3], expected: [f32; 3]) {
    let near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 0.006);
    assert!(near, "{found:?} is not {expected:?}");
}
