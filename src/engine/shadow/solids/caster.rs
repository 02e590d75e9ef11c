//! The shadow of one sphere, cylinder or cone.
//!
//! The caster is a mesh far finer than the one that is seen, since a shadow can be magnified without bound. That mesh
//! lies between the true solid and a slightly thinner one, and those two bounds settle nearly every ray. Only a ray
//! that passes between them meets triangles, which are made for it on the spot.

use std::f64::consts::{PI, TAU};

use nalgebra::{Rotation3, Vector3};

use crate::assets::mesh::{Lathe, Solid};
use crate::base::simd::*;
use crate::engine::trace::{RayPacket, moller_trumbore};
use crate::engine::world::{EyeSide, Instance, PlacedSolid};

const SEGMENTS: u32 = 4096;

/// A solid as a fine mesh between two bounds.
pub(crate) struct SolidCaster {
    lathe: Lathe,
    unit_from_render: Affine,
    /// The mesh holds the solid with this share of the radius.
    inner: f32,
}

/// For segments from points to the light: how far along each is deepest in the solid, and by which bounds it is inside.
struct Depth<S: Simd> {
    along: F<S>,
    in_outer: Mask<S>,
    in_inner: Mask<S>,
}

impl SolidCaster {
    #[inline(always)]
    pub fn new(shape: &PlacedSolid) -> Self {
        Self::with_segments(shape, SEGMENTS)
    }

    #[inline(always)]
    fn with_segments(shape: &PlacedSolid, segments: u32) -> Self {
        let lathe = Lathe { solid: shape.solid, segments };
        let half_step = 1.0 - (PI / f64::from(segments)).powi(2) / 2.0;
        let inner = if shape.solid == Solid::Sphere { half_step * half_step } else { half_step } as f32;
        Self { lathe, unit_from_render: shape.to_unit, inner }
    }

    /// Those of `lanes` whose segment, in render space, crosses the surface of the solid of this instance.
    #[simd]
    #[inline(never)]
    pub fn is_crossed_at<S: Simd>(&self, simd: S, instance: &Instance, segments: &RayPacket<S>, lanes: u16) -> u16 {
        // Rays that cannot get through the solid all start on the eye's side, which spares asking that of points that
        // may lie on it. Other points count as inside if they are within the mesh that is seen.
        let rays = segments.transformed(&self.unit_from_render);
        let is_sealed = instance.is_sealed();
        let starts_inside = match instance.eye_side {
            EyeSide::Outside if is_sealed => 0,
            EyeSide::Inside if is_sealed => u16::MAX,
            _ => self.holds(rays.origin, 1.2 * instance.sagitta),
        };
        self.is_crossed(&rays, starts_inside, lanes)
    }

    /// For segments in the unit solid's space, which start inside it in the lanes `starts`.
    #[inline(always)]
    fn is_crossed<S: Simd>(&self, rays: &RayPacket<S>, starts: u16, lanes: u16) -> u16 {
        // A light that lies on the surface counts as on the side where the ray starts.
        let end = rays.origin + rays.direction;
        let ends = (starts & self.holds(end, 1e-5)) | self.holds(end, -1e-5);
        (lanes & (starts ^ ends)) | self.blocks(rays, lanes & !starts & !ends)
    }

    /// Those of `lanes` whose point the solid hides from a light outside it, given in the unit solid's space.
    #[inline(always)]
    pub fn hides<S: Simd>(&self, point: V3<S>, light: [f32; 3], lanes: u16) -> u16 {
        let origin = self.unit_from_render.point(point);
        self.blocks(&RayPacket::between(origin, V3::splat(point.x.simd, light)), lanes)
    }

    /// Which points of the unit solid's space lie inside it, or less than `margin` outside.
    #[inline(always)]
    fn holds<S: Simd>(&self, point: V3<S>, margin: f32) -> u16 {
        let across = fma(point.x, point.x, point.y * point.y);
        let excess = match self.lathe.solid {
            Solid::Sphere => fma(point.z, point.z, across) - 1.0,
            Solid::Cylinder => across.max(point.z.abs()) - 1.0,
            Solid::Cone => (across.sqrt() - fma(point.z, 0.5, 0.5)).max(point.z - 1.0),
        };
        bits(excess.simd_lt(margin))
    }

