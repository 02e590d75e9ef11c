//! Walking the trees with sixteen rays that go much the same way.

use super::{Hits, Rays, moller_trumbore};
use crate::mesh::{Corners, Geometry, Node, Row, Tree};
use crate::simd::*;
use crate::world::{COINCIDENT, World};

/// The best hits so far.
struct Search<S: Simd> {
    distance: F<S>,
    instance: U<S>,
    triangle: U<S>,
}

/// A child that some rays enter, and how soon the first does.
#[derive(Clone, Copy)]
pub(crate) struct Pending {
    first: u32,
    count: u8,
    rays: u16,
    entry: f32,
}

/// The first triangle that the camera sees along each ray. `stack` is spare memory.
#[simd]
pub(crate) fn nearest_hits<S: Simd>(simd: S, world: &World, rays: &Rays<S>, stack: &mut Vec<Pending>) -> Hits {
    let mut search = Search {
        distance: splat(simd, f32::INFINITY),
        instance: U::splat(simd, Hits::NO_INSTANCE),
        triangle: U::splat(simd, 0),
    };
    for plane in world.planes.iter().filter(|plane| !plane.unseen) {
        let instance = &world.instances[plane.instance as usize];
        let local = rays.transformed(&instance.object_from_render);
        search.meet(&local, &instance.mesh.geometry, (plane.instance, 0), false);
    }
    let mut instances = Walk::new(&world.tree, rays, u16::MAX, stack);
    while let Some(leaf) = instances.next_leaf(search.distance, stack) {
        let index = world.instance_at(leaf.first);
        let instance = &world.instances[index];
        let local = rays.transformed(&instance.object_from_render);
        let mut clusters = Walk::new(&instance.mesh.tree, &local, leaf.rays, stack);
        while let Some(cluster) = clusters.next_leaf(search.distance, stack) {
            for triangle in cluster.first..cluster.first + u32::from(cluster.count) {
                search.meet(&local, &instance.mesh.geometry, (index as u32, triangle), instance.fronts_only);
            }
        }
    }
    Hits { instance: search.instance.into(), triangle: search.triangle.into() }
}

impl<S: Simd> Search<S> {
    #[inline(always)]
    fn meet(&mut self, rays: &Rays<S>, geometry: &Geometry, (instance, triangle): (u32, u32), fronts_only: bool) {
        let simd = self.distance.simd;
        let crossing =
            moller_trumbore(rays, &corners_of(simd, &geometry.positions, &geometry.triangles[triangle as usize]));
        let tolerance =
            self.instance.simd_gt(instance).select(splat(simd, 1.0 + COINCIDENT), splat(simd, 1.0 - COINCIDENT));
        let mut nearer =
            crossing.inside & crossing.distance.simd_gt(0.0) & crossing.distance.simd_lt(self.distance * tolerance);
        if fronts_only {
            nearer &= crossing.approach.simd_lt(0.0);
        }
        self.distance = nearer.select(crossing.distance, self.distance);
        self.instance = nearer.select(U::splat(simd, instance), self.instance);
        self.triangle = nearer.select(U::splat(simd, triangle), self.triangle);
    }
}

/// One triangle's rows in every lane.
#[inline(always)]
fn corners_of<S: Simd>(simd: S, rows: &[Row], corners: &Corners) -> [V3<S>; 3] {
    let (a, b, c) = (rows[corners[0] as usize], rows[corners[1] as usize], rows[corners[2] as usize]);
    [V3::splat(simd, [a[0], a[1], a[2]]), V3::splat(simd, [b[0], b[1], b[2]]), V3::splat(simd, [c[0], c[1], c[2]])]
}

/// A walk through one tree, nearest child first. Walks nest, and share a stack.
struct Walk<'a, S: Simd> {
    tree: &'a Tree,
    origin: V3<S>,
    inverse: V3<S>,
    floor: usize,
}

impl<'a, S: Simd> Walk<'a, S> {
    #[inline(always)]
    fn new(tree: &'a Tree, rays: &Rays<S>, live: u16, stack: &mut Vec<Pending>) -> Self {
        let d = rays.direction;
        let floor = stack.len();
        stack.push(Pending { first: 0, count: 0, rays: live, entry: 0.0 });
        Self { tree, origin: rays.origin, inverse: V3::new(reciprocal(d.x), reciprocal(d.y), reciprocal(d.z)), floor }
    }

    #[inline(always)]
    fn next_leaf(&mut self, limit: F<S>, stack: &mut Vec<Pending>) -> Option<Pending> {
        let limit = limit * (1.0 + 2.0 * COINCIDENT);
        while stack.len() > self.floor {
            let mut child = stack.pop()?;
            child.rays &= bits(limit.simd_ge(child.entry));
            match (child.rays, child.count) {
                (0, _) => {}
                (_, 0) => self.enter(&self.tree.nodes[child.first as usize], child.rays, limit, stack),
                _ => return Some(child),
            }
        }
        None
    }

    /// Pushes the children that any live ray meets within its limit, the nearest last.
    #[inline(always)]
    fn enter(&self, node: &Node, live: u16, limit: F<S>, stack: &mut Vec<Pending>) {
        let (simd, first) = (limit.simd, stack.len());
        for lane in each_lane(node.children) {
            let [centre, reach] = [&node.centre, &node.reach].map(|[x, y, z]| [x.0[lane], y.0[lane], z.0[lane]]);
            let (entry, met) =
                slabs(V3::splat(simd, centre) - self.origin, V3::splat(simd, reach), self.inverse, limit);
            let rays = live & bits(met);
            if rays != 0 {
                let entry = mask(simd, rays).select(entry, splat(simd, f32::MAX)).reduce_min();
                stack.push(Pending { first: node.first[lane], count: node.count[lane], rays, entry });
            }
        }
        stack[first..].sort_unstable_by(|a, b| b.entry.total_cmp(&a.entry));
    }
}

/// Finite even for 0, so that the slab test meets no NaN.
#[inline(always)]
fn reciprocal<S: Simd>(value: F<S>) -> F<S> {
    splat(value.simd, 1.0) / value.abs().max(1e-20).copysign(value)
}

/// Where rays enter boxes whose centres are given from the rays' origins, and whether they do before `limit`.
#[inline(always)]
fn slabs<S: Simd>(centre: V3<S>, reach: V3<S>, inverse: V3<S>, limit: F<S>) -> (F<S>, Mask<S>) {
    // Rounding may shrink the interval, and a flat box has none to spare (Ize 2013).
    const EXIT_PADDING: f32 = 1.0 + 8.0 * f32::EPSILON;
    let (middle, half) = (centre.times(inverse), reach.times(inverse.abs()));
    let entry = (middle - half).largest().max(0.0);
    (entry, entry.simd_le(((middle + half).smallest() * EXIT_PADDING).min(limit)))
}
