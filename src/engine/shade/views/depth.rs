//! From distance to grey.

use crate::base::simd::*;
use crate::engine::world::World;
use crate::scene::{Object, Vector};

/// The horizon's grey, which still stands out from a black background.
const DARKEST: f32 = 0.05;

/// With only planes in the scene, the far distance is this many times the nearest one's.
const PLANE_DEPTH: f64 = 16.0;

/// Distances in render space. They depend on the scene and the eye alone, so all regions of a picture agree.
#[derive(Clone, Copy)]
pub(super) struct DepthScale {
    /// Nothing is nearer.
    near: f32,
    /// From there to the back of most objects.
    span: f32,
}

impl DepthScale {
    pub fn new(world: &World) -> Self {
        let planes = world.planes.iter().filter(|plane| !plane.is_hidden);
        let mut near = planes.map(|plane| plane.offset.abs()).fold(f64::INFINITY, f64::min);
        let mut backs = Vec::new();
        for bounds in world.scene.objects.iter().filter(|object| object.is_visible).filter_map(Object::bounds) {
            let centre = world.view.point(&bounds.centre());
            let reach = bounds.half_size() * world.view.scale;
            near = near.min((centre.abs() - reach).sup(&Vector::zeros()).norm());
            backs.push(centre.norm() + reach.max());
        }
        // The upper quartile, since a huge ball for a ground or a sky would leave all else white.
        let far = match backs.len().checked_sub(1) {
            Some(last) => *backs.select_nth_unstable_by(last * 3 / 4, f64::total_cmp).1,
            None => near * PLANE_DEPTH,
        };
        Self { near: near as f32, span: ((far - near) as f32).max(f32::MIN_POSITIVE) }
    }

    /// White at the near distance, about a quarter at the far one, and ever darker beyond.
    #[inline(always)]
    pub fn grey<S: Simd>(&self, distance: F<S>) -> F<S> {
        let nearness = splat(distance.simd, self.span) / ((distance - self.near).max(0.0) + self.span);
        fma(nearness * nearness, 1.0 - DARKEST, DARKEST)
    }
}
