//! Finding the surfaces that a tile's rays from the eye have hit. Hybrid and trace mode both come through here.

use super::facet::Facets;
use super::surface::{Arrival, on_instance};
use super::{Hits, Surfaces};
use crate::simd::*;
use crate::world::{Form, World};

/// The lanes of a packet that meet one instance.
#[derive(Clone, Copy)]
struct Share {
    packet: u32,
    instance: u32,
    lanes: u16,
    /// The packet meets no other instance.
    whole: bool,
}

#[derive(Default)]
pub(crate) struct Resolver {
    pub surfaces: Vec<Surfaces>,
    /// The lanes of each packet that see anything.
    pub seen: Vec<u16>,
    shares: Vec<Share>,
}

/// The direction of the rays of each packet.
pub(crate) trait Directions {
    fn of<S: Simd>(&self, simd: S, packet: usize) -> V3<S>;
}

impl Resolver {
    /// Flat triangles are done at once, and the rest in a loop of their own, which keeps both loops predictable.
    #[simd]
    pub fn resolve<S: Simd, D: Directions>(
        &mut self,
        simd: S,
        world: &World,
        rays: &D,
        hits: &[Hits],
        packets: &[u32],
    ) {
        self.surfaces.resize(hits.len().max(self.surfaces.len()), Surfaces::default());
        self.seen.clear();
        self.seen.resize(hits.len(), 0);
        let (mut facets, surfaces) = (Facets::default(), &mut self.surfaces[..]);
        for &packet in packets {
            let (hits, out) = (&hits[packet as usize], &mut surfaces[packet as usize]);
            let (instances, triangles) = (hits.instance.load(simd), hits.triangle.load(simd));
            let (mut left, mut first) = (bits(instances.simd_ne(Hits::NO_INSTANCE)), true);
            self.seen[packet as usize] = left;
            while left != 0 {
                let (instance, triangle) = (hits.instance.0[first_lane(left)], hits.triangle.0[first_lane(left)]);
                let same = instances.simd_eq(instance);
                let (owner, arrival) = (
                    &world.instances[instance as usize],
                    Arrival { origin: None, direction: rays.of(simd, packet as usize) },
                );
                let triangle = if owner.form == Form::Flat { 0 } else { triangle };
                let alone = owner.form == Form::Flat || !(same & triangles.simd_ne(triangle)).any_true();
                match if alone { facets.get(world, instance, triangle) } else { None } {
                    Some(facet) if first => facet.surface(owner, &arrival).store(world, out),
                    Some(facet) => facet.surface(owner, &arrival).merge(same, out),
                    None => self.shares.push(Share {
                        packet,
                        instance,
                        lanes: bits(same),
                        whole: bits(same) == self.seen[packet as usize],
                    }),
                }
                (left, first) = (left & !bits(same), false);
            }
        }
        self.resolve_shares(simd, world, rays, hits);
    }

    #[simd]
    #[inline(never)]
    fn resolve_shares<S: Simd, D: Directions>(&mut self, simd: S, world: &World, rays: &D, hits: &[Hits]) {
        for share in self.shares.drain(..) {
            let (packet, instance) = (share.packet as usize, &world.instances[share.instance as usize]);
            let arrival = Arrival { origin: None, direction: rays.of(simd, packet) };
            let surface = on_instance(world, instance, &arrival, hits[packet].triangle.load(simd));
            if share.whole {
                surface.store(world, &mut self.surfaces[packet]);
            } else {
                surface.merge(mask(simd, share.lanes), &mut self.surfaces[packet]);
            }
        }
    }
}
