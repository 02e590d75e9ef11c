//! Flat shading as scripts define it: a whole polygon has the colour of its centre.

use crate::scene::{Polygons, Shape};
use crate::simd::*;
use crate::trace::Hits;
use crate::world::{Instance, World};

/// The polygons of an instance, if its model has kept them.
#[inline(always)]
pub(super) fn polygons_of<'a>(world: &World<'a>, instance: &Instance) -> Option<&'a Polygons> {
    match &world.assets.scene.objects[instance.object? as usize].shape {
        Shape::Model { model, .. } => model.polygons.as_deref(),
        _ => None,
    }
}

/// Where Phong's model is evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Site<S: Simd> {
    pub point: V3<S>,
    pub normal: V3<S>,
    /// It leads to the point.
    pub direction: V3<S>,
}

impl<S: Simd> Site<S> {
    /// Moved, in the lanes `left`, to the centres of the polygons that are hit, as the eye sees them.
    #[simd]
    #[inline(never)]
    pub fn at_centres(mut self, simd: S, world: &World, hits: &Hits, mut left: u16) -> Self {
        while left != 0 {
            let index = hits.instance.0[first_lane(left)];
            let (instance, same) = (&world.instances[index as usize], hits.instance.load(simd).simd_eq(index));
            left &= !bits(same);
            let Some(polygons) = polygons_of(world, instance) else { continue };
            let slots = gather_columns(&instance.mesh.geometry.triangles, hits.triangle.load(simd))[3];
            let polygon = slots >> Polygons::EDGE_BITS;
            let centre = instance.render_from_object.point(gather_rows(&polygons.centres, polygon).0);
            let normal = instance.object_from_render.normal_back(gather_rows(&polygons.normals, polygon).0);
            // The scale keeps the square of the length within range.
            let normal = (normal * splat(simd, instance.scale)).unit();
            self.point = centre.or(same, self.point);
            self.direction = centre.or(same, self.direction);
            self.normal = normal.times_sign(-normal.dot(centre)).or(same, self.normal);
        }
        self
    }
}
