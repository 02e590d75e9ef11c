//! From a tile's hits to its surfaces. Hybrid and trace mode both come through here.

use super::surface::{Facet, FacetCache, Fetched, IncomingRays, on_round, on_triangles};
use super::{CameraRays, Hits, Stored, SurfacePacket, Tracer};
use crate::base::simd::*;
use crate::engine::world::{Form, World};

/// Shares take each step together in turns of this many, which keeps what they have fetched in the nearest cache.
const TURN: usize = 8;

/// The lanes of a packet that meet one instance.
#[derive(Clone, Copy)]
struct Share {
    slot: u32,
    instance: u32,
    lanes: u16,
}

/// A facet that may fill many packets in a row.
struct Run {
    facet: Facet,
    instance: u32,
    /// `None` if all the instance's triangles lie in one plane.
    primitive: Option<u32>,
}

/// Some packets of a tile, and what they hit.
#[derive(Clone, Copy)]
struct Input<'a> {
    rays: CameraRays<'a>,
    hits: &'a [Hits],
    packets: &'a [u32],
    stored: Stored,
}

/// It has a slot for each packet that it was last given, in that order.
#[derive(Default)]
pub(crate) struct GBuffer {
    surfaces: Vec<SurfacePacket>,
    /// The lanes of each packet that see anything.
    pub seen: Vec<u16>,
    /// Those on smooth solids, and those on any other triangles.
    round_shares: Vec<Share>,
    mesh_shares: Vec<Share>,
    fetched: [Fetched; TURN],
    facets: FacetCache,
    tracer: Tracer,
}

impl GBuffer {
    /// To be called before it is used with another [`World`].
    pub fn forget(&mut self) {
        self.facets = FacetCache::default();
        self.tracer.forget();
    }

    #[inline(always)]
    pub fn surfaces(&self) -> &[SurfacePacket] {
        &self.surfaces[..self.seen.len()]
    }

    /// Each of `packets` is an index into the samples of `rays`, and into `hits`.
    #[inline(always)]
    pub fn resolve<S: Simd>(
        &mut self,
        simd: S,
        world: &World,
        rays: &CameraRays,
        hits: &[Hits],
        packets: &[u32],
        stored: Stored,
    ) {
        self.surfaces.resize(packets.len().max(self.surfaces.len()), SurfacePacket::default());
        self.seen.resize(packets.len(), 0);
        let input = Input { rays: *rays, hits, packets, stored };
        if rays.start_at_eye() {
            // Several loops are each more predictable than one.
            self.resolve_facets(simd, world, &input);
            self.resolve_rounds(simd, world, &input);
            self.resolve_meshes(simd, world, &input);
        } else {
            self.resolve_any_rays(simd, world, &input);
        }
    }

    /// The facet that every lane of these packets meets, if there is one.
    #[inline(always)]
    pub fn facet_under<S: Simd>(&mut self, simd: S, world: &World, hits: &[Hits], packets: &[u32]) -> Option<Facet> {
        let first = &hits[packets[0] as usize];
        let id = Some(first.instance.0[0]).filter(|&id| id != Hits::NO_INSTANCE)?;
        let instance = Some(world.instance(id)).filter(|instance| instance.round().is_none())?;
        let primitive = (instance.form != Form::Flat).then_some(first.primitive.0[0]);
        for &packet in packets.iter().rev() {
            lies_on(simd, &hits[packet as usize], id, primitive).then_some(())?;
        }
        self.facets.get(world, id, primitive.unwrap_or(0) & !Hits::BACK).copied()
    }

    /// Resolves the lanes on flat triangles, and lists the others as shares.
    #[simd]
    #[inline(never)]
    fn resolve_facets<S: Simd>(&mut self, simd: S, world: &World, input: &Input) {
        let input = *input;
        let mut next = 0;
        while let Some(&packet) = input.packets.get(next) {
            let slot = next;
            let hits = &input.hits[packet as usize];
            next += 1;
            self.seen[slot] = hits.lanes(simd);
            let mut instances = hits.by_instance(self.seen[slot]);
            while let Some((id, lanes)) = instances.next(simd) {
                // Do the lanes all lie on one facet?
                let instance = world.instance(id);
                let primitive = (instance.form != Form::Flat).then_some(hits.primitive.0[first_lane(lanes)]);
                let is_alone = instance.round().is_none() && lanes & lanes_beside(simd, hits, primitive) == 0;
                let triangle = primitive.unwrap_or(0) & !Hits::BACK;
                let Some(facet) = is_alone.then(|| self.facets.get(world, id, triangle)).flatten() else {
                    let shares =
                        if instance.round().is_some() { &mut self.round_shares } else { &mut self.mesh_shares };
                    shares.push(Share { slot: slot as u32, instance: id, lanes });
                    continue;
                };

                // If it fills this packet, it is likely to fill the next ones too.
                if lanes == u16::MAX {
                    let run = Run { facet: *facet, instance: id, primitive };
                    next = slot + run.resolve(simd, &input, slot, &mut self.surfaces);
                    self.seen[slot..next].fill(u16::MAX);
                } else {
                    let surface = facet.seen_along(input.rays.direction(simd, packet as usize));
                    surface.merge(lanes, self.seen[slot], input.stored, &mut self.surfaces[slot]);
                }
            }
        }
    }

