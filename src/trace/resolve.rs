//! Finding the surfaces that a tile's rays from the eye have hit. Hybrid and trace mode both come through here.

use super::facet::{Facet, Facets};
use super::surface::{Arrival, on_instance};
use super::{Hits, Surfaces};
use crate::simd::*;
use crate::world::{Form, Instance, World};

/// The lanes of a packet that meet one instance.
#[derive(Clone, Copy)]
struct Share {
    packet: u32,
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

#[derive(Default)]
pub(crate) struct Resolver {
    pub surfaces: Vec<Surfaces>,
    /// The lanes of each packet that see anything.
    pub seen: Vec<u16>,
    shares: Vec<Share>,
}

/// The direction of the rays of each packet.
pub(crate) trait Directions: Copy {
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
        let (mut facets, mut rest, rays) = (Facets::default(), packets, *rays);
        while let [packet, others @ ..] = rest {
            let at = *packet as usize;
            let (instances, triangles) = (hits[at].instance.load(simd), hits[at].triangle.load(simd));
            let mut left = bits(instances.simd_ne(Hits::NO_INSTANCE));
            (self.seen[at], rest) = (left, others);
            while left != 0 {
                let (instance, triangle) =
                    (hits[at].instance.0[first_lane(left)], hits[at].triangle.0[first_lane(left)]);
                let (owner, same) = (&world.instances[instance as usize], instances.simd_eq(instance));
                left &= !bits(same);
                let triangle = (owner.form != Form::Flat).then_some(triangle);
                let alone = owner.round().is_none() && (same & others_than(triangles, triangle)).all_false();
                let facet = if alone { facets.get(world, instance, triangle.unwrap_or(0)) } else { None };
                let Some(facet) = facet else {
                    self.shares.push(Share { packet: *packet, instance, lanes: bits(same) });
                    continue;
                };
                let arrival = Arrival { origin: None, direction: rays.of(simd, at) };
                facet.surface(owner, &arrival).merge(world, same, &mut self.surfaces[at]);
                if same.all_true() {
                    let run = Run { facet: *facet, owner, instance, triangle };
                    rest = &rest[self.resolve_run(simd, world, &rays, hits, (&run, rest))..];
                }
            }
        }
        self.resolve_shares(simd, world, &rays, hits);
    }

    /// Resolves packets for as long as they lie wholly on one facet, and returns their number.
    #[inline(always)]
    fn resolve_run<S: Simd, D: Directions>(
        &mut self,
        simd: S,
        world: &World,
        rays: &D,
        hits: &[Hits],
        (run, packets): (&Run, &[u32]),
    ) -> usize {
        let (surfaces, seen) = (&mut self.surfaces[..hits.len()], &mut self.seen[..hits.len()]);
        for (count, packet) in packets.iter().map(|&packet| packet as usize).enumerate() {
            let (instances, triangles) = (hits[packet].instance.load(simd), hits[packet].triangle.load(simd));
            if (instances.simd_ne(run.instance) | others_than(triangles, run.triangle)).any_true() {
                return count;
            }
            let arrival = Arrival { origin: None, direction: rays.of(simd, packet) };
            run.facet.surface(run.owner, &arrival).store(world, &mut surfaces[packet]);
            seen[packet] = u16::MAX;
        }
        packets.len()
    }

    #[simd]
    #[inline(never)]
    fn resolve_shares<S: Simd, D: Directions>(&mut self, simd: S, world: &World, rays: &D, hits: &[Hits]) {
        let (rays, surfaces, instances) = (*rays, &mut self.surfaces[..hits.len()], &world.instances[..]);
        for share in &self.shares {
            let (packet, instance) = (share.packet as usize, &instances[share.instance as usize]);
            let arrival = Arrival { origin: None, direction: rays.of(simd, packet) };
            let surface = on_instance(world, instance, &arrival, hits[packet].triangle.load(simd));
            surface.merge(world, mask(simd, share.lanes), &mut surfaces[packet]);
        }
        self.shares.clear();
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
