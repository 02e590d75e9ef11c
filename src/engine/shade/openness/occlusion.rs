//! Ambient occlusion: the cosine-weighted share of the directions from a point in which nothing is near.

use super::clearness::{clearness, sum_of_lanes};
use super::lattice::{CLASSES, Lattice, Nodes, Taps, spacing};
use crate::assets::mesh::Row;
use crate::base::film::Region;
use crate::base::sampling::{Spiral, across};
use crate::base::simd::*;
use crate::engine::prepared::feature;
use crate::engine::shade::optics::kept_above;
use crate::engine::shade::{Bsdf, RayState, Vertex};
use crate::engine::trace::{Interaction, RayKind, RayPacket, RayQuery, Tracer};
use crate::engine::world::{SUN_DISTANCE, World};

/// At 1080p, every fourth pixel of every fourth row.
const NODES: u32 = 130_000;
/// A node looks past this many surfaces that are glass, or mostly not there.
const MOST_LAYERS: usize = 8;
/// A point that has less than this weight of nodes like it traces rays of its own, this many for a whole pixel.
const LEAST_WEIGHT: f32 = 0.02;
const OWN_RAYS: f32 = 24.0;

/// What all the tiles of a picture share.
#[derive(Clone, Copy, Default)]
pub(crate) struct Occlusion {
    /// In render space.
    distance: f32,
    spacing: u32,
    /// For each class of node, packets of points on the unit disc.
    discs: [[[Lanes<f32>; 2]; 2]; CLASSES],
    packets: usize,
}

impl Occlusion {
    /// With no `distance`, it reaches half across the bounded objects.
    pub fn new(world: &World, distance: Option<f64>, size: (u32, u32), samples: u32) -> Self {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let distance = distance.or(world.bounds().map(|bounds| bounds.radius())).unwrap_or(0.0);
        let spacing = spacing(size, NODES, samples);
        let packets = if spacing == 1 { 2 } else { 1 };

        // Deal Vogel's spiral out, from another class on in each round, so that each one's points lie all round.
        let count = CLASSES * packets * LANES;
        let mut discs = [[[Lanes::default(); 2]; 2]; CLASSES];
        for point in 0..count {
            let round = point / CLASSES;
            let radius = ((point as f32 + 0.5) / count as f32).sqrt();
            let (sine, cosine) = (point as f32 * GOLDEN_ANGLE).sin_cos();
            let [x, y] = &mut discs[(point + round) % CLASSES][round / LANES];
            x.0[round % LANES] = radius * cosine;
            y.0[round % LANES] = radius * sine;
        }
        Self { distance: (distance * world.view.scale).min(SUN_DISTANCE) as f32, spacing, discs, packets }
    }

    /// The segment in the direction that a point of the unit disc lifts to.
    #[inline(always)]
    fn segments<S: Simd>(&self, origin: V3<S>, normal: V3<S>, face: V3<S>, [x, y]: [F<S>; 2]) -> RayPacket<S> {
        let [right, up] = across(normal);
        let height = fma(-x, x, fma(-y, y, 1.0)).max(0.0).sqrt();
        let direction = kept_above(right.mul_add(x, up.mul_add(y, normal * height)), face);
        RayPacket { origin, direction: direction * splat(x.simd, self.distance) }
    }
}

/// What the nodes round one tile have found.
#[derive(Default)]
pub(crate) struct OcclusionCache {
    occlusion: Occlusion,
    lattice: Lattice,
    /// Each node's point and its openness; and its normal, which is zero if it sees nothing.
    points: Vec<Row>,
    normals: Vec<Row>,
}

impl OcclusionCache {
    #[simd]
    #[inline(never)]
    pub fn fill<S: Simd, B: Bsdf<S>>(
        &mut self,
        simd: S,
        tracer: &mut Tracer,
        world: &World,
        occlusion: &Occlusion,
        tile: &Region,
    ) {
        self.occlusion = *occlusion;
        self.lattice = Lattice::round(&world.view, tile, occlusion.spacing);
        for rows in [&mut self.points, &mut self.normals] {
            rows.clear();
            rows.resize(self.lattice.len(), [0.0; 4]);
        }
        for nodes in self.lattice.packets(&world.view) {
            self.fill_packet::<S, B>(simd, tracer, world, &nodes);
        }
    }

