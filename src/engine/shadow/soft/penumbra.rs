//! Which of a point's rays to a light that has a size get past everything opaque.
//!
//! One cone walks the BVHs for all of them, and they are tested only against what it touches. So a point pays for
//! rays only if it lies in or near a penumbra.

use crate::base::sampling::{Sampler, Spiral};
use crate::base::simd::*;
use crate::engine::shadow::beams::{Balls, Beams};
use crate::engine::shadow::solids::SolidCaster;
use crate::engine::shadow::traced::crosses;
use crate::engine::trace::{Pencil, RayQuery, StackEntry, Traversal};
use crate::engine::world::{EyeSide, Instance, Light, PlacedSolid, Plane, World};

/// A point's rays are the bits of one number.
pub(crate) const MOST_RAYS: u32 = u32::BITS;

/// The rays from sixteen points to one light.
pub(crate) struct Penumbra<'a, S: Simd> {
    pencil: Pencil<S>,
    sampler: Sampler<S>,
    count: u32,
    /// Where each ray meets the unit disc. It is empty until a ray is wanted.
    targets: &'a mut Vec<[Lanes<f32>; 2]>,
    /// The rays of each point that nothing opaque has stopped.
    pub open: U<S>,
    /// The points whose rays may pass through something translucent.
    pub filtered: u16,
}

impl<'a, S: Simd> Penumbra<'a, S> {
    /// `to_centre` leads to the light's centre. From outside, a ball hides just what its disc does.
    #[inline(always)]
    pub fn new(
        light: &Light,
        to_centre: &RayQuery<S>,
        sampler: Sampler<S>,
        count: u32,
        targets: &'a mut Vec<[Lanes<f32>; 2]>,
    ) -> Self {
        let simd = sampler.key.simd;
        targets.clear();
        let open =
            mask(simd, to_centre.lanes).select(U::splat(simd, u32::MAX >> (MOST_RAYS - count)), U::splat(simd, 0));
        Self { pencil: Pencil::new(to_centre.rays, light.radius), sampler, count, targets, open, filtered: 0 }
    }

    /// One of the rays, in the lanes where it is open.
    #[inline(always)]
    pub fn ray(&mut self, ray: u32, to_centre: &RayQuery<S>) -> RayQuery<S> {
        let simd = self.open.simd;
        self.aim(simd);
        let [x, y] = &self.targets[ray as usize];
        RayQuery {
            rays: self.pencil.rays([x.load(simd), y.load(simd)]),
            lanes: bits((self.open & (1 << ray)).simd_ne(0)),
            ..*to_centre
        }
    }

    #[inline(always)]
    fn aim(&mut self, simd: S) {
        if self.targets.is_empty() {
            place_targets(simd, self.sampler, self.count, self.targets);
        }
    }

    #[inline(always)]
    fn live(&self) -> u16 {
        bits(self.open.simd_ne(0))
    }

    /// Negative for the points that have no open ray left, which retires them from a walk.
    #[inline(always)]
    fn limits(&self) -> F<S> {
        self.open.simd_ne(0).select(splat(self.open.simd, 1.0), splat(self.open.simd, -1.0))
    }

    #[inline(always)]
    fn close(&mut self, rays: u32, lanes: u16) {
        self.open = mask(self.open.simd, lanes).select(self.open & !rays, self.open);
    }

    /// Closes the rays that meet something opaque.
    #[simd]
    #[inline(never)]
    pub fn trace(
        &mut self,
        simd: S,
        world: &World,
        light: &Light,
        to_centre: &RayQuery<S>,
        stack: &mut Vec<StackEntry>,
    ) {
        for plane in &world.planes {
            self.meet_plane(plane, light, to_centre);
        }
        let beams = Beams::toward_ball(light, Balls { centre: to_centre.rays.origin, radius: splat(simd, 0.0) });
        let node = |index: u32| (&world.node(index).boxes, world.node(index).boxes.children);
        let traversal =
            Traversal::new(world.root, &to_centre.rays, self.live(), stack).widened(&to_centre.rays, self.pencil.radii);
        while let Some(leaf) = traversal.next_leaf(self.limits(), stack, node) {
            let instance = world.instance(leaf.first);
            let lanes = leaf.rays & to_centre.may_meet(leaf.first);
            self.filtered |= if instance.translucent_roots == 0 { 0 } else { lanes };
            match instance.opaque_solid() {
                _ if lanes == 0 => {}
                Some(shape) if instance.eye_side == EyeSide::Outside => {
                    self.meet_solid(simd, instance, shape, lanes & bits(beams.touch_solid(shape)), to_centre);
                }
                Some(shape) => self.meet_solid(simd, instance, shape, lanes, to_centre),
                None => self.meet_mesh(simd, instance, lanes, stack),
            }
        }
    }