    /// Those of the `open` lanes whose segment, in the unit solid's space and with both ends outside, meets it.
    #[inline(always)]
    fn blocks<S: Simd>(&self, rays: &RayPacket<S>, open: u16) -> u16 {
        let depth = if self.lathe.solid == Solid::Sphere { self.in_ball(rays) } else { self.in_tube(rays) };
        // A ray that is deepest where it starts or ends only leaves the solid: it starts in a seam, or the light is on it.
        let open = open & bits(depth.in_outer & depth.along.simd_gt(0.0) & depth.along.simd_lt(1.0));
        let mut blocked = open & bits(depth.in_inner);
        for lane in each_lane(open & !blocked) {
            let deepest = rays.at(depth.along).lane(lane);
            let light = (rays.origin + rays.direction).lane(lane);
            blocked |= u16::from(self.meets_triangles(depth.along.simd, deepest, light)) << lane;
        }
        blocked
    }

    #[inline(always)]
    fn in_ball<S: Simd>(&self, rays: &RayPacket<S>) -> Depth<S> {
        let along = -rays.origin.dot(rays.direction) / rays.direction.length_squared();
        let squared = rays.direction.mul_add(along, rays.origin).length_squared();
        Depth { along, in_outer: squared.simd_le(1.0), in_inner: squared.simd_lt(self.inner * self.inner) }
    }

    /// For a cylinder or cone, whose radius is `1 − slope + slope × z`.
    #[inline(always)]
    fn in_tube<S: Simd>(&self, &RayPacket { origin: o, direction: d }: &RayPacket<S>) -> Depth<S> {
        let simd = o.x.simd;
        let slope = if self.lathe.solid == Solid::Cone { 0.5 } else { 0.0 };

        // Clip the segment to the slab between the ends.
        let per_height = splat(simd, 1.0) / d.z.abs().max(1e-20).copysign(d.z);
        let (middle, half) = (-o.z * per_height, per_height.abs());
        let (enter, leave) = ((middle - half).max(0.0), (middle + half).min(1.0));

        // Find where it comes closest to the axis.
        let sideways = fma(d.x, d.x, d.y * d.y).max(1e-30);
        let mut along = -fma(o.x, d.x, o.y * d.y) / sideways;
        if slope != 0.0 {
            // A widening side draws the deepest point on from where the ray is closest to the axis.
            let miss = fma(o.x, d.y, -(o.y * d.x)).abs();
            let widening = d.z * slope;
            let steepness = fma(-widening, widening, sideways);
            let shifted = fma(widening, miss / (sideways * steepness.max(1e-24).sqrt()).max(1e-30), along);
            along = steepness.simd_gt(0.0).select(shifted, widening * 1e30);
        }

        // Compare its distance there with the two radii.
        let along = along.max(enter).min(leave);
        let deepest = d.mul_add(along, o);
        let squared = fma(deepest.x, deepest.x, deepest.y * deepest.y);
        let radius = fma(deepest.z, slope, 1.0 - slope);
        let in_outer = enter.simd_le(leave) & squared.simd_le(radius * radius);
        Depth { along, in_outer, in_inner: squared.simd_lt(radius * radius * (self.inner * self.inner)) }
    }

    /// Whether the line from the light through `deepest`, a point between the bounds, meets the triangles round it.
    #[simd]
    #[inline(never)]
    fn meets_triangles<S: Simd>(&self, simd: S, deepest: [f32; 3], light: [f32; 3]) -> bool {
        let (direction, triangles) = self.triangles_near(Vector3::from(deepest).cast(), Vector3::from(light).cast());
        let mut corners = [[Lanes::default(); 3]; 3];
        for (lane, triangle) in triangles.iter().enumerate() {
            for (corner, at) in corners.iter_mut().zip(triangle) {
                (corner[0].0[lane], corner[1].0[lane], corner[2].0[lane]) = (at.x, at.y, at.z);
            }
        }
        let corners = V3::load_corners(simd, &corners);
        moller_trumbore(&RayPacket::from_eye(V3::splat(simd, direction)), &corners).inside.any_true()
    }

