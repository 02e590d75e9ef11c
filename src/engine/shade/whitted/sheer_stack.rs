//! Rays that pass through very many sheer layers.
//!
//! The shadow ray of each layer crosses the layers before it, so the work would grow as the square of their number.
//! But where layers are faint, what they let through changes slowly from one to the next. So it is traced only at
//! anchors, ever farther apart, and interpolated between them. Opaque shadows are traced for every layer.

use crate::base::simd::*;
use crate::engine::shade::rays::transmitted;
use crate::engine::shade::{Bsdf, RayState, Vertex};
use crate::engine::trace::{Hits, RayKind, RayPacket, RayQuery, SurfacePacket, Tracer};
use crate::engine::world::World;

/// A ray is in a stack after this many layers.
pub(super) const DEEP: u32 = 8;

/// The way from one anchor to the next is at most this share of the way that the ray has come.
const SPAN: f32 = 0.25;

/// A layer that makes up more than this share of its pixel is an anchor.
const SUBSTANTIAL: f32 = 1.0 / 32.0;

/// Where rays meet one layer.
pub(super) struct Layer<S: Simd> {
    pub state: RayState<S>,
    pub hits: Hits,
    pub lanes: u16,
    pub surface: SurfacePacket,
}

impl<S: Simd> Layer<S> {
    #[inline(always)]
    pub fn vertex(&self) -> Vertex<'_, S> {
        Vertex::traced(&self.state, &self.hits, self.lanes, &self.surface)
    }
}

/// Rays on their way through a stack.
pub(super) struct SheerStack<S: Simd> {
    /// The rays after the last layer, their lanes, and what they hit next.
    pub state: RayState<S>,
    pub lanes: u16,
    pub hits: Hits,
    /// The layers after the last anchor but one, up to the last.
    pub layers: Vec<Layer<S>>,
    /// For each light, the share that reaches those two anchors.
    anchors: [Vec<V3<S>>; 2],
    depth: u32,
}

impl<S: Simd> SheerStack<S> {
    #[inline(always)]
    pub fn new(state: RayState<S>, lanes: u16, hits: Hits) -> Self {
        Self { state, lanes, hits, layers: Vec::new(), anchors: Default::default(), depth: DEEP }
    }

    /// Goes on to the next anchor. Some lane must have a hit. Rays fainter than `faintest` end.
    #[simd]
    #[inline(never)]
    pub fn advance<B: Bsdf<S>>(&mut self, simd: S, tracer: &mut Tracer, world: &World, faintest: f32) {
        self.layers.clear();
        loop {
            // Pass one layer.
            let surface = tracer.interaction(simd, world, &self.state.rays, &self.hits);
            let layer =
                Layer { state: self.state, hits: self.hits, lanes: self.hits.lanes(simd), surface: surface.stored() };
            let opacity = B::at(world, &layer.vertex().shading_point(simd)).opacity(world);
            self.state = layer.state.through(&surface, &layer.hits, opacity);
            self.lanes = layer.lanes & bits(self.state.throughput.largest().simd_gt(faintest));
            self.hits = tracer.nearest(world, &self.state.query(self.lanes), RayKind::Scattered);
            self.depth += 1;

            // Each ray's first and last layers are anchors too.
            let is_substantial =
                bits((layer.state.throughput.largest() * opacity).simd_gt(SUBSTANTIAL)) & layer.lanes != 0;
            let is_at_an_end = self.depth == DEEP + 1 || self.hits.lanes(simd) != layer.lanes;
            self.layers.push(layer);
            if is_substantial || is_at_an_end || self.layers.len() as f32 >= SPAN * self.depth as f32 {
                break;
            }
        }

        // Trace what reaches it of each light.
        let anchor = &self.layers[self.layers.len() - 1];
        self.anchors.swap(0, 1);
        self.anchors[1].clear();
        for light in &world.lights {
            let rays = RayPacket::between(V3::load(simd, &anchor.surface.point), V3::splat(simd, light.place));
            let query = RayQuery::new(rays, anchor.lanes);
            self.anchors[1].push(transmitted::<S, B>(tracer, world, &query, query.skip));
        }
    }

    /// Fills `shares` with what reaches one of the layers of each light.
    #[inline(always)]
    pub fn transmittances(&self, layer: usize, shares: &mut Vec<V3<S>>) {
        let [before, after] = &self.anchors;
        shares.clone_from(after);
        let toward_before = 1.0 - (layer + 1) as f32 / self.layers.len() as f32;
        for (share, &before) in shares.iter_mut().zip(before) {
            *share = (before - *share).mul_add(splat(share.x.simd, toward_before), *share);
        }
    }
}
