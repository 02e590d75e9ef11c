//! What hits are called in the user's terms: which object, which face, and where on it.

use super::{Hits, RayPacket, moller_trumbore};
use crate::base::simd::*;
use crate::engine::world::{Instance, World};
use crate::scene::Part;

/// For a lane that hits a shape, or nothing.
pub(crate) const NO_FACE: u32 = u32::MAX;

fn part_of<'a>(world: &World<'a>, instance: &Instance) -> Option<&'a Part> {
    Some(&world.object_of(instance)?.model().filter(|model| !model.is_shape)?.parts[instance.item.part as usize])
}

/// The number of each lane's object, from 1 or else 0, and the number of its face.
#[simd]
#[inline(never)]
pub(crate) fn objects_and_faces<S: Simd>(simd: S, world: &World, hits: &Hits) -> [U<S>; 2] {
    let mut objects = U::splat(simd, 0);
    let mut faces = U::splat(simd, NO_FACE);
    let mut instances = hits.by_instance(hits.lanes(simd));
    while let Some((id, lanes)) = instances.next(simd) {
        let instance = world.instance(id);
        let own_faces = gather(&instance.mesh.faces, hits.triangles(simd));
        let own_objects = match (instance.item.object, &world.prepared.loose) {
            (None, Some(loose)) => gather(&loose.objects, own_faces),
            (object, _) => U::splat(simd, object.unwrap_or(0)),
        };
        objects = mask(simd, lanes).select(own_objects + 1, objects);
        if let Some(part) = part_of(world, instance) {
            faces = mask(simd, lanes).select(own_faces + part.first_face, faces);
        }
    }
    [objects, faces]
}

/// The weights of the three corners of each lane's face. They are 0 in the lanes that have none.
#[simd]
#[inline(never)]
pub(crate) fn barycentrics_at<S: Simd>(simd: S, world: &World, rays: &RayPacket<S>, hits: &Hits) -> V3<S> {
    let mut all = V3::zero(simd);
    let mut instances = hits.by_instance(hits.lanes(simd));
    while let Some((id, lanes)) = instances.next(simd) {
        let instance = world.instance(id);
        if part_of(world, instance).is_some() && !instance.item.is_marks() {
            let indices = instance.mesh.indices(hits.triangles(simd));
            let rays = rays.transformed(&instance.object_from_render);
            let mut weights = moller_trumbore(&rays, &instance.mesh.corners(&indices)).barycentrics();
            if let Some(pieces) = &instance.pieces {
                weights = V3::blend(&gather_corners(&pieces.barycentrics, &indices), weights);
            }
            all = weights.or(mask(simd, lanes), all);
        }
    }
    all
}

/// The lanes that hit points or lines.
#[inline(always)]
pub(crate) fn marked_lanes<S: Simd>(simd: S, world: &World, hits: &Hits) -> u16 {
    let mut marked = 0;
    let mut instances = hits.by_instance(hits.lanes(simd));
    while let Some((id, lanes)) = instances.next(simd) {
        marked |= if world.instance(id).item.is_marks() { lanes } else { 0 };
    }
    marked
}