    /// The direction to the light and at most sixteen triangles, all from `deepest`.
    fn triangles_near(&self, deepest: Vector3<f64>, light: Vector3<f64>) -> (Vector3<f32>, Vec<[Vector3<f32>; 3]>) {
        let lathe = &self.lathe;
        // With a sphere's pole at the light, each ray stays within one segment.
        let turn = Rotation3::rotation_between(&light, &Vector3::z()).filter(|_| lathe.solid == Solid::Sphere);
        let (deepest, light) = turn.map_or((deepest, light), |turn| (turn * deepest, turn * light));
        let segment =
            (deepest.y.atan2(deepest.x).rem_euclid(TAU) / TAU * f64::from(lathe.segments)) as u32 + lathe.segments;
        let (bands, segments) = if lathe.solid == Solid::Sphere {
            let band = (deepest.xy().norm().atan2(-deepest.z) / PI * f64::from(lathe.bands())) as u32;
            (band.saturating_sub(2)..lathe.bands().min(band + 3), segment..segment + 1)
        } else {
            (0..lathe.bands(), segment - 1..segment + 2)
        };
        let triangles = bands.flat_map(|band| segments.clone().flat_map(move |segment| lathe.facet(band, segment)));
        let from_deepest = triangles.map(|corners| corners.map(|corner| (Vector3::from(corner) - deepest).cast()));
        ((light - deepest).normalize().cast(), from_deepest.collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Transform;

    /// Whether a segment meets any triangle of the whole mesh, by the sides of planes and in double precision.
    fn meets_mesh(lathe: Lathe, turn: Rotation3<f64>, from: Vector3<f64>, to: Vector3<f64>) -> bool {
        let facets = (0..lathe.bands()).flat_map(|band| (0..lathe.segments).map(move |segment| (band, segment)));
        facets.flat_map(|(band, segment)| lathe.facet(band, segment)).any(|corners| {
            let [a, b, c] = corners.map(|corner| turn * Vector3::from(corner) - from);
            let (direction, normal) = (to - from, (b - a).cross(&(c - a)));
            let sides = [a.cross(&b), b.cross(&c), c.cross(&a)].map(|edge| edge.dot(&direction) > 0.0);
            sides[0] == sides[1]
                && sides[1] == sides[2]
                && (0.0..1.0).contains(&(normal.dot(&a) / normal.dot(&direction)))
        })
    }

    #[test]
    fn the_bounds_give_the_answer_of_the_triangles() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut outside = || Vector3::from_fn(|_, _| random.f64() - 0.5).normalize() * (1.5 + 3.0 * random.f64());
        for solid in [Solid::Sphere, Solid::Cylinder, Solid::Cone] {
            let shape = PlacedSolid::new(solid, &Transform::default());
            let mut blocked = 0;
            for _ in 0..3000 {
                let (point, light) = (outside(), outside());
                // Six segments leave a wide gap between the bounds.
                let caster = SolidCaster::with_segments(&shape, 6);
                let turn = Rotation3::rotation_between(&Vector3::z(), &light).filter(|_| solid == Solid::Sphere);
                let want = meets_mesh(caster.lathe, turn.unwrap_or_default(), point, light);
                blocked += usize::from(want);
                for level in Level::available() {
                    let got = dispatch!(level, simd => {
                        let [from, to] = [point, light].map(|end| V3::splat(simd, end.cast::<f32>()));
                        caster.is_crossed(&RayPacket::between(from, to), 0, 1)
                    });
                    assert_eq!(got == 1, want, "{solid:?} from {point:?} to {light:?}");
                }
            }
            assert!(blocked > 100);
        }
    }
}
