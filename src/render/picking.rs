//! What one point of the picture shows, by one traced ray.

use super::Renderer;
use crate::scene::{Camera, Point, Vector};
use crate::simd::*;
use crate::trace::{Quarry, Query, Rays, Tracer};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Picked {
    /// Its index among the scene's objects.
    pub object: usize,
    pub point: Point,
}

impl Renderer<'_> {
    /// `at` is in pixels from the picture's top left corner.
    pub(crate) fn pick(&self, camera: &Camera, at: [f64; 2]) -> Option<Picked> {
        let (world, mut tracer) = (self.world(camera), Tracer::default());
        // One ray needs no speed.
        let simd = Level::portable();
        let (corners, zero) = (world.view.rays(at), splat(simd, 0.0));
        let rays = Rays { origin: corners.origins(zero, zero), direction: corners.through(zero, zero) };
        let hits = tracer.nearest(&world, &Query::new(rays, 1), Quarry::Visible);
        let object = world.object_at(hits.instance.0[0], hits.triangle.0[0])?;
        let point = tracer.surface(simd, &world, &rays, &hits).point;
        Some(Picked {
            object: self.assets.scene.objects.element_offset(object)?,
            point: world.view.eye + Vector::from(point.lane(0).map(f64::from)) / world.view.scale,
        })
    }
}
