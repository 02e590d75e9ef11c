//! The surfaces at sixteen hits: in full while a ray goes on from them, and in short while a tile waits to be lit.

use crate::base::simd::*;
use crate::engine::trace::{Hits, RayPacket};
use crate::engine::world::{Form, Instance};

/// A point leaves its surface by this share of its distance from the eye: more than the roundings of a hit and of a
/// shadow test add up to.
const DISTANCE_OFFSET: f32 = 2e-6;

/// Below this N·L, shadow rays start to leave from the smooth surface instead of its facets.
const GRAZING: f32 = 0.5;

/// What lighting needs of an [`Interaction`], in memory. Lanes that hit nothing hold anything.
#[derive(Clone, Copy, Default)]
pub(crate) struct SurfacePacket {
    pub point: [Lanes<f32>; 3],
    pub normal: [Lanes<f32>; 3],
    pub material: Lanes<u32>,
    pub bulge: Lanes<f32>,
    pub distance: Lanes<f32>,
}

impl SurfacePacket {
    /// Where the shadow rays to a light start, and their N·L.
    #[inline(always)]
    pub fn shadow_origin<S: Simd>(&self, light: V3<S>) -> (V3<S>, F<S>) {
        let simd = light.x.simd;
        let (point, normal) = (V3::load(simd, &self.point), V3::load(simd, &self.normal));
        let cosine = normal.dot(light - point) * rough_inverse_sqrt((light - point).length_squared());
        (shadow_origin(point, normal, self.bulge.load(simd), cosine), cosine)
    }
}

/// Which of the last two fields of a [`SurfacePacket`] are wanted.
#[derive(Clone, Copy)]
pub(crate) struct Stored {
    pub bulge: bool,
    pub distance: bool,
}

impl Stored {
    pub const ALL: Self = Self { bulge: true, distance: true };
}

/// What sixteen rays see. What goes unused costs nothing.
#[derive(Clone, Copy)]
pub(crate) struct Interaction<S: Simd> {
    /// Just off the surface, on the side that is seen, so that the surface does not shadow itself.
    pub point: V3<S>,
    /// The unit normal for shading, on the side that is seen.
    pub normal: V3<S>,
    pub material: U<S>,
    /// How far above its triangle the smooth surface lies.
    pub bulge: F<S>,
    /// The triangle's unit normal on the side that is seen, and how far the point lies along it.
    pub face: V3<S>,
    pub offset: F<S>,
    pub distance: F<S>,
    pub front: Mask<S>,
    /// A ray that leaves on the front cannot meet the instance again; and likewise on the back.
    pub convex: Mask<S>,
    pub flat: Mask<S>,
}

/// Rays that may be known to start at the eye, which saves the work on their origins.
#[derive(Clone, Copy)]
pub(crate) struct IncomingRays<S: Simd> {
    pub origin: Option<V3<S>>,
    pub direction: V3<S>,
}

impl<S: Simd> IncomingRays<S> {
    #[inline(always)]
    pub fn from_eye(direction: V3<S>) -> Self {
        Self { origin: None, direction }
    }

    #[inline(always)]
    pub fn in_space_of(&self, instance: &Instance) -> RayPacket<S> {
        let to_object = &instance.object_from_render;
        let origin = match self.origin {
            Some(origin) => to_object.point(origin),
            None => V3::splat(self.direction.x.simd, to_object.translation()),
        };
        RayPacket { origin, direction: to_object.direction(self.direction) }
    }