    #[simd]
    #[inline(never)]
    fn resolve_rounds<S: Simd>(&mut self, simd: S, world: &World, input: &Input) {
        let Input { rays, hits, packets, stored } = *input;
        let mut planes = [(V3::zero(simd), splat(simd, 0.0)); TURN];
        for shares in self.round_shares.chunks(TURN) {
            for (share, planes) in shares.iter().zip(&mut planes) {
                let Some(round) = world.instance(share.instance).round() else { continue };
                *planes = gather_rows(&round.planes, hits[packets[share.slot as usize] as usize].triangles(simd));
            }
            for (share, planes) in shares.iter().zip(&planes) {
                let instance = world.instance(share.instance);
                let Some(round) = instance.round() else { continue };
                let slot = share.slot as usize;
                let rays = IncomingRays::from_eye(rays.direction(simd, packets[slot] as usize));
                let surface = on_round(instance, round.solid, &rays, *planes);
                surface.merge(share.lanes, self.seen[slot], stored, &mut self.surfaces[slot]);
            }
        }
        self.round_shares.clear();
    }

    #[simd]
    #[inline(never)]
    fn resolve_meshes<S: Simd>(&mut self, simd: S, world: &World, input: &Input) {
        let Input { rays, hits, packets, stored } = *input;
        for shares in self.mesh_shares.chunks(TURN) {
            for (share, fetched) in shares.iter().zip(&mut self.fetched) {
                let triangles = hits[packets[share.slot as usize] as usize].triangles(simd);
                fetched.fetch_indices(world, world.instance(share.instance), triangles);
            }
            for (share, fetched) in shares.iter().zip(&mut self.fetched) {
                fetched.fetch_corners(simd, world, world.instance(share.instance));
            }
            for (share, fetched) in shares.iter().zip(&self.fetched) {
                let slot = share.slot as usize;
                let rays = IncomingRays::from_eye(rays.direction(simd, packets[slot] as usize));
                let surface = on_triangles(world, world.instance(share.instance), &rays, fetched);
                surface.merge(share.lanes, self.seen[slot], stored, &mut self.surfaces[slot]);
            }
        }
        self.mesh_shares.clear();
    }

    /// For parallel rays, and those through a lens.
    #[simd]
    #[inline(never)]
    fn resolve_any_rays<S: Simd>(&mut self, simd: S, world: &World, input: &Input) {
        for (slot, packet) in input.packets.iter().map(|&packet| packet as usize).enumerate() {
            self.seen[slot] = input.hits[packet].lanes(simd);
            if self.seen[slot] != 0 {
                let surface = self.tracer.interaction(simd, world, &input.rays.rays(simd, packet), &input.hits[packet]);
                surface.store(input.stored, &mut self.surfaces[slot]);
            }
        }
    }
}

impl Run {
    /// Resolves the packets from `first_slot` for as long as they lie wholly on the facet, and returns their number.
    #[inline(always)]
    fn resolve<S: Simd>(&self, simd: S, input: &Input, first_slot: usize, surfaces: &mut [SurfacePacket]) -> usize {
        let packets = &input.packets[first_slot..];
        for (count, (&packet, surface)) in packets.iter().zip(&mut surfaces[first_slot..]).enumerate() {
            if !lies_on(simd, &input.hits[packet as usize], self.instance, self.primitive) {
                return count;
            }
            self.facet.seen_along(input.rays.direction(simd, packet as usize)).store(input.stored, surface);
        }
        packets.len()
    }
}

#[inline(always)]
fn lies_on<S: Simd>(simd: S, hits: &Hits, instance: u32, primitive: Option<u32>) -> bool {
    bits(hits.instance.load(simd).simd_ne(instance)) | lanes_beside(simd, hits, primitive) == 0
}

/// The lanes that hit another triangle than this one. With no `primitive`, any will do.
#[inline(always)]
fn lanes_beside<S: Simd>(simd: S, hits: &Hits, primitive: Option<u32>) -> u16 {
    match primitive {
        Some(primitive) => bits(hits.primitive.load(simd).simd_ne(primitive)),
        None => 0,
    }
}
