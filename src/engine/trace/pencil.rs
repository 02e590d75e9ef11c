//! Many rays from one point to a disc, against the same triangles.
//!
//! Möller–Trumbore's triple products are linear in a ray's direction. So for rays that share their origin they are
//! planes over the disc, which are found once, as the rasterizer finds them over the picture.

use super::RayPacket;
use crate::base::sampling::across;
use crate::base::simd::*;

/// The segments from each of sixteen points to a disc that faces it.
#[derive(Clone, Copy)]
pub(crate) struct Pencil<S: Simd> {
    /// To the middle of the disc.
    pub axis: RayPacket<S>,
    /// From the middle to the rim. With the axis they make a right-handed frame.
    pub radii: [V3<S>; 2],
    /// Their products with a vector are its coordinates along the two radii and the axis.
    duals: [V3<S>; 3],
}

/// For sixteen triangles, planes over the disc. A segment meets a triangle where none of them is below 0.
pub(crate) struct Outlines<S: Simd> {
    edges: [V3<S>; 3],
    /// It is below 0 for the segments that end before the triangle's plane. Mostly there are none.
    reach: Option<V3<S>>,
}

impl<S: Simd> Pencil<S> {
    #[inline(always)]
    pub fn new(axis: RayPacket<S>, radius: f32) -> Self {
        let simd = axis.origin.x.simd;
        let length_squared = axis.direction.length_squared().max(f32::MIN_POSITIVE);
        let [right, up] = across(axis.direction * (splat(simd, 1.0) / length_squared.sqrt()));
        let (radius, per_radius) = (splat(simd, radius), splat(simd, radius.recip().min(1e12)));
        let duals = [right * per_radius, up * per_radius, axis.direction * (splat(simd, 1.0) / length_squared)];
        Self { axis, radii: [right * radius, up * radius], duals }
    }

    /// The segments to a point of the unit disc.
    #[inline(always)]
    pub fn rays(&self, [x, y]: [F<S>; 2]) -> RayPacket<S> {
        RayPacket { direction: self.radii[0].mul_add(x, self.radii[1].mul_add(y, self.axis.direction)), ..self.axis }
    }

    /// The triangles as the point of one lane sees them, or `None` if its segments meet none of those in
    /// `lanes`. `normal` is the cross product of each one's edges.
    #[inline(always)]
    pub fn outlines(&self, point: usize, corners: &[V3<S>; 3], normal: V3<S>, lanes: u16) -> Option<Outlines<S>> {
        // What a light's centre lies on is not in its way.
        const SHORT_OF_THE_END: f32 = 1.0 + 1e-5;
        let simd = normal.x.simd;
        let origin = V3::splat(simd, self.axis.origin.lane(point));
        let [right, up, ahead] = &self.duals;
        let row = |dual: &V3<S>| [dual.x[point], dual.y[point], dual.z[point], 0.0];
        let frame = Affine([row(right), row(up), row(ahead)]);

        // Pass over the triangles that lie beside the pyramid round the disc.
        let (a, b, c) = (
            frame.direction(corners[0] - origin),
            frame.direction(corners[1] - origin),
            frame.direction(corners[2] - origin),
        );
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let lanes = lanes & bits(low.x.max(low.y).max(-high.x.min(high.y)).simd_le(high.z) & high.z.simd_gt(0.0));
        if lanes == 0 {
            return None;
        }

        // Each edge's plane is the cross product of its ends. The fourth says that the segment reaches the triangle.
        let height = normal.dot(corners[0] - origin);
        let approach = V3::new(
            normal.dot(V3::splat(simd, self.radii[0].lane(point))),
            normal.dot(V3::splat(simd, self.radii[1].lane(point))),
            fma(height, -SHORT_OF_THE_END, normal.dot(V3::splat(simd, self.axis.direction.lane(point)))),
        );
        let mut planes = [edge_plane(b, c), edge_plane(c, a), edge_plane(a, b), approach];
        let mut may_meet = height.abs().simd_gt(0.0);
        for plane in &mut planes {
            *plane = plane.times_sign(height);
            may_meet &= (plane.x.abs() + plane.y.abs() + plane.z).simd_ge(0.0);
        }
        may_meet &= mask(simd, lanes);
        if !may_meet.any_true() {
            return None;
        }
        let [mut first, second, third, reach] = planes;
        first.z = may_meet.select(first.z, splat(simd, f32::NEG_INFINITY));
        let is_cut = may_meet & (reach.x.abs() + reach.y.abs()).simd_ge(reach.z);
        Some(Outlines { edges: [first, second, third], reach: is_cut.any_true().then_some(reach) })
    }
}

/// Unfused, so that the two triangles of an edge get exactly opposite values and no ray passes between them.
#[inline(always)]
fn edge_plane<S: Simd>(from: V3<S>, to: V3<S>) -> V3<S> {
    V3::new(from.y * to.z - from.z * to.y, from.z * to.x - from.x * to.z, from.x * to.y - from.y * to.x)
}

impl<S: Simd> Outlines<S> {
    /// The triangles that the segment to a point of the unit disc meets.
    #[inline(always)]
    pub fn met(&self, [x, y]: [f32; 2]) -> Mask<S> {
        let simd = self.edges[0].x.simd;
        let (x, y) = (splat(simd, x), splat(simd, y));
        let inside = V3::least_plane_at(&self.edges, x, y);
        match &self.reach {
            Some(reach) => inside.min(reach.plane_at(x, y)).simd_ge(0.0),
            None => inside.simd_ge(0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::trace::moller_trumbore;

    #[test]
    fn a_pencil_meets_what_its_rays_meet_one_by_one() {
        let mut random = fastrand::Rng::with_seed(11);
        for level in Level::available() {
            let mut met = 0;
            for _ in 0..300 {
                let on_disc = [0; 2].map(|_| 1.4 * random.f32() - 0.7);
                let numbers: [[Lanes<f32>; 3]; 5] =
                    [0; 5].map(|_| [0; 3].map(|_| Lanes([0; LANES].map(|_| random.f32()))));
                let (found, expected) = dispatch!(level, simd => {
                    let [from, to, a, b, c] = numbers.map(|numbers| V3::load(simd, &numbers));
                    let pencil = Pencil::new(RayPacket::between(from, to), 0.3);
                    let crossing = moller_trumbore(&pencil.rays(on_disc.map(|at| splat(simd, at))).only(5), &[a, b, c]);
                    let outlines = pencil.outlines(5, &[a, b, c], crossing.normal, u16::MAX);
                    let is_within = crossing.distance.simd_gt(0.0) & crossing.distance.simd_lt(1.0);
                    (outlines.map_or(0, |it| bits(it.met(on_disc))), bits(crossing.inside & is_within))
                });
                assert_eq!(found, expected);
                met += found.count_ones();
            }
            assert!(met > 200);
        }
    }
}