    /// The flat surface at this distance, whose own rounding is `rounding`.
    #[inline(always)]
    pub fn meet(&self, distance: F<S>, face: V3<S>, rounding: F<S>, front: Mask<S>, form: Form) -> Interaction<S> {
        let simd = distance.simd;
        // A ray that only grazes its triangle may have no finite distance to its plane.
        let distance = distance.abs().simd_lt(1e18).select(distance, splat(simd, 0.0));
        let (point, magnitude) = match self.origin {
            Some(origin) => {
                let point = self.direction.mul_add(distance, origin);
                (point, point.abs().max(origin.abs()).largest())
            }
            None => (self.direction * distance, (self.direction * distance).abs().largest()),
        };
        let offset = fma(magnitude, DISTANCE_OFFSET, rounding);
        Interaction {
            point: face.mul_add(offset, point),
            normal: face,
            material: U::splat(simd, 0),
            bulge: splat(simd, 0.0),
            face,
            offset,
            distance,
            front,
            convex: Mask::splat(simd, form != Form::Any),
            flat: Mask::splat(simd, form == Form::Flat),
        }
    }
}

impl<S: Simd> Interaction<S> {
    /// Where a ray starts that goes on through the surface.
    #[inline(always)]
    pub fn point_behind(&self) -> V3<S> {
        self.face.mul_add(self.offset * -2.0, self.point)
    }

    /// The instance, in the lanes where a ray cannot meet it again after it turns back or goes `through`.
    #[inline(always)]
    pub fn left_for_good(&self, hits: &Hits, through: Mask<S>) -> U<S> {
        let simd = self.offset.simd;
        let is_left = self.flat | (self.convex & (self.front ^ through));
        is_left.select(hits.instance.load(simd), U::splat(simd, Hits::NO_INSTANCE))
    }

    /// `self` in the chosen lanes, and `other` in the rest.
    #[inline(always)]
    pub fn or(&self, chosen: Mask<S>, other: &Self) -> Self {
        Self {
            point: self.point.or(chosen, other.point),
            normal: self.normal.or(chosen, other.normal),
            material: chosen.select(self.material, other.material),
            bulge: chosen.select(self.bulge, other.bulge),
            face: self.face.or(chosen, other.face),
            offset: chosen.select(self.offset, other.offset),
            distance: chosen.select(self.distance, other.distance),
            front: chosen.select(self.front, other.front),
            convex: chosen.select(self.convex, other.convex),
            flat: chosen.select(self.flat, other.flat),
        }
    }

    #[inline(always)]
    pub fn stored(&self) -> SurfacePacket {
        let mut packet = SurfacePacket::default();
        self.store(Stored::ALL, &mut packet);
        packet
    }

    #[inline(always)]
    pub fn store(&self, stored: Stored, out: &mut SurfacePacket) {
        out.point = self.point.stored();
        out.normal = self.normal.stored();
        out.material = self.material.into();
        if stored.bulge {
            out.bulge = self.bulge.into();
        }
        if stored.distance {
            out.distance = self.distance.into();
        }
    }

    /// Stores the `chosen` lanes, and leaves the others of those that are `seen` as they are.
    #[inline(always)]
    pub fn merge(&self, chosen: u16, seen: u16, stored: Stored, out: &mut SurfacePacket) {
        let simd = self.bulge.simd;
        let mut all = *self;
        if chosen != seen {
            let chosen = mask(simd, chosen);
            let old = unmasked(simd, out);
            all.point = self.point.or(chosen, V3::load(simd, &old.point));
            all.normal = self.normal.or(chosen, V3::load(simd, &old.normal));
            all.material = chosen.select(self.material, old.material.load(simd));
            all.bulge = if stored.bulge { chosen.select(self.bulge, old.bulge.load(simd)) } else { all.bulge };
            all.distance =
                if stored.distance { chosen.select(self.distance, old.distance.load(simd)) } else { all.distance };
        }
        all.store(stored, out);
    }
}

/// Where a shadow ray starts that leaves at this N·L. Lifting it always would move the shadows of things that touch.
#[inline(always)]
pub(crate) fn shadow_origin<S: Simd>(point: V3<S>, normal: V3<S>, bulge: F<S>, cosine: F<S>) -> V3<S> {
    normal.mul_add(saturated(fma(cosine, -2.0 / GRAZING, 2.0)) * bulge, point)
}