    #[inline(always)]
    fn meet_plane(&mut self, plane: &Plane, light: &Light, to_centre: &RayQuery<S>) {
        let is_cut = plane.height_of(&light.position).abs() <= f64::from(light.radius);
        let lanes = if is_cut { u16::MAX } else { crosses(&to_centre.rays, plane) };
        if plane.is_translucent {
            self.filtered |= lanes;
        } else if is_cut {
            for ray in 0..self.count {
                let crossing = crosses(&self.ray(ray, to_centre).rays, plane);
                self.close(1 << ray, crossing);
            }
        } else {
            self.close(u32::MAX, lanes);
        }
    }

    #[simd]
    #[inline(never)]
    fn meet_solid(
        &mut self,
        simd: S,
        instance: &Instance,
        shape: &PlacedSolid,
        mut lanes: u16,
        to_centre: &RayQuery<S>,
    ) {
        const CORNERS: [[f32; 2]; 4] = [[-1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [1.0, -1.0]];
        let caster = SolidCaster::new(shape);

        // What a convex solid hides is convex. So if it hides the corners of a square round the disc, it hides all.
        if instance.eye_side == EyeSide::Outside && instance.is_sealed() && self.count as usize > CORNERS.len() {
            let mut umbra = lanes;
            for [x, y] in CORNERS {
                if umbra != 0 {
                    let rays = self.pencil.rays([splat(simd, x), splat(simd, y)]);
                    umbra = caster.is_crossed_at(simd, instance, &rays, umbra);
                }
            }
            self.close(u32::MAX, umbra);
            lanes &= !umbra;
        }
        for ray in 0..if lanes == 0 { 0 } else { self.count } {
            let query = self.ray(ray, to_centre);
            self.close(1 << ray, caster.is_crossed_at(simd, instance, &query.rays, lanes & query.lanes));
        }
    }

    #[simd]
    #[inline(never)]
    fn meet_mesh(&mut self, simd: S, instance: &Instance, lanes: u16, stack: &mut Vec<StackEntry>) {
        let mesh = &*instance.mesh;
        let (to_object, to_render) = (&instance.object_from_render, &instance.render_from_object);
        let axis = self.pencil.axis.transformed(to_object);
        let radii = [to_object.direction(self.pencil.radii[0]), to_object.direction(self.pencil.radii[1])];
        let node = |index: u32| {
            let node = &mesh.bvh.nodes[index as usize];
            (node, if index == 0 { instance.opaque_roots } else { node.children })
        };
        let traversal = Traversal::new(0, &axis, lanes, stack).widened(&axis, radii);
        while let Some(leaf) = traversal.next_leaf(self.limits(), stack, node) {
            let [a, b, c] = mesh.cluster_corners(simd, leaf.first);
            let corners = [to_render.point(a), to_render.point(b), to_render.point(c)];
            let normal = to_render.direction(b - a).cross(to_render.direction(c - a));
            let mut open = Lanes::from(self.open);

            // Each point outlines the cluster's triangles on its disc, and tests its open rays against them all.
            for point in each_lane(leaf.rays) {
                let outlines = self.pencil.outlines(point, &corners, normal, first_lanes(leaf.count.into()));
                let Some(outlines) = outlines else { continue };
                self.aim(simd);
                let mut untested = open.0[point];
                let mut closed = 0;
                while untested != 0 {
                    let ray = untested.trailing_zeros();
                    let [x, y] = &self.targets[ray as usize];
                    closed |= u32::from(outlines.met([x.0[point], y.0[point]]).any_true()) << ray;
                    untested &= untested - 1;
                }
                open.0[point] &= !closed;
            }
            self.open = open.load(simd);
        }
    }
}

#[simd]
#[inline(never)]
fn place_targets<S: Simd>(_simd: S, sampler: Sampler<S>, count: u32, targets: &mut Vec<[Lanes<f32>; 2]>) {
    let mut spiral = Spiral::new(count, sampler.pair());
    for _ in 0..count {
        let [x, y] = spiral.next_point();
        targets.push([x.into(), y.into()]);
    }
}
