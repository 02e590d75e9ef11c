//! One thread's means of following any rays to their surfaces.

use super::facet::Facets;
use super::search::nearest_hits;
use super::surface::{Arrival, on_instance};
use super::{Hits, Pending, Quarry, Query, Rays, Surface};
use crate::simd::*;
use crate::world::{Form, World};

#[derive(Default)]
pub(crate) struct Tracer {
    pub stack: Vec<Pending>,
    facets: Facets,
}

impl Tracer {
    /// To be called before it is used with another [`World`].
    pub fn forget(&mut self) {
        self.facets = Facets::default();
    }

    #[inline(always)]
    pub fn nearest<S: Simd>(&mut self, world: &World, query: &Query<S>, quarry: Quarry) -> Hits {
        nearest_hits(query.skip.simd, world, query, quarry, &mut self.stack)
    }

    /// The surfaces at hits, of which there must be one. Lanes that hit nothing hold harmless numbers.
    #[simd]
    #[inline(never)]
    pub fn surface<S: Simd>(&mut self, simd: S, world: &World, rays: &Rays<S>, hits: &Hits) -> Surface<S> {
        let (instances, arrival) =
            (hits.instance.load(simd), Arrival { origin: Some(rays.origin), direction: rays.direction });
        let (mut left, zero) = (bits(instances.simd_ne(Hits::NO_INSTANCE)), splat(simd, 0.0));
        let mut all = arrival.surface(zero, -rays.direction, zero, Mask::splat(simd, true), &world.instances[0]);
        while left != 0 {
            let index = hits.instance.0[first_lane(left)];
            let (instance, same) = (&world.instances[index as usize], instances.simd_eq(index));
            let surface = match if instance.form == Form::Flat { self.facets.get(world, index, 0) } else { None } {
                Some(facet) => facet.surface(instance, &arrival),
                None => on_instance(world, instance, &arrival, hits.triangle.load(simd)),
            };
            all = surface.or(same, &all);
            left &= !bits(same);
        }
        all
    }
}
