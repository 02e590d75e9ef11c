//! Small scenes for tests, and what rays from the eye find in them.

use crate::scene::{Camera, Direction, Material, Object, Point, Scene, Shape, Vector};
use crate::simd::*;
use crate::trace::{Directions, Hits, Quarry, Query, Rays, Resolver, Surfaces, Tracer};
use crate::world::{Assets, Style, World};

/// The picture is this many pixels a side, with a field of view of 90°.
pub(super) const SIDE: u32 = 1000;

pub(super) fn scene_of(shapes: impl IntoIterator<Item = Shape>, material: &Material) -> Scene {
    let objects = shapes.into_iter().map(|shape| Object { shape, material: Some(material.clone()), line: 0 }).collect();
    Scene { objects, ..Scene::default() }
}

pub(super) fn style(linear: bool) -> Style {
    Style { smooth: true, linear, anti_aliased: true, secondary_rays: true, ..Style::default() }
}

/// What the middle of the picture shows, in every lane.
pub(super) struct Sight<'a> {
    pub world: World<'a>,
    pub direction: [f32; 3],
    pub hits: Hits,
    pub surfaces: Surfaces,
}

#[derive(Clone, Copy)]
struct Parallel([f32; 3]);

impl Directions for Parallel {
    fn of<S: Simd>(&self, simd: S, _: usize) -> V3<S> {
        V3::splat(simd, self.0)
    }
}

impl<'a> Sight<'a> {
    pub fn new(assets: &'a Assets<'a>, eye: [f64; 3], target: [f64; 3]) -> Self {
        let forward = Direction::new_normalize(Vector::from(target) - Vector::from(eye));
        let world = World::new(assets, &Camera::new(Point::from(eye), forward, 90.0), (SIDE, SIDE));
        let (direction, mut resolver): ([f32; 3], _) = (forward.cast::<f32>().into_inner().into(), Resolver::default());
        let hits = dispatch!(Level::available().next().unwrap(), simd => {
            let hits = Tracer::default().nearest(&world, &Query::new(Rays::from_eye(V3::splat(simd, direction)), u16::MAX), Quarry::Visible);
            resolver.resolve(simd, &world, &Parallel(direction), &[hits], &[0]);
            hits
        });
        assert_eq!(resolver.seen[0], u16::MAX, "nothing is seen toward {target:?}");
        Self { world, direction, hits, surfaces: resolver.surfaces[0] }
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
