//! One thread's means of following any rays to their surfaces.

use super::search::nearest_hits;
use super::surface::{FacetCache, Facets, Fetched, IncomingRays, on_round, on_triangles};
use super::{Hits, Interaction, RayKind, RayPacket, RayQuery, StackEntry};
use crate::base::simd::*;
use crate::engine::world::{Form, Instance, World};

#[derive(Default)]
pub(crate) struct Tracer {
    pub stack: Vec<StackEntry>,
    /// Spare memory for the points of a light that rays aim at.
    pub targets: Vec<[Lanes<f32>; 2]>,
    facets: FacetCache,
    fetched: Fetched,
}

impl Tracer {
    /// To be called before it is used with another [`World`].
    pub fn forget(&mut self) {
        self.facets = FacetCache::default();
    }

    #[inline(always)]
    pub fn nearest<S: Simd>(&mut self, world: &World, query: &RayQuery<S>, kind: RayKind) -> Hits {
        nearest_hits(query.skip.simd, world, query, kind, &mut self.stack)
    }

    /// The surfaces at hits. Lanes that hit nothing hold harmless numbers.
    #[simd]
    #[inline(never)]
    pub fn interaction<S: Simd>(&mut self, simd: S, world: &World, rays: &RayPacket<S>, hits: &Hits) -> Interaction<S> {
        let rays = IncomingRays { origin: Some(rays.origin), direction: rays.direction };
        let zero = splat(simd, 0.0);
        let mut all = rays.meet(zero, -rays.direction, zero, Mask::splat(simd, true), Form::Any);
        let mut facets: Option<Facets<S>> = None;
        let mut on_facets = 0;
        let mut instances = hits.by_instance(hits.lanes(simd));
        while let Some((id, lanes)) = instances.next(simd) {
            let instance = world.instance(id);
            if let Some(facet) = (instance.form == Form::Flat).then(|| self.facets.get(world, id, 0)).flatten() {
                // All the flat things are met together.
                let own = facet.in_every_lane(simd);
                facets = Some(if let Some(others) = &facets { own.or(mask(simd, lanes), others) } else { own });
                on_facets |= lanes;
            } else {
                all = on_instance(world, instance, &rays, hits.triangles(simd), &mut self.fetched)
                    .or(mask(simd, lanes), &all);
            }
        }
        if let Some(facets) = &facets { facets.meet(&rays, Form::Flat).or(mask(simd, on_facets), &all) } else { all }
    }
}

/// The surface of one instance that rays meet in these triangles. `fetched` is spare memory.
#[inline(always)]
fn on_instance<S: Simd>(
    world: &World,
    instance: &Instance,
    rays: &IncomingRays<S>,
    triangles: U<S>,
    fetched: &mut Fetched,
) -> Interaction<S> {
    if let Some(round) = instance.round() {
        return on_round(instance, round.solid, rays, gather_rows(&round.planes, triangles));
    }
    fetched.fetch_indices(world, instance, triangles);
    fetched.fetch_corners(triangles.simd, world, instance);
    on_triangles(world, instance, rays, fetched)
}