    #[inline(always)]
    fn fill_packet<S: Simd, B: Bsdf<S>>(&mut self, simd: S, tracer: &mut Tracer, world: &World, nodes: &Nodes) {
        let mut query = RayQuery { from_eye: u16::MAX, ..RayQuery::new(nodes.rays(simd), nodes.lanes) };
        for layer in 0..MOST_LAYERS {
            // Find the surfaces, and which of them need it. What is seen through glass lies nearly straight behind.
            let hits = tracer.nearest(world, &query, if layer == 0 { RayKind::Camera } else { RayKind::Scattered });
            let mut solid = hits.lanes(simd);
            if solid == 0 {
                return;
            }
            let surface = tracer.interaction(simd, world, &query.rays, &hits);
            if world.has(feature::SCATTERS) {
                let state = RayState::along(query.rays);
                let stored = surface.stored();
                let bsdf = B::at(world, &Vertex::traced(&state, &hits, solid, &stored).shading_point(simd));
                solid &= bits(bsdf.opacity(world).simd_ge(0.5) & bsdf.needs_ambient(world));
            }

            for lane in each_lane(solid) {
                self.fill_node::<S, B>(tracer, world, &surface, lane, nodes.first + lane);
            }

            // Look past the others.
            query.lanes = hits.lanes(simd) & !solid;
            query.rays.origin = surface.point_behind();
            query.skip = surface.left_for_good(&hits, Mask::splat(simd, true));
            if query.lanes == 0 {
                return;
            }
        }
    }

    /// A node sends whole packets from its one point, which is in a lane of `surface`.
    #[inline(always)]
    fn fill_node<S: Simd, B: Bsdf<S>>(
        &mut self,
        tracer: &mut Tracer,
        world: &World,
        surface: &Interaction<S>,
        lane: usize,
        node: usize,
    ) {
        let simd = surface.distance.simd;
        let occlusion = &self.occlusion;
        let point = surface.point.lane(lane);
        let normal = surface.normal.lane(lane);
        let face = V3::splat(simd, surface.face.lane(lane));
        let mut open = 0.0;
        for [x, y] in &occlusion.discs[self.lattice.class_of(node)][..occlusion.packets] {
            let disc = [x.load(simd), y.load(simd)];
            let segments = occlusion.segments(V3::splat(simd, point), V3::splat(simd, normal), face, disc);
            open += sum_of_lanes(clearness::<S, B>(tracer, world, segments, u16::MAX, feature::SHEER));
        }
        self.points[node] = [point[0], point[1], point[2], open / (occlusion.packets * LANES) as f32];
        self.normals[node] = [normal[0], normal[1], normal[2], 0.0];
    }

    /// At any points, each of which makes up some `share` of its pixel.
    #[simd]
    #[inline(never)]
    pub fn openness<S: Simd, B: Bsdf<S>>(
        &self,
        simd: S,
        tracer: &mut Tracer,
        world: &World,
        vertex: &Vertex<S>,
        share: F<S>,
    ) -> F<S> {
        let point = V3::load(simd, &vertex.surface.point);
        let normal = V3::load(simd, &vertex.surface.normal);

        // Take the mean of the nodes that face the same way, and lie in the same plane.
        let taps = self.lattice.taps(point);
        let per_gap = splat(simd, 0.5) / (world.view.pixel_width(point.length()) * self.lattice.spacing());
        let mut sum = splat(simd, 0.0);
        let mut total = splat(simd, 0.0);
        for tap in 0..Taps::<S>::COUNT {
            let (node, weight) = taps.get(tap);
            let (place, open) = gather_rows(&self.points, node);
            let other_normal = gather_rows(&self.normals, node).0;
            let height = (normal + other_normal).dot(place - point) * per_gap;
            let likeness = fma(normal.dot(other_normal), 2.0, -1.0).max(0.0) * fma(-height, height, 1.0).max(0.0);
            let weight = weight * likeness * likeness;
            sum = fma(open, weight, sum);
            total += weight;
        }
        let is_known = total.simd_ge(LEAST_WEIGHT);
        let known = is_known.select(sum / total, splat(simd, 1.0));
        let lonely = bits(!is_known & share.simd_gt(0.0));
        if lonely == 0 {
            return known;
        }

        // Trace the rest: with the same rays for all, which leaves no grain, unless they are too few for that.
        let count =
            (mask(simd, lonely).select(share, splat(simd, 0.0)).reduce_max() * OWN_RAYS).ceil().min(OWN_RAYS) as u32;
        let is_plenty = count as f32 > OWN_RAYS / 2.0;
        let mut spiral =
            Spiral::new(count, if is_plenty { [splat(simd, 0.5); 2] } else { vertex.state(simd).sampler.pair() });
        let origin = normal.mul_add(world.view.pixel_width(point.length()) * 0.25, point);
        let mut open = splat(simd, 0.0);
        for _ in 0..count {
            let segments = self.occlusion.segments(origin, normal, normal, spiral.next_point());
            open += clearness::<S, B>(tracer, world, segments, lonely, feature::SHEER);
        }
        mask(simd, lonely).select(open * (1.0 / count as f32), known)
    }
}
