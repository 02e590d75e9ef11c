//! Flat shading as scripts define it: a whole polygon has the colour of its centre.

use crate::base::simd::*;
use crate::engine::shade::ShadingPoint;
use crate::engine::world::{Instance, World};
use crate::scene::{Polygons, Shape};

/// The polygons of an instance, if its model has kept them.
#[inline(always)]
fn polygons_of<'a>(world: &World<'a>, instance: &Instance) -> Option<&'a Polygons> {
    match &world.object_of(instance)?.shape {
        Shape::Model { model, .. } => model.polygons.as_deref(),
        _ => None,
    }
}

/// Moves points to the centres of the polygons that they lie on, as the eye sees them.
#[simd]
#[inline(never)]
pub(super) fn at_centres<'a, S: Simd>(simd: S, world: &World, mut point: ShadingPoint<'a, S>) -> ShadingPoint<'a, S> {
    let mut instances = point.hits.by_instance(point.lanes);
    while let Some((id, lanes)) = instances.next(simd) {
        let instance = world.instance(id);
        let Some(polygons) = polygons_of(world, instance) else { continue };
        let polygon = instance.mesh.indices(point.hits.triangles(simd))[3];
        let whole = world.uncut(instance);
        let centre = whole.render_from_object.point(gather_rows(&polygons.centres, polygon).0);
        let normal = whole.object_from_render.normal_back(gather_rows(&polygons.normals, polygon).0);
        // The scale keeps the square of the length within range.
        let normal = (normal * splat(simd, whole.scale)).unit();

        let lanes = mask(simd, lanes);
        point.point = centre.or(lanes, point.point);
        point.incoming = centre.or(lanes, point.incoming);
        point.normal = normal.times_sign(-normal.dot(centre)).or(lanes, point.normal);
    }
    point
}
