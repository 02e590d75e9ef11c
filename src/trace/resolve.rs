//! Finding the surfaces that a tile's rays from the eye have hit. Hybrid and trace mode both come through here.

use super::facet::{Facet, Facets};
use super::surface::{Arrival, on_instance};
use super::{Hits, Surfaces};
use crate::simd::*;
use crate::world::{Form, Instance, World};

/// The lanes of a packet that meet one instance.
#[derive(Clone, Copy)]
struct Share {
    slot: u32,
    instance: u32,
    lanes: u16,
}

/// A facet that may fill many packets in a row.
struct Run<'a> {
    facet: Facet,
    owner: &'a Instance<'a>,
    instance: u32,
    /// `None` if all the instance's triangles lie in one plane.
    triangle: Option<u32>,
}

/// Its results have a slot for each packet that it was given, in that order.
#[derive(Default)]
pub(crate) struct Resolver {
    pub surfaces: Vec<Surfaces>,
    /// The lanes of each packet that see anything.
    pub seen: Vec<u16>,
    shares: Vec<Share>,
    facets: Facets,
}

/// The direction of the rays of each packet.
pub(crate) trait Directions: Copy {
    fn of<S: Simd>(&self, simd: S, packet: usize) -> V3<S>;
}

impl Resolver {
    /// To be called before it is used with another [`World`].
    pub fn forget(&mut self) {
        self.facets = Facets::default();
    }

    #[inline(always)]
    pub fn make_room(&mut self, packets: usize) {
        self.surfaces.resize(packets.max(self.surfaces.len()), Surfaces::default());
        self.seen.resize(packets, 0);
    }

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
        self.make_room(packets.len());
        let (surfaces, seen) = (&mut self.surfaces[..packets.len()], &mut self.seen[..packets.len()]);
        let (rays, mut next) = (*rays, 0);
        while let Some(&packet) = packets.get(next) {
            let (slot, own) = (next, &hits[packet as usize]);
            let (instances, triangles) = (own.instance.load(simd), own.triangle.load(simd));
            let mut left = bits(instances.simd_ne(Hits::NO_INSTANCE));
            (seen[slot], next) = (left, slot + 1);
            while left != 0 {
                let (instance, triangle) = (own.instance.0[first_lane(left)], own.triangle.0[first_lane(left)]);
                let (owner, same) = (&world.instances[instance as usize], instances.simd_eq(instance));
                left &= !bits(same);
                let triangle = (owner.form != Form::Flat).then_some(triangle);
                let alone = owner.round().is_none() && (same & others_than(triangles, triangle)).all_false();
                let facet = if alone { self.facets.get(world, instance, triangle.unwrap_or(0)) } else { None };
                let Some(facet) = facet else {
                    self.shares.push(Share { slot: slot as u32, instance, lanes: bits(same) });
                    continue;
                };
                if same.all_true() {
                    let run = Run { facet: *facet, owner, instance, triangle };
                    next = slot + run.resolve(simd, world, (&rays, hits), &packets[slot..], &mut surfaces[slot..]);
                    seen[slot..next].fill(u16::MAX);
                } else {
                    let arrival = Arrival { origin: None, direction: rays.of(simd, packet as usize) };
                    facet.surface(owner, &arrival).merge(world, same, &mut surfaces[slot]);
                }
            }
        }
        self.resolve_shares(simd, world, (&rays, hits), packets);
    }

    #[simd]
    #[inline(never)]
    fn resolve_shares<S: Simd, D: Directions>(
        &mut self,
        simd: S,
        world: &World,
        (rays, hits): (&D, &[Hits]),
        packets: &[u32],
    ) {
        let (rays, surfaces, instances) = (*rays, &mut self.surfaces[..packets.len()], &world.instances[..]);
        for share in &self.shares {
            let (slot, instance) = (share.slot as usize, &instances[share.instance as usize]);
            let arrival = Arrival { origin: None, direction: rays.of(simd, packets[slot] as usize) };
            let surface = on_instance(world, instance, &arrival, hits[packets[slot] as usize].triangle.load(simd));
            surface.merge(world, mask(simd, share.lanes), &mut surfaces[slot]);
        }
        self.shares.clear();
    }
}

impl Run<'_> {
    /// Resolves packets for as long as they lie wholly on the facet, and returns their number.
    #[inline(always)]
    fn resolve<S: Simd, D: Directions>(
        &self,
        simd: S,
        world: &World,
        (rays, hits): (&D, &[Hits]),
        packets: &[u32],
        surfaces: &mut [Surfaces],
    ) -> usize {
        for (count, (&packet, surfaces)) in packets.iter().zip(surfaces).enumerate() {
            let Hits { instance, triangle } = &hits[packet as usize];
            if (instance.load(simd).simd_ne(self.instance) | others_than(triangle.load(simd), self.triangle)).any_true()
            {
                return count;
            }
            let arrival = Arrival { origin: None, direction: rays.of(simd, packet as usize) };
            self.facet.surface(self.owner, &arrival).store(world, surfaces);
        }
        packets.len()
    }
}

/// The lanes that hit another triangle than this one. With no `triangle`, any will do.
#[inline(always)]
fn others_than<S: Simd>(triangles: U<S>, triangle: Option<u32>) -> Mask<S> {
    match triangle {
        Some(triangle) => triangles.simd_ne(triangle),
        None => Mask::splat(triangles.simd, false),
    }
}
